// Makes runs of the traces that child packages left in their parents' executions.
import type { Catalog } from '../catalog/catalog.ts';
import { isFinal, Status } from '../catalog/codes.ts';
import { packageFileName } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import { executionsOf, readExecution, startMsOf, type Execution } from '../runs/executions.ts';
import { bind, rowsOf, type SqlResult } from '../sql.ts';
import { sameName } from '../text.ts';
import { SELECT_CHILDREN_OF_ONE } from './child-search.ts';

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

/** Of the `SELECT_SILENT_FAILURES`, one that may have called the package after `last`: a known caller if any. */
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
  const result = await read(catalog, SELECT_CHILDREN_OF_ONE, {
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
