import { ExplainedError } from '../core/errors.ts';
import { ConnectError } from '../core/sql.ts';
import { addressOf } from './address.ts';
import { CATALOG_DATABASE, databaseToOpen, isAzure } from './azure.ts';
import {
  canTrustAnyCertificate,
  describeAccount,
  describeServer,
  type Profile,
} from './profile.ts';

// The words for each failure to connect. They are shared by both transports and shown in the
// editor and the terminal alike, so they name no command of either.

export function nameNotFound(profile: Profile, cause?: unknown): ConnectError {
  return new ConnectError(
    'name-not-found',
    `The server name ${addressOf(profile).host} was not found.`,
    'Check the spelling, try the full domain name, and connect to the VPN if the server needs one.',
    { cause },
  );
}

export function instanceNotFound(profile: Profile, cause?: unknown): ConnectError {
  const { host, instance } = addressOf(profile);
  return new ConnectError(
    'name-not-found',
    `The instance ${instance} was not found on ${host}: SQL Server Browser gave no port for it.`,
    'Check its name, and that it is running and has TCP/IP enabled. Then check that SQL Server ' +
      `Browser answers on UDP port 1434, or give the instance's port, as in ${host},1500.`,
    { cause },
  );
}

export function refused(profile: Profile, cause?: unknown): ConnectError {
  return new ConnectError(
    'refused',
    `${describeServer(profile)} refused the connection.`,
    'Check the port, that SQL Server is running, and that TCP/IP is enabled in SQL Server ' +
      'Configuration Manager.',
    { cause },
  );
}

const LOCAL_PROTOCOLS = { lpc: 'Shared Memory', np: 'Named Pipes' };

/** SqlClient tries each protocol in turn, and reports only how the last one failed. */
export function notReached(profile: Profile): ConnectError {
  const { protocol } = addressOf(profile);
  if (protocol === 'lpc' || protocol === 'np') {
    return new ConnectError(
      'name-not-found',
      `${describeServer(profile)} was not reached through ${LOCAL_PROTOCOLS[protocol]}.`,
      'Check the spelling, that SQL Server is running, and that this protocol is enabled in SQL ' +
        `Server Configuration Manager. Without ${protocol}: every protocol is tried.`,
    );
  }
  return new ConnectError(
    'name-not-found',
    `${describeServer(profile)} was reached by no protocol.`,
    'Check the spelling, the VPN and that SQL Server is running. Put tcp: before the name to see why TCP failed.',
  );
}

export function timedOut(profile: Profile, cause?: unknown): ConnectError {
  return new ConnectError(
    'timed-out',
    `${describeServer(profile)} did not answer in time.`,
    'Check the VPN and that no firewall blocks the port. For a slow link, raise the connect timeout.',
    { cause },
  );
}

export function noFreeSession(profile: Profile, timeoutMs: number): ConnectError {
  return new ConnectError(
    'timed-out',
    `No session on ${describeServer(profile)} was ready within ${timeoutMs / 1000} s, so nothing was sent.`,
    'Check the network and try again.',
  );
}

export function tooManyScripts(profile: Profile, limit: number): ExplainedError {
  return new ExplainedError(
    'input',
    `${limit} scripts are running on ${describeServer(profile)}, which is as many as one connection takes.`,
    'Wait for one to end, or cancel it.',
  );
}

/** The link was made, and broke before the server had said yes or no. */
export class HandshakeError extends ConnectError {
  constructor(
    profile: Profile,
    readonly reason: string,
    cause?: unknown,
  ) {
    super(
      'refused',
      `The connection to ${describeServer(profile)} failed before signing in (${reason}).`,
      "Check that the port is SQL Server's and that the server supports TLS 1.2. A server that " +
        'forces strict encryption needs Encrypt set to Strict, and one older than 2022 cannot use it.',
      { cause },
    );
  }
}

/** The same settings have signed in before, so they are not to blame. */
export function dropped(profile: Profile, error: HandshakeError): ConnectError {
  return new ConnectError(
    'refused',
    `${describeServer(profile)} dropped a new connection (${error.reason}), though it took earlier ones.`,
    'It may be restarting or failing over, or the VPN may be down. Try again shortly.',
    { cause: error.cause },
  );
}

export type CertificateFault = 'issuer' | 'name' | 'dates';

export interface CertificateProblem {
  /** Undefined when it is not known which. */
  fault?: CertificateFault;
  reason: string;
  /** Whether installing a root on this computer would make any difference. */
  usesSystemStore: boolean;
}

export function untrustedCertificate(
  profile: Profile,
  problem: CertificateProblem,
  cause?: unknown,
): ConnectError {
  const lastResort = canTrustAnyCertificate(profile)
    ? ' Or, if you are sure of the network, choose to trust it (Trust Server Certificate=true).'
    : '';
  return new ConnectError(
    'certificate',
    `The certificate of ${describeServer(profile)} is not trusted (${problem.reason}), so no credentials were sent.`,
    certificateAdvice(profile, problem) + lastResort,
    { cause },
  );
}

