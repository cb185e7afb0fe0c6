import { afterEach, expect, it } from 'vitest';
import { createJob } from '../../src/core/agent/creating/create.ts';
import { readSteps } from '../../src/core/agent/details.ts';
import { readCalendar } from '../../src/core/agent/holidays/calendar.ts';
import { listJobs } from '../../src/core/agent/jobs.ts';
import { quoteText } from '../../src/core/quoting.ts';
import { agentSandbox, HOLIDAYS, SUCCEEDS, waitsFor } from '../sandbox/agent/support.ts';
import { profileFor, signIn } from '../support/editor-servers.ts';
import { useEditor } from '../support/editor/index.ts';
import { recordSql } from '../support/record-sql.ts';
import { FAILING } from '../support/runs.ts';

const {
  addJobs,
  agentAs,
  connection,
  historyOf,
  jobNamed,
  raw,
  runUntil,
  sandbox,
  stepFor,
  untilRunning,
} = await agentSandbox('2027-12-23T12:00:00');
const editor = useEditor({
  settings: {
    'ssis.runs.refreshSeconds': 2,
    'ssis.connections': [profileFor(sandbox, 'Test', 'sqlLogin')],
  },
});
afterEach(() => editor.tidy());

const DEMO_ROW = ['IntellectSQL', 'ExecutePackageDemo', 'Package.dtsx'];

/** Freshly read, with only the server open, so that every row that a test needs is in view. */
async function jobsView() {
  const tree = await editor.view('Jobs', { alone: true });
  await tree.titleAction('Refresh Jobs');
  await tree.titleAction('Collapse All');
  await tree.children('Test');
  return tree;
}

it('schedules a package around bank holidays', async () => {
  const input = editor.quickInput;
  await signIn(editor, sandbox, 'Test');
  const catalog = await editor.view('Catalog', { alone: true });
  await (await catalog.rightClick(...DEMO_ROW)).choose('Schedule Package');
  await input.pick('User');
  await input.answer('User', 'Z:\\in');
  await input.pick('Choose When');
  await input.waitFor('When should it run');
  await input.back();
  await input.row('Z:\\in');
  await input.pick('Choose When');
  await input.pick('Daily');
  await input.answer('The time on the server', '0:00');

  await input.pick('Bank holidays');
  await input.pick('Skip bank holidays');
  await input.row('has run out');
  await editor.screenshot('jobs-review-run-out');
  await input.pick('has run out');
  await input.pick('Fill for a Country');
  await input.answer('which country', 'United Kingdom');
  await input.pick('England');
  await input.answer('From which date', '2027-12-23');
  await input.answer('Up to which date', '2028-01-31');
  await input.waitFor('Which holidays');
  await input.back();
  await input.waitFor('Up to which date');
  expect(await input.input.inputValue()).toBe('2028-01-31');
  await input.accept();
  await input.pick('Weekdays only');
  await input.waitFor('CC BY-SA');
  await editor.screenshot('jobs-fill');
  await input.accept();
  await input.waitFor('switch it off or on');
  await input.pick('2027-12-28');
  await input.row(/2027-12-28.*switched off/);
  await editor.screenshot('jobs-calendar');
  await input.cancel();

  await input.pick('Name');
  await input.answer('The name of the job', 'Midnight demo');
  await input.pick(/^Server/);
  await input.answer('What the step calls', 'localhost');
  await input.pick('Category');
  await input.pick('finance');
  expect((await input.row('Create Job')).description).toContain('SQLSERVERAGENT');
  await input.row('User uses a drive letter');
  await editor.screenshot('jobs-review');
  await input.type('2027-12-2');
  await input.row(/2027-12-27 00:00 skipped: bank holiday/);
  expect((await input.row('2027-12-28')).description).toBe('');
  await input.type('');
  await input.pick('Create Job');
  await editor.notification('Created the job Midnight demo. It next runs Fri 2027-12-24 00:00');

  const steps = await readSteps(connection, (await jobNamed('Midnight demo')).id);
  expect(steps[2].command).toContain('Z:\\in');
  expect(steps[2].server).toBe('localhost');
  expect((await readCalendar(connection, HOLIDAYS)).days.slice(-4)).toEqual([
    { day: '2027-12-27', isActive: true },
    { day: '2027-12-28', isActive: false },
    { day: '2028-01-03', isActive: true },
    { day: '2028-06-30', isActive: false },
  ]);
  await catalog.row(...DEMO_ROW, 'Jobs', 'Midnight demo');
});

