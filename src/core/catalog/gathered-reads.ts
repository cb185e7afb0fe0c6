import {
  sendRead,
  type QueryOptions,
  type SqlConnection,
  type SqlParameters,
  type SqlResult,
} from '../sql.ts';
import type { Catalog } from './catalog.ts';
import { WITHOUT_BLOCKING } from './read.ts';

interface Waiting {
  sql: string;
  parameters: SqlParameters;
  options: QueryOptions;
  resolve(result: SqlResult): void;
  reject(error: unknown): void;
}

const END_OF_READ = 'endOfRead';
/** These would end the batch or change it for the others, or give variables a meaning by name. */
const NEEDS_OWN_BATCH = /\b(?:EXEC|RETURN|USE)\b/;
const LITERAL_OR_VARIABLE = /'[^']*'|@+\w+/g;

/**
 * The same catalog, on which reads that are asked for together share one round trip, and requests
 * take turns on one session. Side by side, each would cost a sign-in. Reads that share a trip fail
 * together, so this suits a task that needs them all.
 */
export function withGatheredReads(catalog: Catalog): Catalog {
  const { connection } = catalog;
  let waiting: Waiting[] = [];
  let turn = Promise.resolve();

  async function sendNext(): Promise<void> {
    // Callers that the last reply has woken get to ask first.
    await new Promise((resolve) => setImmediate(resolve));
    const [first, ...others] = waiting;
    if (first) {
      const group = [first, ...others.filter((other) => canShareTrip(first, other))];
      waiting = waiting.filter((request) => !group.includes(request));
      await send(connection, first, group).catch((error: unknown) => {
        group.forEach((request) => request.reject(error));
      });
    }
  }

  const gathering: SqlConnection = {
    address: connection.address,
    openSession: () => connection.openSession(),
    close: () => connection.close(),
    query: (sql, parameters = {}, options = {}) =>
      new Promise((resolve, reject) => {
        waiting.push({ sql, parameters, options, resolve, reject });
        turn = turn.then(sendNext);
      }),
  };
  return { ...catalog, connection: gathering };
}

function canShareTrip(one: Waiting, other: Waiting): boolean {
  const isPlainRead = ({ sql }: Waiting): boolean =>
    sql.startsWith(WITHOUT_BLOCKING) && !NEEDS_OWN_BATCH.test(sql);
  const endsAlike =
    one.options.signal === other.options.signal &&
    one.options.timeoutMs === other.options.timeoutMs &&
    one.options.leastTimeoutMs === other.options.leastTimeoutMs;
  return isPlainRead(one) && isPlainRead(other) && endsAlike;
}

async function send(connection: SqlConnection, first: Waiting, group: Waiting[]): Promise<void> {
  if (group.length === 1) {
    first.resolve(await connection.query(first.sql, first.parameters, first.options));
    return;
  }
  const { sql, parameters } = joined(group);
  const result = await sendRead(connection, sql, parameters, first.options);
  const resultSets = [...result.resultSets];
  for (const request of group) {
    const count = resultSets.findIndex(({ columns }) => columns[0] === END_OF_READ);
    request.resolve({ resultSets: resultSets.splice(0, count + 1).slice(0, count), messages: [] });
  }
}

/** Each read's variables get its number, and an empty result set marks its end. */
function joined(group: Waiting[]): Pick<Waiting, 'sql' | 'parameters'> {
  const texts = group.map(({ sql }, index) => {
    const numbered = sql
      .slice(WITHOUT_BLOCKING.length)
      .replace(LITERAL_OR_VARIABLE, (found) => (/^@\w/.test(found) ? `${found}_${index}` : found));
    return `${numbered}\nSELECT 1 AS ${END_OF_READ} WHERE 1 = 0;`;
  });
  const parameters = group.flatMap((request, index) =>
    Object.entries(request.parameters).map(([name, value]) => [`${name}_${index}`, value] as const),
  );
  return { sql: WITHOUT_BLOCKING + texts.join('\n'), parameters: Object.fromEntries(parameters) };
}
