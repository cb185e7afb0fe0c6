import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openCatalog } from '../../../src/core/catalog/catalog.ts';
import { checkConfiguration, placeOf } from '../../../src/core/configuration/check.ts';
import { complaintsOf } from '../../../src/core/configuration/complaints.ts';
import { describeImpact } from '../../../src/core/configuration/describe.ts';
import * as environments from '../../../src/core/configuration/environments.ts';
import { impactOf } from '../../../src/core/configuration/impact.ts';
import * as settings from '../../../src/core/configuration/project-settings.ts';
import { readDeployed } from '../../../src/core/configuration/projects.ts';
import { readConfiguration, resolveReferences } from '../../../src/core/configuration/snapshot.ts';
import { validate } from '../../../src/core/configuration/validate.ts';
import { CancelledError } from '../../../src/core/errors.ts';
import { bind } from '../../../src/core/sql.ts';
import { catalogCalls } from '../../support/catalog-calls.ts';
import { ConnectError } from '../../../src/core/sql.ts';
import { hurriedClock } from '../../support/hurried-clock.ts';
import { startTestSandbox } from '../../support/sandbox.ts';

const NIGHTLY = { folder: 'Warehouse', project: 'Nightly' };
const PROD = { folder: 'Warehouse', environment: 'Prod' };
const CASES = { folder: 'Fixtures', project: 'Cases' };

let sandbox, catalog, db;
beforeAll(async () => {
  sandbox = await startTestSandbox({ history: false, fixtures: true });
  catalog = await openCatalog(await sandbox.connect());
  db = catalogCalls(await sandbox.raw());
});
afterAll(() => sandbox.close());

const findings = async (scope?) =>
  checkConfiguration(await readConfiguration(catalog, scope), catalog.features);
const brief = (finding) => [placeOf(finding), finding.parameter?.name, finding.kind].join(' ');
const parameter = async (project, name, owner?) =>
  (await readDeployed(catalog, project)).parameters.find(
    (one) => one.name === name && (!owner || one.owner === owner),
  );
const referencesOf = async (project) => {
  const configuration = await readConfiguration(catalog, project);
  return resolveReferences(configuration, configuration.projects[0]);
};

describe('checking', () => {
  test('finds each kind of fault in the whole catalog, in one round trip', async () => {
    const before = sandbox.statements.length;
    expect((await findings()).map(brief)).toEqual([
      'Fixtures/Broken  dangling-reference',
      'Fixtures/Broken/Exposed.dtsx Plain sensitive-variable',
      'Fixtures/Broken/WrongType.dtsx Count type-mismatch',
      'Fixtures/Cases/Bound.dtsx Dangling missing-variable',
      'Fixtures/Cases/Required.dtsx Key no-value',
      'Fixtures/Cases/Required.dtsx Region no-value',
      'Warehouse/Nightly/Master.dtsx Region no-value',
    ]);
    expect(sandbox.statements.length - before).toBe(1);
  });

  test('keeps to its scope', async () => {
    expect(await findings({ folder: 'hr' })).toEqual([]);
    expect(await findings(CASES)).toHaveLength(3);
  });
});