it('follows scheduled runs, and gives a next run that allows for the holiday', async () => {
  const tree = await jobsView();
  await tree.row('finance', /Midnight demo never run/);
  await runUntil('2027-12-26T12:00:00');
  // The view may first show one of the days on the way.
  await expect
    .poll(() => tree.row('finance', 'Midnight demo'), { timeout: 60_000 })
    .toMatchObject({ description: 'succeeded, next Tue 2027-12-28 00:00' });
});

it('shows the holiday as skipped, opens a run, and reschedules', async () => {
  await runUntil('2027-12-27T12:00:00');
  const tree = await jobsView();
  const job = ['finance', 'Midnight demo'];
  await expect
    .poll(() => tree.row(...job))
    .toMatchObject({ description: 'skipped, next Tue 2027-12-28 00:00' });
  await tree.row(...job, 'Schedules', 'Skips bank holidays');
  expect((await tree.row(...job, 'History', '2027-12-27')).description).toBe(
    'skipped: bank holiday',
  );
  await tree.click(...job, 'History', '2027-12-26');
  await editor.webview().getByText('Package.dtsx').first().waitFor();
  await editor.screenshot('jobs-history');

  await (await tree.rightClick(...job)).choose('Reschedule Job');
  await editor.quickInput.pick('Last day of the month');
  await editor.quickInput.waitFor('The time on the server');
  expect(await editor.quickInput.input.inputValue()).toBe('00:00');
  await editor.quickInput.answer('The time on the server', '22:00');
  await editor.quickInput.row('Tue 2028-02-29 22:00');
  await editor.quickInput.accept();
  await tree.row('finance', /Midnight demo.*next Fri 2027-12-31 22:00/);
});

it('runs a category, and leads from its summary to the cause', async () => {
  const failing = { name: 'Load nothing', category: 'accounting', step: await stepFor(FAILING) };
  await createJob(await agentAs(), failing);
  const tree = await jobsView();
  await editor.command('SSIS: Run Category');
  await editor.quickInput.pick('accounting');
  await editor.quickInput.pick('All at once');
  const summary = await editor.notification(/^accounting: 3 succeeded, 1 failed/);
  const icons = async () => (await tree.children('Run of accounting')).map(({ icon }) => icon);
  await expect.poll(icons).toEqual(['pass', 'error', 'pass', 'pass']);
  await editor.screenshot('jobs-category');
  await summary.click('Show Errors');
  await editor.editorText('NoSuchTable');
  await editor.screenshot('jobs-category-errors');
});

it('shows only failures, and offers to start at the step that failed', async () => {
  await raw.query(`EXEC msdb.dbo.sp_add_jobstep @job_name = N'Load nothing', @step_id = 1,
    @step_name = N'Prepare', @command = N'SELECT 1;', @on_success_action = 3;`);
  const tree = await jobsView();
  await tree.titleAction('Show Only Failed Jobs');
  await expect
    .poll(async () => (await tree.children('Test')).map(({ label }) => label))
    .toEqual(['Run of accounting', 'Load nothing']);
  await (await tree.rightClick(/^Load nothing failed [A-Z]/)).choose('Start Job at Step');
  await editor.quickInput.row(/2. Run package failed in the last run/);
  await editor.screenshot('jobs-start-at-step');
  await editor.quickInput.accept();
  await editor.notification('Load nothing failed');
  expect((await historyOf('Load nothing')).at(-1).steps).toMatchObject([{ stepId: 2 }]);
  await tree.titleAction('Show All Jobs');
});

it('asks before a job runs on a design value', async () => {
  const rename = (from, to) =>
    raw.query(
      `EXEC SSISDB.catalog.set_environment_variable_property N'Warehouse', N'Prod', N'${from}', N'NAME', N'${to}';`,
    );
  await rename('SourceSystem', 'Aside');
  const tree = await jobsView();
  await (await tree.rightClick(/^accounting/, 'Load customers')).choose('Start Job');
  const dialog = await editor.dialog('A binding does not resolve');
  expect(dialog.text).toContain('Load customers would run with the design value of SourceSystem');
  await editor.screenshot('jobs-design-value');
  await dialog.click('Use Design Values');
  await editor.notification('Load customers succeeded');
  await rename('Aside', 'SourceSystem');
});

it('opens the cause of a job whose package lacked a required value', async () => {
  await raw.query(
    "EXEC SSISDB.catalog.delete_environment_variable N'Warehouse', N'Prod', N'Region';",
  );
  const tree = await jobsView();
  await (await tree.rightClick(/^accounting/, 'Load sales')).choose('Start Job');
  await (await editor.notification('Load sales failed')).click('Show Errors');
  expect(await editor.editorText('never started')).toContain('Region is required and has no value');
  await editor.screenshot('jobs-never-started');
});

