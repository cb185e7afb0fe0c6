import { DAY_MS } from '../../../core/agent/times.ts';
import { loginName, RUNTIME_ACCOUNT } from '../../accounts.ts';
import type { EditionFacts } from '../../editions.ts';
import type { Account, Engine } from '../../engine/api.ts';
import { SAMPLE_DATABASE } from '../../runtime/host.ts';
import { sampleDatabaseScript } from '../../runtime/sample-database.ts';
import type { SandboxOptions } from '../../sandbox.ts';
import { runSetup } from '../../setup.ts';
import { controlsFor } from '../test-controls.ts';
import type { CatalogControls } from '../controls.ts';
import { installCatalog } from '../install.ts';
import { stopProcesses } from '../running/process.ts';
import type { Timing } from '../ssisdb.ts';
import { addBusyNight, BUSY_NIGHT_BEGINS_HOURS_AGO } from './busy-night.ts';
import { addRuns, HISTORY_BEGINS_HOURS_AGO, inThePast, PAST_RUNS } from './history.ts';
import { addGeneratedProjects, addSampleProjects } from './projects.ts';
import { addSamplePermissions, addSampleSettings } from './settings.ts';


export interface SampleCatalog {
  controls: CatalogControls;
  /** Ends every run, so that none writes to a closed engine. */
  stop(): Promise<void>;
}

/** SSISDB with the samples deployed, configured and run, and the database that they work on. */
export async function installSampleCatalog(
  engine: Engine,
  edition: EditionFacts, timing: Timing, { samplesDirectory, packages = 0, history = true, busyNight }: SandboxOptions,
): Promise<SampleCatalog> {
  engine.createDatabase(SAMPLE_DATABASE);
  // A day earlier, since the server's own time zone may still be in the old year.
  const year = new Date(timing.clock.now() - DAY_MS).getUTCFullYear();
  await runSetup(engine, SAMPLE_DATABASE, sampleDatabaseScript(year));

  const openSampleSession = (): ReturnType<Engine['connect']> =>
    engine.connect(RUNTIME_ACCOUNT, SAMPLE_DATABASE);
  const ssisdb = installCatalog(engine, { edition, timing, openSampleSession });
  const administrator = { ssisdb, account: engine.account(loginName('administrator')) as Account };

  const controls = controlsFor(administrator);
  const deployedHoursAgo = busyNight ? BUSY_NIGHT_BEGINS_HOURS_AGO : HISTORY_BEGINS_HOURS_AGO;
  await inThePast(ssisdb, deployedHoursAgo, async () => {
    addSampleProjects(administrator, samplesDirectory);
    if (packages > 0) {
      addGeneratedProjects(administrator, samplesDirectory, packages);
    }
    await addSampleSettings(administrator);
    addSamplePermissions(administrator);
  });
  if (busyNight) {
    await addBusyNight(ssisdb, controls);
  } else if (history) {
    await addRuns(ssisdb, PAST_RUNS);
  }
  return { controls, stop: () => stopProcesses(ssisdb) };
}
