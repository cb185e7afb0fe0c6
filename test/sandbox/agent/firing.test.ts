import { expect, it } from 'vitest';
import { createJob, rescheduleJob } from '../../../src/core/agent/creating/create.ts';
import { readSchedules, readSteps } from '../../../src/core/agent/details.ts';
import {
  createCalendar,
  fillCalendar,
  locateCalendar,
  readCalendar,
  setHoliday,
} from '../../../src/core/agent/holidays/calendar.ts';
import { holidayCheck, workingDayCheck } from '../../../src/core/agent/holidays/guards.ts';
import {
  deleteJob,
  listJobs,
  setJobEnabled,
  withSkippedRuns,
} from '../../../src/core/agent/jobs.ts';
import { previewRuns, workingRuns } from '../../../src/core/agent/schedules/preview.ts';
import { recordSql } from '../../support/record-sql.ts';
import { agentSandbox, HOLIDAYS } from './support.ts';

const { agentAs, connection, historyOf, jobNamed, raw, rows, runUntil, stepFor } =
  await agentSandbox('2027-12-23T12:00:00');
await setJobEnabled(connection, (await jobNamed('Close the day')).id, false);

const minute = (time) => time.slice(0, 16);
const executionTimes = async (user) =>
  (
    await rows(`SELECT CONVERT(datetime2, e.created_time) AS created FROM SSISDB.catalog.executions AS e
      JOIN SSISDB.catalog.execution_parameter_values AS v ON v.execution_id = e.execution_id
      WHERE v.parameter_name = N'User' AND CONVERT(nvarchar(100), v.parameter_value) = N'${user}'
      ORDER BY e.execution_id`)
  ).map(({ created }) => minute(created));

// Each case begins where the one before left the clock, and has a holiday on its second run.
it.each([
  ['daily at midnight', { kind: 'daily', time: 0 }, '2027-12-24T00:00', '2027-12-25'],
  [
    'Sunday at 06:00',
    { kind: 'weekly', days: ['Sunday'], time: 6 * 3600 },
    '2028-01-02T06:00',
    '2028-01-09',
  ],
  ['the last day', { kind: 'lastDay', time: 22 * 3600 }, '2028-01-31T22:00', '2028-02-29'],
  ['the first day', { kind: 'firstDay', time: 4 * 3600 }, '2028-06-01T04:00', '2028-07-01'],
])('%s fires when previewed, and not on a holiday', async (name, when, first, holiday) => {
  const agent = await agentAs('agentUser');
  await fillCalendar(connection, HOLIDAYS, [holiday]);
  const calendar = await readCalendar(agent.connection, HOLIDAYS);
  const preview = previewRuns(when, agent.status.now, calendar);
  expect(minute(preview[0].at)).toBe(first);
  expect(preview.map(({ isSkipped }) => isSkipped)).toEqual([false, true, false, false, false]);

  const step = await stepFor(undefined, { User: name });
  const id = await createJob(agent, { name, step, when, holidays: HOLIDAYS, proxy: 'SSIS proxy' });
  expect((await jobNamed(name)).nextRun).toBe(preview[0].at);

  await runUntil(preview[1].at);
  const shown = await withSkippedRuns(agent.connection, await listJobs(agent.connection));
  expect(shown.map((job) => job.lastRun.outcome)).toEqual(['skipped']);

  await runUntil(preview[4].at);
  expect((await historyOf(name)).map((run) => [minute(run.startedAt), run.outcome])).toEqual(
    preview.map(({ at, isSkipped }) => [minute(at), isSkipped ? 'skipped' : 'succeeded']),
  );
  const working = workingRuns(when, agent.status.now, calendar);
  expect(await executionTimes(name)).toEqual(working.slice(0, 4).map(minute));
  await deleteJob(agent.connection, id);
});

it('keeps a calendar of its own, and fails loudly when it is gone', async () => {
  const name = { schema: 'dbo', table: "Dana's [days]" };
  await expect(locateCalendar(connection, name)).rejects.toThrow(/There is no table/);
  await createCalendar(connection, { ...name, database: 'SampleData' });
  const table = await locateCalendar(connection, name);
  [workingDayCheck(table), holidayCheck(table)].forEach(recordSql);

  expect(await fillCalendar(connection, table, ['2028-10-02', '2028-10-03'])).toBe(2);
  await setHoliday(connection, table, { day: '2028-10-02', isActive: false });
  await setHoliday(connection, table, { day: '2028-10-09', isActive: true });
  expect(await fillCalendar(connection, table, ['2028-10-02', '2028-10-03', '2028-12-25'])).toBe(1);
  expect((await readCalendar(connection, table)).days).toEqual([
    { day: '2028-10-02', isActive: false },
    { day: '2028-10-03', isActive: true },
    { day: '2028-10-09', isActive: true },
    { day: '2028-12-25', isActive: true },
  ]);

  const job = { name: 'Own table', step: await stepFor(), holidays: table };
  const id = await createJob(await agentAs(), { ...job, when: { kind: 'daily', time: 0 } });
  await runUntil('2028-10-03T12:00:00');
  await raw.query("DROP TABLE SampleData.dbo.[Dana's [days]]];");
  await runUntil('2028-10-04T12:00:00');
  const runs = await historyOf('Own table');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['succeeded', 'skipped', 'failed']);
  expect(runs[2].steps.at(-1).message).toMatch(/Invalid object name/);
  await expect(readCalendar(connection, table)).rejects.toThrow(/cannot be read as a holiday/);
  await deleteJob(connection, id);
});

