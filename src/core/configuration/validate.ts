import type { Catalog } from '../catalog/catalog.ts';
import { isFinal, Status, statusName } from '../catalog/codes.ts';
import { referenceLabel, type Reference } from '../catalog/environments.ts';
import { formatPath, type PackagePath, type ProjectPath } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import { CancelledError, ExplainedError, messageOf } from '../errors.ts';
import { isPassingFault, wasTooSlow } from '../faults.ts';
import { readLog } from '../runs/log.ts';
import { inLogOrder, type RunMessage } from '../runs/message.ts';
import { bind, firstRowOf, rowsOf } from '../sql.ts';
import { poll } from '../waiting.ts';
import { batchOf, change, projectArguments, type Arguments } from './calls.ts';
import { checkRun, type Finding } from './check.ts';
import { explainRefusal } from './refusals.ts';
import { readConfiguration } from './snapshot.ts';

export interface ValidationRequest {
  path: ProjectPath | PackagePath;
  /** Without one, the server's and the design values are used. */
  reference: Reference | undefined;
  use32Bit?: boolean;
}

export interface Validation {
  id: string;
  status: number;
  /** All that the server logged. */
  messages: RunMessage[];
  /** What is wrong with the settings. The server's own messages about that name nothing. */
  findings: Finding[];
}

/** A validation whose process never came up stays Pending for ever. */
const BEGINS_WITHIN_MINUTES = 5;

/** Waits for the end. Aborting asks the server to stop, and rejects with `CancelledError`. */
export async function validate(
  catalog: Catalog,
  request: ValidationRequest,
  signal?: AbortSignal,
): Promise<Validation> {
  const findings = await findingsFor(catalog, request);
  const id = await begin(catalog, request);
  const status = await finalStatus(catalog, id, signal).catch(async (error: unknown) => {
    if (error instanceof CancelledError) {
      // It changes nothing, so one that cannot be stopped is left to end by itself.
      await change(catalog, [['stop_operation', { operation_id: bind.bigint(id) }]]).catch(
        () => {},
      );
    }
    throw error;
  });
  const pages: RunMessage[][] = [];
  for await (const page of readLog(catalog, id, { signal })) {
    pages.push(page);
  }
  return { id, status, messages: inLogOrder(pages.flat()), findings };
}

async function findingsFor(
  catalog: Catalog,
  { path, reference }: ValidationRequest,
): Promise<Finding[]> {
  const configuration = await readConfiguration(catalog, path);
  return checkRun(configuration, path, reference?.id, catalog.features).map(inValidation);
}

/** Validation is stricter than a run: nothing can be given to it, and nothing falls back. */
function inValidation(finding: Finding): Finding {
  const { kind, parameter } = finding;
  if (kind === 'no-reference') {
    const problem = `${parameter?.name} is bound to a variable, and no environment was chosen.`;
    return { ...finding, problem, nextStep: 'Validate against an environment.' };
  }
  return kind === 'no-value' ? { ...finding, severity: 'error' } : finding;
}

async function begin(catalog: Catalog, request: ValidationRequest): Promise<string> {
  const { path, reference } = request;
  const args: Arguments = {
    ...projectArguments(path),
    validation_id: 'output',
    use32bitruntime: bind.bit(request.use32Bit ?? false),
    environment_scope: bind.text(reference ? 'S' : 'D'),
    reference_id: bind.bigint(reference?.id ?? null),
  };
  const { sql, parameters } = batchOf([
    'package' in path
      ? ['validate_package', { ...args, package_name: bind.text(path.package) }]
      : ['validate_project', args],
  ]);
  try {
    const result = await catalog.connection.query(
      `${sql}\nSELECT @validation_id AS id;`,
      parameters,
    );
    return firstRowOf<{ id: string }>(result, result.resultSets.length - 1).id;
  } catch (error) {
    throw explainRefusal(error, {
      27109: ['The project is not there, or this login may not read it', 'Refresh the catalog.'],
    });
  }
}

export async function findValidation(
  catalog: Catalog,
  id: string,
  signal?: AbortSignal,
): Promise<{ status: number } | undefined> {
  const sql = 'SELECT [status] FROM SSISDB.catalog.validations WHERE validation_id = @id;';
  return rowsOf<{ status: number }>(
    await read(catalog, sql, { id: bind.bigint(id) }, { signal }),
  )[0];
}

async function finalStatus(catalog: Catalog, id: string, signal?: AbortSignal): Promise<number> {
  const patienceMs = BEGINS_WITHIN_MINUTES * 60_000;
  const options = { patienceMs, pausesFirst: true, endures: isPassingFault, signal };
  const status = await poll(catalog.clock, options, async (wait) => {
    const row = await findValidation(catalog, id, signal);
    if (!row) {
      const problem = `Validation ${id} is no longer in the catalog.`;
      throw new ExplainedError('unknown', problem, 'Validate again.');
    }
    if (row.status === Status.running) {
      wait.signOfLife();
    }
    return isFinal(row.status) ? row.status : undefined;
  }).catch((cause: unknown) => {
    const isLost = isPassingFault(cause) || wasTooSlow(cause);
    const problem = `Lost sight of validation ${id}.`;
    throw isLost ? new ExplainedError('unknown', problem, messageOf(cause), { cause }) : cause;
  });
  if (status === undefined) {
    throw new ExplainedError(
      'unknown',
      `Validation ${id} has not been running for ${BEGINS_WITHIN_MINUTES} minutes, and has not ended.`,
      'Validate again. An administrator can close it with catalog.startup.',
    );
  }
  return status;
}

/** As in `HR/Employees is valid with Prod`. */
export function describeValidation({ path, reference }: ValidationRequest, status: number): string {
  const subject = formatPath(path);
  const against = reference ? `with ${referenceLabel(reference)}` : '(no environment was used)';
  if (status === Status.succeeded || status === Status.failed) {
    return `${subject} is ${status === Status.failed ? 'not ' : ''}valid ${against}`;
  }
  return `The validation of ${subject} ${against} ended with the status ${statusName(status)}`;
}
