import type { Catalog } from '../catalog/catalog.ts';
import { MessageType, ParameterObjectType, Status } from '../catalog/codes.ts';
import { formatPath, packageFileName, type PackagePath } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import { ExplainedError } from '../errors.ts';
import type { PackageRun } from '../history/child-runs.ts';
import { findLastRun } from '../history/last-runs.ts';
import { hasFailed } from '../history/runs.ts';
import { packageRootOf, withoutTurns } from '../history/task-paths.ts';
import { readExecution } from '../runs/executions.ts';
import { readLog } from '../runs/log.ts';
import { inLogOrder, type RunMessage } from '../runs/message.ts';
import { readMissingValues } from '../runs/never-started.ts';
import { bind, rowsOf } from '../sql.ts';
import { oneLine, sameName } from '../text.ts';
import { diagnose, type Diagnosis } from './diagnose.ts';

export interface RunErrors {
  execution: PackageRun;
  /** Errors, warnings and task failures, in log order. Of a child, its own and its children's. */
  messages: RunMessage[];
  /** What was left out because the run logged more than `MOST_MESSAGES`. */
  omitted: 'nothing' | 'warnings' | 'later errors';
  diagnosis: Diagnosis;
}

export const MOST_MESSAGES = 20_000;
const MOST_CHARACTERS = 20_000_000;

const FAILURES = [MessageType.error, MessageType.taskFailed];

/** One round trip, unless the run logged thousands of errors and warnings. */
export async function readRunErrors(
  catalog: Catalog,
  execution: PackageRun,
  knownLevel?: number,
): Promise<RunErrors> {
  let omitted: RunErrors['omitted'] = 'nothing';
  let log = await readUpToLimit(catalog, execution.id, [...FAILURES, MessageType.warning]);
  // A warning in a loop must not crowd out the error that ended it.
  if (log.isCut) {
    log = await readUpToLimit(catalog, execution.id, FAILURES);
    omitted = log.isCut ? 'later errors' : 'warnings';
  }
  const messages = inLogOrder(execution.parent ? ofChild(execution, log.messages) : log.messages);
  const isSilent = execution.status === Status.failed && messages.length === 0;
  const level = isSilent
    ? (knownLevel ?? (await readLoggingLevel(catalog, execution.id)))
    : undefined;
  const missing =
    execution.status === Status.created ? await readMissingValues(catalog, execution) : undefined;
  const diagnosis = { ...diagnose(execution.status, messages, level), ...missing };
  return {
    execution,
    messages,
    omitted,
    diagnosis: withUnseenCalls(execution, await withLaterAttempt(catalog, execution, diagnosis)),
  };
}

/** A job that could not start the package leaves only this, and the success before it is no all-clear. */
async function withLaterAttempt(
  catalog: Catalog,
  run: PackageRun,
  diagnosis: Diagnosis,
): Promise<Diagnosis> {
  if (run.unstartedId === undefined) {
    return diagnosis;
  }
  const attempt = `execution ${run.unstartedId}`;
  const missing = await readMissingValues(catalog, await readExecution(catalog, run.unstartedId));
  const why = missing
    ? `About ${attempt}: ${missing.summary} ${missing.advice}`
    : `Unless ${attempt} is about to start, look at the error that its caller or job got.`;
  return withCaveat(diagnosis, `A later attempt, ${attempt}, has not started.`, why);
}

/** Nor is it one when a parent may since have called it, unlogged or beyond what was searched. */
function withUnseenCalls(run: PackageRun, diagnosis: Diagnosis): Diagnosis {
  const { silentFailure, parentsCutId } = run;
  if (!silentFailure) {
    const caveat =
      'Other packages of its project have run often since, and only their newest runs were searched for a call to it.';
    const advice = 'If one of them calls this package, look further back in its list of runs.';
    return parentsCutId ? withCaveat(diagnosis, caveat, advice) : diagnosis;
  }
  const parent = oneLine(silentFailure.path.package);
  return withCaveat(
    diagnosis,
    `A later run of ${parent}, execution ${silentFailure.id}, failed and logged too little to show whether it called this package.`,
    `If ${parent} calls this package, run it again with Basic logging.`,
  );
}

function withCaveat(diagnosis: Diagnosis, caveat: string, advice: string): Diagnosis {
  return {
    ...diagnosis,
    summary: `${diagnosis.summary} ${caveat}`,
    advice: `${diagnosis.advice} ${advice}`.trim(),
  };
}

async function readLoggingLevel(
  catalog: Catalog,
  executionId: string,
): Promise<number | undefined> {
  const sql = `SELECT CONVERT(int, parameter_value) AS [level]
FROM SSISDB.catalog.execution_parameter_values
WHERE execution_id = @execution_id AND object_type = ${ParameterObjectType.system}
  AND parameter_name = N'LOGGING_LEVEL';`;
  const result = await read(catalog, sql, { execution_id: bind.bigint(executionId) });
  return rowsOf<{ level: number | null }>(result)[0]?.level ?? undefined;
}

export function ofChild(child: PackageRun, messages: RunMessage[]): RunMessage[] {
  const isOwn = ({ packageName }: RunMessage): boolean =>
    packageName !== null && sameName(packageFileName(packageName), child.path.package);
  const roots = [...new Set(messages.filter(isOwn).flatMap((each) => packageRootOf(each) ?? []))];
  const isBelow = ({ executionPath }: RunMessage): boolean =>
    roots.some((root) => withoutTurns(executionPath ?? '').startsWith(`${root}\\`));
  const found = messages.filter((message) => isOwn(message) || isBelow(message));
  // A failure with no message under its own name may have been logged under its parent's.
  return found.length === 0 && hasFailed(child) ? messages : found;
}

async function readUpToLimit(
  catalog: Catalog,
  id: string,
  types: number[],
): Promise<{ messages: RunMessage[]; isCut: boolean }> {
  const messages: RunMessage[] = [];
  let characters = 0;
  for await (const page of readLog(catalog, id, { types })) {
    for (const message of page) {
      characters += message.text.length;
      if (messages.length === MOST_MESSAGES || characters > MOST_CHARACTERS) {
        return { messages, isCut: true };
      }
      messages.push(message);
    }
  }
  return { messages, isCut: false };
}

export async function requireLastRun(catalog: Catalog, path: PackagePath): Promise<PackageRun> {
  const run = await findLastRun(catalog, path);
  if (!run) {
    throw noVisibleRun(catalog, path);
  }
  return run;
}

/** "Never run" is only true for a login that sees every run. */
export function noVisibleRun({ features }: Catalog, path: PackagePath): ExplainedError {
  const name = formatPath(path);
  if (features.seesAllRuns) {
    return new ExplainedError(
      'input',
      `No run of ${name} was found.`,
      "Check the name. Old runs are deleted, and a child package is looked for only in its parent's recent runs.",
    );
  }
  return new ExplainedError(
    'input',
    `No run of ${name} is visible to ${features.login}.`,
    "This login sees only the runs that it started. To see other people's and SQL Server Agent's, ask for the ssis_logreader role.",
  );
}
