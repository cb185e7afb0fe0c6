/** The keywords that take effect, each with its synonyms in ADO.NET, OLE DB and ODBC. */
const SYNONYMS = {
  Server: ['Data Source', 'Address', 'Addr', 'Network Address'],
  Port: [],
  Database: ['Initial Catalog', 'Database Name'],
  'User ID': ['UID', 'User', 'User Name'],
  Password: ['PWD'],
  'Integrated Security': ['Trusted Connection'],
  Authentication: [],
  Domain: [],
  Encrypt: ['Use Encryption for Data'],
  'Trust Server Certificate': [],
  'Host Name In Certificate': [],
  'Server Certificate': [],
  'Application Name': ['App'],
  'Workstation ID': ['WSID'],
  'Application Intent': [],
  'Multi Subnet Failover': [],
  'Connect Timeout': ['Connection Timeout', 'Timeout', 'Login Timeout'],
  'Command Timeout': [],
} satisfies Record<string, string[]>;

export type Keyword = keyof typeof SYNONYMS;

/** Real keywords that tune another driver or name a feature that SSIS Runner does not use. */
const WITHOUT_EFFECT = [
  'AnsiNPW',
  'Asynchronous Processing',
  'Attestation Protocol',
  'Auto Translate',
  'Column Encryption Setting',
  'Connect Retry Count',
  'Connect Retry Interval',
  'Connection Lifetime',
  'Connection Reset',
  'Context Connection',
  'Current Language',
  'Data Type Compatibility',
  'Description',
  'Driver',
  'Enclave Attestation Url',
  'Enlist',
  'Failover Partner',
  'Failover Partner SPN',
  'General Timeout',
  'Initial File Name',
  'IP Address Preference',
  'Language',
  'Load Balance Timeout',
  'Locale Identifier',
  'MARS Connection',
  'Max Pool Size',
  'Min Pool Size',
  'Multiple Active Result Sets',
  'Net',
  'Network',
  'Network Library',
  'Packet Size',
  'Persist Security Info',
  'Pool Blocking Period',
  'Pooling',
  'Provider',
  'QuotedId',
  'Replication',
  'Server SPN',
  'Tag with column collation when possible',
  'Transaction Binding',
  'Transparent Network IP Resolution',
  'Type System Version',
  'Use Procedure for Prepare',
  'User Instance',
];

/** Drivers differ only in where they put spaces and underscores. */
export function normalize(word: string): string {
  return word.replaceAll(/[\s_]/g, '').toLowerCase();
}

const keywords = new Map(
  Object.entries(SYNONYMS).flatMap(([keyword, synonyms]) =>
    [keyword, ...synonyms].map((name) => [normalize(name), keyword as Keyword] as const),
  ),
);
const keywordsWithoutEffect = new Map(WITHOUT_EFFECT.map((name) => [normalize(name), name]));

export function findKeyword(word: string): Keyword | undefined {
  return keywords.get(normalize(word));
}

export function findKeywordWithoutEffect(word: string): string | undefined {
  return keywordsWithoutEffect.get(normalize(word));
}
