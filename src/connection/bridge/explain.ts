import {
  ConnectError,
  HIGHEST_INFORMATIONAL_SEVERITY,
  LOWEST_FATAL_SEVERITY,
} from '../../core/sql.ts';
import * as failures from '../failures.ts';
import { describeServer, type Profile } from '../profile.ts';
import type { BridgeFailure } from './protocol.ts';

// SqlClient gives a Windows error, or one of its own, in the place of a server's error number.
const NAME_NOT_FOUND = [11_001, 11_002, 11_004];
/** No such pipe, no access to it, no such path or share, and a sign-in that Windows refused. */
const PIPE_FAILED = [2, 5, 53, 67, 1326];
const INSTANCE_NOT_FOUND = [-1];
const REFUSED = [1225, 10_061];
const TIMED_OUT = [-2, 121, 258, 10_035, 10_051, 10_060, 10_065];
const NO_ENCRYPTION = [20];
/** An unknown issuer, a wrong name and expiry, as SChannel and as CryptoAPI number them. */
const BAD_CERTIFICATE = [
  0x8009_0325, 0x8009_0322, 0x8009_0328, 0x800b_0109, 0x800b_010f, 0x800b_0101,
].map((result) => result | 0);

export function explainFailure(profile: Profile, failure: BridgeFailure): ConnectError {
  const explained = sortFailure(profile, failure);
  const numbers = [...failure.errors.map(({ number }) => number), failure.systemCode];
  explained.codes = [...new Set(numbers)].filter(Boolean).map((number) => `error ${number}`);
  return explained;
}

function sortFailure(profile: Profile, failure: BridgeFailure): ConnectError {
  const error = failure.errors.find(({ severity }) => severity > HIGHEST_INFORMATIONAL_SEVERITY);
  const isOneOf = (codes: number[]): boolean =>
    codes.includes(failure.systemCode) || codes.includes(error?.number ?? 0);

  if (failure.isTls || isOneOf(BAD_CERTIFICATE)) {
    return failures.untrustedCertificate(profile, { reason: failure.text, usesSystemStore: true });
  }
  if (isOneOf(NAME_NOT_FOUND)) {
    return failures.nameNotFound(profile);
  }
  if (isOneOf(PIPE_FAILED)) {
    return failures.notReached(profile);
  }
  if (isOneOf(REFUSED)) {
    return failures.refused(profile);
  }
  if (isOneOf(TIMED_OUT)) {
    return failures.timedOut(profile);
  }
  if (isOneOf(NO_ENCRYPTION)) {
    return failures.noEncryption(profile);
  }
  if (isOneOf(INSTANCE_NOT_FOUND) && profile.server.includes('\\')) {
    return failures.instanceNotFound(profile);
  }
  // The network's failures have severity 20, and those of SqlClient's own work 11 and no number.
  if (!error || error.severity >= LOWEST_FATAL_SEVERITY) {
    return new failures.HandshakeError(profile, failure.text);
  }
  if (error.number > 0) {
    return failures.loginRefused(profile, error);
  }
  return new ConnectError(
    'sign-on-unavailable',
    `Windows could not prove your account to ${describeServer(profile)} (${error.text}).`,
    "Check that a domain controller can be reached, and have the server's SPN checked. " +
      'Or sign in with a Windows account and its password.',
  );
}
