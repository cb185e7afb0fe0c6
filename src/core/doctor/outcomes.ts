// What an error says about the server, the login or the network.
import { AgentError } from '../agent/msdb.ts';
import { SQL_LOGIN_REFUSED } from '../catalog/explain.ts';
import { ExplainedError, messageOf } from '../errors.ts';
import { timeoutIn } from '../faults.ts';
import { ConnectError, SqlServerError } from '../sql.ts';
import type { Outcome } from './finding.ts';

export const WHEN_SLOW =
  "If the round trip is quick, have the catalog's clean-up job and RETENTION_WINDOW checked. A long history is slower still for a login outside ssis_admin.";
export const WHEN_LINK_IS_SLOW = 'Check the VPN and the network, and how busy the server is.';
const PLEASE_REPORT = 'If the catalog is intact, please send us the copy for a bug report.';

/** No permission on an object, a column or a database. */
const NOT_PERMITTED = [229, 230, 916];

export function failureOf(error: unknown, whenSlow = WHEN_SLOW): Outcome {
  if (error instanceof ConnectError) {
    return { state: 'failed', detail: error.message, codes: [error.failure, ...error.codes] };
  }
  const timeout = timeoutIn(error);
  if (timeout?.wasSilent) {
    const detail = `${timeout.problem} Nor was a cancel answered, so the connection had died. ${WHEN_LINK_IS_SLOW}`;
    return { state: 'failed', detail, codes: ['no answer'] };
  }
  const answer = serverErrorIn(error);
  if (answer) {
    return refusalOf(error, answer);
  }
  if (!(error instanceof ExplainedError)) {
    const detail = `${messageOf(error)} ${PLEASE_REPORT}`;
    return { state: 'failed', detail, codes: ['unexpected'] };
  }
  if (timeout) {
    return { state: 'slow', detail: `${error.problem} ${whenSlow}`, codes: ['timed out'] };
  }
  // The read worked, and the product refuses what it found, unless the reply was lost.
  const state = error.kind === 'unknown' ? 'failed' : 'limited';
  return { state, detail: error.message, codes: [error.kind] };
}

function refusalOf(error: unknown, answer: SqlServerError): Outcome {
  const codes = answer.errors.map(({ number, line }) => `error ${number} at line ${line}`);
  const hasNextStep = error instanceof ExplainedError && error.nextStep !== '';
  const isForbidden = [...NOT_PERMITTED, SQL_LOGIN_REFUSED].includes(answer.number);
  const nextStep = isForbidden ? 'Ask an administrator to grant it.' : PLEASE_REPORT;
  // Many logins do without Agent. The catalog's views are open to all, and commands rely on that.
  const isUsual =
    isForbidden && (error instanceof AgentError || answer.number === SQL_LOGIN_REFUSED);
  return {
    state: isUsual ? 'limited' : 'failed',
    detail: hasNextStep ? error.message : `${messageOf(error)} ${nextStep}`,
    codes: [...new Set(codes)],
  };
}

function serverErrorIn(error: unknown): SqlServerError | undefined {
  if (error instanceof SqlServerError) {
    return error;
  }
  return error instanceof Error ? serverErrorIn(error.cause) : undefined;
}
