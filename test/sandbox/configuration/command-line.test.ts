import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runCli } from '../../support/cli.ts';
import * as xml from '../../support/dtsx.ts';
import { ispacOf } from '../../support/project-builder.ts';
import { samplePath } from '../../support/samples.ts';
import { startTestSandbox } from '../../support/sandbox.ts';

const directory = mkdtempSync(join(tmpdir(), 'ssis-deploy-'));
let sandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({ history: false });
});
afterAll(async () => {
  rmSync(directory, { recursive: true });
  await sandbox.close();
});

const ssis = (args, account?) =>
  runCli(args, { SSIS_CONNECTION: sandbox.connectionString(account) });

function saved(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

const built = saved('other name.ispac', ispacOf({ name: 'Built', packages: [{ name: 'A' }] }));

test("a flat file's line break is no difference between a package and its build", async () => {
  const flatFile = xml
    .connection('Orders', 'orders.csv')
    .replace('OLEDB', 'FLATFILE')
    .replace('DTS:ConnectionString', 'DTS:HeaderRowDelimiter="_x000D__x000A_" $&');
  const files = { 'A.dtsx': xml.dtsx([flatFile]) };
  const archive = saved('flat.ispac', ispacOf({ name: 'Flat', packages: [] }, files));
  const { stdout } = await ssis(['show', archive]);
  expect(stdout).toContain('connection Orders: FLATFILE');
  expect(stdout).not.toContain('in the manifest');
});

test('deploy creates a missing folder, and a dry run does not', async () => {
  const dry = await ssis(['deploy', built, 'Fresh', '--dry-run']);
  expect(dry.stdout).toMatch(/creates the folder Fresh[^]*Add A.dtsx/);
  expect(dry.stderr).toContain('nothing was deployed');
  expect(sandbox.statements.join()).not.toContain('create_folder');

  const changes = [{ title: 'Packages', lines: ['Add A.dtsx'], isWarning: false, stops: false }];
  const { code, records, stderr } = await ssis(['deploy', built, 'Fresh', '--json']);
  expect({ code, records, stderr }).toEqual({
    code: 0,
    records: [{ folder: 'Fresh', project: 'Built', packages: ['A.dtsx'], deployed: true, changes }],
    stderr: '',
  });
});

test('deploy stops at a loss, as its dry run says, and goes on only when forced', async () => {
  const two = saved(
    'two.ispac',
    ispacOf({ name: 'Built', packages: [{ name: 'A' }, { name: 'B' }] }),
  );
  await ssis(['deploy', two, 'Lossy']);
  const sent = () => sandbox.statements.filter((sql) => sql.includes('deploy_project')).length;
  const before = sent();

  const dry = await ssis(['deploy', built, 'Lossy', '--dry-run']);
  expect([dry.code, dry.stdout]).toEqual([
    1,
    expect.stringMatching(/^Packages that will be removed/),
  ]);
  const { code, records, stderr } = await ssis(['deploy', built, 'Lossy', '--json']);
  expect([code, stderr, sent()]).toEqual([1, expect.stringContaining('add --force'), before]);
  expect(records[0].changes[0]).toMatchObject({ lines: ['B.dtsx'], stops: true });

  expect([(await ssis(['deploy', built, 'Lossy', '--force'])).code, sent()]).toEqual([
    0,
    before + 1,
  ]);
});

test('deploy takes one package, saved as UTF-16 too', async () => {
  const text = readFileSync(samplePath('HR/Employees/LoadEmployeesRedirect.dtsx'), 'utf8');
  const file = saved('LoadEmployees.dtsx', Buffer.from(`\ufeff${text}`, 'utf16le'));
  const { code, stdout } = await ssis(['deploy', file, 'HR/Employees']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('The project has 2 packages.')]);
  expect((await ssis(['run', 'HR/Employees/LoadEmployees.dtsx'])).code).toBe(0);
});

test.each([
  [[join(directory, 'none.ispac'), 'HR'], 2, /none.ispac: There is no such file/],
  [[saved('text.ispac', 'text'), 'HR'], 2, /not a zip archive/],
  [[directory, 'HR'], 2, /no \.dtproj/],
  [[built, 'HR/Built'], 2, /Give only the folder/],
  [[built, 'HR', '--configuration', 'Live'], 2, /Only a .dtproj has configurations/],
  [[built, 'a|b'], 2, /cannot be a folder's name/],
  [[samplePath('HR/Employees/LoadEmployees.dtsx'), 'HR/Nope'], 2, /no project HR\/Nope/],
  [[samplePath('HR/Employees'), 'HR', '--force'], 3, /MODIFY/],
])('deploy %j ends with %i', async (args, exitCode, advice) => {
  const { code, stderr } = await ssis(['deploy', ...args], exitCode === 3 ? 'user' : undefined);
  expect([code, stderr]).toEqual([exitCode, expect.stringMatching(advice)]);
});

test('validate exits 0 or 1, and names what the server does not', async () => {
  const valid = await ssis([
    'validate',
    'Warehouse/Nightly/LoadFactSales',
    '--env',
    'prod',
    '--json',
  ]);
  expect([valid.code, valid.records[0].status]).toEqual([0, 7]);

  const invalid = await ssis(['validate', 'Warehouse/Nightly', '--env', 'Prod']);
  expect(invalid.code).toBe(1);
  expect(invalid.stdout).toMatch(/Master.dtsx: Region is required[^]*is not valid with Prod\./);
});

test.each([
  [['Warehouse'], /not the path/],
  [['Warehouse/Nope'], /no project/],
  [['Warehouse/Nightly', '--env', 'Dev'], /Its references are: Prod, Test/],
])('validate %j is bad input', async (args, advice) => {
  const { code, stderr } = await ssis(['validate', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(advice)]);
});

test("a deployment's preview masks secrets, and not the words after their names", async () => {
  const version = (secret, type) => {
    const password = { name: 'Password', value: secret };
    const source = { name: 'Source', value: `Server=a;Password=${secret};` };
    const sql = `CREATE LOGIN etl WITH PASSWORD = '${secret}'`;
    const packages = [{ name: 'A', parameters: [password], sql }];
    const parameters = [password, source, { name: 'ApiKey', type, value: '1' }];
    return saved(`${secret}.ispac`, ispacOf({ name: 'Worded', parameters, packages }));
  };
  await ssis(['deploy', version('hunter2', 'String'), 'Words']);
  const next = ['deploy', version('hunter3', 'Int32'), 'Words'];
  const dry = await ssis([...next, '--dry-run']);
  const { code, stderr } = await ssis(next);
  expect([code, stderr.trim()]).toEqual([0, dry.stdout.trim()]);
  expect(stderr).toContain('Alter $Project::Password: design value •••••• → ••••••');
  expect(stderr).toContain('Alter $Project::ApiKey: String → Int32');
  expect(stderr).toContain('Was: parameter Password: String = "••••••"');
  expect(stderr).not.toContain('hunter');
});
