// Agent's part of the overview, in three requests at most: the jobs, their schedules, and the
// history of those that have been running for a while.
import type { JobSchedule } from '../agent/details.ts';
import { executionNamedIn } from '../agent/executions.ts';
import {
  decisiveStep,
  readHistories,
  SLACK_SECONDS,
  toRuns,
  type HistoryRow,
  type JobRun,
} from '../agent/history.ts';
import { hasFailed, toJob, type Job, type JobRow } from '../agent/jobs.ts';
import { AGENT_ERROR, AgentError, askForEachJob, askMsdb, isAgentError } from '../agent/msdb.ts';
import { isOpen, type Activity } from '../agent/running/look.ts';
import { isEstimate, nextRuns } from '../agent/schedules/next-runs.ts';
import { hasAgent, ROLES, type AgentRole } from '../agent/status.ts';
import {
  addSeconds,
  formatWallClock,
  toAgentDate,
  toMilliseconds,
  type WallClock,
} from '../agent/times.ts';
import { diagnoseStepOutput } from '../failures/logs/step-output.ts';
import { groupBy } from '../group-by.ts';
import {
  bind,
  firstRowOf,
  rowsOf,
  SlowReadError,
  type SqlConnection,
  type SqlParameter,
} from '../sql.ts';
import { oneLine } from '../text.ts';
import { hungJob, mayBeHung } from './hung-jobs.ts';
import type { Concern, Gap } from './model.ts';
import type { PeriodRuns } from './period-runs.ts';

/** Agent starts a job a little after it is due. */
const GRACE_SECONDS = 300;
/** A history row has the time at which its run began, which may be well before the period. */
const HISTORY_MARGIN_DAYS = 7;
/** As Agent writes a duration. A run that began before the margin matters only if it took as long. */
const MARGIN_DURATION = HISTORY_MARGIN_DAYS * 24 * 10_000;
const LONGEST_MESSAGE = 400;

const JOBS = `${ROLES}
SELECT IS_SRVROLEMEMBER(N'sysadmin') AS is_sysadmin;
EXEC msdb.dbo.sp_help_job;
EXEC msdb.dbo.sp_help_jobactivity;
EXEC msdb.dbo.sp_help_jobhistory @run_status = 0, @start_run_date = @first_day, @mode = 'FULL';
EXEC msdb.dbo.sp_help_jobhistory @run_status = 0, @end_run_date = @day_before,
  @minimum_run_duration = ${MARGIN_DURATION}, @mode = 'FULL';`;

interface WatchedJob extends Job {
  /** Nothing before this can count as missed: the job ran, or was changed or enabled. */
  settledAt: WallClock;
  /** Its last run, if that failed and the history still has it. */
  failedRun: JobRun | undefined;
  /** Of its latest run since Agent started. */
  activity: Activity | undefined;
}

export interface AgentFindings {
  concerns: Concern[];
  gaps: Gap[];
  /** Why the jobs were not read. */
  error?: Error;
}

export async function examineJobs(
  connection: SqlConnection,
  { wallClock: now, edition }: PeriodRuns,
  hours: number,
): Promise<AgentFindings> {
  if (!hasAgent(edition)) {
    return { concerns: [], gaps: [] };
  }
  const since = addSeconds(now, -hours * 3600);
  try {
    const { jobs, seesAll } = await readJobs(connection, since);
    const scheduled = jobs.filter(
      (job) => job.isLocal && job.hasSchedules && (job.isEnabled || job.isRunning),
    );
    const ids = scheduled.map(({ id }) => id);
    const schedules = await askForEachJob<DatedSchedule>(connection, ids, 'sp_help_jobschedule');
    const idle = scheduled.filter((job) => !job.isRunning);
    const slow = jobs.filter((job) => mayBeHung(runningMs(job, now), schedules.get(job.id) ?? []));
    const histories = await readHistories(
      connection,
      slow.map(({ id }) => id),
    );
    return {
      concerns: [
        ...slow.flatMap(
          (job) => hungJob(job, runningMs(job, now), histories.get(job.id) ?? []) ?? [],
        ),
        ...jobs.flatMap((job) => failure(job, since) ?? []),
        ...idle.flatMap((job) => missedRun(job, schedules.get(job.id) ?? [], since, now) ?? []),
      ],
      gaps: seesAll ? [] : [OWN_JOBS],
    };
  } catch (error) {
    if (!(error instanceof AgentError || error instanceof SlowReadError)) {
      throw error;
    }
    const concerns = isAgentError(error, AGENT_ERROR.switchedOff) ? [AGENT_STOPPED] : [];
    const gap = { summary: 'Agent jobs were not examined', detail: error.message };
    return { concerns, gaps: [gap], error };
  }
}

const AGENT_STOPPED: Concern = {
  kind: 'job-missed',
  facts: 'SQL Server Agent is stopped, so nothing scheduled is running',
  advice: 'Start the SQL Server Agent service. It does not make up the runs that it missed.',
};

const OWN_JOBS: Gap = {
  summary: 'You see only your own Agent jobs',
  detail: 'To see the others, ask for SQLAgentReaderRole in msdb.',
};

