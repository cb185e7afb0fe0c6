import type Holidays from 'date-holidays';
import { ExplainedError } from '../../errors.ts';
import { addSeconds, type Day, DAY_MS, dayOf, isWeekend, yearOf } from '../times.ts';

export const HOLIDAY_DATA_CREDIT =
  'Dates from date-holidays by commenthol, largely from Wikipedia, under CC BY-SA 4.0';

/** Codes as in `GB` and `ENG`. A region is a part of a state. */
export interface Place {
  country: string;
  state?: string;
  region?: string;
}

export interface Holiday {
  day: Day;
  name: string;
}

export interface HolidayQuery extends Place {
  from: Day;
  to: Day;
  /** Also those on a Saturday or Sunday. Their substitute days are included either way. */
  includeWeekends: boolean;
}

const MOST_YEARS = 20;

/** A day on which the clocks go forward is an hour short. */
const SHORTEST_DAY_MS = DAY_MS - 3_600_000;

// The library and its time zones are the largest thing we ship, and seldom needed.
async function loadLibrary(): Promise<typeof Holidays> {
  return (await import('date-holidays')).default;
}

/** The countries, or the parts of a country or of a state, as names by code. */
export async function listPlaces(within?: Place): Promise<Record<string, string>> {
  const Library = await loadLibrary();
  const library = new Library({ languages: 'en' });
  if (!within) {
    return library.getCountries('en');
  }
  const parts = within.state
    ? library.getRegions(within.country, within.state, 'en')
    : library.getStates(within.country, 'en');
  // Its types promise an object, but a place without parts gives undefined.
  return { ...parts };
}

export function checkSpan(from: Day, to: Day): void {
  if (to < from || yearOf(to) - yearOf(from) >= MOST_YEARS) {
    throw new ExplainedError(
      'input',
      `${from} to ${to} is not a span of up to ${MOST_YEARS} years.`,
      'Give the earlier date first, and fill a longer span in parts.',
    );
  }
}

/** Whole days off, in order. Half days and mere observances are working days. */
export async function listHolidays(query: HolidayQuery): Promise<Holiday[]> {
  checkSpan(query.from, query.to);
  const Library = await loadLibrary();
  const { country, state, region } = query;
  const library = new Library({ country, state, region }, { types: ['public', 'bank'] });

  const names = new Map<Day, string>();
  // A holiday of several days can begin in the year before.
  for (let year = yearOf(query.from) - 1; year <= yearOf(query.to); year++) {
    for (const { date, start, end, name } of library.getHolidays(year, 'en')) {
      const length = end.getTime() - start.getTime();
      const days = length < SHORTEST_DAY_MS ? 0 : Math.round(length / DAY_MS);
      for (let offset = 0; offset < days; offset++) {
        names.set(dayOf(addSeconds(`${dayOf(date)}T00:00:00`, (offset * DAY_MS) / 1000)), name);
      }
    }
  }
  return [...names]
    .map(([day, name]) => ({ day, name }))
    .filter(({ day }) => day >= query.from && day <= query.to)
    .filter(({ day }) => query.includeWeekends || !isWeekend(day))
    .sort((one, other) => one.day.localeCompare(other.day));
}
