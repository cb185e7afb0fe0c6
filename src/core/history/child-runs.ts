// A package that an Execute Package Task calls has no execution of its own. It is found in the
// statistics and messages of its project's recent executions, which are cheap to read by id only.
import type { Catalog } from '../catalog/catalog.ts';
import {
  isFinal,
  LoggingLevel,
  MessageType,
  ParameterObjectType,
  Status,
} from '../catalog/codes.ts';
import { packageFileName } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import {
  EXECUTION_COLUMNS,
  executionsOf,
  readExecution,
  startMsOf,
  type Execution,
} from '../runs/executions.ts';
import { bind, firstRowOf, rowsOf, type SqlResult } from '../sql.ts';
import { sameName } from '../text.ts';

/** A child's run has its parent's id, caller and environment, and its own path, status and times. */
export interface PackageRun extends Execution {
  /** The execution that it ran in, when it was called by another package. */
  parent?: Execution;
  /** Of a last run: an execution of the package that was created after it, and never started. */
  unstartedId?: string;
  /** Of a last run: a later failure of another package, which may have called this one unlogged. */
  silentFailure?: Execution;
  /** Of a last run: a later id, below which other packages' runs were not all searched for it. */
  parentsCutId?: string;
}

/** How many runs of each started package are searched for children, beyond the number wanted. */
const RUNS_OF_EACH = 100;
/** A whole log costs far more than statistics, so fewer of them are read. */
const LOGS_OF_EACH = 5;
const MOST_LOGS = 50;

export const Result = { failure: 1, completion: 2, cancelled: 3 };

// No name is stored: a table variable has the collation of whichever database is current.
const DECLARE_PARENTS = `
DECLARE @parents TABLE (id bigint PRIMARY KEY, package_number int, status int);
INSERT INTO @parents (id, package_number, status)`;

// These are counted apart, so that stuck runs crowd out no others and none that is going is cut.
const UNFINISHED = `(${Status.running}, ${Status.pending}, ${Status.stopping})`;

const RECENT_EXECUTIONS = `
SELECT r.execution_id, r.package_number, r.status
FROM (
  SELECT e.execution_id, e.status, e.end_time,
    DENSE_RANK() OVER (ORDER BY e.package_name) AS package_number,
    ROW_NUMBER() OVER (
      PARTITION BY e.package_name, CASE WHEN e.status IN ${UNFINISHED} THEN 1 ELSE 0 END
      ORDER BY e.execution_id DESC) AS recency
  FROM SSISDB.catalog.executions AS e
  WHERE e.object_id = @project_id AND e.execution_id > @reach AND e.status <> ${Status.created}
    AND (@package IS NULL OR e.package_name <> @package)
) AS r
WHERE (r.recency <= @count + ${RUNS_OF_EACH} OR r.status IN ${UNFINISHED})
  AND (@since IS NULL OR r.end_time IS NULL OR r.end_time >= @since);`;

const ONE_EXECUTION = `
SELECT execution_id, 1, status FROM SSISDB.catalog.executions WHERE execution_id = @execution_id;`;

export const DECLARE_RANGE = `
DECLARE @oldest_parent bigint, @newest_parent bigint;
SELECT @oldest_parent = MIN(id), @newest_parent = MAX(id) FROM @parents;`;

// A child that fails validation, or is still in its first task, has messages and no statistics.
const DECLARE_TROUBLED = `
DECLARE @troubled TABLE (id bigint PRIMARY KEY);
INSERT INTO @troubled (id)
SELECT TOP (@count + ${MOST_LOGS}) t.id
FROM (
  SELECT p.id, ROW_NUMBER() OVER (PARTITION BY p.package_number ORDER BY p.id DESC) AS recency
  FROM @parents AS p
  WHERE p.status NOT IN ${UNFINISHED} AND (p.status <> ${Status.succeeded} OR EXISTS (
    SELECT 1 FROM SSISDB.catalog.executable_statistics AS s
    WHERE s.execution_id = p.id AND s.execution_result = ${Result.failure}))
) AS t
WHERE t.recency <= @count + ${LOGS_OF_EACH}
ORDER BY t.id DESC;
INSERT INTO @troubled (id)
SELECT TOP (@count + ${MOST_LOGS}) id FROM @parents WHERE status IN ${UNFINISHED} ORDER BY id DESC;`;

const ENDED = `FROM @parents WHERE status NOT IN ${UNFINISHED}`;
const ENDED_IN_TROUBLE = `${ENDED} AND id IN (SELECT id FROM @troubled)`;

const SELECT_CUT = `
SELECT MAX(cuts.id) AS cutId FROM (
  SELECT MIN(id) AS id ${ENDED}
  GROUP BY package_number HAVING COUNT(*) >= @count + ${RUNS_OF_EACH}
  UNION ALL
  SELECT MIN(id) ${ENDED_IN_TROUBLE}
  GROUP BY package_number HAVING COUNT(*) >= @count + ${LOGS_OF_EACH}
  UNION ALL
  SELECT MIN(id) ${ENDED_IN_TROUBLE} HAVING COUNT(*) >= @count + ${MOST_LOGS}
) AS cuts;`;

