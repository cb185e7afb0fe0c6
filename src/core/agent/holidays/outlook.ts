import type { SqlConnection } from '../../sql.ts';
import { readSchedules, readStepsOfJobs } from '../details.ts';
import { type Job, skipsHolidays, withSkippedRuns } from '../jobs.ts';
import { workingRunsOf } from '../schedules/preview.ts';
import { dayOf, type WallClock } from '../times.ts';
import { type Calendar, calendarIfReadable, doubtAbout, isHoliday } from './calendar.ts';
import { guardedBy } from './guards.ts';
import { quoteTable } from './table.ts';

/** Jobs as they are shown. Agent's own last outcome and next run know nothing of holidays. */
export async function allowForHolidays(connection: SqlConnection, listed: Job[]): Promise<Job[]> {
  const jobs = await withSkippedRuns(connection, listed);
  const due = jobs.filter((job) => skipsHolidays(job) && job.isEnabled && job.nextRun);
  const steps = await readStepsOfJobs(
    connection,
    due.map(({ id }) => id),
  );
  const calendars = new Map<string, Calendar | undefined>();

  const shown: Job[] = [];
  for (const job of jobs) {
    const table = guardedBy(steps.get(job.id) ?? []);
    if (!table || !job.nextRun) {
      shown.push(job);
      continue;
    }
    const key = quoteTable(table);
    if (!calendars.has(key)) {
      calendars.set(key, await calendarIfReadable(connection, table));
    }
    shown.push({
      ...job,
      ...(await nextRunOf(connection, job.id, job.nextRun, calendars.get(key))),
    });
  }
  return shown;
}

async function nextRunOf(
  connection: SqlConnection,
  jobId: string,
  nextStart: WallClock,
  calendar: Calendar | undefined,
): Promise<Pick<Job, 'nextRun' | 'nextRunDoubt'>> {
  if (!calendar) {
    return { nextRun: nextStart, nextRunDoubt: 'calendar not readable' };
  }
  let nextRun: WallClock | undefined = nextStart;
  if (isHoliday(calendar, dayOf(nextStart))) {
    const schedules = (await readSchedules(connection, jobId)).filter(
      ({ enabled }) => enabled === 1,
    );
    [nextRun] = schedules
      .flatMap((schedule) => workingRunsOf(schedule, nextStart, calendar))
      .sort();
  }
  return { nextRun, nextRunDoubt: nextRun && doubtAbout(calendar, dayOf(nextRun)) };
}
