import type { Catalog } from '../catalog/catalog.ts';
import { Status } from '../catalog/codes.ts';
import { explainServerError } from '../catalog/explain.ts';
import { CancelledError, ExplainedError } from '../errors.ts';
import { bind, ConnectError, firstRowOf, ReplyLostError } from '../sql.ts';
import { lookAfterLostReply } from '../waiting.ts';
import { createExecution } from './create.ts';
import { readExecution } from './executions.ts';
import { callsOf } from './options/options.ts';
import type { ExecutionRequest } from './request.ts';
import { LOOK_IN_SERVER_LOGS, startExplanations } from './start-errors.ts';

/** Launching the runtime can take a while on a busy server. */
const START_TIMEOUT_MS = 60_000;

/** The start was sent once and never answered, and the catalog has not shown what became of it. */
export class StartUnknownError extends ExplainedError {
  constructor(
    readonly executionId: string,
    options?: ErrorOptions,
  ) {
    super(
      'unknown',
      `The reply to starting execution ${executionId} was lost, and it has not been seen to start. It was not sent again.`,
      `Look at execution ${executionId} on the server before running the package again.`,
      options,
    );
  }
}

/** Creations made together queue for one lock on the server and time out there. */
const creationQueues = new WeakMap<Catalog, Promise<unknown>>();

/**
 * Two round trips. Gives the execution's id as soon as it has started, and starts it at most once.
 * `signal` counts until the start is sent, so `CancelledError` means that nothing was started.
 */
export async function startRun(
  catalog: Catalog,
  request: ExecutionRequest,
  signal?: AbortSignal,
): Promise<string> {
  const create = (): Promise<string> => createExecution(catalog, request, signal);
  const creation = (creationQueues.get(catalog) ?? Promise.resolve()).then(create, create);
  creationQueues.set(catalog, creation);
  const executionId = await creation;
  if (signal?.aborted) {
    throw new CancelledError();
  }

  try {
    await sendStart(catalog, executionId, request);
  } catch (error) {
    if (error instanceof ReplyLostError) {
      await lookForStart(catalog, executionId, error);
    } else if (error instanceof ConnectError) {
      const problem = `The run was prepared but not started. ${error.problem}`;
      throw new ExplainedError('refused', problem, error.nextStep, { cause: error });
    } else {
      throw explainServerError(error, startExplanations(catalog.features, request));
    }
  }
  return executionId;
}

async function sendStart(
  catalog: Catalog,
  executionId: string,
  request: ExecutionRequest,
): Promise<void> {
  const args = ['@execution_id = @execution_id', ...callsOf(request).startArguments];
  const result = await catalog.connection.query(
    `DECLARE @return_code int;
EXEC @return_code = SSISDB.catalog.start_execution ${args.join(', ')};
SELECT @return_code AS returnCode;`,
    { execution_id: bind.bigint(executionId) },
    { leastTimeoutMs: START_TIMEOUT_MS },
  );
  // A failed launch may raise nothing.
  if (firstRowOf<{ returnCode: number }>(result, result.resultSets.length - 1).returnCode !== 0) {
    throw new ExplainedError(
      'refused',
      `The server could not launch the SSIS runtime for execution ${executionId}.`,
      LOOK_IN_SERVER_LOGS,
    );
  }
}

async function lookForStart(
  catalog: Catalog,
  executionId: string,
  lost: ReplyLostError,
): Promise<void> {
  const unknown = (cause: unknown): Error =>
    new StartUnknownError(executionId, { cause: cause ?? lost });
  await lookAfterLostReply(catalog.clock, { unknown }, async () => {
    const { status } = await readExecution(catalog, executionId);
    return status === Status.created ? undefined : status;
  });
}
