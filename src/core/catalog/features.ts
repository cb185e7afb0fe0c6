import { bind, ConnectError, firstRowOf, rowsOf } from '../sql.ts';
import { LoggingLevel } from './codes.ts';
import { read, type Reader } from './read.ts';

interface ServerFacts {
  serverName: string;
  productVersion: string;
  login: string;
  /** Azure SQL Database or Managed Instance. */
  isAzure: boolean;
}

interface CatalogFacts {
  /** A SQL login on a boxed server, which may read the catalog and no more (27123). */
  refusesLogin: boolean;
  /** `sysadmin` or `ssis_admin`. */
  isAdmin: boolean;
  isLogReader: boolean;
  /** Holds EXECUTE on at least one project that it can see. */
  hasExecuteGrant: boolean;
  /** As on a readable secondary replica. */
  isReadOnlyDatabase: boolean;
  hasScaleOut: boolean;
  /** Outside `ssis_cluster_executor`, only an administrator may start a Scale Out run. */
  lacksExecutorRole: boolean;
  /** `add_execution_worker` is not granted to `public`. */
  canChooseWorkers: boolean;
  /** Scale Out workers may log rows that have a GUID and no id. */
  hasMessageGuids: boolean;
  /** Customized levels and RuntimeLineage. */
  hasCustomLogging: boolean;
  canDeployPackages: boolean;
}

/** Found by asking the catalog, since it can lag behind its engine and Azure's has no version. */
export interface CatalogFeatures extends ServerFacts, CatalogFacts {
  /** Otherwise "no run" only means none that this login started or was granted. */
  seesAllRuns: boolean;
  defaultLoggingLevel: number;
  runsInScaleOutByDefault: boolean;
  /** For display only. */
  schemaBuild: string | undefined;
}

const SERVER_FACTS = `
SELECT CONVERT(nvarchar(128), SERVERPROPERTY('ServerName')) AS serverName,
  CONVERT(nvarchar(128), SERVERPROPERTY('ProductVersion')) AS productVersion,
  CONVERT(int, SERVERPROPERTY('EngineEdition')) AS edition,
  SUSER_SNAME() AS [login],
  DB_NAME() AS currentDatabase,
  DB_ID(N'SSISDB') AS catalogId,
  HAS_DBACCESS(N'SSISDB') AS hasAccess;`;

interface ServerRow extends Omit<ServerFacts, 'isAzure'> {
  edition: number;
  currentDatabase: string;
  catalogId: number | null;
  hasAccess: number | null;
}

const AZURE_SQL_DATABASE = 5;
const MANAGED_INSTANCE = 8;

/** The test that the catalog's own procedures make. */
const IS_SQL_LOGIN = `EXISTS (SELECT 1 FROM sys.server_principals WHERE sid = SUSER_SID() AND type = 'S')
    OR EXISTS (SELECT 1 FROM sys.database_principals WHERE sid = SUSER_SID() AND type = 'S')`;

/** EXECUTE on the project, or EXECUTE_OBJECTS on its folder. The views show only what has READ. */
const MAY_EXECUTE = `EXISTS (
    SELECT 1 FROM catalog.projects AS p
    JOIN catalog.folders AS f ON f.folder_id = p.folder_id
    JOIN catalog.effective_object_permissions AS g
      ON (g.object_type = 2 AND g.permission_type = 3 AND g.object_id = p.project_id)
        OR (g.object_type = 1 AND g.permission_type = 103 AND g.object_id = f.folder_id)
    WHERE g.object_type IN (1, 2))`;

