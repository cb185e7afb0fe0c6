import type { Catalog } from '../../catalog/catalog.ts';
import { WITHOUT_BLOCKING } from '../../catalog/read.ts';
import {
  bind,
  rowsOf,
  sendRead,
  type QueryOptions,
  type SqlParameters,
  type SqlResult,
} from '../../sql.ts';
import {
  IS_PAST_GUID_POSITION,
  isFull,
  NUMBERED_COLUMNS,
  pageOf,
  selectNextPage,
  UNNUMBERED_COLUMNS,
  UNNUMBERED_ROWS,
  type LogPage,
  type LogPosition,
  type MessageRow,
} from '../log.ts';
import { isGuid } from '../message.ts';

/** Rows after `fromId`, up to `toId`. The server lists their ids only if it counts otherwise. */
export interface Audit {
  fromId: string;
  toId: string;
  count: number;
}

/** The same for rows with no id, from a time up to the position. */
interface GuidAudit {
  fromTime: string;
  count: number;
}

export interface PollQuestion {
  executionId: string;
  position: LogPosition;
  audit: Audit;
  guidAudit: GuidAudit | undefined;
  /** Ids and GUIDs of rows to fetch although the position is past them. */
  wanted: string[];
}

export interface RunState {
  status: number;
  startTime: string | null;
  endTime: string | null;
}

export interface PollAnswer {
  /** Read before the messages. Undefined when the execution's row was not found. */
  state: RunState | undefined;
  page: LogPage;
  hasMore: boolean;
  /** Ids and GUIDs from the audits that did not add up. */
  listed: string[];
  fetched: MessageRow[];
}

/** A request takes 2100 parameters. */
export const MOST_RUNS_A_POLL = 100;
export const MOST_WANTED_A_POLL = 1000;
const ROWS_A_POLL = 5000;
const SMALLEST_PAGE = 250;

const IN_AUDIT = `m.operation_id = @operation_id
    AND m.event_message_id > @audit_from AND m.event_message_id <= @audit_to`;

const AUDIT_NUMBERED = `
SELECT m.event_message_id AS id FROM SSISDB.catalog.event_messages AS m
WHERE ${IN_AUDIT}
  AND @audit_count <> (SELECT COUNT(*) FROM SSISDB.catalog.event_messages AS m WHERE ${IN_AUDIT});`;

const IN_GUID_AUDIT = `m.operation_id = @operation_id
    AND m.message_time >= CONVERT(datetimeoffset(7), @guid_from) AND NOT ${IS_PAST_GUID_POSITION}`;

const AUDIT_UNNUMBERED = `
SELECT m.row_guid AS id FROM ${UNNUMBERED_ROWS}
WHERE @guid_count IS NOT NULL AND ${IN_GUID_AUDIT}
  AND @guid_count <> (SELECT COUNT(DISTINCT m.row_guid) FROM ${UNNUMBERED_ROWS} WHERE ${IN_GUID_AUDIT});`;

const RUN_FIELDS = [
  ['operation_id', 'bigint', (run) => bind.bigint(run.executionId)],
  ['after_id', 'bigint', (run) => bind.bigint(run.position.afterId)],
  ['after_time', 'nvarchar(34)', (run) => bind.text(run.position.afterTime)],
  ['after_guid', 'nvarchar(36)', (run) => bind.text(run.position.afterGuid)],
  ['audit_from', 'bigint', (run) => bind.bigint(run.audit.fromId)],
  ['audit_to', 'bigint', (run) => bind.bigint(run.audit.toId)],
  ['audit_count', 'int', (run) => bind.int(run.audit.count)],
  ['guid_from', 'nvarchar(34)', (run) => bind.text(run.guidAudit?.fromTime ?? null)],
  ['guid_count', 'int', (run) => bind.int(run.guidAudit?.count ?? null)],
] satisfies [string, string, (run: PollQuestion) => SqlParameters[string]][];

