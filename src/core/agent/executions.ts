import type { Catalog } from '../catalog/catalog.ts';
import { isFinal, Status } from '../catalog/codes.ts';
import { bindPath } from '../catalog/package-setup.ts';
import type { PackagePath } from '../catalog/paths.ts';
import { read, type Reader } from '../catalog/read.ts';
import { isStepRefusal } from '../failures/kinds.ts';
import { diagnoseStepOutput } from '../failures/logs/step-output.ts';
import { readExecution } from '../runs/executions.ts';
import { readMissingValues } from '../runs/never-started.ts';
import { bind, ConnectError, rowsOf, type SqlConnection } from '../sql.ts';
import { readSteps } from './details.ts';
import { decisiveStep, type JobRun, SLACK_SECONDS, type StepRun } from './history.ts';
import { isOnServer } from './instance.ts';
import { addSeconds, type WallClock } from './times.ts';

export interface LinkedExecution {
  executionId: string;
  /** The catalog's number. */
  status: number;
  createdAt: WallClock;
  account: string;
  /** True when Agent's message named it; otherwise only its package and time fit. */
  isCertain: boolean;
}

interface ExecutionRow {
  execution_id: string;
  status: number;
  created: string;
  caller_name: string;
}

const EXECUTIONS = `SELECT TOP (20)
  execution_id, status, CONVERT(datetime2, created_time) AS created, caller_name
FROM SSISDB.catalog.executions
WHERE folder_name = @folder AND project_name = @project AND package_name = @package`;

// Nothing indexes time, so the search walks back to the step and no further. Ids are only roughly
// in the order of time, and clocks go back an hour.
const DECLARE_FLOOR = `DECLARE @floor bigint = ISNULL((
  SELECT TOP (1) execution_id FROM SSISDB.catalog.executions
  WHERE CONVERT(datetime2, created_time) < DATEADD(hour, -2, CONVERT(datetime2, @first, 126))
  ORDER BY execution_id DESC), 0);`;

/** A run of a job, or one step of it. A job that is gone has only the package that it ran. */
export interface RunToTrace {
  job: { id?: string };
  run: JobRun;
  /** The one that decided the run, unless given. */
  stepRun?: StepRun;
  path?: PackagePath;
}

export type Trace =
  | { kind: 'executions'; executions: LinkedExecution[] }
  /** The step failed before its package began, so the catalog has logged nothing. */
  | { kind: 'neverStarted'; cause: string }
  /** The step ran a package from a file or from msdb, and its own output has the errors. */
  | { kind: 'outsideCatalog'; cause: string }
  | { kind: 'none'; why: string };

/** Where the story of a job's run goes on. The catalog is opened only if a package ran. */
export async function traceJobRun(
  connection: SqlConnection,
  openCatalog: () => Promise<Catalog>,
  target: RunToTrace,
): Promise<Trace> {
  const stepRun = target.stepRun ?? decisiveStep(target.run);
  if (!stepRun) {
    return none("Agent's history has no step of this run.");
  }
  const steps = target.job.id ? await readSteps(connection, target.job.id) : [];
  // Steps are renumbered when one is put before them.
  const step =
    steps.find(({ name }) => name === stepRun.name) ??
    steps.find(({ id }) => id === stepRun.stepId);
  const path = target.path ?? step?.catalogPackage;
  const diagnosis = stepRun.outcome === 'failed' ? diagnoseStepOutput(stepRun.message) : undefined;
  const isRefused = isStepRefusal(diagnosis?.kind);
  if (diagnosis && (isRefused || !path)) {
    return {
      kind: isRefused ? 'neverStarted' : 'outsideCatalog',
      cause: `${diagnosis.summary}\n\nWhat to do: ${diagnosis.advice}`,
    };
  }
  if (!path) {
    return none(
      `Step ${stepRun.stepId} runs no catalog package, so this is all that was recorded.`,
    );
  }
  try {
    const catalog = await openCatalog();
    if (step && !isOnServer(step, catalog.features.serverName, connection)) {
      return none(
        `The package ran in the catalog of ${step.server}. Connect to that server for its messages.`,
      );
    }
    return await traceStep(catalog, path, stepRun);
  } catch (error) {
    if (error instanceof ConnectError && error.failure === 'database') {
      return none(error.message);
    }
    throw error;
  }
}

async function traceStep(catalog: Catalog, path: PackagePath, stepRun: StepRun): Promise<Trace> {
  const found = await findExecutions(catalog, path, stepRun);
  const unstarted = found.findLast(({ status }) => status === Status.created);
  const executions = found.filter(({ status }) => status !== Status.created);
  // A step whose package started and failed names that execution. Any other was someone else's.
  const hasOwnExecution = executions.some(
    ({ isCertain, status }) => isCertain || status === Status.failed,
  );
  if (unstarted && stepRun.outcome === 'failed' && !hasOwnExecution) {
    const missing = await readMissingValues(
      catalog,
      await readExecution(catalog, unstarted.executionId),
    );
    const cause = missing
      ? `${missing.summary} ${missing.advice}`
      : "The package was never started. Agent's message for the step says why.";
    return { kind: 'neverStarted', cause };
  }
  return executions.length > 0
    ? { kind: 'executions', executions }
    : none(
        'No catalog execution was found. The step may have failed before creating one, the catalog may have dropped it, or this login may not see it.',
      );
}

function none(why: string): Trace {
  return { kind: 'none', why };
}

/** Stopping a job is not known to stop the package that it started. */
export function executionsLeftRunning(trace: Trace): LinkedExecution[] {
  const executions = trace.kind === 'executions' ? trace.executions : [];
  return executions.filter(({ status }) => !isFinal(status) && status !== Status.stopping);
}

/**
 * The catalog executions that a step's run may have been, as no column links the two. None is a
 * normal answer: the step may have failed before creating one, or this login may not see it.
 */
export async function findExecutions(
  reader: Reader,
  target: PackagePath,
  run: Pick<StepRun, 'message' | 'startedAt' | 'seconds'>,
): Promise<LinkedExecution[]> {
  const names = bindPath(target);
  const id = executionNamedIn(run.message);
  if (id) {
    const named = await read(reader, `${EXECUTIONS} AND execution_id = @id;`, {
      ...names,
      id: bind.bigint(id),
    });
    return rowsOf<ExecutionRow>(named).map((row) => toLink(row, true));
  }
  const near = await read(
    reader,
    `${DECLARE_FLOOR}
${EXECUTIONS} AND execution_id > @floor
  AND CONVERT(datetime2, created_time) >= CONVERT(datetime2, @first, 126)
  AND CONVERT(datetime2, created_time) < CONVERT(datetime2, @last, 126)
ORDER BY execution_id;`,
    {
      ...names,
      first: bind.text(addSeconds(run.startedAt, -SLACK_SECONDS)),
      last: bind.text(addSeconds(run.startedAt, (run.seconds ?? 0) + SLACK_SECONDS + 1)),
    },
  );
  return rowsOf<ExecutionRow>(near).map((row) => toLink(row, false));
}

function toLink(row: ExecutionRow, isCertain: boolean): LinkedExecution {
  return {
    executionId: row.execution_id,
    status: row.status,
    createdAt: row.created.slice(0, 19),
    account: row.caller_name,
    isCertain,
  };
}

/** Only the message of a failed catalog step names one. */
export function executionNamedIn(message: string): string | undefined {
  return /Execution ID: *(\d{1,18})\b/i.exec(message)?.[1];
}
