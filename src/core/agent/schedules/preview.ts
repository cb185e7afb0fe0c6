import { type Calendar, isHoliday, runOutWarning } from '../holidays/calendar.ts';
import type { AgentStatus } from '../status.ts';
import { dayOf, formatWallClock, type WallClock } from '../times.ts';
import { type AgentSchedule, nextRuns } from './next-runs.ts';
import { scheduleWarnings, toAgentSchedule, type When } from './when.ts';

export interface PreviewedRun {
  at: WallClock;
  /** The job starts, finds a holiday and ends. The run is not made up later. */
  isSkipped: boolean;
}

/** The next five times at which the schedule fires. */
export function previewRuns(when: When, now: WallClock, calendar?: Calendar): PreviewedRun[] {
  return nextRuns(toAgentSchedule(when, now), now).map((at) => ({
    at,
    isSkipped: calendar !== undefined && isHoliday(calendar, dayOf(at)),
  }));
}

/** The next five times at which the package itself would run. */
export function workingRuns(when: When, now: WallClock, calendar?: Calendar): WallClock[] {
  return workingRunsOf(toAgentSchedule(when, now), now, calendar);
}

export function workingRunsOf(
  schedule: AgentSchedule,
  now: WallClock,
  calendar?: Calendar,
): WallClock[] {
  const runs: WallClock[] = [];
  let [next] = nextRuns(schedule, now, 1);
  while (next && runs.length < 5) {
    const isSkipped = calendar !== undefined && isHoliday(calendar, dayOf(next));
    if (!isSkipped) {
      runs.push(next);
    }
    [next] = nextRuns(schedule, isSkipped ? `${dayOf(next)}T23:59:59` : next, 1);
  }
  return runs;
}

/** When the calendar leaves out a year, or does not reach as far as the runs that are shown. */
export function calendarWarning(
  when: When,
  now: WallClock,
  calendar?: Calendar,
): string | undefined {
  const lastRun = workingRuns(when, now, calendar).at(-1) ?? now;
  return calendar && runOutWarning(calendar, dayOf(now), dayOf(lastRun));
}

/** Why the package might not run when the preview says, as sentences. */
export function previewWarnings(when: When, status: AgentStatus, calendar?: Calendar): string[] {
  const warnings = [
    status.problem,
    calendarWarning(when, status.now, calendar),
    ...scheduleWarnings(when),
  ];
  return warnings.filter((warning) => warning !== undefined);
}

export function formatPreviewedRun({ at, isSkipped }: PreviewedRun): string {
  return `${formatWallClock(at)}${isSkipped ? ' (skipped: bank holiday)' : ''}`;
}
