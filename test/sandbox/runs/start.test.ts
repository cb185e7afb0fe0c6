import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openCatalog, type Catalog } from '../../../src/core/catalog/catalog.ts';
import { SqlLoginRefusedError } from '../../../src/core/catalog/explain.ts';
import { readExecution } from '../../../src/core/runs/executions.ts';
import { startRun, StartUnknownError } from '../../../src/core/runs/start.ts';
import { stopRun } from '../../../src/core/runs/stop.ts';
import { TimedOutError } from '../../../src/core/sql.ts';
import type { Account } from '../../../src/sandbox/accounts.ts';
import { EXTREME_VALUES, recordedValues } from '../../support/execution-values.ts';
import { hurriedClock } from '../../support/hurried-clock.ts';
import { DEMO, proxiedCatalog, record, requestFor, startHeldRun } from '../../support/runs.ts';
import { startTestSandbox, type TestSandbox } from '../../support/sandbox.ts';

let sandbox: TestSandbox;
let catalog: Catalog;
const catalogFor = async (account?: Account) =>
  openCatalog(await sandbox.connect(account), hurriedClock());

beforeAll(async () => {
  sandbox = await startTestSandbox({ fixtures: true, history: false });
  catalog = await catalogFor();
});
afterAll(() => sandbox.close());

const starts = () => sandbox.statements.filter((sql) => sql.includes('start_execution')).length;

test('two round trips start a run with a value of every type, each arriving exactly', async () => {
  const request = await requestFor(catalog, 'Fixtures/Cases/AllTypes.dtsx', EXTREME_VALUES);
  const before = sandbox.statements.length;
  const id = await startRun(catalog, request);
  expect(sandbox.statements.length - before).toBe(2);

  const recorded = await recordedValues(catalog, id);
  const overridden = recorded.filter((row) => row.overridden);
  expect(Object.fromEntries(overridden.map((row) => [row.name, row.value]))).toEqual(
    EXTREME_VALUES,
  );
  expect((await record(catalog, id).ended).status).toBe(7);
});

test('a creation that is slow is not blamed on the network', async () => {
  const request = await requestFor(catalog, DEMO);
  const query = () => Promise.reject(new TimedOutError(120_000));
  await expect(startRun({ ...catalog, connection: { query } }, request)).rejects.toThrow(
    /120 s over catalog.create_execution. Nothing was started. It is busy/,
  );
});

test('only what was changed is sent, to the right one of two parameters of a name', async () => {
  const values = { '$Project::Shared': 'changed', 'CM.Stage.RetainSameConnection': 'True' };
  const request = await requestFor(catalog, 'Fixtures/Cases/AllTypes.dtsx', values);
  const id = await startRun(catalog, { ...request, logging: { level: 3 }, use32Bit: true });
  const overridden = (await recordedValues(catalog, id)).filter((row) => row.overridden);
  expect(overridden.map(({ objectType, name, value }) => [objectType, name, value])).toEqual([
    [20, 'CM.Stage.RetainSameConnection', 'True'],
    [20, 'Shared', 'changed'],
    [50, 'LOGGING_LEVEL', '3'],
  ]);
  expect((await readExecution(catalog, id)).use32Bit).toBe(true);
});

test('a secret travels only as a bound value', async () => {
  const values = { Secret: 'planted-secret', SecretNumber: '-5', SecretUnsigned: '2147483647' };
  const id = await startRun(
    catalog,
    await requestFor(catalog, 'Fixtures/Cases/AllTypes.dtsx', values),
  );
  const secrets = (await recordedValues(catalog, id)).filter((row) => row.overridden);
  expect(secrets.map(({ name, value }) => [name, value])).toEqual(
    Object.keys(values).map((name) => [name, undefined]),
  );
  expect(sandbox.statements.join()).not.toContain('planted-secret');
});