function certificateAdvice(profile: Profile, problem: CertificateProblem): string {
  const { fault, usesSystemStore } = problem;
  if (fault === 'dates') {
    return "Check this computer's clock, and have the server's certificate renewed.";
  }
  if (profile.authenticationType === 'Integrated') {
    return 'Connect by the name on the certificate, and install its root in Windows.';
  }
  if (fault === 'name') {
    return 'Connect by a name that it is for, or give that name in Host Name In Certificate.';
  }
  if (profile.serverCertificate) {
    return "The file in Server Certificate is neither this certificate nor an issuer's that it leads to. A root serves only if the server sends those in between. Ask the server's administrator for its current certificate.";
  }
  const install = usesSystemStore ? ', or install its root on this computer' : '';
  return `Name a file with the certificate or its issuer's in Server Certificate${install}.`;
}

export function noEncryption(profile: Profile, cause?: unknown): ConnectError {
  return new ConnectError(
    'no-encryption',
    `${describeServer(profile)} does not offer encryption, so no credentials were sent.`,
    'Have TLS enabled on the server or, if you are sure of the network, set Encrypt to Optional.',
    { cause },
  );
}

export function signOnUnavailable(reason: string): ConnectError {
  return new ConnectError(
    'sign-on-unavailable',
    `Windows sign-on without a password is not available: ${reason}`,
    'Sign in with a Windows account and its password (User ID=DOMAIN\\user) instead.',
  );
}

export function connectionClosed(profile: Profile): ConnectError {
  const problem = `The connection to ${describeServer(profile)} has been closed.`;
  return new ConnectError('closed', problem, 'Connect again.');
}

export function sessionLost(profile: Profile): ConnectError {
  const problem = `The session on ${describeServer(profile)} has ended, so nothing more was sent.`;
  return new ConnectError('closed', problem, 'Try again, which opens a new session.');
}

export interface LoginError {
  number: number;
  text: string;
}

const CANNOT_OPEN_DATABASE = 4060;
const CANNOT_OPEN_DEFAULT_DATABASE = 4064;
const AZURE_FIREWALL = 40615;
const WINDOWS_SIGN_IN_FAILED = 18452;
const LOGIN_FAILED = 18456;

/** The numbers that are about the account. Others, such as a server starting up, do not last. */
const ACCOUNT_ADVICE: Record<number, string> = {
  18470: 'The login is disabled. Ask an administrator to enable it.',
  18486: 'The account is locked. Ask an administrator to unlock it.',
  18487: 'The password has expired. Change it, then connect with the new one.',
  18488: 'The password must be changed. Change it, then connect with the new one.',
};

/** The first error is the cause: a database that cannot be opened is followed by 18456. */
export function loginRefused(profile: Profile, { number, text }: LoginError): ConnectError {
  const server = describeServer(profile);
  const account = describeAccount(profile);
  if (number === CANNOT_OPEN_DATABASE || number === CANNOT_OPEN_DEFAULT_DATABASE) {
    return databaseRefused(profile);
  }
  const advice = accountAdvice(profile, number);
  if (advice) {
    const problem = `${server} refused the sign-in as ${account} (error ${number}).`;
    return new ConnectError('login', problem, advice);
  }
  return new ConnectError(
    'refused',
    `${server} turned the connection away with error ${number}: ${text}`,
    number === AZURE_FIREWALL
      ? "Add this computer's address to the server's firewall rules in Azure."
      : "Try again shortly, or ask the server's administrator.",
  );
}

function databaseRefused(profile: Profile): ConnectError {
  const database = databaseToOpen(profile);
  const name = database ? `The database ${database}` : "The login's default database";
  const isCatalog = database?.toUpperCase() === CATALOG_DATABASE;
  return new ConnectError(
    'database',
    `${name} on ${describeServer(profile)} is missing, offline or not open to ${describeAccount(profile)}.`,
    isCatalog
      ? `Check that this server holds the Integration Services catalog, and ask for a user in ${CATALOG_DATABASE}.`
      : `Set the connection's database to ${CATALOG_DATABASE}.`,
  );
}

function accountAdvice(profile: Profile, number: number): string | undefined {
  if (number !== WINDOWS_SIGN_IN_FAILED) {
    return number === LOGIN_FAILED ? loginAdvice(profile) : ACCOUNT_ADVICE[number];
  }
  return profile.authenticationType === 'Integrated'
    ? "The server does not trust this computer's account or domain. Sign in with a domain account and its password."
    : 'Check the domain, name and password. If they are right, the server may refuse NTLM: on Windows, sign in as yourself without a password.';
}

function loginAdvice(profile: Profile): string {
  const onAzure = isAzure(profile) ? ` On Azure it also needs a user in ${CATALOG_DATABASE}.` : '';
  switch (profile.authenticationType) {
    case 'Integrated':
      return 'Ask an administrator for a login for your account or one of its groups.';
    case 'AzureMFA':
      return `Check the tenant, that the token has not expired, and that the account has a login.${onAzure}`;
    case 'WindowsPassword':
      return 'Check the password, and that the account has a login on this server.';
    case 'SqlLogin':
      return `Check the name and password, and that the server allows SQL logins.${onAzure}`;
  }
}
