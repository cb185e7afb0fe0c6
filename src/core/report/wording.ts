// What the panel, the Markdown and the command line all say in the same words.
import { LOGGING_LEVEL_NAMES } from '../catalog/codes.ts';
import { referenceLabel } from '../catalog/environments.ts';
import type { Fact } from '../diagram/drawing.ts';
import { RUN_STATES } from '../diagram/marks.ts';
import { refIdOf } from '../packages/walk.ts';
import type { Execution } from '../runs/executions.ts';
import { sameName } from '../text.ts';
import { formatDuration, formatTime } from '../time.ts';
import { MOST_TASKS } from './limits.ts';
import type { Comparison, ComponentTime, RunReport, TimelineRow } from './report.ts';

/** A task is called slow or quick only when it is this many times off, and by a second or more. */
const NOTABLE_FACTOR = 1.5;
const NOTABLE_MS = 1000;

export const NO_EARLIER_SUCCESS =
  'This login found no earlier successful run of the package to compare with.';
export const NOTHING_DIFFERS =
  'The values, project version, caller, environment, runtime and machine are the same.';
export function describeTimelineCut(): string {
  return `Only the first ${MOST_TASKS.toLocaleString('en-US')} different tasks are shown.`;
}

export function circumstancesOf(report: RunReport): Fact[] {
  const { id, path, startTime, caller, stoppedBy, reference } = report.execution;
  const facts = {
    Execution: id,
    Resumes: report.resumedFrom && `execution ${report.resumedFrom}`,
    Project: `${path.folder}/${path.project}`,
    Server: report.serverName,
    Started: startTime && formatTime(startTime),
    Duration: startTime && formatDuration(Math.max(0, report.until - Date.parse(startTime))),
    Caller: caller,
    'Stopped by': stoppedBy,
    Environment: reference && referenceLabel(reference),
    Logging: LOGGING_LEVEL_NAMES[report.loggingLevel ?? -1],
  };
  return Object.entries(facts).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

/** Those that an override turned off, but for any that ran even so. */
export function skippedTasksOf({ execution, skipped, timeline }: RunReport): string[] {
  const logged = timeline
    .filter(({ packageName }) => sameName(packageName, execution.path.package))
    .map(({ packagePath }) => refIdOf('Package', packagePath).toLowerCase());
  return skipped.filter((refId) => !logged.includes(refId.toLowerCase()));
}

/** As in `execution 12 of 2026-03-14 09:30:00, which took 4.2 s`. */
export function describeRun({ id, createdTime, startTime, endTime }: Execution): string {
  const duration =
    startTime && endTime && formatDuration(Date.parse(endTime) - Date.parse(startTime));
  const run = `execution ${id} of ${formatTime(startTime ?? createdTime)}`;
  return duration ? `${run}, which took ${duration}` : run;
}

export function uncomparedNote({ uncompared }: Comparison): string | undefined {
  return uncompared.length === 0
    ? undefined
    : `Sensitive values cannot be read back, so these may differ too: ${uncompared.join(', ')}.`;
}

export function resultOf({ state, count, failures }: TimelineRow): string {
  const { label } = RUN_STATES[state];
  return state === 'failed' && failures < count ? `${label} ${failures} of ${count} times` : label;
}

/** What as many turns usually take. */
export function usualTotalOf({ usualMs, count }: TimelineRow): number | undefined {
  return usualMs === undefined ? undefined : usualMs * count;
}

export interface Pace {
  isSlow: boolean;
  /** As in `3.2× slower`. */
  text: string;
}

export function paceOf(row: TimelineRow): Pace | undefined {
  return row.state === 'unknown'
    ? undefined
    : paceAgainst(row.totalMs, usualTotalOf(row), row.state === 'succeeded');
}

/** Ending early says nothing about what failed or is still at work, so only a success can be quick. */
export function paceAgainst(
  tookMs: number,
  usualMs: number | undefined,
  hasSucceeded: boolean,
): Pace | undefined {
  if (usualMs === undefined || Math.abs(tookMs - usualMs) < NOTABLE_MS) {
    return undefined;
  }
  const isSlow = tookMs > usualMs;
  const factor = Math.max(tookMs, usualMs) / Math.max(1, Math.min(tookMs, usualMs));
  if (factor < NOTABLE_FACTOR || !(isSlow || hasSucceeded)) {
    return undefined;
  }
  return {
    isSlow,
    text: `${factor.toFixed(factor < 10 ? 1 : 0)}× ${isSlow ? 'slower' : 'faster'}`,
  };
}

export function usualOf(row: TimelineRow): string {
  const usual = usualTotalOf(row);
  return usual === undefined ? '' : formatDuration(usual);
}

/** Why there are no row counts; undefined when there are some. */
export function whyNoRows({ rows, loggingLevel }: RunReport): string | undefined {
  switch (rows.kind) {
    case 'waiting':
      return 'Row counts are read once the run has ended.';
    case 'not-logged':
      return `Only Verbose logging records row counts, and this run's level is ${LOGGING_LEVEL_NAMES[loggingLevel ?? -1]}.`;
    case 'unreadable':
      return `The row counts could not be read. ${rows.problem}`;
    case 'read':
      return rows.paths.length === 0 ? 'The run logged no rows on any data flow path.' : undefined;
  }
}

export const COMPONENT_TIMES = 'Active time of components';

export function shareOf({ share }: Pick<ComponentTime, 'share'>): string {
  return `${Math.round(100 * share)}%`;
}
