import type { Connection as DriverSession } from 'tedious';
import { ConnectError } from '../../core/sql.ts';
import { addressOf, isLoopback } from '../address.ts';
import { HandshakeError } from '../failures.ts';
import type { Credentials, Profile } from '../profile.ts';
import type { Channel, Transport } from '../transport.ts';
import { isPinned, nameThatFits } from './certificates.ts';
import { DriverChannel } from './channel.ts';
import { poolConfig } from './config.ts';
import { certificateForOtherName, codeOf, explainFailure, type SignInAttempt } from './explain.ts';
import { Pool } from './pool.ts';

/** Sessions over TCP, pooled by mssql: SQL logins, NTLM with a password, and Entra tokens. */
export class DriverTransport implements Transport {
  private profile: Profile;
  /** Tried if the server and `profile` do not agree on encryption, until a sign-in succeeds. */
  private fallback?: Profile;
  private pool: Pool;
  private readonly sessions = new Set<DriverSession>();
  /** Why the newest sign-in failed. The pool keeps quiet about one that nobody waits for. */
  private failure?: Error;

  constructor(
    profile: Profile,
    private readonly credentials: Credentials,
  ) {
    [this.profile, this.fallback] = waysToEncrypt(profile);
    this.pool = this.createPool();
  }

  async acquire(mayRename = true): Promise<Channel> {
    if (this.failure instanceof ConnectError && this.failure.failure === 'login') {
      throw this.failure;
    }
    this.failure = undefined;
    const { pool } = this;
    try {
      if (!pool.connected) {
        await pool.connect();
      }
      const session = await pool.pool.acquire().promise;
      this.fallback = undefined;
      return new DriverChannel(session, () => pool.pool?.release(session));
    } catch (error) {
      const failure = this.failure ?? explainFailure(this.profile, error, { awaitsBrowser: false });
      // Once only, since servers with different certificates may answer in turn.
      const renamed = mayRename ? underPinnedName(this.profile, failure) : undefined;
      const next = this.mayDisagreeOnEncryption(failure) ? this.fallback : renamed;
      if (!next) {
        throw failure;
      }
      [this.profile, this.fallback] = [next, undefined];
      this.pool = this.createPool();
      await pool.close();
      return this.acquire(mayRename && !renamed);
    }
  }

  async close(): Promise<void> {
    // The pool would wait for a sign-in that is under way, and cannot close during its first.
    this.sessions.forEach((session) => session.close());
    await this.pool.close().catch(() => undefined);
  }

  /** An old server may offer only a kind of TLS that is no longer spoken. */
  private mayDisagreeOnEncryption(failure: Error): boolean {
    const isRefusal = failure instanceof ConnectError && failure.failure === 'no-encryption';
    return isRefusal || (failure instanceof HandshakeError && this.profile.encrypt !== 'Optional');
  }

  private createPool(): Pool {
    const pool = new Pool({
      ...poolConfig(this.profile, this.credentials),
      beforeConnect: (session) => this.watchSignIn(session),
    });
    // Whoever is using the session hears of its error. Unheard here, it would end the process.
    return pool.on('error', () => undefined);
  }

  /** The driver's own error has neither the server's number nor its first message. */
  private watchSignIn(session: DriverSession): void {
    let serverError: SignInAttempt['serverError'];
    const keepFirstError = ({ number, message }: { number: number; message: string }): void => {
      serverError ??= { number, text: message };
    };
    this.sessions.add(session);
    session.once('end', () => this.sessions.delete(session));
    session.on('errorMessage', keepFirstError);
    session.prependOnceListener('connect', (error?: Error) => {
      session.off('errorMessage', keepFirstError);
      if (error) {
        const awaitsBrowser = Boolean(session.config.options.instanceName) && isLookUp(error);
        this.failure = explainFailure(this.profile, error, { serverError, awaitsBrowser });
      }
    });

    function isLookUp(error: Error): boolean {
      const code = codeOf(error);
      return code === 'EINSTLOOKUP' || (code === 'ETIMEOUT' && !session.socket);
    }
  }
}

/**
 * Under `Optional`, SqlClient still encrypts the sign-in, and all else if the server insists.
 * tedious encrypts all or nothing, so across a network it first tries all.
 */
function waysToEncrypt(profile: Profile): [first: Profile, fallback?: Profile] {
  if (profile.encrypt !== 'Optional') {
    return [profile];
  }
  const encrypted: Profile = { ...profile, encrypt: 'Mandatory' };
  // A token is never sent to a server whose certificate went unchecked by default.
  if (isLoopback(addressOf(profile)) || profile.authenticationType === 'AzureMFA') {
    return [profile, encrypted];
  }
  return [{ ...encrypted, trustServerCertificate: true }, profile];
}

/**
 * SqlClient takes the very certificate that was named, whatever host it is for. tedious always
 * compares a name, so it is given the certificate's own.
 */
function underPinnedName(profile: Profile, failure: Error): Profile | undefined {
  const presented = certificateForOtherName(failure);
  const name = presented && isPinned(profile, presented) && nameThatFits(presented);
  return name ? { ...profile, hostNameInCertificate: name } : undefined;
}
