import { Option } from 'commander';
import { type Agent, openAgent } from '../../core/agent/agent.ts';
import { chooseAccount, listAccounts } from '../../core/agent/creating/account.ts';
import { createJob } from '../../core/agent/creating/create.ts';
import { checkName, type JobDefinition } from '../../core/agent/creating/definition.ts';
import {
  catalogStep,
  legacyStep,
  type PackageStep,
} from '../../core/agent/creating/package-step.ts';
import { generateJobScript } from '../../core/agent/creating/script.ts';
import {
  type Calendar,
  calendarIfReadable,
  locateCalendar,
  readCalendar,
} from '../../core/agent/holidays/calendar.ts';
import {
  DEFAULT_HOLIDAY_TABLE,
  formatTable,
  type HolidayTable,
  parseTableName,
} from '../../core/agent/holidays/table.ts';
import {
  formatPreviewedRun,
  previewRuns,
  previewWarnings,
  workingRuns,
} from '../../core/agent/schedules/preview.ts';
import {
  parseInterval,
  parseTimeOfDay,
  parseWallClock,
  parseWeekdays,
  refusePast,
  type When,
} from '../../core/agent/schedules/when.ts';
import { requirePackageJobs } from '../../core/agent/status.ts';
import { ExplainedError } from '../../core/errors.ts';
import { PACKAGE_HELP } from '../arguments.ts';
import type { Cli } from '../cli.ts';
import {
  addRequestOptions,
  buildRequest,
  hasCatalogOptions,
  type RequestOptions,
} from '../request-options.ts';
import {
  refuseUncheckedOverrides,
  uncheckedOverridesOption,
  type UncheckedOptions,
} from '../unchecked.ts';

interface ScheduleOptions extends RequestOptions, UncheckedOptions {
  job: string;
  once?: string;
  daily?: boolean;
  weekly?: string;
  firstDay?: boolean;
  lastDay?: boolean;
  every?: string;
  at?: string;
  category?: string;
  proxy?: string;
  serverName?: string;
  skipHolidays?: boolean;
  holidayTable?: string;
  source: 'catalog' | 'file' | 'msdb';
  script?: boolean;
}

type ScheduledJob = JobDefinition & { when: When };

const SCALE_OUT_FLAGS = ['--scale-out', '--worker', '--retries'];

export function addScheduleCommand(cli: Cli): void {
  const command = cli.program
    .command('schedule')
    .description('create a SQL Server Agent job that runs a package; times are server time')
    .argument('<package>', `${PACKAGE_HELP}, or its path with --source`)
    .requiredOption('--job <name>', "the new job's name")
    .option('--once <datetime>', 'run once, as in "2027-03-15 23:30"')
    .option('--daily', 'run every day')
    .option('--weekly <days>', 'run on these days, as in Sun or Mon-Fri')
    .option('--first-day', 'run on the first day of each month')
    .option('--last-day', 'run on the last day of each month')
    .option('--every <interval>', 'run all day, as in 15m or 2h')
    .option('--at <HH:MM>', 'the time of a daily, weekly or monthly run')
    .option('--category <name>', "the job's category")
    .option('--proxy <name>', 'the Agent proxy to run as')
    .option('--server-name <name>', 'what the step calls the server, such as its listener')
    .option('--skip-holidays', `skip the active dates in ${DEFAULT_HOLIDAY_TABLE}`)
    .option('--holiday-table <name>', 'skip those in this [database.]schema.table')
    .addOption(
      new Option('--source <place>', 'where the package is stored')
        .choices(['catalog', 'file', 'msdb'])
        .default('catalog'),
    )
    .addOption(uncheckedOverridesOption())
    .option('--script', 'print T-SQL that creates the job on any server, and change nothing');
  addRequestOptions(command).action((path: string, options: ScheduleOptions) =>
    schedule(cli, path, options),
  );
  // A job step cannot choose Scale Out. They are taken so that the refusal can say why.
  command.options
    .filter(({ long }) => SCALE_OUT_FLAGS.includes(long ?? ''))
    .forEach((option) => option.hideHelp());
}

