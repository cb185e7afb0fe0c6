// The tests follow one another, as one person's day with a connection.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { profileFor } from '../support/editor-servers.ts';
import { until, useEditor } from '../support/editor/index.ts';
import { startFaultProxy, type FaultProxy } from '../support/fault-proxy.ts';
import { startTestSandbox, type TestSandbox } from '../support/sandbox.ts';
import { makeCertificate } from '../support/wire/certificate.ts';
import { openDeadEnds, type DeadEnds } from '../support/wire/dead-ends.ts';

const PASSWORD = 'SECRET1';
const USER = 'SANDBOX\\admin';
let sandbox: TestSandbox;
/** The same sandbox under another address, where sign-ins are counted. */
let proxy: FaultProxy;
let deadEnds: DeadEnds;

beforeAll(async () => {
  const tls = { ...(await makeCertificate()), mode: 'login-only' as const };
  sandbox = await startTestSandbox({ password: PASSWORD, history: false, tls });
  proxy = await startFaultProxy(sandbox.port);
  deadEnds = await openDeadEnds();
});
afterAll(async () => {
  deadEnds.close();
  await proxy.close();
  await sandbox.close();
});

const editor = useEditor(() => {
  const planted = [{ profileName: 'Planted', server: `127.0.0.1,${deadEnds.refusing}` }];
  const settings = { 'ssis.connections': planted, 'mssql.connections': planted };
  const connectionString = `Server=127.0.0.1,${proxy.port};User ID=${USER};Encrypt=false`;
  return {
    samples: false,
    files: { '.vscode/settings.json': JSON.stringify(settings) },
    settings: { 'mssql.connections': [{ profileName: 'Theirs', connectionString }] },
  };
});

const settingsText = () => readFileSync(editor.parts.settingsFile, 'utf8');
const stored = () => JSON.parse(settingsText())['ssis.connections'] ?? [];
const storedWhen = (accept: (entries: any[]) => boolean) => until('the setting', stored, accept);
const catalog = () => editor.view('Catalog', { alone: true });

test('adds a connection by prompts, and trusts its certificate only when told to', async () => {
  const { quickInput } = editor;
  const tree = await catalog();
  await tree.welcomeAction('Add Connection');
  await quickInput.answer('paste a connection string', 'etl,port');
  await quickInput.waitFor('The port must be a number');
  await quickInput.answer('Add Connection', `127.0.0.1,${sandbox.port}`);
  await quickInput.pick('Windows account and password');
  await quickInput.answer('DOMAIN\\user', USER);
  for (const prompt of ['Password for', 'Windows account, as', 'How do you sign in']) {
    await quickInput.waitFor(prompt);
    await quickInput.widget.getByRole('button', { name: 'Back' }).click();
  }
  for (const prompt of ['paste a connection', 'How do you sign in', 'Windows account, as']) {
    await quickInput.waitFor(prompt);
    await quickInput.accept();
  }
  await quickInput.answer('Password for', PASSWORD);
  expect((await quickInput.row('Encryption')).description).toBe('Encrypted');
  await quickInput.pick('Name');
  await quickInput.answer('name in the editor', 'ETL');
  await quickInput.row('ETL');
  await editor.screenshot('connection-form');

  await quickInput.pick('Connect and Save');
  const question = await editor.dialog('Trust the certificate');
  expect(question.text).toContain('self-signed');
  await editor.screenshot('connection-certificate');
  await editor.page.keyboard.press('Enter');
  await (await editor.dialog('choose to trust it')).click('Go Back');
  expect(stored()).toEqual([]);

  await quickInput.pick('Connect and Save');
  await (await editor.dialog('Trust the certificate')).click('Trust Server Certificate');
  await tree.row('ETL', 'IntellectSQL');
  expect(stored()).toEqual([
    {
      version: 1,
      id: expect.any(String),
      profileName: 'ETL',
      server: `127.0.0.1,${sandbox.port}`,
      authenticationType: 'WindowsPassword',
      user: USER,
      encrypt: 'Mandatory',
      trustServerCertificate: true,
    },
  ]);
  expect(settingsText()).not.toContain(PASSWORD);
  expect(await editor.outputText('SSIS Runner', 'Connected to')).not.toContain(PASSWORD);
});

test('marks a connection as production, which then confirms a run', async () => {
  const { quickInput } = editor;
  const tree = await catalog();
  await (await tree.rightClick('ETL')).choose('Edit Connection');
  await quickInput.pick('Production');
  await quickInput.row('every change is confirmed');
  await quickInput.pick('Connect and Save');
  await tree.row('PRODUCTION');

  const path = ['ETL', 'IntellectSQL', 'ExecutePackageDemo', 'Package.dtsx'];
  await (await tree.rightClick(...path)).choose('Execute Package');
  await quickInput.row('BatchSize');
  await quickInput.accept();
  const question = await editor.dialog('on the PRODUCTION server ETL');
  expect(question.text).toContain('Package.dtsx');
  await editor.screenshot('connection-production');
  await question.click('Cancel');
  await editor.tidy();
  await tree.collapse('ETL', 'IntellectSQL');
  expect(sandbox.statements.join()).not.toContain('start_execution');
});