it('mends that job in place, and has it skip holidays', async () => {
  const input = editor.quickInput;
  const tree = await jobsView();
  const job = [/^accounting/, 'Load sales'];
  await (await tree.rightClick(...job, 'Steps', 'Run the package')).choose('Edit Step');
  await input.pick('Region');
  await input.answer('Region', 'South');
  await input.row(/South.* · set in this step/);
  await editor.screenshot('jobs-edit-step');
  await input.pick('Review the Change');
  const dialog = await editor.dialog('Region: not set → "South"');
  await editor.screenshot('jobs-edit-step-change');
  await dialog.click('Update');
  await editor.notification('Updated step 1 of the job Load sales');

  await (await tree.rightClick(...job)).choose('Add or Remove Holiday Skipping');
  await input.answer('A table with the columns', 'BankHolidays');
  await (await editor.dialog('a holiday check')).click('Add');
  await tree.row(...job, 'Steps', '3. Run the package');
  await (await tree.rightClick(...job)).choose('Start Job at Step');
  await input.row('bypasses the holiday check');
  await editor.screenshot('jobs-bypass');
  await input.pick('3. Run the package');
  await editor.notification('Load sales succeeded');

  await (await tree.rightClick(...job)).choose('Add or Remove Holiday Skipping');
  await (await editor.dialog('the holiday check')).click('Remove');
  await tree.row(...job, 'Steps', '1. Run the package');
  expect(await readSteps(connection, (await jobNamed('Load sales')).id)).toMatchObject([
    { command: expect.stringContaining('/Par Region;South') },
  ]);
});

it('does not overwrite a step that someone changed meanwhile', async () => {
  const input = editor.quickInput;
  const tree = await jobsView();
  const step = [/^accounting/, 'Load sales', 'Steps', 'Run the package'];
  await (await tree.rightClick(...step)).choose('Edit Step');
  await input.pick('Region');
  await input.answer('Region', 'North');
  await input.row(/North.* · set in this step/);
  const { id } = await jobNamed('Load sales');
  const theirs = (await readSteps(connection, id))[0].command.replace(
    'Region;South',
    'Region;East',
  );
  await raw.query(
    `EXEC msdb.dbo.sp_update_jobstep @job_name = N'Load sales', @step_id = 1, @command = ${quoteText(theirs)};`,
  );
  await input.pick('Review the Change');
  await (await editor.dialog('Region: "South" → "North"')).click('Update');
  await editor.notification('Someone has changed the job "Load sales" meanwhile');
  await editor.screenshot('jobs-changed-meanwhile');
  expect(await readSteps(connection, id)).toMatchObject([{ command: theirs }]);
});

it('cancels a category', async () => {
  await addJobs('slow', { 'Slow 1': waitsFor('never'), 'Slow 2': SUCCEEDS });
  const tree = await jobsView();
  await tree.inlineAction(['slow'], 'Run Category');
  await editor.quickInput.pick('One after another');
  await editor.quickInput.pick('Carry on');
  await tree.row('Run of slow', /Slow 1 running/);
  await untilRunning('Slow 1');
  await editor.screenshot('jobs-category-running');
  await (await editor.notification('Running slow')).click('Cancel');
  await (await editor.dialog('1 running job')).click('Stop');
  await editor.notification(/^slow: 1 cancelled, 1 skipped/);
  expect(await historyOf('Slow 2')).toEqual([]);
});

it('starts, stops, disables and deletes a job', async () => {
  const tree = await jobsView();
  const choose = async (item) => (await tree.rightClick(/^slow/, 'Slow 1')).choose(item);
  await choose('Start Job');
  await tree.row(/^slow/, /Slow 1 running/);
  await untilRunning('Slow 1');
  await choose('Stop Job');
  await (await editor.dialog('Slow 1')).click('Stop');
  await editor.notification('Slow 1 was cancelled');
  await tree.row(/^slow/, /Slow 1 cancelled/);
  await choose('Disable Job');
  await tree.row(/^slow/, /Slow 1 disabled/);
  await choose('Delete Job');
  await (await editor.dialog('history goes with it')).click('Delete');
  await tree.row(/^slow 1 job/);
  expect(await jobNamed('Slow 1')).toBeUndefined();
});

it('asks for the job when it is given none, and offers only those that fit', async () => {
  const run = (id) =>
    editor.evaluate((vscode, command) => void vscode.commands.executeCommand(command), id);
  await run('ssis.disableJob');
  await editor.quickInput.pick('Slow 2');
  await editor.notification('Disabled the job Slow 2');
  await run('ssis.enableJob');
  await editor.quickInput.row('Slow 2');
  const rows = await editor.quickInput.rows();
  expect(rows.filter(({ description }) => !description.includes('disabled'))).toEqual([]);
  await editor.quickInput.pick('Slow 2');
  await editor.notification('Enabled the job Slow 2');
  await run('ssis.stopJob');
  await editor.notification('has no running job');
});

