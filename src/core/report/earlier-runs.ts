import type { Catalog } from '../catalog/catalog.ts';
import { read } from '../catalog/read.ts';
import { taskKeyOf } from '../history/task-paths.ts';
import { FAR_OPERATIONS, idList, isWholeRun, median, USUAL_RUNS } from '../history/usual.ts';
import { EXECUTION_COLUMNS, executionsOf, type Execution } from '../runs/executions.ts';
import { bind, rowsOf } from '../sql.ts';
import { groupBy } from '../group-by.ts';
import type { UsualDuration } from './timeline.ts';

// The project's id makes it a seek; nothing indexes names or status.
const EARLIER_SUCCESSES = `SELECT TOP (${USUAL_RUNS}) ${EXECUTION_COLUMNS}
FROM SSISDB.catalog.executions AS e
WHERE e.object_id = @project_id AND e.package_name = @package AND e.status = 7
  AND e.execution_id < @execution_id AND e.execution_id > @execution_id - ${FAR_OPERATIONS}
  AND ${isWholeRun('e')}
ORDER BY e.execution_id DESC;`;

/** The newest first. */
export async function readEarlierSuccesses(catalog: Catalog, run: Execution): Promise<Execution[]> {
  const result = await read(catalog, EARLIER_SUCCESSES, {
    project_id: bind.bigint(run.projectId),
    package: bind.text(run.path.package),
    execution_id: bind.bigint(run.id),
  });
  return executionsOf(result);
}

/** For each task, the median over the runs of what one turn took. */
export async function readUsualDurations(
  catalog: Catalog,
  runs: Execution[],
): Promise<UsualDuration> {
  const byTask = groupBy(await readTaskTimes(catalog, runs, 'succeeded'), taskKeyOf);
  return (task) => {
    const rows = byTask.get(taskKeyOf(task));
    return rows && median(rows.map((row) => Number(row.totalMs) / row.turns));
  };
}

export interface TaskTime {
  id: string;
  name: string;
  packageName: string;
  packagePath: string;
  executionPath: string;
  totalMs: string;
  turns: number;
}

/** Summed on the server: a loop leaves a row for every turn. */
export async function readTaskTimes(
  catalog: Catalog,
  runs: Execution[],
  turns: 'all' | 'succeeded',
): Promise<TaskTime[]> {
  if (runs.length === 0) {
    return [];
  }
  const ids = idList([...new Set(runs.map(({ id }) => id))]);
  const sql = `SELECT t.execution_id AS id, x.executable_name AS name, x.package_name AS packageName,
  x.package_path AS packagePath, t.execution_path AS executionPath, t.total AS totalMs, t.turns AS turns
FROM (
  SELECT s.execution_id, s.executable_id, MIN(s.execution_path) AS execution_path,
    SUM(CONVERT(bigint, s.execution_duration)) AS total, COUNT(*) AS turns
  FROM SSISDB.catalog.executable_statistics AS s
  WHERE s.execution_id IN (${ids})${turns === 'all' ? '' : ' AND s.execution_result = 0'}
  GROUP BY s.execution_id, s.executable_id
) AS t
JOIN SSISDB.catalog.executables AS x
  ON x.executable_id = t.executable_id AND x.execution_id = t.execution_id
WHERE x.execution_id IN (${ids});`;
  return rowsOf<TaskTime>(await read(catalog, sql));
}
