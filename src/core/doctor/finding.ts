import { ExplainedError } from '../errors.ts';
import { SlowReadError, SqlServerError } from '../sql.ts';

/** `limited` is no fault: this login or server lacks something, or there was nothing to try it on. */
export type State = 'ok' | 'limited' | 'slow' | 'failed';

export interface Finding {
  /** Our own words, which name nothing of the user's. */
  check: string;
  state: State;
  /** What was found, and the next step. It may name the server, the login and their objects. */
  detail: string;
  ms?: number;
  /** Versions, error numbers and kinds of failure. Nothing that the user has named. */
  codes?: string[];
}

export type Outcome = Omit<Finding, 'check'>;

export function isOk({ state }: Finding): boolean {
  return state === 'ok' || state === 'limited';
}

/** Whether the connection's check would say more about this failure than its own message does. */
export function callsForDoctor(error: unknown): boolean {
  const isUnexplained = !(error instanceof ExplainedError) || error instanceof SqlServerError;
  return isUnexplained || error instanceof SlowReadError;
}
