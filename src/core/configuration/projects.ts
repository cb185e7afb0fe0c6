import type { Catalog } from '../catalog/catalog.ts';
import type { CatalogFeatures } from '../catalog/features.ts';
import { orNotPermitted } from '../catalog/notices.ts';
import { DECLARE_PROJECT_ID } from '../catalog/package-setup.ts';
import { parametersOf, SELECT_PARAMETERS } from '../catalog/parameters.ts';
import { formatPath, type ProjectPath } from '../catalog/paths.ts';
import { read } from '../catalog/read.ts';
import { ExplainedError } from '../errors.ts';
import { bind, firstRowOf, rowsOf, type SqlParameters } from '../sql.ts';
import { change, projectArguments } from './calls.ts';
import type { Contents } from './contents.ts';
import { explainRefusal } from './refusals.ts';

const DOWNLOAD_TIMEOUT_MS = 300_000;

/** For `DECLARE_PROJECT_ID`. */
export function bindProject({ folder, project }: ProjectPath): SqlParameters {
  return { folder: bind.text(folder), project: bind.text(project) };
}

export function noSuchProject(features: CatalogFeatures, path: ProjectPath): ExplainedError {
  const name = formatPath({ folder: path.folder, project: path.project });
  const problem = `The catalog has no project ${name}${orNotPermitted(features)}.`;
  return new ExplainedError('input', problem, 'Check the name, or deploy the whole project.');
}

export interface DeployedProject extends ProjectPath {
  id: string;
  deployedTime: string;
}

const PROJECTS = `
SELECT p.project_id AS id, f.name AS folder, p.name AS project, p.last_deployed_time AS deployedTime
FROM SSISDB.catalog.projects AS p
JOIN SSISDB.catalog.folders AS f ON f.folder_id = p.folder_id
ORDER BY f.name, p.name;`;

export async function listProjects(catalog: Catalog): Promise<DeployedProject[]> {
  return rowsOf<DeployedProject>(await read(catalog, PROJECTS));
}

const DEPLOYED = `${DECLARE_PROJECT_ID}
SELECT (SELECT name FROM SSISDB.catalog.folders WHERE name = @folder) AS folder,
  (SELECT object_version_lsn FROM SSISDB.catalog.projects WHERE project_id = @project_id) AS version;
SELECT name, version_major AS major, version_minor AS minor, version_build AS build
FROM SSISDB.catalog.packages WHERE project_id = @project_id ORDER BY name;
${SELECT_PARAMETERS}
WHERE op.project_id = @project_id
ORDER BY op.object_type, op.object_name, op.parameter_name;`;

export interface Deployed extends Contents {
  /** In the server's letter case. */
  folder: string | null;
  version: string | null;
}

export async function readDeployed(catalog: Catalog, path: ProjectPath): Promise<Deployed> {
  const result = await read(catalog, DEPLOYED, bindProject(path));
  return {
    ...firstRowOf<Pick<Deployed, 'folder' | 'version'>>(result),
    packages: rowsOf(result, 1),
    parameters: parametersOf(result, 2),
  };
}

export interface ProjectVersion {
  lsn: string;
  isCurrent: boolean;
  deployedBy: string;
  deployedTime: string;
  restoredBy: string | null;
  restoredTime: string | null;
}

const VERSIONS = `${DECLARE_PROJECT_ID}
SELECT v.object_version_lsn AS lsn,
  CONVERT(bit, CASE WHEN v.object_version_lsn = p.object_version_lsn THEN 1 ELSE 0 END) AS isCurrent,
  v.created_by AS deployedBy, v.created_time AS deployedTime,
  v.restored_by AS restoredBy, v.last_restored_time AS restoredTime
FROM SSISDB.catalog.object_versions AS v
JOIN SSISDB.catalog.projects AS p ON p.project_id = v.object_id
WHERE v.object_type = 20 AND v.object_id = @project_id
ORDER BY v.object_version_lsn DESC;`;

/** Those that the server still keeps, newest first. */
export async function listVersions(catalog: Catalog, path: ProjectPath): Promise<ProjectVersion[]> {
  const versions = rowsOf<ProjectVersion>(await read(catalog, VERSIONS, bindProject(path)));
  if (versions.length === 0) {
    throw noSuchProject(catalog.features, path);
  }
  return versions;
}

export function restoreVersion(catalog: Catalog, path: ProjectPath, lsn: string): Promise<void> {
  const args = { ...projectArguments(path), object_version_lsn: bind.bigint(lsn) };
  return change(catalog, [['restore_project', args]]);
}

export function deleteProject(catalog: Catalog, path: ProjectPath): Promise<void> {
  return change(catalog, [['delete_project', projectArguments(path)]]);
}

/** The current version's `.ispac`, as the server gives it. It gives no older one. */
export async function exportProject(catalog: Catalog, path: ProjectPath): Promise<Uint8Array> {
  const result = await read(
    catalog,
    'EXEC SSISDB.catalog.get_project @folder_name = @folder, @project_name = @project;',
    bindProject(path),
    { leastTimeoutMs: DOWNLOAD_TIMEOUT_MS },
  ).catch((error: unknown) => {
    throw explainRefusal(error, {
      27109: ['The project is not there, or this login may not read it', 'Refresh the catalog.'],
    });
  });
  const bytes = result.resultSets.at(-1)?.rows[0]?.[0];
  if (!(bytes instanceof Uint8Array)) {
    throw noSuchProject(catalog.features, path);
  }
  return bytes;
}
