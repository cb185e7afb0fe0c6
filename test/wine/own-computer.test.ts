// A new SQL Server on one's own computer: TCP is off, and SQL Server Browser does not run.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { DEMO, FAILING } from '../support/runs.ts';
import { ROOT_DIRECTORY, startTestSandbox } from '../support/sandbox.ts';
import { runWindowsCli, servePipe, sharedMemoryOf, signedInAs, windowsPath } from './support.ts';

const password = 'w1ne';
const sandbox = await startTestSandbox({ password, history: false });
const { user } = sandbox.address('administrator');
const closePipe = await servePipe(sharedMemoryOf('SQL2022'), sandbox.port);
afterAll(async () => {
  await closePipe();
  await sandbox.close();
});

function ssis(args: string[], server = 'MYPC\\SQL2022') {
  const SSIS_CONNECTION = `Server=${server};Integrated Security=true;Encrypt=false`;
  return runWindowsCli(args, { ...signedInAs(user, password), SSIS_CONNECTION });
}

const listing = { code: 0, stdout: expect.stringContaining('ExecutePackageDemo') };

test.for(['MYPC', 'mypc', '.', '(local)', 'localhost', 'lpc:MYPC'])(
  '%s\\SQL2022 is reached through shared memory',
  async (host) => expect(await ssis(['list'], `${host}\\SQL2022`)).toMatchObject(listing),
);

test.for([
  ['MYPC', sharedMemoryOf('MSSQLSERVER')],
  ['.', sharedMemoryOf('MSSQLSERVER')],
  ['np:.', 'sql\\query'],
])('the default instance is reached as %s', async ([server, pipe]) => {
  onTestFinished(await servePipe(pipe, sandbox.port));
  expect(await ssis(['list'], server)).toMatchObject(listing);
});

test.for([
  ['tcp:MYPC\\SQL2022', 'has TCP/IP enabled'],
  ['MYPC\\SQL2019', 'Check its name, and that it is running'],
  ['lpc:MYPC\\SQL2019', 'not reached through Shared Memory'],
])('%s is not reached, and the advice fits', async ([server, advice]) => {
  expect(await ssis(['list'], `${server};Timeout=2`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(advice),
  });
});

test('a package runs, directly and by its script, and a failure is explained', async () => {
  expect(await ssis(['run', DEMO, '--env', 'Dev'])).toMatchObject({ code: 0 });

  const script = join(process.env.SSIS_WINE, 'run it.sql');
  writeFileSync(script, (await ssis(['script', DEMO, '--env', 'Dev'])).stdout);
  expect(await ssis(['exec', windowsPath(script)])).toMatchObject({ code: 0 });

  expect(await ssis(['run', FAILING])).toMatchObject({ code: 1 });
  expect((await ssis(['errors', FAILING])).stdout).toContain('dbo.NoSuchTable');
});

test('a project is deployed from its folder', async () => {
  const project = windowsPath(join(ROOT_DIRECTORY, 'samples/HR/Employees'));
  expect(await ssis(['deploy', project, 'Finance'])).toMatchObject({ code: 0 });
  expect(await ssis(['diff', project, 'Finance/Employees'])).toMatchObject({ code: 0 });
});

test('the doctor finds no failure', async () => {
  const { stdout } = await ssis(['doctor', '--bug-report']);
  expect(stdout).toMatch(/win32[^]*^ok +Comparing runs/m);
  expect(stdout).not.toMatch(/^failed/m);
});
