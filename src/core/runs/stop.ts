import type { Catalog } from '../catalog/catalog.ts';
import { isFinal, Status } from '../catalog/codes.ts';
import { explainServerError } from '../catalog/explain.ts';
import { ExplainedError } from '../errors.ts';
import { bind, ReplyLostError, SqlServerError } from '../sql.ts';
import { poll } from '../waiting.ts';
import { readExecution } from './executions.ts';

/** Not running; already stopping. Both only say that the status has moved on. */
const STATUS_MOVED_ON = [27124, 27126];
const WAIT_MS = 15_000;

export interface StopOutcome {
  /** Final, or Stopping when the server is taking its time. */
  status: number;
  hadEnded: boolean;
}

/** Stops the run on the server, and waits a little for it to end. */
export async function stopRun(catalog: Catalog, executionId: string): Promise<StopOutcome> {
  // The catalog can stop only a running execution, and a new one is Pending for a moment.
  const before = await statusOnce(catalog, executionId, (status) => status !== Status.pending);
  if (isFinal(before)) {
    return { status: before, hadEnded: true };
  }
  if (before === Status.created || before === Status.pending) {
    throw notRunning(executionId, before);
  }
  if (before === Status.running) {
    await sendStop(catalog, executionId);
  }
  const status = await statusOnce(catalog, executionId, isFinal);
  if (status === Status.running) {
    throw new ExplainedError(
      'unknown',
      `Execution ${executionId} was asked to stop and is still running.`,
      'Try again in a moment.',
    );
  }
  return { status, hadEnded: false };
}

async function sendStop(catalog: Catalog, executionId: string): Promise<void> {
  try {
    await catalog.connection.query(
      'EXEC SSISDB.catalog.stop_operation @operation_id = @execution_id;',
      { execution_id: bind.bigint(executionId) },
      { leastTimeoutMs: 60_000 },
    );
  } catch (error) {
    const hasMovedOn = error instanceof SqlServerError && STATUS_MOVED_ON.includes(error.number);
    if (hasMovedOn || error instanceof ReplyLostError) {
      return;
    }
    throw explainServerError(error, {
      27125: [
        `The catalog has no process on record for execution ${executionId}`,
        'An administrator can close such runs with catalog.startup.',
      ],
      27143: [
        `${catalog.features.login} is not permitted to stop execution ${executionId}`,
        'Ask whoever started it, or a member of ssis_admin.',
      ],
    });
  }
}

/** The first status that is wanted, or the last one seen when the wait is over. */
async function statusOnce(
  catalog: Catalog,
  executionId: string,
  isWanted: (status: number) => boolean,
): Promise<number> {
  let status: number = Status.created;
  await poll(catalog.clock, { patienceMs: WAIT_MS, pausesMs: [250] }, async () => {
    ({ status } = await readExecution(catalog, executionId));
    return isWanted(status) ? status : undefined;
  });
  return status;
}

function notRunning(executionId: string, status: number): ExplainedError {
  return status === Status.created
    ? new ExplainedError(
        'refused',
        `Execution ${executionId} was created but never started, so there is nothing to stop.`,
        "The catalog's clean-up will remove it.",
      )
    : new ExplainedError(
        'refused',
        `Execution ${executionId} is still pending, and the catalog can stop only a running one.`,
        'Try again once it runs. If it stays pending, an administrator can close it with catalog.startup.',
      );
}