test('asks before a password goes to another server, and never resends a wrong one', async () => {
  const { quickInput } = editor;
  const tree = await catalog();
  const moved = { ...stored()[0], server: `127.0.0.1,${proxy.port}`, encrypt: 'Optional' };
  await editor.setSetting('ssis.connections', [moved]);
  await quickInput.waitFor(`Sign in to 127.0.0.1,${proxy.port}`);
  expect([await quickInput.input.inputValue(), proxy.counts.logins]).toEqual(['', 0]);

  await quickInput.answer('Password for', 'wrong');
  await tree.inlineAction(['refused the sign-in'], 'Try Again');
  await quickInput.waitFor('refused the last one');
  expect(proxy.counts.logins).toBe(1);
  await quickInput.answer('Password for', PASSWORD);
  await tree.row('IntellectSQL');
});

async function editEtl() {
  await (await (await catalog()).rightClick('ETL')).choose('Edit Connection');
}

test('a mistyped password in a form that is cancelled leaves the working one', async () => {
  const { quickInput } = editor;
  await editEtl();
  await quickInput.pick('Password');
  await quickInput.answer('Password for', 'mistyped');
  await quickInput.pick('Connect and Save');
  await (await editor.dialog('refused the sign-in')).click('Go Back');
  await quickInput.row('Connect and Save');
  await quickInput.cancel();

  await editor.setSetting('ssis.connections', [{ ...stored()[0], commandTimeout: 31 }]);
  await editEtl();
  await quickInput.pick('Production');
  await quickInput.pick('Connect and Save');
  await storedWhen(([entry]) => !entry.production);
  await (await catalog()).row('IntellectSQL');
  expect(await quickInput.input.isVisible(), 'a password is asked for').toBe(false);
});

test('a pasted string that names no account keeps the sign-in', async () => {
  const { quickInput } = editor;
  await editEtl();
  await quickInput.pick('Server');
  await quickInput.answer('paste a connection string', `Server=127.0.0.1,${proxy.port}`);
  expect((await quickInput.row('Sign-in')).description).toBe('Windows account and password');
  expect((await quickInput.row('User')).description).toBe(USER);
  await quickInput.row('any from a known issuer');
  await editor.screenshot('connection-certificate-rows');
  await quickInput.cancel();
});

test('a run is still followed after Save Password is switched off', async () => {
  const { quickInput } = editor;
  const tree = await catalog();
  const holding = sandbox.controls.holdNextRun();
  const path = ['ETL', 'IntellectSQL', 'ExecutePackageDemo', 'Package.dtsx'];
  await (await tree.rightClick(...path)).choose('Execute Package');
  await quickInput.row('BatchSize');
  await quickInput.accept();
  const run = await holding;

  await editEtl();
  await quickInput.pick('Save password');
  await quickInput.pick('Save Without Connecting');
  await storedWhen(([entry]) => entry.savePassword === false);
  run.setStatus(7);
  expect((await editor.notification('succeeded')).text).toContain('Package.dtsx');
  await editor.tidy();
  await tree.collapse('ETL', 'IntellectSQL');
});

test('shows a mistyped entry beside the others, and keeps it through a change', async () => {
  const tree = await catalog();
  const mistyped = { profileName: 'Typo', server: 'etl', prodution: true };
  await editor.setSetting('ssis.connections', [mistyped, ...stored()]);
  expect((await tree.row('Typo', 'cannot be used')).description).toContain('"prodution"');

  await (await tree.rightClick('ETL')).choose('Remove Connection');
  await (await editor.dialog('Remove the connection ETL?')).click('Remove');
  expect(await storedWhen(({ length }) => length === 1)).toEqual([mistyped]);
});

test('adds a pasted connection string, saying what has no effect and why it fails', async () => {
  const { quickInput } = editor;
  const text = `Data Source=127.0.0.1,${deadEnds.refusing};UID=sa;PWD=${PASSWORD};Pooling=false`;
  await editor.command('SSIS: Add Connection');
  await quickInput.answer('paste a connection string', text);
  await quickInput.row('no effect here: Pooling');
  await quickInput.pick('Connect and Save');
  const failure = await editor.dialog('refused the connection');
  expect(failure.text).toContain('TCP/IP');
  await failure.click('Save Anyway');
  const [, added] = await storedWhen(({ length }) => length === 2);
  expect(added).toMatchObject({ authenticationType: 'SqlLogin', user: 'sa', encrypt: 'Mandatory' });
  expect(settingsText()).not.toContain(PASSWORD);
});

