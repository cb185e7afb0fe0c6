import { splitPairs, type Pair } from '../core/connection-string.ts';
import { ExplainedError } from '../core/errors.ts';
import { holdsPassword } from '../core/secrets.ts';
import { parseWindowsAccount } from './account.ts';
import { addressOf, parsePort } from './address.ts';
import { databaseNotes } from './azure.ts';
import { findKeyword, findKeywordWithoutEffect, normalize, type Keyword } from './keywords.ts';
import {
  MAX_TIMEOUT_SECONDS,
  needsPassword,
  type AuthenticationType,
  type EncryptionMode,
  type Profile,
} from './profile.ts';

export interface ParsedConnectionString {
  profile: Profile;
  password?: string;
  /** False when the string is silent on signing in, and `Integrated` is only the default. */
  namesAccount: boolean;
  /** Sentences for the user about whatever in the string is not acted on as written. */
  notes: string[];
}

type Values = Map<Keyword, string>;

const MAX_LENGTH = 16_384;

const BOOLEANS = { true: true, yes: true, false: false, no: false };
const ENCRYPTION: Record<string, EncryptionMode> = {
  true: 'Mandatory',
  yes: 'Mandatory',
  mandatory: 'Mandatory',
  false: 'Optional',
  no: 'Optional',
  optional: 'Optional',
  strict: 'Strict',
};
const INTENTS = { ReadWrite: 'ReadWrite', ReadOnly: 'ReadOnly' } as const;
const AUTHENTICATION: Record<string, AuthenticationType> = {
  'Sql Password': 'SqlLogin',
  'Active Directory Interactive': 'AzureMFA',
  'Active Directory Integrated': 'AzureMFA',
  'Active Directory Default': 'AzureMFA',
  'Active Directory Device Code Flow': 'AzureMFA',
  'Active Directory Password': 'AzureMFA',
  'Active Directory Service Principal': 'AzureMFA',
  'Active Directory Managed Identity': 'AzureMFA',
  'Active Directory MSI': 'AzureMFA',
  'Active Directory Workload Identity': 'AzureMFA',
};

/** Every keyword takes effect, is named in `notes` or is refused. */
export function parseConnectionString(text: string): ParsedConnectionString {
  const notes: string[] = [];
  const values = readValues(withoutOuterQuotes(text.trim()), notes);
  const server = values.get('Server');
  if (!server) {
    throw new ExplainedError(
      'input',
      'The connection string names no server.',
      'Add one, as in Server=etl-02;Integrated Security=true.',
    );
  }
  const port = values.get('Port');
  const profile = withoutBlanks<Profile>({
    server,
    port: port ? parsePort(port) : undefined,
    database: values.get('Database'),
    ...readAccount(values, notes),
    encrypt: choice(values, 'Encrypt', ENCRYPTION) ?? 'Mandatory',
    trustServerCertificate: choice(values, 'Trust Server Certificate', BOOLEANS) ?? false,
    hostNameInCertificate: values.get('Host Name In Certificate'),
    serverCertificate: values.get('Server Certificate'),
    applicationName: values.get('Application Name'),
    workstationId: values.get('Workstation ID'),
    applicationIntent: choice(values, 'Application Intent', INTENTS),
    multiSubnetFailover: choice(values, 'Multi Subnet Failover', BOOLEANS),
    connectTimeout: seconds(values, 'Connect Timeout'),
    commandTimeout: seconds(values, 'Command Timeout'),
  });
  addressOf(profile);
  notes.push(...databaseNotes(profile));
  if (profile.encrypt === 'Strict' && profile.trustServerCertificate) {
    notes.push('Strict encryption always checks the certificate, even when told to trust it.');
  } else if (profile.serverCertificate && profile.trustServerCertificate) {
    notes.push('Server Certificate is not checked, because Trust Server Certificate is set.');
  } else if (profile.serverCertificate && profile.encrypt === 'Optional') {
    notes.push('Server Certificate may go unchecked, because Encrypt is Optional.');
  }

  const password = values.get('Password');
  if (password && !needsPassword(profile)) {
    notes.push('The password is not used with this way of signing in.');
  }
  return {
    profile,
    password: needsPassword(profile) ? password : undefined,
    namesAccount:
      profile.authenticationType !== 'Integrated' || integratedSecurity(values) === true,
    notes,
  };
}