it('masks the password of a legacy step, and writes scripts', async () => {
  const tree = await jobsView();
  await tree.click('legacy', 'Import hours', 'Steps', 'Package in msdb');
  expect(await editor.editorText('/PASSWORD')).not.toContain('sample-password');

  await (await tree.rightClick(/^accounting/)).choose('Generate Category Procedure');
  await editor.quickInput.pick('All at once');
  recordSql(await editor.editorText('ALTER PROCEDURE dbo.RunJobCategory'));

  await (await tree.rightClick(/^Test$/)).choose('Schedule Package from a File or msdb');
  for (const row of ['stored in msdb', 'Import Hours', '64-bit', 'Every N minutes']) {
    await editor.quickInput.pick(row);
  }
  await editor.quickInput.answer('How often', '15m');
  await editor.quickInput.pick('Open as Script');
  recordSql(await editor.editorText('/SQL "\\"\\Payroll\\Import Hours'));
});

it('creates jobs for a project', async () => {
  const catalog = await editor.view('Catalog', { alone: true });
  await catalog.titleAction('Collapse All');
  await (await catalog.rightClick('Test', 'HR', 'Employees')).choose('Create Jobs for Project');
  await editor.quickInput.waitFor('These packages have no job');
  await editor.quickInput.accept();
  await editor.quickInput.pick('New Category');
  await editor.quickInput.answer('The name of the category', 'people');
  await editor.quickInput.pick('SSIS proxy');
  await editor.notification('Created 2 of 2 jobs in people');
  expect(await listJobs(connection, 'people')).toHaveLength(2);
});

it('runs through Agent when the catalog refuses a SQL login', async () => {
  const before = (await listJobs(connection)).length;
  const catalog = await editor.view('Catalog', { alone: true });
  await (await catalog.rightClick(...DEMO_ROW)).choose('Execute Package');
  await editor.quickInput.pick('Execute');
  await (await editor.notification(/SQL login/)).click('Run Through Agent');
  await editor.quickInput.pick('Run as NT SERVICE');
  await editor.notification('Package.dtsx succeeded');
  expect(await listJobs(connection)).toHaveLength(before);
});

it('creates a calendar under a name of its own, and adds a date', async () => {
  const input = editor.quickInput;
  await editor.command('SSIS: Manage Bank Holidays');
  await input.pick('Table');
  await input.answer('A table with the columns', 'Nowhere.dbo.Days');
  await editor.notification('There is no database Nowhere');
  await input.pick('Table');
  await input.answer('A table with the columns', 'Days Off');
  await input.pick('Create it in SampleData');
  await input.waitFor('which country');
  await input.cancel();
  await input.row('has run out');
  await input.pick('Add a Date');
  await input.answer('The date', '2028-02-29');
  await input.row('2028-02-29 Tuesday');
  const { days } = await readCalendar(connection, { ...HOLIDAYS, table: 'Days Off' });
  expect(days).toEqual([{ day: '2028-02-29', isActive: true }]);
});

it('offers to clear a one-off job, and to stop the execution that it left running', async () => {
  const left = { name: 'Left over', step: await stepFor(), isOneOff: true };
  await createJob(await agentAs('sqlLogin'), left);
  await runUntil('2027-12-27T14:00:00');
  const tree = await jobsView();
  const held = sandbox.controls.holdNextRun();
  await (await tree.rightClick('Uncategorized', 'Left over')).choose('Start Job');
  await held;
  await tree.row(/Left over running/);
  await (await tree.rightClick('Left over')).choose('Stop Job');
  await (await editor.dialog('Left over')).click('Stop');
  expect((await editor.notification('is still running')).buttons).toEqual(['Stop Execution']);

  await tree.click('Clear 1 leftover job');
  await (await editor.dialog('Left over')).click('Delete');
  await expect.poll(() => jobNamed('Left over'), { timeout: 60_000 }).toBeUndefined();
});

it('says when Agent is stopped', async () => {
  await sandbox.agent.stop();
  const tree = await jobsView();
  await tree.row('SQL Server Agent is stopped, so nothing scheduled will run');
  await tree.row('Jobs cannot be read or changed');
  await editor.screenshot('jobs-stopped');
  await editor.command('SSIS: Run Category');
  expect((await editor.notification('Agent is stopped')).text).toContain(
    'Start the SQL Server Agent',
  );
});