async function schedule(cli: Cli, path: string, options: ScheduleOptions): Promise<void> {
  const when = whenOf(options);
  const name = checkName(options.job, 'job');
  const step = await stepOf(cli, path, options);
  const agent = await openAgent(await cli.connection());
  const { connection, status } = agent;
  refusePast(when, status.now);
  const holidays = await holidayTableOf(agent, options);
  const { category, proxy, serverName } = options;
  const job: ScheduledJob = { name, step, when, holidays, category, proxy, serverName };
  if (options.script) {
    return printScript(cli, agent, job);
  }

  requirePackageJobs(status);
  const account = chooseAccount(await listAccounts(connection, status), proxy);
  const calendar = holidays && (await readCalendar(connection, holidays));
  await createJob(agent, { ...job, proxy: account.proxy });

  const preview = previewRuns(when, status.now, calendar);
  const warnings = warningsOf(job, agent, calendar);
  cli.output.result(
    {
      job: name,
      nextRuns: workingRuns(when, status.now, calendar),
      skippedRuns: preview.filter(({ isSkipped }) => isSkipped).map(({ at }) => at),
      runsAs: account.label,
      warnings,
    },
    [
      `Created the job ${name}, which runs as ${account.label}.`,
      'Next runs, in server time:',
      ...preview.map((run) => `  ${formatPreviewedRun(run)}`),
    ].join('\n'),
  );
  cli.output.warn(...warnings);
}

/** The script may be meant for another server or login, so an unread calendar does not stop it. */
async function printScript(cli: Cli, agent: Agent, job: ScheduledJob): Promise<void> {
  const { holidays } = job;
  const calendar = holidays && (await calendarIfReadable(agent.connection, holidays));
  cli.output.text(generateJobScript(job, agent.status.now).trimEnd());
  cli.output.warn(...warningsOf(job, agent, calendar));
  if (holidays && !calendar) {
    cli.output.warn(`${formatTable(holidays)} cannot be read here, so its dates were not checked.`);
  }
}

function warningsOf(
  { step, when }: ScheduledJob,
  { status }: Agent,
  calendar?: Calendar,
): string[] {
  return [...step.warnings, ...previewWarnings(when, status, calendar)];
}

function whenOf(options: ScheduleOptions): When {
  const { once, daily, weekly, firstDay, lastDay, every, at } = options;
  const given = [once, daily, weekly, firstDay, lastDay, every].filter((one) => one !== undefined);
  const needsTime = once === undefined && every === undefined;
  if (given.length !== 1 || needsTime !== (at !== undefined)) {
    throw new ExplainedError(
      'input',
      'The options do not give one schedule.',
      'Use --once DATETIME, or --every INTERVAL, or --at HH:MM with one of --daily, --weekly DAYS, --first-day and --last-day.',
    );
  }
  if (at === undefined) {
    return once === undefined
      ? parseInterval(every ?? '')
      : { kind: 'once', at: parseWallClock(once) };
  }
  const time = parseTimeOfDay(at);
  if (weekly !== undefined) {
    return { kind: 'weekly', days: parseWeekdays(weekly), time };
  }
  return daily ? { kind: 'daily', time } : { kind: firstDay ? 'firstDay' : 'lastDay', time };
}

async function stepOf(cli: Cli, path: string, options: ScheduleOptions): Promise<PackageStep> {
  if (options.source === 'catalog') {
    const { setup, request } = await buildRequest(cli, path, options, 'blank');
    refuseUncheckedOverrides(setup, request, options);
    return catalogStep(setup, request);
  }
  if (hasCatalogOptions(options)) {
    throw new ExplainedError(
      'input',
      'Of the options of a run, a package outside the catalog takes only --x86.',
      'Leave those options out, or deploy the package to the catalog.',
    );
  }
  return legacyStep(options.source, path, options.x86 === true);
}

async function holidayTableOf(
  { connection }: Agent,
  { skipHolidays, holidayTable, script }: ScheduleOptions,
): Promise<HolidayTable | undefined> {
  if (!skipHolidays && holidayTable === undefined) {
    return undefined;
  }
  const name = parseTableName(holidayTable ?? DEFAULT_HOLIDAY_TABLE);
  // A script may be meant for a server whose table this one lacks.
  return script && name.database !== undefined
    ? { ...name, database: name.database }
    : locateCalendar(connection, name);
}
