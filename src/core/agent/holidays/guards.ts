import { type HolidayTable, parseTableName, quoteTable } from './table.ts';

/*
 * A step can only succeed or fail, so one check could not tell a holiday from a missing table.
 * There are two, and each succeeds only on positive evidence. On a working day the first jumps to
 * the package. On a holiday the second ends the job with success. When the table cannot be read
 * or has no date in the year, both fail, and so does the job.
 */

export const WORKING_DAY_STEP = 'Working day?';
export const HOLIDAY_STEP = 'Holiday?';

/** In the description of a job that has the two checks. */
export const SKIPS_HOLIDAYS = 'Skips bank holidays.';

/** Both checks go by the day on which the job started, so that they agree across midnight. */
const START_DAY = `CONVERT(date, '$(ESCAPE_NONE(STRTDT))', 112)`;

const RUN_OUT =
  'The holiday calendar has no date in this year, so it cannot tell whether this is a working day. Add the holidays with Manage Bank Holidays, or take holiday skipping off the job.';

export function workingDayCheck(table: HolidayTable): string {
  return `IF ${isHoliday(table)} THROW 50000, N'This is a bank holiday.', 1; ${failIfRunOut(table)}`;
}

export function holidayCheck(table: HolidayTable): string {
  return `${failIfRunOut(table)} IF NOT ${isHoliday(table)} THROW 50000, N'This is no bank holiday, so the first step should have succeeded.', 1;`;
}

/** A calendar covers the years in which it has a date. In any other, a holiday would look like any day. */
function failIfRunOut({ schema, table }: HolidayTable): string {
  const covering = `SELECT 1 FROM ${quoteTable({ schema, table })} WHERE YEAR(BankHoliday) = YEAR(${START_DAY})`;
  return `IF NOT EXISTS (${covering}) THROW 50000, N'${RUN_OUT}', 1;`;
}

/** A table of the user's own may hold a time of day too. */
function isHoliday({ schema, table }: HolidayTable): string {
  const isToday = `BankHoliday >= ${START_DAY} AND BankHoliday < DATEADD(day, 1, ${START_DAY})`;
  return `EXISTS (SELECT 1 FROM ${quoteTable({ schema, table })} WHERE ${isToday} AND Active = 1)`;
}

/** The table that a job's checks read. */
export function guardedBy(
  steps: { name: string; command: string; database: string | null }[],
): HolidayTable | undefined {
  const check = steps.find(({ name }) => name === WORKING_DAY_STEP);
  const written = /FROM (\[.+\]) WHERE BankHoliday/.exec(check?.command ?? '')?.[1];
  return written && check?.database
    ? { ...parseTableName(written), database: check.database }
    : undefined;
}