const IS_PACKAGE = `x.package_path NOT LIKE N'_%\\%' AND x.package_path NOT LIKE N'%.EventHandlers%'`;
const endedAs = (result: number): string =>
  `MAX(CASE WHEN ${IS_PACKAGE} AND s.execution_result = ${result} THEN 1 ELSE 0 END)`;

// `executables` is a DISTINCT over every run's statistics. A range narrows it whatever the plan.
export const STATISTICS = `
    SELECT s.execution_id AS parentId, x.package_name AS child,
      MIN(s.start_time) AS firstTime, MAX(s.end_time) AS lastTime,
      MAX(CASE WHEN s.execution_result = ${Result.failure} THEN 1 ELSE 0 END) AS hasErrors,
      MAX(CASE WHEN ${IS_PACKAGE} THEN s.end_time END) AS finishTime,
      ${endedAs(Result.failure)} AS hasFailed,
      ${endedAs(Result.cancelled)} AS wasCancelled,
      ${endedAs(Result.completion)} AS onlyCompleted
    FROM SSISDB.catalog.executable_statistics AS s
    JOIN SSISDB.catalog.executables AS x
      ON x.executable_id = s.executable_id AND x.execution_id = s.execution_id
    WHERE s.execution_id IN (SELECT id FROM @parents) AND x.execution_id IN (SELECT id FROM @parents)
      AND x.execution_id BETWEEN @oldest_parent AND @newest_parent
    GROUP BY s.execution_id, x.package_name`;

export const MESSAGES = `
    SELECT m.operation_id AS parentId, m.package_name AS child,
      MIN(m.message_time) AS firstTime, MAX(m.message_time) AS lastTime,
      MAX(CASE WHEN m.message_type = ${MessageType.error} THEN 1 ELSE 0 END) AS hasErrors
    FROM SSISDB.catalog.event_messages AS m
    WHERE m.operation_id IN (SELECT id FROM @troubled)
      AND m.message_type IN (${MessageType.preExecute}, ${MessageType.error})
    GROUP BY m.operation_id, m.package_name`;

function newestOfEachChild(traces: string): string {
  return `
SELECT r.* FROM (
  SELECT ${EXECUTION_COLUMNS}, c.*,
    ROW_NUMBER() OVER (PARTITION BY c.child ORDER BY c.firstTime DESC, c.parentId DESC) AS recency
  FROM (${traces}
  ) AS c
  JOIN SSISDB.catalog.executions AS e ON e.execution_id = c.parentId
  WHERE c.child <> e.package_name AND (@package IS NULL OR @package IN (c.child, c.child + N'.dtsx'))
) AS r
WHERE @package IS NOT NULL OR r.recency <= @count;`;
}

function selectChildrenOf(parents: string): string {
  const declarations = DECLARE_PARENTS + parents + DECLARE_RANGE + DECLARE_TROUBLED;
  return declarations + newestOfEachChild(STATISTICS) + newestOfEachChild(MESSAGES);
}

/**
 * Two result sets for `childRunsOf`, and one for `parentsCutIdOf`. It needs `@project_id`; `@package`, which is NULL for every
 * package; `@count`, the number of runs wanted of each; `@reach`, the id above which to look; and
 * `@since`, which is NULL or a time before which no run is wanted.
 */
export const SELECT_CHILD_RUNS = selectChildrenOf(RECENT_EXECUTIONS) + SELECT_CUT;

/** The id below which executions that had ended may not have been searched for children. */
export function parentsCutIdOf(result: SqlResult, index: number): string | undefined {
  return firstRowOf<{ cutId: string | null }>(result, index).cutId ?? undefined;
}

/**
 * One result set, after `SELECT_CHILD_RUNS`: the failed parents that cannot show which children
 * they called, newest first. They logged no error, at a level that is not known to record them.
 */
export const SELECT_SILENT_FAILURES = `
DECLARE @unlogged TABLE (id bigint PRIMARY KEY);
INSERT INTO @unlogged (id)
SELECT p.id FROM @parents AS p
WHERE p.status IN (${Status.failed}, ${Status.endedUnexpectedly}) AND NOT EXISTS (
  SELECT 1 FROM SSISDB.catalog.execution_parameter_values AS v
  WHERE v.execution_id = p.id AND v.object_type = ${ParameterObjectType.system}
    AND CASE WHEN v.parameter_name = N'LOGGING_LEVEL' THEN CONVERT(int, v.parameter_value) END
      NOT IN (${LoggingLevel.none}, ${LoggingLevel.customized}));
SELECT ${EXECUTION_COLUMNS}
FROM SSISDB.catalog.executions AS e
WHERE e.execution_id IN (SELECT id FROM @unlogged) AND e.execution_id NOT IN (
  SELECT m.operation_id FROM SSISDB.catalog.event_messages AS m
  WHERE m.operation_id IN (SELECT id FROM @unlogged) AND m.message_type = ${MessageType.error})
ORDER BY e.execution_id DESC;`;

