import type { PeerCertificate } from 'node:tls';
import { CancelledError, ExplainedError, messageOf } from '../../core/errors.ts';
import { ConnectError } from '../../core/sql.ts';
import * as failures from '../failures.ts';
import type { Profile } from '../profile.ts';
import { namesOn, readsSystemCertificates } from './certificates.ts';

/** OpenSSL's verification results, and Node's for a wrong name. */
const CERTIFICATE_CODE = /CERT|UNABLE_TO_VERIFY|INVALID_CA|INVALID_PURPOSE|HOSTNAME_MISMATCH/;
const WRONG_NAME = 'ERR_TLS_CERT_ALTNAME_INVALID';

export interface SignInAttempt {
  /** The first error that the server sent. */
  serverError?: failures.LoginError;
  /** Set while SQL Server Browser has yet to give a port. */
  awaitsBrowser: boolean;
}

export function explainFailure(profile: Profile, error: unknown, attempt: SignInAttempt): Error {
  const failure = sortFailure(profile, error, attempt);
  if (failure instanceof ConnectError) {
    const answer = attempt.serverError ? [`error ${attempt.serverError.number}`] : [];
    failure.codes = [...new Set([...answer, ...causesOf(error).map(codeOf).filter(Boolean)])];
  }
  return failure;
}

/** The certificate that a server presented, if all that is wrong with it is its name. */
export function certificateForOtherName(error: unknown): PeerCertificate | undefined {
  const mismatch = causesOf(error).find((cause) => codeOf(cause) === WRONG_NAME);
  return (mismatch as { cert?: PeerCertificate } | undefined)?.cert;
}

/** By the codes along the driver's chain of causes, never by its wording. */
function sortFailure(profile: Profile, error: unknown, attempt: SignInAttempt): Error {
  const chain = causesOf(error);
  const withCode = (pattern: RegExp): Error | undefined =>
    chain.find((cause) => pattern.test(codeOf(cause)));
  const root = chain.at(-1) ?? error;

  const own = chain.find(
    (cause) => cause instanceof ExplainedError || cause instanceof CancelledError,
  );
  if (own) {
    return own;
  }
  if (attempt.serverError) {
    return failures.loginRefused(profile, attempt.serverError);
  }
  if (withCode(/^EFEDAUTH$/)) {
    return new ConnectError(
      'sign-on-unavailable',
      `No Microsoft Entra token could be had (${messageOf(root)}).`,
      'Sign in to your Microsoft account again.',
      { cause: error },
    );
  }
  const certificate = withCode(CERTIFICATE_CODE);
  if (certificate) {
    return failures.untrustedCertificate(profile, certificateProblem(certificate), error);
  }
  if (withCode(/^(ENOTFOUND|EAI_\w+)$/)) {
    return failures.nameNotFound(profile, error);
  }
  if (attempt.awaitsBrowser) {
    return failures.instanceNotFound(profile, error);
  }
  if (withCode(/^EENCRYPT$/)) {
    return failures.noEncryption(profile, error);
  }
  if (withCode(/^ECONNREFUSED$/)) {
    return failures.refused(profile, error);
  }
  if (withCode(/^(ETIMEOUT|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/)) {
    return failures.timedOut(profile, error);
  }
  return new failures.HandshakeError(profile, messageOf(root).trim(), error);
}

export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

function certificateProblem(error: Error): failures.CertificateProblem {
  const code = codeOf(error);
  const usesSystemStore = readsSystemCertificates();
  const misnamed = certificateForOtherName(error);
  if (misnamed) {
    const names = namesOn(misnamed).join(', ') || 'another name';
    return { fault: 'name', reason: `it is for ${names}`, usesSystemStore };
  }
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') {
    return { fault: 'dates', reason: error.message, usesSystemStore };
  }
  const isUnknownIssuer = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/.test(code);
  return isUnknownIssuer
    ? { fault: 'issuer', reason: 'it is self-signed, or from an unknown issuer', usesSystemStore }
    : { reason: error.message, usesSystemStore };
}

/** Outermost first. mssql, tedious and Node each wrap causes in a way of their own. */
function causesOf(error: unknown): Error[] {
  if (!(error instanceof Error)) {
    return [];
  }
  const inner: unknown[] = [error.cause];
  if ('originalError' in error) {
    inner.push(error.originalError);
  }
  if (error instanceof AggregateError) {
    inner.push(...error.errors);
  }
  return [error, ...inner.flatMap(causesOf)];
}
