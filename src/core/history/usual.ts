// How long a package usually takes, and when a run has taken too long.
import type { Catalog } from '../catalog/catalog.ts';
import { Status } from '../catalog/codes.ts';
import { read } from '../catalog/read.ts';
import type { Execution } from '../runs/executions.ts';
import { CALLER_INFO, RESUMPTION_MARK } from '../runs/options/resumption.ts';
import { rowsOf, type SqlResult } from '../sql.ts';

/** How many successful runs say what is usual. */
export const USUAL_RUNS = 10;
/** How many operations back they are looked for. */
const NEAR_OPERATIONS = 500;
export const FAR_OPERATIONS = 500_000;

const OVERDUE_FACTOR = 1.5;
/** So that a run of seconds is not overdue after a few more. */
const LEAST_OVERRUN_MS = 5 * 60_000;
const OVERDUE_WITH_NO_HISTORY_MS = 6 * 3_600_000;

/** Only a success with the same environment, since Test and Prod move different amounts of data. */
export function isComparable(earlier: Execution, run: Execution): boolean {
  return earlier.status === Status.succeeded && earlier.reference?.id === run.reference?.id;
}

/** The comparable, whole runs before each execution `r` that meets the condition. */
export function selectEarlierSuccesses(condition: string): string {
  const successesWithin = (operations: string): string => `FROM SSISDB.catalog.executions AS e
    WHERE e.object_id = r.object_id AND e.package_name = r.package_name
      AND e.execution_id < r.execution_id AND e.execution_id > r.execution_id - ${operations}
      AND e.status = ${Status.succeeded} AND ISNULL(e.reference_id, 0) = ISNULL(r.reference_id, 0)`;
  // A plan may sort the whole range, so the long one is only for a package that runs seldom.
  const reach = `CASE WHEN (SELECT COUNT(*) ${successesWithin(String(NEAR_OPERATIONS))}) >= ${USUAL_RUNS}
    THEN ${NEAR_OPERATIONS} ELSE ${FAR_OPERATIONS} END`;
  return `
SELECT r.execution_id AS id, s.start_time AS startTime, s.end_time AS endTime
FROM SSISDB.catalog.executions AS r
CROSS APPLY (SELECT ${reach} AS operations) AS reach
CROSS APPLY (
  SELECT TOP (${USUAL_RUNS}) e.start_time, e.end_time ${successesWithin('reach.operations')}
    AND ${isWholeRun('e')}
  ORDER BY e.execution_id DESC) AS s
WHERE ${condition};`;
}

/** The median in milliseconds, by execution id. A run with no earlier success has none. */
export function usualDurationsOf(result: SqlResult, index = 0): Map<string, number> {
  const durations = new Map<string, number[]>();
  for (const run of rowsOf<Pick<Execution, 'id' | 'startTime' | 'endTime'>>(result, index)) {
    if (run.startTime !== null && run.endTime !== null) {
      const duration = Date.parse(run.endTime) - Date.parse(run.startTime);
      durations.set(run.id, [...(durations.get(run.id) ?? []), duration]);
    }
  }
  return new Map([...durations].map(([id, each]) => [id, median(each)]));
}

export async function readUsualRunTimes(
  catalog: Catalog,
  executionIds: readonly string[],
): Promise<Map<string, number>> {
  const sql = selectEarlierSuccesses(`r.execution_id IN (${idList(executionIds)})`);
  return usualDurationsOf(await read(catalog, sql));
}

export function isOverdue(elapsedMs: number, usualMs: number | undefined): boolean {
  return usualMs === undefined
    ? elapsedMs > OVERDUE_WITH_NO_HISTORY_MS
    : elapsedMs > Math.max(usualMs * OVERDUE_FACTOR, usualMs + LEAST_OVERRUN_MS);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((first, second) => first - second);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** For `IN (…)`, where the server then seeks each. With no id it matches nothing. */
export function idList(ids: readonly string[]): string {
  return ids.length > 0 ? ids.map((id) => BigInt(id)).join(', ') : '0';
}

/** A condition on a row of `executions`. A resumed run does only part of the work. */
export function isWholeRun(alias: string): string {
  return `NOT EXISTS (SELECT 1 FROM SSISDB.catalog.execution_parameter_values AS caller
    WHERE caller.execution_id = ${alias}.execution_id AND caller.parameter_name = N'${CALLER_INFO}'
      AND CONVERT(nvarchar(4000), caller.parameter_value) LIKE N'${RESUMPTION_MARK}%')`;
}

export async function readResumedIds(catalog: Catalog, ids: string[]): Promise<Set<string>> {
  const sql = `SELECT e.execution_id AS id FROM SSISDB.catalog.executions AS e
WHERE e.execution_id IN (${idList(ids)}) AND NOT (${isWholeRun('e')});`;
  return new Set(rowsOf<{ id: string }>(await read(catalog, sql)).map(({ id }) => id));
}
