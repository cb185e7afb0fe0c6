import { ExplainedError } from '../errors.ts';
import type { SqlConnection } from '../sql.ts';
import { sameName } from '../text.ts';

interface Address {
  /** Without its domain. */
  host: string;
  domain: string;
  instance: string;
  port: string;
}

const THIS_MACHINE = ['.', '(local)', 'localhost', '127.0.0.1'];
const USUAL_PORT = '1433';

/** Whether a step's `/SERVER` is this instance: by its own name, or by the one we reached it under. */
export function isOnServer(
  { server }: { server?: string },
  serverName: string,
  { address }: Pick<SqlConnection, 'address'>,
): boolean {
  if (!server) {
    return true;
  }
  const named = parseAddress(server);
  const own = parseAddress(serverName);
  const reached = parseAddress(address);
  // Agent connects from the instance's own machine.
  const isOwnName =
    [...THIS_MACHINE, own.host].some((host) => sameName(host, named.host)) &&
    sameName(named.instance, own.instance);
  const parts = ['host', 'instance', 'port'] as const;
  return isOwnName || parts.every((part) => sameName(named[part], reached[part]));
}

/** Follows a claim about a step. A name that we do not know may be a listener that leads here. */
export function ifOnServer(
  step: { server?: string },
  serverName: string,
  connection: Pick<SqlConnection, 'address'>,
): string {
  return isOnServer(step, serverName, connection)
    ? ''
    : ` That holds if ${step.server}, which it names, is this server.`;
}

/**
 * A name for a step to give this server. On another server the step's environment reference
 * would mean another environment, so only a name that is known to lead here will do.
 */
export function checkStepServer(
  typed: string,
  serverName: string,
  connection: Pick<SqlConnection, 'address'>,
): string {
  const server = typed.trim();
  const leadsHere =
    isOnServer({ server }, serverName, connection) && !isNamesake(server, connection.address);
  if (server === '' || !leadsHere) {
    throw new ExplainedError(
      'input',
      `"${server}" is neither this server's own name, ${serverName}, nor the one that you connected by.`,
      'To name a listener, connect through it.',
    );
  }
  return server;
}

/** The same host's name as the one we reached, but in another domain or on another port. */
function isNamesake(server: string, address: string): boolean {
  const [named, reached] = [parseAddress(server), parseAddress(address)];
  // Either may leave the rest of its domain to the network's search list.
  const begins = (whole: string, part: string): boolean => `${whole}.`.startsWith(`${part}.`);
  const isSameDomain = begins(named.domain, reached.domain) || begins(reached.domain, named.domain);
  // SQL Server Browser gives a named instance a port that we do not learn.
  const isOtherPort = server.includes(',') && !reached.instance && named.port !== reached.port;
  return sameName(named.host, reached.host) && (!isSameDomain || isOtherPort);
}

function parseAddress(text: string): Address {
  const [place = '', port = USUAL_PORT] = text.trim().replace(/^tcp:/i, '').split(',');
  const [name = '', instance = ''] = place.split('\\');
  // The dots of an IP address do not set off a domain.
  const [, host = name, domain = ''] = /^([a-z][\w-]*)(\..+)/i.exec(name) ?? [];
  return { host, domain: domain.toLowerCase(), instance, port: port.trim() };
}