describe('a refusal is explained', () => {
  const required = 'Fixtures/Cases/Required.dtsx';
  test.each([
    [required, undefined, /required parameter with no value \(error 27184\)/],
    ['Fixtures/Broken/Exposed.dtsx', 'Gone', /environment Gone that is not there \(error 27182\)/],
    ['Fixtures/Broken/Exposed.dtsx', 'Test', /not sensitive \(error 27221\)/],
    ['Fixtures/Broken/WrongType.dtsx', 'Test', /another data type .*\(error 27148\)/],
  ])('%s with the environment %s', async (path, environment, explanation) => {
    const request = await requestFor(catalog, path, {}, environment);
    await expect(startRun(catalog, { ...request, designValues: true })).rejects.toThrow(
      explanation,
    );
  });

  test('a reference that is no longer the project’s', async () => {
    const request = await requestFor(catalog, DEMO, {}, 'Dev');
    const reference = { ...request.reference!, id: '10012' };
    await expect(startRun(catalog, { ...request, reference })).rejects.toThrow(
      /no reference to the environment Dev any more/,
    );
  });

  test('a parameter that has gone is named, and nothing starts without it', async () => {
    const request = await requestFor(catalog, DEMO, { User: 'a', BatchSize: '1' });
    request.overrides[1].name = 'batchsize';
    const before = starts();
    await expect(startRun(catalog, request)).rejects.toThrow(/not have the parameter batchsize/);
    expect(starts()).toBe(before);
  });

  test('missing rights', async () => {
    const limited = await catalogFor('limited');
    await expect(startRun(limited, await requestFor(limited, DEMO))).rejects.toThrow(
      /visitor is not permitted to run .* EXECUTE on the project/,
    );
  });

  test('a SQL login', async () => {
    const sa = await catalogFor('sqlLogin');
    await expect(startRun(sa, await requestFor(sa, DEMO))).rejects.toBeInstanceOf(
      SqlLoginRefusedError,
    );
  });

  test.each(['return', 'raise'] as const)('a launch that fails: %s', async (how) => {
    sandbox.controls.failNextLaunch(how);
    await expect(startRun(catalog, await requestFor(catalog, DEMO))).rejects.toThrow(
      /could not launch.*Windows event log/,
    );
  });
});

test('a busy creation lock is waited out, but not for ever', async () => {
  const request = await requestFor(catalog, DEMO);
  sandbox.controls.contendForCreationLock(2);
  await expect(startRun(catalog, request)).resolves.toMatch(/^\d+$/);
  sandbox.controls.contendForCreationLock(3);
  await expect(startRun(catalog, request)).rejects.toThrow(/too busy/);
});

describe('a lost reply', () => {
  async function startThrough(when: 'before' | 'after', procedure: string) {
    const client = await proxiedCatalog(sandbox, hurriedClock());
    const request = await requestFor(client.catalog, DEMO);
    const before = starts();
    void client.proxy.inject({ action: 'cut', when, request: procedure });
    const outcome = await startRun(client.catalog, request).catch((error) => error);
    await client.close();
    return { outcome, startsReceived: starts() - before };
  }

  test('to the start is answered by looking, and the start is not sent again', async () => {
    const { outcome, startsReceived } = await startThrough('after', 'start_execution');
    expect(startsReceived).toBe(1);
    expect((await record(catalog, outcome).ended).status).toBe(7);
  });

  test('to a start that never arrived is an unknown outcome', async () => {
    const { outcome, startsReceived } = await startThrough('before', 'start_execution');
    expect(outcome).toBeInstanceOf(StartUnknownError);
    expect(startsReceived).toBe(0);
  });

  test('to the creation starts nothing, and says so', async () => {
    const { outcome, startsReceived } = await startThrough('after', 'create_execution');
    expect(outcome.message).toMatch(/Nothing was started/);
    expect(startsReceived).toBe(0);
  });
});

describe('stopping', () => {
  test('cancels a running execution, and then finds it ended', async () => {
    const { executionId } = await startHeldRun(sandbox, catalog);
    expect(await stopRun(catalog, executionId)).toEqual({ status: 3, hadEnded: false });
    expect(await stopRun(catalog, executionId)).toEqual({ status: 3, hadEnded: true });
  });

  test('waits for a pending execution to run', async () => {
    const run = await startHeldRun(sandbox, catalog, { status: 5 });
    const clock = hurriedClock();
    clock.onPause = () => (clock.pauses.length === 3 ? run.setStatus(2) : undefined);
    expect((await stopRun({ ...catalog, clock }, run.executionId)).status).toBe(3);
  });

  test('explains one that stays pending, and reports one that stays stopping', async () => {
    const pending = await startHeldRun(sandbox, catalog, { status: 5 });
    await expect(stopRun(catalog, pending.executionId)).rejects.toThrow(/still pending/);
    const stuck = await startHeldRun(sandbox, catalog, { stuckStopping: true });
    expect((await stopRun(catalog, stuck.executionId)).status).toBe(8);
  });

  test('tells a wrong id from one that may be hidden, and both from missing rights', async () => {
    const { executionId } = await startHeldRun(sandbox, catalog);
    await expect(stopRun(catalog, '999999')).rejects.toThrow('There is no execution 999999.');
    await expect(stopRun(await catalogFor('user'), executionId)).rejects.toThrow(
      /permitted to see/,
    );
    await expect(stopRun(await catalogFor('logReader'), executionId)).rejects.toThrow(
      /not permitted to stop/,
    );
  });
});
