// Children in the overview. A parent can survive a child's failure, and a child's success makes
// good its own earlier failure. Each read is a seek by an execution id in `@period`.
import { LoggingLevel, Status } from '../catalog/codes.ts';
import { DECLARE_RANGE, MESSAGES, Result, STATISTICS } from '../history/child-search.ts';
import { STATUS_GROUPS } from '../history/runs.ts';
import { EXECUTION_COLUMNS } from '../runs/executions.ts';
import { counted } from '../text.ts';
import type { Gap } from './model.ts';

const EXECUTIONS = 'SSISDB.catalog.executions AS e';
const STATISTICS_OF_RUN = `SELECT 1 FROM SSISDB.catalog.executable_statistics AS s
  WHERE s.execution_id = p.id`;

/**
 * Two result sets, for `childRunsOf`. Only projects in which something failed are searched. Of the
 * runs in which nothing did, each child's newest with each environment says enough.
 */
export const SELECT_CHILDREN = `
DECLARE @troubled TABLE (id bigint PRIMARY KEY);
INSERT INTO @troubled (id)
SELECT p.id FROM @period AS p
WHERE EXISTS (${STATISTICS_OF_RUN} AND s.execution_result = ${Result.failure});
DECLARE @parents TABLE (id bigint PRIMARY KEY);
INSERT INTO @parents (id)
SELECT p.id FROM @period AS p
WHERE p.project_id IN (
  SELECT f.project_id FROM @period AS f
  WHERE f.status IN (${STATUS_GROUPS.failed.join(', ')}) OR f.id IN (SELECT id FROM @troubled));${DECLARE_RANGE}
SELECT r.* FROM (
  SELECT ${EXECUTION_COLUMNS}, c.*,
    ROW_NUMBER() OVER (
      PARTITION BY e.object_id, e.reference_id, c.child,
        CASE WHEN e.status = ${Status.succeeded} AND t.id IS NULL THEN 0 ELSE e.execution_id END
      ORDER BY c.lastTime DESC) AS recency
  FROM (${STATISTICS}
  ) AS c
  JOIN ${EXECUTIONS} ON e.execution_id = c.parentId
  LEFT JOIN @troubled AS t ON t.id = c.parentId
  WHERE c.child <> e.package_name
) AS r
WHERE r.recency = 1;
SELECT ${EXECUTION_COLUMNS}, c.*
FROM (${MESSAGES}
) AS c
JOIN ${EXECUTIONS} ON e.execution_id = c.parentId
WHERE c.child <> e.package_name;`;

/** Successes that left nothing to search. Whether logging level None keeps statistics is unknown. */
export const SELECT_UNLOGGED = `
SELECT e.package_name AS name, COUNT(*) AS runs
FROM @period AS p JOIN ${EXECUTIONS} ON e.execution_id = p.id
WHERE p.status = ${Status.succeeded} AND NOT EXISTS (${STATISTICS_OF_RUN})
  AND EXISTS (SELECT 1 FROM SSISDB.catalog.execution_parameter_values AS v
    WHERE v.execution_id = p.id AND v.parameter_name = N'LOGGING_LEVEL'
      AND CONVERT(nvarchar(4000), v.parameter_value) = N'${LoggingLevel.none}')
GROUP BY e.package_name
ORDER BY e.package_name;`;

export interface Unlogged {
  name: string;
  runs: number;
}

const MOST_NAMED = 5;

export function unloggedGaps(unlogged: Unlogged[]): Gap[] {
  if (unlogged.length === 0) {
    return [];
  }
  const runs = unlogged.reduce((sum, each) => sum + each.runs, 0);
  const named = unlogged.slice(0, MOST_NAMED).map(({ name }) => name);
  const others = unlogged.length > MOST_NAMED ? ` and ${unlogged.length - MOST_NAMED} more` : '';
  return [
    {
      summary: `${counted(runs, 'run')} succeeded with logging off, which would hide a failed child`,
      detail: `Run ${named.join(', ')}${others} at Basic or Performance logging.`,
    },
  ];
}
