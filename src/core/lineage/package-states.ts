// What a server knows of the packages in a lineage picture: each one's last run and its jobs.
import { listPackageJobs, type PackageJob } from '../agent/details.ts';
import type { Catalog } from '../catalog/catalog.ts';
import { statusName } from '../catalog/codes.ts';
import { samePackage, type PackagePath } from '../catalog/paths.ts';
import { asLastRun, findRecentRun } from '../history/last-runs.ts';
import { formatRecentTime, formatTime } from '../time.ts';
import type { PackageState } from './picture.ts';

export class PackageStates {
  /** Undefined when this login may not read them, or the server has no Agent. */
  private jobs: Promise<PackageJob[] | undefined> | undefined;

  constructor(
    private readonly catalog: Catalog,
    private readonly serverName: string,
  ) {}

  async of(path: PackagePath, now: number): Promise<PackageState> {
    this.jobs ??= listPackageJobs(this.catalog.connection).catch(() => undefined);
    const jobs = (await this.jobs)?.filter((one) => samePackage(one.package, path));
    const names = [...new Set(jobs?.map(({ job }) => job.name))];
    const { run, mayHaveOlderRun } = await findRecentRun(this.catalog, path);
    const none = mayHaveOlderRun ? 'No recent run' : 'No run';
    const unseen = `none ${mayHaveOlderRun ? 'lately ' : ''}that you can see`;
    const last = run && asLastRun(run);
    const asChild = last?.parent ? `, as a child of ${last.parent}` : '';
    return {
      caption: last ? `${statusName(last.status)} ${formatRecentTime(last.time, now)}` : none,
      lines: [
        `Last run on ${this.serverName}: ${last ? `${statusName(last.status)}, ${formatTime(last.time)}${asChild}` : unseen}`,
        `Jobs: ${jobs ? names.join(', ') || 'none that you can see' : 'they could not be read'}`,
      ],
    };
  }
}