async function readJobs(
  connection: SqlConnection,
  since: WallClock,
): Promise<{ jobs: WatchedJob[]; seesAll: boolean }> {
  const daysBefore = (days: number): SqlParameter =>
    bind.int(toAgentDate(addSeconds(since, -days * 86_400)));
  const result = await askMsdb(connection, JOBS, {
    first_day: daysBefore(HISTORY_MARGIN_DAYS),
    day_before: daysBefore(HISTORY_MARGIN_DAYS + 1),
  });
  const role = firstRowOf<{ agent_role: AgentRole }>(result).agent_role;
  const isSysadmin = firstRowOf<{ is_sysadmin: number | null }>(result, 1).is_sysadmin === 1;
  const activities = new Map(
    rowsOf<Activity & { job_id: string }>(result, 3).map((row) => [row.job_id, row]),
  );
  const failures = groupBy(
    [4, 5].flatMap((index) => rowsOf<HistoryRow & { job_id: string }>(result, index)),
    (row) => row.job_id,
  );

  const jobs = rowsOf<JobRow & { date_modified: string }>(result, 2).map((row) => {
    const job = toJob(row);
    const lastStart = job.lastRun?.startedAt;
    const activity = activities.get(job.id);
    const settledAt = latestOf(row.date_modified, lastStart, activity?.stop_execution_date);
    const failedRun = toRuns(failures.get(job.id) ?? []).findLast(
      ({ hasEnded, startedAt }) => hasEnded && lastStart && isSameStart(startedAt, lastStart),
    );
    return { ...job, settledAt, failedRun, activity };
  });
  return { jobs, seesAll: isSysadmin || role === 'reader' || role === 'operator' };
}

/** Agent writes the activity a moment after a start, so until then it is the previous run's. */
function runningMs({ isRunning, activity }: WatchedJob, now: WallClock): number {
  const start = latestOf(activity?.run_requested_date, activity?.start_execution_date);
  return isRunning && isOpen(activity) ? toMilliseconds(now) - toMilliseconds(start) : 0;
}

function isSameStart(first: WallClock, second: WallClock): boolean {
  return Math.abs(toMilliseconds(first) - toMilliseconds(second)) <= SLACK_SECONDS * 1000;
}

function latestOf(...times: (string | null | undefined)[]): WallClock {
  return times.reduce<WallClock>(
    (latest, time) => (time && time > latest ? time.slice(0, 19) : latest),
    '',
  );
}

function failure(job: WatchedJob, since: WallClock): Concern | undefined {
  const { id, name, lastRun, failedRun, activity } = job;
  if (!lastRun || !hasFailed(job)) {
    return undefined;
  }
  const endedAt = failedRun
    ? addSeconds(lastRun.startedAt, failedRun.seconds ?? 0)
    : latestOf(lastRun.startedAt, activity?.stop_execution_date);
  if (endedAt < since) {
    return undefined;
  }
  const step = failedRun && decisiveStep(failedRun);
  const message = (step ?? failedRun)?.message;
  const executionId = message && executionNamedIn(message);
  // A package from a file or msdb leaves its errors here, and not in the catalog.
  const diagnosis = message && !executionId ? diagnoseStepOutput(message) : undefined;
  const inStep = step ? ` in step ${step.stepId}, ${step.name},` : '';
  return {
    kind: 'job-failed',
    job: { id, name },
    executionId,
    facts: `failed${inStep} on ${formatWallClock(endedAt)} server time`,
    cause: diagnosis?.summary ?? (message ? endOf(message) : "Agent's history no longer says why."),
    advice: diagnosis?.advice,
  };
}

/** Agent begins a step's message with the account and the program's banner. */
function endOf(message: string): string {
  const text = oneLine(message).replace(/\s+/g, ' ');
  return text.length > LONGEST_MESSAGE ? `…${text.slice(-LONGEST_MESSAGE)}` : text;
}

type DatedSchedule = JobSchedule & { date_created: string };

/** The first time since the job last ran at which it should have. */
function missedRun(
  { id, name, settledAt, lastRun }: WatchedJob,
  schedules: DatedSchedule[],
  since: WallClock,
  now: WallClock,
): Concern | undefined {
  const [missed] = schedules
    .filter(({ enabled }) => enabled === 1)
    .flatMap((schedule) =>
      nextRuns(schedule, latestOf(since, settledAt, schedule.date_created), 1).map((due) => ({
        due,
        schedule,
      })),
    )
    .filter(({ due }) => due <= addSeconds(now, -GRACE_SECONDS))
    .sort((first, second) => first.due.localeCompare(second.due));
  if (!missed) {
    return undefined;
  }
  const was = isEstimate(missed.schedule) ? 'was probably' : 'was';
  const outcome = lastRun ? 'has not run since' : 'did not start';
  return {
    kind: 'job-missed',
    job: { id, name },
    facts: `${was} due on ${formatWallClock(missed.due)} server time, and ${outcome}`,
    cause: lastRun ? `It last ran on ${formatWallClock(lastRun.startedAt)}.` : 'It has never run.',
    advice: 'Agent may have been stopped then, or gone down during the run. It does not catch up.',
  };
}
