import { ExplainedError } from '../errors.ts';

/** A reading of the server's clock, `2027-03-04T06:00:00`. It has no zone, and sorts as text. */
export type WallClock = string;

/** A calendar day, `2027-03-04`. */
export type Day = string;

export const DAY_MS = 86_400_000;

/** For arithmetic only: a wall clock is treated as UTC, which has no daylight saving. */
export function toMilliseconds(time: WallClock): number {
  return Date.parse(`${time}Z`);
}

export function fromMilliseconds(milliseconds: number): WallClock {
  return new Date(milliseconds).toISOString().slice(0, 19);
}

export function addSeconds(time: WallClock, seconds: number): WallClock {
  return fromMilliseconds(toMilliseconds(time) + seconds * 1000);
}

export function dayOf(time: WallClock): Day {
  return time.slice(0, 10);
}

/** False for text of another form, and for a day that the month lacks. */
export function isDay(text: string): boolean {
  const midnight = toMilliseconds(`${text}T00:00:00`);
  return /^\d/.test(text) && !Number.isNaN(midnight) && dayOf(fromMilliseconds(midnight)) === text;
}

export function parseDay(text: string): Day {
  if (!isDay(text.trim())) {
    throw new ExplainedError('input', `"${text}" is not a date.`, 'Write it as YYYY-MM-DD.');
  }
  return text.trim();
}

/** Agent's YYYYMMDD. */
export function toAgentDate(time: Day): number {
  return Number(dayOf(time).replaceAll('-', ''));
}

/** Agent's HHMMSS, for a time of day and for a duration alike. */
export function toAgentTime(seconds: number): number {
  return (
    Math.floor(seconds / 3600) * 10_000 + (Math.floor(seconds / 60) % 60) * 100 + (seconds % 60)
  );
}

export function secondsOfDay(time: WallClock): number {
  return agentSeconds(Number(time.slice(11, 19).replaceAll(':', '')));
}

/** The seconds in an HHMMSS, whose hours have no limit. */
export function agentSeconds(time: number): number {
  return Math.floor(time / 10_000) * 3600 + (Math.floor(time / 100) % 100) * 60 + (time % 100);
}

/** Agent now and then records a negative duration, which means nothing. */
export function fromAgentDuration(duration: number): number | undefined {
  return duration < 0 ? undefined : agentSeconds(duration);
}

/** Undefined for date 0, Agent's way to say "none". */
export function fromAgentDate(date: number | null, time: number | null): WallClock | undefined {
  if (!date) {
    return undefined;
  }
  const midnight = Date.UTC(
    Math.floor(date / 10_000),
    (Math.floor(date / 100) % 100) - 1,
    date % 100,
  );
  return fromMilliseconds(midnight + agentSeconds(time ?? 0) * 1000);
}

export const WEEKDAYS = [
  'Sunday',
  'Monday',
  'Tuesday',
  'Wednesday',
  'Thursday',
  'Friday',
  'Saturday',
] as const;

export type Weekday = (typeof WEEKDAYS)[number];

export function weekdayOf(time: Day): Weekday {
  return WEEKDAYS[new Date(dayOf(time)).getUTCDay()] as Weekday;
}

export function isWeekend(day: Day): boolean {
  return ['Saturday', 'Sunday'].includes(weekdayOf(day));
}

/** `06:00`, with seconds only when there are any. */
export function formatSecondsOfDay(seconds: number): string {
  return fromMilliseconds(seconds * 1000).slice(11, seconds % 60 === 0 ? 16 : 19);
}

/** `Sun 2027-03-14 06:00`. */
export function formatWallClock(time: WallClock): string {
  return `${weekdayOf(time).slice(0, 3)} ${dayOf(time)} ${formatSecondsOfDay(secondsOfDay(time))}`;
}

export function yearOf(day: Day): number {
  return Number(day.slice(0, 4));
}