test("edits the server, and a name that was only the server's follows it", async () => {
  const { quickInput } = editor;
  const tree = await catalog();
  await (await tree.rightClick(`127.0.0.1,${deadEnds.refusing}`)).choose('Edit Connection');
  await quickInput.pick('Server');
  await quickInput.answer('paste a connection string', `127.0.0.1,${deadEnds.notSqlServer}`);
  await quickInput.pick('Save Without Connecting');
  expect((await tree.row(`127.0.0.1,${deadEnds.notSqlServer}`)).description).toBe('as sa');
  expect(stored()).toHaveLength(2);
});

test("imports the user's mssql profiles, and a removed connection's password is gone", async () => {
  const { quickInput } = editor;
  await editor.setSetting('ssis.palette.showAll', true);
  await editor.command('SSIS: Import Connections from the mssql Extension');
  await quickInput.row('Theirs');
  expect(await quickInput.rows()).toHaveLength(1);
  await quickInput.accept();
  await editor.notification('Imported 1 connection');

  const tree = await catalog();
  await tree.expand('Theirs');
  await quickInput.waitFor('Password for');
  await quickInput.cancel();
  await tree.row('Not signed in');
  await editor.screenshot('connection-rows');
});

test('an unknown name, a silent server and a missing catalog each get a row of their own', async () => {
  const bare = await startTestSandbox({ password: PASSWORD, catalog: false });
  onTestFinished(() => bare.close());
  // So that no real resolver is asked.
  await editor.evaluate(() => {
    const dns = process.getBuiltinModule('node:dns');
    const { lookup } = dns;
    dns.lookup = (name, ...rest) =>
      name === 'etl.invalid'
        ? rest.at(-1)(Object.assign(new Error('unknown'), { code: 'ENOTFOUND' }))
        : lookup(name, ...rest);
  });
  const failures = [
    [{ server: 'etl.invalid' }, 'etl.invalid was not found'],
    [{ server: `127.0.0.1,${deadEnds.silent}`, connectTimeout: 1 }, 'did not answer in time'],
    [{}, 'has no SSIS catalog'],
  ] as const;

  for (const [index, [fields, problem]] of failures.entries()) {
    const name = `Failing ${index}`;
    await editor.setSetting('ssis.connections', [{ ...profileFor(bare, name), ...fields }]);
    const tree = await catalog();
    await tree.expand(name);
    await editor.quickInput.answer('Password for', PASSWORD);
    expect((await tree.row(problem)).description).toMatch(/^Check /);
    await tree.click(problem);
    expect((await editor.notification(problem)).buttons).toEqual(['Try Again', 'Edit Connection']);
    await editor.tidy();
  }
});

test('Entra ID in another cloud names the setting that the editor needs, before anything is sent', async () => {
  const server = 'etl.database.usgovcloudapi.net';
  const profile = { id: 'gov', profileName: 'Government', server, authenticationType: 'AzureMFA' };
  await editor.setSetting('ssis.connections', [profile]);
  const tree = await catalog();
  await tree.expand('Government');
  expect((await tree.row('in another Azure cloud')).description).toContain(
    'Set microsoft-sovereign-cloud.environment to USGovernment',
  );
  await editor.screenshot('connections-other-cloud');
});

test('a failure that nobody expected offers Check Connection, with a copy that is safe to send', async () => {
  const database = sandbox.engine.database('SSISDB');
  database.createView('catalog.folders', 'SELECT 1 AS folder_id');
  await editor.setSetting('ssis.connections', [profileFor(sandbox, 'Odd')]);
  const tree = await catalog();
  await tree.expand('Odd');
  await editor.quickInput.answer('Password for', PASSWORD);
  await tree.click('error 207');
  await (await editor.notification('error 207')).click('Check Connection');

  const text = await editor.editorText('Invalid column name');
  expect(text).toMatch(/failed\s+Folders and packages/);
  const ending = await editor.notification('checks: ');
  await editor.screenshot('connection-check');
  await ending.click('Copy for Bug Report');
  const copy = await until('the copy', () =>
    editor.evaluate((vscode) => vscode.env.clipboard.readText()),
  );
  expect(copy).toMatch(/^ok +Program +SSIS Runner \d.*VS Code[^]*error 207/);
  expect(copy).not.toMatch(/sandbox|127\.0|Odd/i);
  await editor.tidy();
});

test('opens and closes the sandbox', async () => {
  await editor.setSetting('ssis.connections', []);
  await editor.command('SSIS: Open Sandbox');
  const tree = await catalog();
  await tree.row('Sandbox', 'IntellectSQL');
  await (await tree.rightClick('Sandbox')).choose('Close Sandbox');
  await tree.pane.getByText('No server at hand').waitFor();
  expect(await tree.pane.getByText('Planted').count()).toBe(0);
});