export function catalogFactsQuery(isAzure: boolean): string {
  const conditions: Record<keyof CatalogFacts, string> = {
    refusesLogin: isAzure ? '1 = 0' : IS_SQL_LOGIN,
    isAdmin: `IS_MEMBER(N'ssis_admin') = 1 OR IS_SRVROLEMEMBER(N'sysadmin') = 1`,
    isLogReader: `IS_MEMBER(N'ssis_logreader') = 1`,
    hasExecuteGrant: MAY_EXECUTE,
    isReadOnlyDatabase: `CONVERT(nvarchar(128), DATABASEPROPERTYEX(N'SSISDB', 'Updateability')) = N'READ_ONLY'`,
    hasScaleOut: `EXISTS (SELECT 1 FROM sys.parameters
      WHERE object_id = OBJECT_ID(N'catalog.create_execution') AND name = N'@runinscaleout')`,
    lacksExecutorRole: `IS_MEMBER(N'ssis_cluster_executor') = 0`,
    canChooseWorkers: `HAS_PERMS_BY_NAME(N'catalog.add_execution_worker', N'OBJECT', N'EXECUTE') = 1`,
    hasMessageGuids: `COL_LENGTH(N'catalog.event_messages', N'event_message_guid') IS NOT NULL`,
    hasCustomLogging: `OBJECT_ID(N'catalog.customized_logging_levels') IS NOT NULL`,
    canDeployPackages: `OBJECT_ID(N'catalog.deploy_packages') IS NOT NULL`,
  };
  const columns = Object.entries(conditions).map(
    ([name, condition]) => `CONVERT(bit, CASE WHEN ${condition} THEN 1 ELSE 0 END) AS ${name}`,
  );
  // IS_MEMBER answers for the current database. The USE ends with the request.
  return `USE SSISDB;
SELECT ${columns.join(',\n  ')};
SELECT property_name AS name, property_value AS value FROM catalog.catalog_properties;`;
}

/**
 * One round trip. A batch that names a missing database or view fails as a whole, so the catalog's
 * part is compiled only when it can run.
 */
const FEATURES = `${SERVER_FACTS}
DECLARE @edition int = CONVERT(int, SERVERPROPERTY('EngineEdition'));
IF DB_NAME() = N'SSISDB' OR (@edition <> ${AZURE_SQL_DATABASE} AND HAS_DBACCESS(N'SSISDB') = 1)
BEGIN
  IF @edition IN (${AZURE_SQL_DATABASE}, ${MANAGED_INSTANCE}) EXEC sys.sp_executesql @onAzure;
  ELSE EXEC sys.sp_executesql @elsewhere;
END;`;

export async function findFeatures(reader: Reader): Promise<CatalogFeatures> {
  const result = await read(reader, FEATURES, {
    onAzure: bind.longText(catalogFactsQuery(true)),
    elsewhere: bind.longText(catalogFactsQuery(false)),
  });
  const server = firstRowOf<ServerRow>(result);
  requireCatalog(server);
  const isAzure = server.edition === AZURE_SQL_DATABASE || server.edition === MANAGED_INSTANCE;

  const facts = firstRowOf<CatalogFacts>(result, 1);
  const properties = rowsOf<{ name: string; value: string }>(result, 2);
  const property = (name: string): string | undefined =>
    properties.find((row) => row.name === name)?.value;
  // The default mode can be set without Scale Out, and then counts for nothing.
  const isScaleOutOn = property('IS_SCALEOUT_ENABLED')?.toUpperCase() === 'TRUE';

  return {
    serverName: server.serverName,
    productVersion: server.productVersion,
    login: server.login,
    isAzure,
    ...facts,
    seesAllRuns: facts.isAdmin || facts.isLogReader,
    defaultLoggingLevel: Number(property('SERVER_LOGGING_LEVEL') ?? LoggingLevel.basic),
    runsInScaleOutByDefault:
      isAzure || (isScaleOutOn && property('DEFAULT_EXECUTION_MODE') === '1'),
    schemaBuild: property('SCHEMA_BUILD'),
  };
}

function requireCatalog(server: ServerRow): void {
  if (server.currentDatabase.toUpperCase() === 'SSISDB') {
    return;
  }
  if (server.edition === AZURE_SQL_DATABASE) {
    throw new ConnectError(
      'database',
      `On Azure SQL Database the connection must open in SSISDB, not ${server.currentDatabase}.`,
      'Set its database to SSISDB.',
    );
  }
  if (server.catalogId === null) {
    throw new ConnectError(
      'database',
      `${server.serverName} has no SSIS catalog (SSISDB) that ${server.login} is permitted to see.`,
      'Check the server and instance, or ask an administrator to create the catalog or grant access.',
    );
  }
  if (server.hasAccess !== 1) {
    throw new ConnectError(
      'database',
      `${server.login} is not permitted to open SSISDB on ${server.serverName}, or it is offline.`,
      'Ask an administrator to add this login as a user of SSISDB.',
    );
  }
}
