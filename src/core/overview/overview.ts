import type { Catalog } from '../catalog/catalog.ts';
import { noticesFor } from '../catalog/notices.ts';
import { formatPath } from '../catalog/paths.ts';
import { groupBy } from '../group-by.ts';
import { isRunning } from '../history/runs.ts';
import { startMsOf, type Execution } from '../runs/executions.ts';
import { formatTime } from '../time.ts';
import { unloggedGaps } from './children.ts';
import { cleanUpConcerns } from './clean-up.ts';
import { failureConcerns, standingFailures } from './failed.ts';
import { examineJobs } from './jobs.ts';
import { readLogs } from './logs.ts';
import type { Concern, Overview, TimelineRow } from './model.ts';
import { overdueConcern, overdueRuns } from './overdue.ts';
import { readPeriodRuns } from './period-runs.ts';

export const DEFAULT_HOURS = 24;

export interface OverviewOptions {
  hours?: number;
  /** How many of the newest runs go on the timeline. None unless given. */
  timelineRuns?: number;
  /** Hears the error behind the gap that says so. */
  onJobsUnread?: (error: Error) => void;
}

/** What needs attention on one server. Five round trips at most, however many runs failed. */
export async function readOverview(
  catalog: Catalog,
  { hours = DEFAULT_HOURS, timelineRuns = 0, onJobsUnread }: OverviewOptions = {},
): Promise<Overview> {
  const period = await readPeriodRuns(catalog, hours, timelineRuns);
  const { now, latest } = period;
  const failures = standingFailures(period);
  const overdue = overdueRuns(period);
  const logs = await readLogs(
    catalog,
    failures.map(({ run }) => run.id),
    overdue.map(({ id }) => id),
  );
  const failed = failureConcerns(failures, logs, now);
  const agent = await examineJobs(catalog.connection, period, hours);
  if (agent.error) {
    onJobsUnread?.(agent.error);
  }
  const hidden = noticesFor(catalog.features).filter(({ kind }) => kind === 'own-runs');
  return {
    hours,
    now,
    concerns: [
      ...failed,
      ...overdue.map((run) => overdueConcern(run, logs.progressOf(run.id), period)),
      ...agent.concerns.map((concern) => withCauseOfRun(concern, failed)),
      ...cleanUpConcerns(period.cleanUp, now),
    ],
    gaps: [
      ...hidden.map(({ summary, detail }) => ({ summary, detail })),
      ...unloggedGaps(period.unlogged),
      ...agent.gaps,
    ],
    runCount: latest.reduce((sum, { times }) => sum + times, 0),
    reach:
      period.unreadUpTo &&
      `Runs that began before ${formatTime(period.unreadUpTo)} are not looked at, even if still going.`,
    timeline: timelineOf(period.listed, now),
  };
}

/** The id in a step's message may be of another server's catalog, so only a known one is kept. */
function withCauseOfRun(concern: Concern, failed: Concern[]): Concern {
  const run = failed.find(({ executionId }) => executionId === concern.executionId);
  return run
    ? { ...concern, path: run.path, cause: run.cause }
    : { ...concern, executionId: undefined };
}

function timelineOf(newestFirst: Execution[], now: number): TimelineRow[] {
  // An unlocked read can return a row twice.
  const oldestFirst = [...new Map(newestFirst.map((run) => [run.id, run])).values()].reverse();
  const packages = groupBy(oldestFirst, ({ path }) => formatPath(path).toLowerCase());
  return [...packages.values()].map((runs) => ({
    path: (runs[0] as Execution).path,
    runs: runs.map((run) => {
      const start = startMsOf(run);
      const end = isRunning(run) ? now : Date.parse(run.endTime ?? '') || start;
      return { id: run.id, status: run.status, start, end: Math.max(end, start) };
    }),
  }));
}