/** One round trip, however many runs. A loop keeps each statement a seek and the request small. */
export async function poll(
  catalog: Catalog,
  questions: PollQuestion[],
  deadline: QueryOptions = {},
): Promise<PollAnswer[]> {
  const pageSize = Math.max(SMALLEST_PAGE, Math.floor(ROWS_A_POLL / questions.length));
  const parameters: SqlParameters = { page_size: bind.int(pageSize) };
  for (const [run, question] of questions.entries()) {
    for (const [name, , valueOf] of RUN_FIELDS) {
      parameters[`${name}${run}`] = valueOf(question);
    }
  }
  const fetches = questions.map((question, run) => selectWanted(question, run, parameters));
  const sql = WITHOUT_BLOCKING + selectRuns(catalog, questions.length) + fetches.flat().join('');
  const result = await sendRead(catalog.connection, sql, parameters, deadline);

  const states = rowsOf<RunState & { id: string }>(result);
  const lanes = catalog.features.hasMessageGuids ? 2 : 1;
  let nextFetch = 1 + questions.length * 2 * lanes;
  return questions.map((question, run) => {
    const first = 1 + run * 2 * lanes;
    const page = pageOf(catalog.features, result, first);
    const fetchCount = fetches[run]?.length ?? 0;
    nextFetch += fetchCount;
    return {
      state: states.find((state) => state.id === question.executionId),
      page,
      hasMore: isFull(page, pageSize),
      listed: rowsOfSeveral<{ id: string }>(result, first + lanes, lanes).map((row) => row.id),
      fetched: rowsOfSeveral<MessageRow>(result, nextFetch - fetchCount, fetchCount),
    };
  });
}

function rowsOfSeveral<Row>(result: SqlResult, first: number, count: number): Row[] {
  return Array.from({ length: count }, (_, offset) => rowsOf<Row>(result, first + offset)).flat();
}

function selectRuns({ features }: Catalog, count: number): string {
  const runs = Array.from({ length: count }, (_, run) => run);
  const rows = runs.map((run) => [run, ...RUN_FIELDS.map(([name]) => `@${name}${run}`)].join(', '));
  return `SELECT execution_id AS id, status, start_time AS startTime, end_time AS endTime
FROM SSISDB.catalog.executions
WHERE execution_id IN (${runs.map((run) => `@operation_id${run}`).join(', ')});
DECLARE @runs TABLE (run int, ${RUN_FIELDS.map(([name, type]) => `${name} ${type}`).join(', ')});
INSERT INTO @runs VALUES (${rows.join('), (')});
DECLARE @run int = 0, ${RUN_FIELDS.map(([name, type]) => `@${name} ${type}`).join(', ')};
WHILE @run < ${count}
BEGIN
SELECT ${RUN_FIELDS.map(([name]) => `@${name} = ${name}`).join(', ')} FROM @runs WHERE run = @run;
${selectNextPage(features)}${AUDIT_NUMBERED}${features.hasMessageGuids ? AUDIT_UNNUMBERED : ''}
SET @run += 1;
END;`;
}

function selectWanted({ wanted }: PollQuestion, run: number, parameters: SqlParameters): string[] {
  const ids: string[] = [];
  const guids: string[] = [];
  for (const [index, key] of wanted.entries()) {
    const name = `wanted${run}_${index}`;
    parameters[name] = isGuid(key) ? bind.text(key) : bind.bigint(key);
    (isGuid(key) ? guids : ids).push(`@${name}`);
  }
  const ofRun = `WHERE m.operation_id = @operation_id${run}`;
  const statements: string[] = [];
  if (ids.length > 0) {
    statements.push(`\nSELECT ${NUMBERED_COLUMNS} FROM SSISDB.catalog.event_messages AS m
${ofRun} AND m.event_message_id IN (${ids.join(', ')});`);
  }
  if (guids.length > 0) {
    statements.push(`\nSELECT ${UNNUMBERED_COLUMNS} FROM ${UNNUMBERED_ROWS}
${ofRun} AND m.row_guid IN (${guids.join(', ')});`);
  }
  return statements;
}