/** Strings copied from code or a configuration file often bring their quotes. */
function withoutOuterQuotes(text: string): string {
  return /^(["'])(.*)\1$/s.exec(text)?.[2] ?? text;
}

function wellFormedPairs(text: string): Pair[] {
  if (text.length > MAX_LENGTH) {
    const problem = `The connection string is longer than ${MAX_LENGTH} characters.`;
    throw new ExplainedError('input', problem, 'Check what was pasted.');
  }
  if (/^jdbc:/i.test(text)) {
    const nextStep = 'Replace jdbc:sqlserver:// with Server=, and keep the rest.';
    throw new ExplainedError('input', 'This is a JDBC address.', nextStep);
  }
  const pairs = splitPairs(text);
  const fault = pairs.find((pair) => pair.fault)?.fault;
  if (fault) {
    throw new ExplainedError(
      'input',
      `The connection string ${fault}.`,
      'Write keyword=value; pairs, and put a value that holds a semicolon in double quotes.',
    );
  }
  return pairs;
}

function readValues(text: string, notes: string[]): Values {
  const values: Values = new Map();
  const withoutEffect = new Set<string>();
  for (const [index, { keyword: word, value }] of wellFormedPairs(text).entries()) {
    const keyword = findKeyword(word);
    if (keyword) {
      // Left alone, the password would be saved and shown as part of a name.
      if (keyword !== 'Password' && holdsPassword(value)) {
        throw badValue(keyword, 'Put a semicolon between it and the password.');
      }
      if (values.has(keyword) && values.get(keyword) !== value) {
        notes.push(`${keyword} is given more than once, and the last one counts.`);
      }
      values.set(keyword, value);
      continue;
    }
    const known = findKeywordWithoutEffect(word);
    if (!known) {
      // It could be the tail of an unquoted password, or a URL with one inside.
      const isSafeToShow = !values.has('Password') && /^(?!pass|pwd)[a-z _]+$/i.test(word);
      const name = isSafeToShow ? `"${word}"` : `in part ${index + 1}`;
      throw new ExplainedError(
        'input',
        `The connection string's keyword ${name} is not supported.`,
        'Correct or remove it. Put a value that holds a semicolon in double quotes.',
      );
    }
    withoutEffect.add(known);
  }
  if (withoutEffect.size > 0) {
    notes.push(`These keywords have no effect here: ${[...withoutEffect].join(', ')}.`);
  }
  return values;
}

function readAccount(
  values: Values,
  notes: string[],
): Pick<Profile, 'authenticationType' | 'user'> {
  const [domain, userId] = [values.get('Domain'), values.get('User ID')];
  if (domain && !userId) {
    notes.push('Domain is not used without a User ID.');
  }
  const user = domain && userId ? `${domain}\\${userId}` : userId;
  const integrated = integratedSecurity(values);
  const named = choice(values, 'Authentication', AUTHENTICATION);
  if (named && integrated) {
    throw new ExplainedError(
      'input',
      'The connection string has both Authentication and Integrated Security.',
      'Remove one of them.',
    );
  }
  if (named === 'AzureMFA') {
    if (!normalize(values.get('Authentication') ?? '').endsWith('interactive')) {
      notes.push(
        "Microsoft Entra ID signs in with the editor's Microsoft account or SSIS_ACCESS_TOKEN, " +
          'whichever method Authentication names.',
      );
    }
    return { authenticationType: named, user };
  }
  if (!user) {
    if (named || integrated === false || (values.get('Password') && !integrated)) {
      throw new ExplainedError(
        'input',
        'The connection string names no user.',
        'Add User ID, or Integrated Security=true for your own Windows account.',
      );
    }
    return { authenticationType: 'Integrated' };
  }
  if (integrated && !values.get('Password')) {
    notes.push('User ID is not used: Integrated Security without a password signs in as you.');
    return { authenticationType: 'Integrated' };
  }
  // No SQL login has a backslash in its name. `user@domain` can be one, so it has to say.
  if (integrated || user.includes('\\')) {
    parseWindowsAccount(user);
    return { authenticationType: 'WindowsPassword', user };
  }
  return { authenticationType: 'SqlLogin', user };
}

function integratedSecurity(values: Values): boolean | undefined {
  return choice(values, 'Integrated Security', { ...BOOLEANS, SSPI: true });
}

function choice<T>(values: Values, keyword: Keyword, choices: Record<string, T>): T | undefined {
  const value = values.get(keyword);
  if (!value) {
    return undefined;
  }
  const match = Object.entries(choices).find(([name]) => normalize(name) === normalize(value));
  if (!match) {
    throw badValue(keyword, `Use one of: ${Object.keys(choices).join(', ')}.`);
  }
  return match[1];
}

function seconds(values: Values, keyword: Keyword): number | undefined {
  const value = values.get(keyword);
  if (!value) {
    return undefined;
  }
  if (!/^\d+$/.test(value) || Number(value) > MAX_TIMEOUT_SECONDS) {
    throw badValue(keyword, `Use a whole number of seconds up to ${MAX_TIMEOUT_SECONDS}.`);
  }
  return Number(value);
}

function badValue(keyword: Keyword, nextStep: string): ExplainedError {
  const problem = `The connection string's value for ${keyword} is not understood.`;
  return new ExplainedError('input', problem, nextStep);
}

function withoutBlanks<T extends object>(fields: T): T {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined && value !== '');
  return Object.fromEntries(entries) as T;
}
