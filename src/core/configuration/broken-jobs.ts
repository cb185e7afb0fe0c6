import { listPackageJobs, type PackageJob } from '../agent/details.ts';
import { ifOnServer } from '../agent/instance.ts';
import { readAgentStatus, visibilityNote } from '../agent/status.ts';
import { readStepCommand } from '../agent/steps/read.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { ExplainedError, rethrowUnless } from '../errors.ts';
import { troublesOf, type State } from './step-troubles.ts';

export interface BrokenJobs {
  /** One for each job that would be harmed, and each way. */
  sentences: string[];
  /** There may be jobs that this login cannot read. */
  isPartial: boolean;
}

export async function brokenJobs(
  catalog: Catalog,
  before: State,
  after: State,
): Promise<BrokenJobs> {
  const { steps, isPartial } = await readSteps(catalog);
  const { features } = catalog;
  const sentences = steps.flatMap(({ job, step, package: path }) => {
    const command = readStepCommand(step.subsystem, step.command) ?? {};
    const known = troublesOf(before, path, command, features);
    const condition = ifOnServer(step, features.serverName, catalog.connection);
    return troublesOf(after, path, command, features)
      .filter((trouble) => !known.includes(trouble))
      .map((trouble) => `The Agent job ${job.name} would ${trouble}.${condition}`);
  });
  return { sentences: [...new Set(sentences)], isPartial };
}

async function readSteps({
  connection,
}: Catalog): Promise<{ steps: PackageJob[]; isPartial: boolean }> {
  try {
    const status = await readAgentStatus(connection);
    const steps = status.hasJobs ? await listPackageJobs(connection) : [];
    return { steps, isPartial: visibilityNote(status) !== undefined };
  } catch (error) {
    // Many logins cannot read msdb.
    rethrowUnless(error, ExplainedError);
    return { steps: [], isPartial: true };
  }
}
