import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { openCatalog } from '../../src/core/catalog/catalog.ts';
import { profileFor, signIn } from '../support/editor-servers.ts';
import { useEditor } from '../support/editor/index.ts';
import { PATIENCE_MS } from '../support/editor/waiting.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startHeldRun } from '../support/runs.ts';
import { startTestSandbox } from '../support/sandbox.ts';

const [HASTY, PATIENT] = ['Gives up soon', 'Waits long'];

let sandbox, proxy;
beforeAll(async () => {
  sandbox = await startTestSandbox();
  proxy = await startFaultProxy(sandbox.port);
});
afterAll(async () => {
  await proxy.close();
  await sandbox.close();
});

const editor = useEditor(() => {
  const profile = (name, commandTimeout) => ({
    ...profileFor(sandbox, name),
    server: `127.0.0.1,${proxy.port}`,
    commandTimeout,
  });
  return {
    settings: {
      'ssis.connections': [profile(PATIENT, 600), profile(HASTY, 5)],
      'ssis.runs.refreshSeconds': 1,
      'ssis.overview.refreshMinutes': 0,
    },
  };
});
afterEach(() => editor.tidy());

test('runs that end while the overview is being read start no second read beside it', async () => {
  const catalog = await openCatalog(await sandbox.raw());
  const overviewReads = () => sandbox.statements.filter((sql) => sql.includes('@period')).length;
  await signIn(editor, sandbox, PATIENT);
  const view = await editor.view('Runs', { alone: true });
  await view.expand(PATIENT);
  const run = await startHeldRun(sandbox, catalog);
  await (await view.rightClick(PATIENT, /Running/)).choose('Attach to Run');
  await editor.outputText('SSIS Runs', `Execution ${run.executionId}`);

  const held = proxy.inject({ action: 'slow', when: 'before', request: '@period' });
  await editor.command('SSIS: Show Overview');
  await held;
  const before = overviewReads();
  run.setStatus(7);
  await editor.notification(`execution ${run.executionId}`);
  const newestRun = async () => (await view.children(PATIENT))[0].description;
  await expect.poll(newestRun, { timeout: PATIENCE_MS }).toMatch(/^Succeeded/);
  expect(overviewReads()).toBe(before);

  await view.collapse(PATIENT);
  proxy.cutAll();
  await expect.poll(overviewReads, { timeout: PATIENCE_MS }).toBeGreaterThanOrEqual(before + 2);
});

test('a followed run waits for a slow server, and is not said to be reconnecting', async () => {
  const view = await editor.view('Runs', { alone: true });
  const run = await startHeldRun(sandbox, await openCatalog(await sandbox.raw()));
  await view.expand(PATIENT);
  await (await view.rightClick(PATIENT, /Running/)).choose('Attach to Run');
  await editor.outputText('SSIS Runs', `Execution ${run.executionId}`);

  await proxy.inject({ action: 'slow', when: 'before', request: '@page_size' });
  const statusBar = () => editor.page.locator('.statusbar').innerText();
  await expect.poll(statusBar, { timeout: PATIENCE_MS }).toContain('Package.dtsx: Waiting');
  expect(await editor.outputText('SSIS Runs', 'more than 20 s')).not.toContain('Reconnecting');
  await editor.screenshot('run-slow-server');
  await view.collapse(PATIENT);
});

test('a list of runs that times out says what was slow, and is not asked for again', async () => {
  const view = await editor.view('Runs', { alone: true });
  await view.expand(HASTY);
  await view.row(HASTY, /Succeeded/);

  // A second try would be answered, and would show the runs again.
  await proxy.inject({ action: 'slow', when: 'before', request: '@running_window' });
  await view.row(HASTY, /more than 5 s to read catalog\.executions/);
  expect(await view.children(HASTY)).toHaveLength(1);
  await editor.screenshot('runs-slow-server');
});