describe('what a change would break', () => {
  const impact = async (proposal) =>
    describeImpact(await impactOf(catalog, proposal))
      .toReversed()
      .flatMap(({ lines }) => lines);

  test.each([
    [
      undefined,
      /Nightly: BatchSize is bound to BatchSize, which Prod does not have/,
      /design value of/,
    ],
    [
      { name: 'Size' },
      /which Prod does not have, so a run silently uses its design value/,
      /design value of/,
    ],
    [{ dataType: 'Int64' }, /is Int32, but its variable BatchSize in Prod is Int64/, /would fail/],
    [{ sensitive: true }, /not sensitive, but its variable BatchSize in Prod is/, /would fail/],
  ])('a variable becoming %o, with the jobs that use it', async (becomes, line, fate) => {
    expect(await impact({ kind: 'variable', path: PROD, name: 'BatchSize', becomes })).toEqual([
      expect.stringMatching(line),
      ...Array(3).fill(expect.stringMatching(fate)),
    ]);
  });

  test("deleting a required parameter's variable fails only the job of its package", async () => {
    const { jobs } = await impactOf(catalog, { kind: 'variable', path: PROD, name: 'Region' });
    expect(jobs).toEqual(['The Agent job Load sales would fail: Region has no value.']);
  });

  test('a new letter case breaks nothing', async () => {
    const becomes = { environment: 'PROD' };
    expect(await impact({ kind: 'environment', path: PROD, becomes })).toEqual([]);
  });

  test('an environment or a reference takes the Agent jobs that use it', async () => {
    const lines = await impact({ kind: 'environment', path: PROD });
    expect(lines[0]).toMatch(/Warehouse\/Nightly: The environment Prod .* is not there\.$/);
    const jobs = lines.slice(1);
    expect(jobs.length).toBeGreaterThanOrEqual(3);
    expect(await impact({ kind: 'reference', project: NIGHTLY, id: '7' })).toEqual(jobs);
    expect(await impact({ kind: 'reference', project: NIGHTLY, id: '6' })).toEqual([]);
  });

  test.each([
    ['user', true],
    ['agentUser', true],
    ['agentReader', false],
  ])('jobs that %s cannot read are not taken for none', async (account, risksUnreadJobs) => {
    const login = await openCatalog(await sandbox.connect(account));
    const impact = await impactOf(login, { kind: 'environment', path: PROD });
    expect(impact).toMatchObject({ risksUnreadJobs });
  });

  test('resetting a required parameter leaves it with no value', async () => {
    const region = await parameter(NIGHTLY, 'Region', 'LoadFactSales.dtsx');
    expect(await impact({ kind: 'setting', project: NIGHTLY, parameter: region })).toEqual([
      expect.stringMatching(/LoadFactSales.dtsx: Region is required/),
      expect.stringMatching(/job .* would fail: Region has no value/),
    ]);
  });
});

describe('changing', () => {
  const path = { folder: 'Shared', environment: "Dana's [own]" };
  const variables = async () =>
    (await readConfiguration(catalog)).environments.find(({ folder }) => folder === 'Shared')
      .variables;

  beforeAll(async () => {
    await environments.createFolder(catalog, path.folder);
    await environments.createEnvironment(catalog, path);
  });

  test.each([
    ['Boolean', 'True'],
    ['Byte', '255'],
    ['SByte', '-128'],
    ['Int64', '-9223372036854775808'],
    ['UInt32', '4294967295'],
    ['Single', '0.1'],
    ['Double', '1e+300'],
    ['Decimal', '12345678901234567890.123456789012345678'],
    ['DateTime', '2026-03-04T09:30:00.997'],
    ['String', "'; $(x) 中😀\r\n"],
  ])('a %s variable and parameter keep the value %j', async (dataType, value) => {
    const variable = { dataType, sensitive: false, value, description: 'why' };
    await environments.createVariable(catalog, { ...path, name: dataType }, variable);
    expect(await variables()).toContainEqual({ name: dataType, ...variable });

    const setting = { kind: 'value', value };
    await settings.configureParameter(catalog, CASES, await parameter(CASES, dataType), setting);
    expect((await parameter(CASES, dataType)).setting).toEqual(setting);
    await settings.configureParameter(catalog, CASES, await parameter(CASES, dataType), undefined);
    expect((await parameter(CASES, dataType)).setting).toBeUndefined();
  });

  test('a secret arrives whole, and making it readable discards it', async () => {
    const at = { ...path, name: 'Secret' };
    const kind = { dataType: 'String', sensitive: true };
    await environments.createVariable(catalog, at, { ...kind, value: 'first', description: '' });
    await environments.setVariableValue(catalog, at, kind, 'hunter2 中');
    expect(
      await db.value(
        `SELECT sensitive_value FROM internal.environment_variables WHERE name = N'Secret'`,
      ),
    ).toBe('hunter2 中');

    const plain = { ...kind, sensitive: false, value: 'typed anew', description: '' };
    await environments.replaceVariable(catalog, at, plain);
    expect(await variables()).toContainEqual({ name: 'Secret', ...plain });
    expect(sandbox.statements.join()).not.toMatch(/hunter2|_protection/);
  });

  test('a variable stays as it was when the server refuses its replacement', async () => {
    const before = await variables();
    const query = (sql, parameters) => {
      const type = Object.keys(parameters).find((name) => name.startsWith('data_type'));
      return catalog.connection.query(sql, { ...parameters, [type]: bind.text('Refused') });
    };
    const replacing = environments.replaceVariable(
      { ...catalog, connection: { query } },
      { ...path, name: 'Secret' },
      { dataType: 'String', sensitive: true, value: 'new', description: '' },
    );
    await expect(replacing).rejects.toThrow('27159');
    expect(await variables()).toEqual(before);
  });

  test('an absolute reference offers only the variables that fit, and keeps its id', async () => {
    const reference = { environmentName: path.environment, folderName: path.folder };
    await settings.addReference(catalog, CASES, reference);
    await expect(settings.addReference(catalog, CASES, reference)).rejects.toThrow(/already has/);
    const offered = async (name) =>
      settings
        .bindableVariables(await parameter(CASES, name), await referencesOf(CASES))
        .map((variable) => variable.name);
    expect(await offered('Int32')).toEqual(['Number']);
    expect(await offered('String')).not.toContain('Password');
    expect(await offered('Token')).toContain('Password');

    const [{ id }] = await referencesOf(CASES);
    await settings.repointReference(catalog, id, undefined);
    expect((await referencesOf(CASES))[0]).toMatchObject({ id, variables: undefined });
    await settings.removeReference(catalog, id);
    expect(await referencesOf(CASES)).toHaveLength(1);
  });

  test('a refusal says what is missing', async () => {
    const user = await openCatalog(await sandbox.connect('user'));
    await expect(environments.deleteEnvironment(user, PROD)).rejects.toThrow(/MODIFY/);
    await expect(environments.createFolder(user, 'Mine')).rejects.toThrow(/Only ssis_admin/);
    await expect(environments.deleteFolder(catalog, 'HR')).rejects.toThrow(/still holds/);
  });
});

