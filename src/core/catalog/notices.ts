import type { CatalogFeatures } from './features.ts';

/** Something that this login cannot do, to be said before the user tries. */
export interface Notice {
  kind: 'sql-login' | 'read-only' | 'scale-out' | 'own-runs' | 'log-reader';
  summary: string;
  detail: string;
}

export function noticesFor(features: CatalogFeatures): Notice[] {
  const notices: Notice[] = [];
  const obstacle = defaultRunObstacle(features);
  if (obstacle) {
    notices.push(obstacle);
  }
  if (!features.seesAllRuns) {
    notices.push({
      kind: 'own-runs',
      summary: 'You see only your own runs',
      detail: `Runs by SQL Server Agent and other people are hidden from ${features.login}. To see them, ask for the ${features.hasCustomLogging ? 'ssis_logreader' : 'ssis_admin'} role.`,
    });
  } else if (!features.isAdmin) {
    notices.push({
      kind: 'log-reader',
      summary: 'You see every run, but only granted folders',
      detail: 'The ssis_logreader role shows runs and their messages. Find them in the Runs view.',
    });
  }
  return notices;
}

/** Why the server will probably refuse to run a package. The server has the last word. */
export function executionObstacle(features: CatalogFeatures): Notice | undefined {
  if (features.refusesLogin) {
    return {
      kind: 'sql-login',
      summary: 'A SQL login can read but not run',
      detail:
        'The catalog runs, stops and deploys packages only for Windows accounts. Connect with one, or run through SQL Server Agent.',
    };
  }
  if (features.isReadOnlyDatabase) {
    return {
      kind: 'read-only',
      summary: 'Read-only: SSISDB takes no changes here',
      detail: 'This may be a secondary replica. Connect to the primary to run packages.',
    };
  }
  if (!features.isAdmin && !features.hasExecuteGrant) {
    return {
      kind: 'read-only',
      summary: 'Read-only: you may not run any project',
      detail: `Ask an administrator to grant ${features.login} READ on the folder, and READ and EXECUTE on the project.`,
    };
  }
  // Azure has no other place to run.
  return features.isAzure ? scaleOutObstacle(features) : undefined;
}

/** As `executionObstacle`, for a run that leaves its place to the catalog. */
export function defaultRunObstacle(features: CatalogFeatures): Notice | undefined {
  return executionObstacle(features) ?? scaleOutObstacle(features);
}

function scaleOutObstacle(features: CatalogFeatures): Notice | undefined {
  if (!features.runsInScaleOutByDefault || features.isAdmin || !features.lacksExecutorRole) {
    return undefined;
  }
  return {
    kind: 'scale-out',
    summary: features.isAzure
      ? 'Read-only: you may not use the integration runtime'
      : 'This catalog runs packages in Scale Out, which you may not use',
    detail: `Ask an administrator to add ${features.login} to the ssis_cluster_executor role.`,
  };
}

/** Ends a sentence about something missing, since missing rights show as missing rows. */
export function orNotPermitted(features: CatalogFeatures): string {
  return features.isAdmin ? '' : `, or ${features.login} is not permitted to see it`;
}
