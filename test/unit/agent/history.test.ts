import { describe, expect, it } from 'vitest';
import { checkStepServer, isOnServer } from '../../../src/core/agent/instance.ts';
import { decisiveStep, toRuns } from '../../../src/core/agent/history.ts';

/** Each row is [step id, step name, status, start time], oldest first. */
function runsOf(...rows) {
  const history = rows.map(([step_id, step_name, run_status, run_time], index) => ({
    instance_id: index + 1,
    step_id,
    step_name,
    run_status,
    run_date: 20270301,
    run_time,
    run_duration: 5,
    message: `${step_name} with Password=hunter2;`,
  }));
  return toRuns(history.reverse());
}

describe('job history', () => {
  it('shows a holiday as skipped, and a calendar that cannot be read as failed', () => {
    const runs = runsOf(
      [1, 'Working day?', 0, 100],
      [2, 'Holiday?', 1, 100],
      [0, '(Job outcome)', 1, 100],
      [1, 'Working day?', 0, 200],
      [2, 'Holiday?', 0, 200],
      [0, '(Job outcome)', 0, 200],
      [1, 'Working day?', 1, 300],
      [3, 'Run package', 1, 300],
      [0, '(Job outcome)', 1, 300],
    );
    expect(runs.map(({ outcome }) => outcome)).toEqual(['skipped', 'failed', 'succeeded']);
  });

  it("keeps an interrupted run's steps out of the next run", () => {
    const runs = runsOf(
      [1, 'Extract', 0, 100],
      [1, 'Extract', 1, 900],
      [0, '(Job outcome)', 1, 900],
    );
    expect(runs.map((run) => [run.outcome, run.hasEnded, run.steps.length])).toEqual([
      ['unknown', false, 1],
      ['succeeded', true, 1],
    ]);
  });

  it.each([
    ['the clocks go back', [15000, 11000], 15000],
    ["a step's time is a second before the job's", [15959, 15959], 20000],
  ])('keeps a run whole when %s', (_, [first, second], job) => {
    const runs = runsOf([1, 'Extract', 1, first], [2, 'Load', 0, second], [0, 'Job', 0, job]);
    expect(runs.map((run) => [run.steps.length, decisiveStep(run).name])).toEqual([[2, 'Load']]);
  });

  it('takes neither a retry nor a progress row for an ending', () => {
    const [run, ...others] = runsOf([1, 'Load', 2, 100], [1, 'Load', 4, 200], [0, 'Job', 4, 100]);
    expect([run.hasEnded, run.steps[0].wasRetried, others]).toEqual([false, true, []]);
  });

  it('leads from a failed run to the step that failed, with passwords masked', () => {
    const [run] = runsOf([1, 'Load', 0, 100], [2, 'Notify', 1, 105], [0, '(Job outcome)', 0, 100]);
    expect(decisiveStep(run).message).toBe('Load with Password=••••••;');
  });
});

describe("a step's server", () => {
  it.each([
    ['ETL01', 'etl01', true],
    ['.', 'ETL01', true],
    ['tcp:etl01.corp.example,1433', 'ETL01', true],
    ['localhost\\DW', 'ETL01\\DW', true],
    ['ETL01', 'ETL01\\DW', false],
    ['ETL02', 'ETL01', false],
    [' TCP:127.0.0.1\\dw, 1500', 'ETL01\\DW', true],
    ['10.0.0.9', '10', false],
  ])('%s on %s', (server, serverName, expected) => {
    expect(isOnServer({ server }, serverName, { address: '10.0.0.5' })).toBe(expected);
  });

  it.each([
    ['ssis-ag', 'tcp:SSIS-AG.corp.example,1433', true],
    ['ssis-ag,1500', 'ssis-ag,1500', true],
    ['ssis-ag,1500', 'ssis-ag', false],
    ['10.0.0.6', '10.0.0.5', false],
    ['other-ag', 'ssis-ag', false],
  ])('%s on a server that was reached as %s', (server, address, expected) => {
    expect(isOnServer({ server }, 'ETL01', { address })).toBe(expected);
  });

  it.each([
    ['ssis-ag.test.example', 'ssis-ag.prod.example'],
    ['etl01.test.example', 'etl01.prod.example'],
    ['ssis-ag.corp', 'ssis-ag.corp-dr.example'],
    ['ETL01,1500', 'etl01'],
  ])('a new step may not name %s on a server that was reached as %s', (server, address) => {
    expect(() => checkStepServer(server, 'ETL01', { address })).toThrow('neither');
  });

  it.each([
    ['ssis-ag.prod', 'SSIS-AG.prod.example'],
    ['etl01.prod.example', 'etl01'],
    ['ETL01', 'etl01,1500'],
  ])('a new step may name %s on a server that was reached as %s', (server, address) => {
    expect(checkStepServer(server, 'ETL01', { address })).toBe(server);
  });
});