/** Of those failures, one that may have called the package after `last`: a known caller if any. */
export function silentFailureAfter(
  last: PackageRun,
  failures: readonly Execution[],
  children: readonly PackageRun[],
): Execution | undefined {
  const isLater = ({ id, endTime }: Execution): boolean =>
    BigInt(id) > BigInt(last.id) || (endTime !== null && Date.parse(endTime) > startMsOf(last));
  const leftTrace = ({ id }: Execution): boolean => children.some((child) => child.id === id);
  const isKnownCaller = ({ path }: Execution): boolean =>
    children.some(({ parent }) => parent && sameName(parent.path.package, path.package));
  const suspects = failures.filter((failure) => isLater(failure) && !leftTrace(failure));
  return suspects.find(isKnownCaller) ?? suspects[0];
}

/** How each child of one execution did, in one round trip. */
export async function readChildRuns(catalog: Catalog, executionId: string): Promise<PackageRun[]> {
  const result = await read(catalog, selectChildrenOf(ONE_EXECUTION), {
    execution_id: bind.bigint(executionId),
    package: bind.text(null),
    count: bind.int(1),
  });
  return childRunsOf(result, 0);
}

/** An execution, or with a package's name that child's part in it. */
export async function readPackageRun(
  catalog: Catalog,
  executionId: string,
  child?: string,
): Promise<PackageRun> {
  const children = child === undefined ? [] : await readChildRuns(catalog, executionId);
  const found = children.find(({ path }) => sameName(path.package, child ?? ''));
  return found ?? readExecution(catalog, executionId);
}

/** What one child left in one execution. The numbers are 0 or 1. */
interface Trace {
  child: string;
  firstTime: string;
  lastTime: string;
  hasErrors: number;
  /** This and the rest come from the statistics of the package itself, written as it ends. */
  finishTime?: string | null;
  hasFailed?: number;
  wasCancelled?: number;
  onlyCompleted?: number;
}

/** One for each execution that a package ran in, however many times it was called there. */
export function childRunsOf(result: SqlResult, index: number): PackageRun[] {
  const found = new Map<string, { parent: Execution; trace: Trace }>();
  for (const at of [index, index + 1]) {
    const parents = executionsOf(result, at);
    for (const [position, row] of rowsOf<Trace>(result, at).entries()) {
      const parent = parents[position];
      const trace = { ...row, child: packageFileName(row.child) };
      if (parent && !sameName(trace.child, parent.path.package)) {
        const key = `${parent.id} ${trace.child.toLowerCase()}`;
        const known = found.get(key)?.trace;
        found.set(key, { parent, trace: known ? merged(known, trace) : trace });
      }
    }
  }
  return [...found.values()].map(({ parent, trace }) => childRun(parent, trace));
}

function merged(statistics: Trace, messages: Trace): Trace {
  return {
    ...statistics,
    lastTime: messages.lastTime > statistics.lastTime ? messages.lastTime : statistics.lastTime,
    hasErrors: statistics.hasErrors || messages.hasErrors,
  };
}

function childRun(parent: Execution, trace: Trace): PackageRun {
  const status = outcomeOf(trace, parent.status);
  return {
    ...parent,
    parent,
    path: { ...parent.path, package: trace.child },
    status,
    startTime: trace.firstTime,
    endTime: isFinal(status) ? trace.lastTime : null,
    stoppedBy: status === Status.cancelled ? parent.stoppedBy : null,
  };
}

/** A package's statistics and its last messages are timed apart, and can be this far out of order. */
const CLOCK_SLACK_MS = 1000;

/** A child that is called in a loop has failed if any of its turns has. */
function outcomeOf(trace: Trace, parentStatus: number): number {
  if (trace.hasFailed) {
    return Status.failed;
  }
  if (trace.wasCancelled) {
    return Status.cancelled;
  }
  const { finishTime, lastTime, hasErrors } = trace;
  if (finishTime && Date.parse(lastTime) - Date.parse(finishTime) <= CLOCK_SLACK_MS) {
    return trace.onlyCompleted ? Status.completed : Status.succeeded;
  }
  // Its last turn has no recorded end: it never started, is still going, or went down with its parent.
  if (!isFinal(parentStatus)) {
    return parentStatus;
  }
  if (parentStatus === Status.cancelled || parentStatus === Status.endedUnexpectedly) {
    return parentStatus;
  }
  if (hasErrors) {
    return Status.failed;
  }
  return parentStatus === Status.succeeded ? Status.succeeded : Status.completed;
}

/** By when each package itself started, since a long parent can call a child after a newer run of it. */
export function newestFirst(runs: readonly PackageRun[]): PackageRun[] {
  return runs.toSorted(
    (first, second) =>
      startMsOf(second) - startMsOf(first) || Number(BigInt(second.id) - BigInt(first.id)),
  );
}
