import type { Catalog } from '../catalog/catalog.ts';
import { LoggingLevel } from '../catalog/codes.ts';
import { read } from '../catalog/read.ts';
import { ExplainedError } from '../errors.ts';
import { bind, rowsOf } from '../sql.ts';
import { groupBy } from '../group-by.ts';
import { MOST_PATH_TURNS } from './limits.ts';
import type { PathRows } from './report.ts';
import { withoutTurns } from '../history/task-paths.ts';

const LEVELS_WITHOUT_ROWS: number[] = [
  LoggingLevel.none,
  LoggingLevel.basic,
  LoggingLevel.performance,
];
const SCAN_TIMEOUT_MS = 5 * 60_000;

// Walks back from the newest row to one that is older than the run. A day covers a worker's clock.
const PATH_ROWS = `
DECLARE @long_before datetimeoffset = (
  SELECT DATEADD(day, -1, created_time) FROM SSISDB.catalog.executions WHERE execution_id = @execution_id);
DECLARE @floor bigint = ISNULL((
  SELECT TOP (1) data_stats_id FROM SSISDB.catalog.execution_data_statistics
  WHERE created_time < @long_before ORDER BY data_stats_id DESC), 0);
SELECT TOP (${MOST_PATH_TURNS + 1})
  d.task_name AS task, d.execution_path AS executionPath,
  d.dataflow_path_id_string AS pathId, d.dataflow_path_name AS pathName,
  d.source_component_name AS sourceName, d.destination_component_name AS destinationName,
  SUM(d.rows_sent) AS rowsSent
FROM SSISDB.catalog.execution_data_statistics AS d
WHERE d.data_stats_id > @floor AND d.execution_id = @execution_id
GROUP BY d.task_name, d.execution_path, d.dataflow_path_id_string, d.dataflow_path_name,
  d.source_component_name, d.destination_component_name
ORDER BY MIN(d.data_stats_id);`;

interface PathRow {
  task: string;
  executionPath: string;
  pathId: string;
  pathName: string;
  sourceName: string;
  destinationName: string;
  rowsSent: string | null;
}

/** A customized level may log rows, and an unknown one might. */
export function mayHaveRowCounts(loggingLevel: number | undefined): boolean {
  return loggingLevel === undefined || !LEVELS_WITHOUT_ROWS.includes(loggingLevel);
}

/**
 * The view has no index by run, so this scans what every Verbose run has logged since. Ask once,
 * after the run has ended, and only if `mayHaveRowCounts`.
 */
export async function readPathRows(
  catalog: Catalog,
  executionId: string,
  signal?: AbortSignal,
): Promise<PathRows[]> {
  const parameters = { execution_id: bind.bigint(executionId) };
  const result = await read(catalog, PATH_ROWS, parameters, {
    signal,
    leastTimeoutMs: SCAN_TIMEOUT_MS,
  });
  const pathTurns = rowsOf<PathRow>(result);
  if (pathTurns.length > MOST_PATH_TURNS) {
    throw new ExplainedError(
      'input',
      `The run's loops passed over data flow paths more than ${MOST_PATH_TURNS.toLocaleString('en-US')} times, which is more than a report adds up.`,
      'Sum rows_sent in SSISDB.catalog.execution_data_statistics.',
    );
  }
  const paths = groupBy(pathTurns, (row) =>
    JSON.stringify([withoutTurns(row.executionPath), row.pathId, row.destinationName]),
  );
  return [...paths.values()].flatMap((turns) =>
    turns.slice(0, 1).map((row) => ({
      task: row.task,
      taskKey: withoutTurns(row.executionPath),
      from: row.sourceName,
      to: row.destinationName,
      output: outputOf(row),
      rows: turns.reduce((sum, turn) => sum + Number(turn.rowsSent), 0),
      // Only a guess, as these names are translated. The package's file corrects it.
      isRedirected: /\bError Output$/i.test(outputOf(row)),
    })),
  );
}

/** The id is spelled `Paths[Component.Output]`. A path is named after its output until renamed. */
function outputOf({ pathId, pathName, sourceName }: PathRow): string {
  const prefix = `Paths[${sourceName}.`;
  return pathId.startsWith(prefix) && pathId.endsWith(']')
    ? pathId.slice(prefix.length, -1)
    : pathName;
}