describe('validating', () => {
  const prod = { id: '7', environmentName: 'Prod' };
  const facts = { ...NIGHTLY, package: 'LoadFactSales.dtsx' };

  test('a package is valid with its environment, and not without', async () => {
    expect(await validate(catalog, { path: facts, reference: prod })).toMatchObject({
      status: 7,
      findings: [],
    });
    const without = await validate(catalog, { path: facts });
    expect(without.status).toBe(4);
    expect(without.findings.map(({ problem }) => problem)).toContain(
      'Region is bound to a variable, and no environment was chosen.',
    );
  });

  test('a project names the required parameter that the server does not', async () => {
    const validation = await validate(catalog, { path: NIGHTLY, reference: prod });
    expect(validation.status).toBe(4);
    expect(complaintsOf(validation.messages)[0].text).not.toContain('Region');
    expect(validation.findings.map(brief)).toEqual([
      'Warehouse/Nightly/Master.dtsx Region no-value',
    ]);
  });

  test("a missing table is found in the package's own task, and nothing runs", async () => {
    await db.run('DROP TABLE SampleData.dbo.EmployeeErrors');
    const path = { folder: 'HR', project: 'Employees', package: 'LoadEmployees.dtsx' };
    const complaints = complaintsOf((await validate(catalog, { path })).messages);
    expect(complaints[0]).toMatchObject({
      text: "Load Employees: Invalid object name 'dbo.EmployeeErrors'.",
      packageName: 'LoadEmployees.dtsx',
      origin: { packagePath: '\\Package\\Load Employees' },
    });
    expect(complaints.map(({ text }) => text).join()).not.toContain('One or more component');
    expect(await db.value('SELECT COUNT(*) FROM catalog.executions')).toBe(0);
  });

  test('one that stays Pending is given up on', async () => {
    const pending = { resultSets: [{ columns: ['status'], rows: [[5]] }], messages: [] };
    const query = async (sql, parameters) =>
      sql.includes('catalog.validations') ? pending : catalog.connection.query(sql, parameters);
    const stuck = { ...catalog, connection: { query }, clock: hurriedClock() };
    await expect(validate(stuck, { path: facts, reference: prod })).rejects.toMatchObject({
      kind: 'unknown',
      problem: expect.stringContaining('5 minutes'),
    });
  });

  test('an outage is waited out, and a long one names the validation', async () => {
    const losing = (looks) => {
      const query = async (sql, parameters) => {
        if (sql.includes('catalog.validations') && looks-- > 0) {
          throw new ConnectError('refused', 'It is down.', '');
        }
        return catalog.connection.query(sql, parameters);
      };
      const on = { ...catalog, connection: { query }, clock: hurriedClock() };
      return validate(on, { path: facts, reference: prod });
    };
    expect(await losing(3)).toMatchObject({ status: expect.any(Number) });
    await expect(losing(Infinity)).rejects.toMatchObject({
      kind: 'unknown',
      problem: expect.stringMatching(/validation \d+/),
    });
  });

  test('cancelling asks the server to stop', async () => {
    const validating = validate(catalog, { path: facts, reference: prod }, AbortSignal.abort());
    await expect(validating).rejects.toThrow(CancelledError);
    expect(sandbox.statements.at(-1)).toContain('stop_operation');
  });
});
