import type { Catalog } from '../catalog/catalog.ts';
import type { PackagePath } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import type { Execution } from '../runs/executions.ts';
import { bind, rowsOf } from '../sql.ts';
import { newestFirst, type PackageRun } from './child-runs.ts';
import { listRuns } from './runs.ts';

export interface SinceRun {
  /** The package's path today. The run keeps the names from before any rename or move. */
  path: PackagePath;
  /** The project's current version is not the one that ran. */
  isRedeployed: boolean;
}

/** For a parent that began before the run, and a server whose clock is ahead of ours. */
const MARGIN_HOURS = 48;

const SINCE_RUN = `
SELECT f.name AS folder, p.name AS project, p.object_version_lsn AS version
FROM SSISDB.catalog.projects AS p
LEFT JOIN SSISDB.catalog.folders AS f ON f.folder_id = p.folder_id
WHERE p.project_id = @project_id;`;

/** What has happened to a run's project since, in one round trip. */
export async function readSinceRun(catalog: Catalog, execution: Execution): Promise<SinceRun> {
  const { path } = execution;
  const result = await read(catalog, SINCE_RUN, {
    project_id: bind.bigint(execution.projectId),
  });
  const [now] = rowsOf<{ folder: string | null; project: string; version: string }>(result);
  return {
    path: { ...path, folder: now?.folder ?? path.folder, project: now?.project ?? path.project },
    isRedeployed: now !== undefined && now.version !== execution.projectVersion,
  };
}

/** The package's newest success, alone or as a child, if that came after this run. One round trip. */
export async function findLaterSuccess(
  catalog: Catalog,
  path: PackagePath,
  run: PackageRun,
): Promise<PackageRun | undefined> {
  const hours = (catalog.clock.now() - Date.parse(run.createdTime)) / 3_600_000 + MARGIN_HOURS;
  const { runs } = await listRuns(catalog, { scope: path, status: 'succeeded', hours }, 1);
  // A package can succeed within the very execution that it logged an error in.
  const [newest] = newestFirst([run, ...runs.filter(({ id }) => id !== run.id)]);
  return newest === run ? undefined : newest;
}
