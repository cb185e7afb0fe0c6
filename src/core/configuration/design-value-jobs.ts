import type { Agent } from '../agent/agent.ts';
import { packageStepsOf } from '../agent/details.ts';
import { ifOnServer } from '../agent/instance.ts';
import type { Job } from '../agent/jobs.ts';
import { readStepCommand } from '../agent/steps/read.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { ConnectError } from '../sql.ts';
import { readConfiguration } from './snapshot.ts';
import { ON_DESIGN_VALUE, troublesOf } from './step-troubles.ts';

/**
 * A sentence for each binding of these jobs that does not resolve. Agent would call such a run a
 * success. It can judge only what this login sees of the catalog.
 */
export async function jobsOnDesignValues(
  { connection, status }: Agent,
  openCatalog: () => Promise<Catalog>,
  jobs: Job[],
  firstStepId = 1,
): Promise<string[]> {
  const steps = (await packageStepsOf(connection, jobs)).filter(
    ({ step }) => step.id >= firstStepId,
  );
  const catalog = steps.length > 0 ? await openCatalog().catch(unlessClosed) : undefined;
  if (!catalog) {
    return [];
  }
  const configuration = await readConfiguration(catalog);
  const sentences = steps.flatMap(({ job, step, package: path }) => {
    const command = readStepCommand(step.subsystem, step.command) ?? {};
    const condition = ifOnServer(step, status.serverName, connection);
    return troublesOf(configuration, path, command, catalog.features)
      .filter((trouble) => trouble.startsWith(ON_DESIGN_VALUE))
      .map((trouble) => `The job ${job.name} would ${trouble}.${condition}`);
  });
  return [...new Set(sentences)];
}

/** Whoever may start a job need have no access to the catalog. */
function unlessClosed(error: unknown): undefined {
  if (error instanceof ConnectError && error.failure === 'database') {
    return undefined;
  }
  throw error;
}
