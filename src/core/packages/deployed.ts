// Between package files and what the catalog holds.
import type { Catalog } from '../catalog/catalog.ts';
import { explainServerError } from '../catalog/explain.ts';
import { orNotPermitted } from '../catalog/notices.ts';
import { formatPath, type PackagePath, type ProjectPath } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import { ExplainedError } from '../errors.ts';
import { bind, rowsOf } from '../sql.ts';
import { sameName } from '../text.ts';
import { findFile, unpackIspac, type ProjectFiles } from './archive.ts';
import { decodeXml } from '../decode.ts';

const PROJECT_UNLESS_KNOWN = `
DECLARE @version bigint;
SELECT @version = p.object_version_lsn
FROM SSISDB.catalog.folders AS f JOIN SSISDB.catalog.projects AS p ON p.folder_id = f.folder_id
WHERE f.name = @folder AND p.name = @project;
SELECT @version AS version;
IF @version <> @known
  EXEC SSISDB.catalog.get_project @folder_name = @folder, @project_name = @project;`;

const DOWNLOAD_TIMEOUT_MS = 300_000;

export interface Download {
  version: string;
  archive: ProjectFiles;
}

/** One project for each catalog: people open its packages one after another. */
const lastDownloads = new WeakMap<Catalog, Download & { name: string }>();

/** The current version's files, in one round trip. They travel again only after a deployment. */
export async function fetchProject(catalog: Catalog, path: ProjectPath): Promise<ProjectFiles> {
  return (await fetchCurrentVersion(catalog, path)).archive;
}

export async function fetchCurrentVersion(catalog: Catalog, path: ProjectPath): Promise<Download> {
  const name = formatPath({ folder: path.folder, project: path.project });
  const last = lastDownloads.get(catalog);
  const current = await fetchProjectUnless(
    catalog,
    path,
    last && sameName(last.name, name) ? last : undefined,
  );
  lastDownloads.set(catalog, { ...current, name });
  return current;
}

/** Gives `known` back while that is still the current version, and the files otherwise. */
export async function fetchProjectUnless<Known extends { version: string }>(
  catalog: Catalog,
  path: ProjectPath,
  known: Known | undefined,
  signal?: AbortSignal,
): Promise<Known | Download> {
  const name = formatPath({ folder: path.folder, project: path.project });
  const parameters = {
    folder: bind.text(path.folder),
    project: bind.text(path.project),
    known: bind.bigint(known?.version ?? '-1'),
  };
  const result = await read(catalog, PROJECT_UNLESS_KNOWN, parameters, {
    leastTimeoutMs: DOWNLOAD_TIMEOUT_MS,
    signal,
  }).catch((error: unknown) => {
    throw explainServerError(error);
  });
  const version = rowsOf<{ version: string | null }>(result)[0]?.version;
  if (known && version === known.version) {
    return known;
  }
  const bytes = result.resultSets.at(-1)?.rows[0]?.[0];
  if (!version || !(bytes instanceof Uint8Array)) {
    const problem = `The catalog has no project ${name}${orNotPermitted(catalog.features)}.`;
    throw new ExplainedError('input', problem, 'Refresh the catalog, or ask for READ on it.');
  }
  return { version, archive: unpackIspac(bytes) };
}

export async function fetchPackageText(catalog: Catalog, path: PackagePath): Promise<string> {
  return packageTextIn(await fetchProject(catalog, path), path);
}

export function packageTextIn(files: ProjectFiles, path: PackagePath): string {
  const bytes = findFile(files, path.package);
  if (!bytes) {
    const problem = `The deployed project no longer has ${formatPath(path)}.`;
    throw new ExplainedError('input', problem, 'Refresh the catalog.');
  }
  return decodeXml(bytes);
}

/** What identifies a package file. An encrypted one has only its names. */
export interface LocalPackage {
  fileName: string;
  projectNames: string[];
  id?: string;
  versionId?: string;
}

export interface Twin {
  path: PackagePath;
  /** False when only the file name agrees, and half of all packages are called Package.dtsx. */
  isCertain: boolean;
  /** Known to be another version. A change made outside the designer goes unnoticed here. */
  isOtherVersion: boolean;
}

const PACKAGES_NAMED = `
SELECT f.name AS folder, p.name AS project, k.name AS [package],
  k.package_guid AS id, k.version_guid AS versionId
FROM SSISDB.catalog.packages AS k
JOIN SSISDB.catalog.projects AS p ON p.project_id = k.project_id
JOIN SSISDB.catalog.folders AS f ON f.folder_id = p.folder_id
WHERE k.name = @name
ORDER BY f.name, p.name;`;

/** The deployed packages of that name; only those of the same project or id, if there are any. */
export async function findTwins(catalog: Catalog, local: LocalPackage): Promise<Twin[]> {
  const result = await read(catalog, PACKAGES_NAMED, { name: bind.text(local.fileName) });
  const isSame = (braced: string | undefined, guid: string): boolean =>
    sameName(braced ?? '', `{${guid}}`);
  const named = rowsOf<PackagePath & { id: string; versionId: string }>(result).map(
    ({ id, versionId, ...path }) => ({
      path,
      isCertain:
        local.projectNames.some((name) => sameName(name, path.project)) || isSame(local.id, id),
      isOtherVersion: Boolean(local.versionId) && !isSame(local.versionId, versionId),
    }),
  );
  const certain = named.filter((twin) => twin.isCertain);
  return certain.length > 0 ? certain : named;
}