it('reschedules a job of ours and no other', async () => {
  const agent = await agentAs('agentUser');
  const when = { kind: 'once', at: '2028-10-05T09:30:00' };
  const id = await createJob(agent, {
    name: 'Moved',
    step: await stepFor(),
    when,
    proxy: 'SSIS proxy',
  });
  const steps = await readSteps(connection, id);
  await runUntil('2028-10-06T20:00:00');

  const job = await jobNamed('Moved');
  await expect(rescheduleJob(agent, job, when)).rejects.toThrow(/has passed/);
  await rescheduleJob(agent, job, { kind: 'every', interval: 90, unit: 'minutes' });
  await runUntil('2028-10-07T00:10:00');
  expect((await historyOf('Moved')).map((run) => minute(run.startedAt))).toEqual([
    '2028-10-05T09:30',
    '2028-10-06T21:00',
    '2028-10-06T22:30',
    '2028-10-07T00:00',
  ]);
  expect(await readSchedules(connection, id)).toHaveLength(1);
  expect((await readSteps(connection, id))[0].command).toBe(steps[0].command);

  const foreign = await jobNamed('Close the day');
  await expect(rescheduleJob(await agentAs(), foreign, when)).rejects.toThrow(/not made by/);
});

it('skips a holiday that is stored with a time of day', async () => {
  await raw.query(`CREATE TABLE SampleData.dbo.Timed (BankHoliday datetime, Active bit);
    INSERT SampleData.dbo.Timed VALUES ('2028-10-08T09:00:00', 1);`);
  const holidays = { ...HOLIDAYS, table: 'Timed' };
  const job = { name: 'Timed', step: await stepFor(), holidays, when: { kind: 'daily', time: 0 } };
  const id = await createJob(await agentAs(), job);
  await runUntil('2028-10-09T00:10:00');
  expect((await historyOf('Timed')).map(({ outcome }) => outcome)).toEqual([
    'skipped',
    'succeeded',
  ]);
  await deleteJob(connection, id);
});

it('fails while its calendar has no date in this year or later', async () => {
  const table = { ...HOLIDAYS, table: 'Short' };
  await raw.query("EXEC msdb.dbo.sp_update_job @job_name = N'Moved', @enabled = 0;");
  await createCalendar(connection, table);
  await fillCalendar(connection, table, ['2028-12-25']);
  await runUntil('2028-12-30T12:00:00');
  const job = { step: await stepFor(), holidays: table, when: { kind: 'daily', time: 0 } };
  await createJob(await agentAs(), { ...job, name: 'Outlives it' });
  await runUntil('2029-01-01T12:00:00');
  await createJob(await agentAs(), { ...job, name: 'Made too late' });
  const empty = { ...HOLIDAYS, table: 'Empty' };
  await createCalendar(connection, empty);
  await createJob(await agentAs(), { ...job, holidays: empty, name: 'Never filled' });
  await runUntil('2029-01-02T12:00:00');
  await fillCalendar(connection, table, ['2029-12-25']);
  await runUntil('2029-01-03T12:00:00');

  const runs = await historyOf('Outlives it');
  expect(runs.map(({ outcome }) => outcome)).toEqual([
    'succeeded',
    'failed',
    'failed',
    'succeeded',
  ]);
  expect(runs[1].steps.at(-1).message).toContain('has no date in this year');
  const outcomesOf = async (name) => (await historyOf(name)).map(({ outcome }) => outcome);
  expect(await outcomesOf('Made too late')).toEqual(['failed', 'succeeded']);
  expect(await outcomesOf('Never filled')).toEqual(['failed', 'failed']);
});

it('fails in a year that its calendar leaves out, until that year has a date', async () => {
  const holidays = { ...HOLIDAYS, table: 'Gap' };
  await createCalendar(connection, holidays);
  await fillCalendar(connection, holidays, ['2028-12-25', '2030-12-25']);
  const job = { name: 'Gap', step: await stepFor(), holidays, when: { kind: 'daily', time: 0 } };
  await createJob(await agentAs(), job);
  await runUntil('2029-01-04T12:00:00');
  await setHoliday(connection, holidays, { day: '2029-06-01', isActive: false });
  await runUntil('2029-01-05T12:00:00');

  const runs = await historyOf('Gap');
  expect(runs.map(({ outcome }) => outcome)).toEqual(['failed', 'succeeded']);
  expect(runs[0].steps.at(-1).message).toContain('has no date in this year');
});
