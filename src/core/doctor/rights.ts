// What this login may do, as far as the server tells without being asked to do it.
import { ASK_FOR_ROLE, START_AGENT } from '../agent/msdb.ts';
import { visibilityNote, type AgentStatus } from '../agent/status.ts';
import type { CatalogFeatures } from '../catalog/features.ts';
import { defaultRunObstacle, noticesFor } from '../catalog/notices.ts';
import { ASK_FOR_WORKERS, NO_RIGHT_TO_WORKERS } from '../catalog/workers.ts';
import type { Finding, Outcome } from './finding.ts';

export function catalogRights(features: CatalogFeatures): Finding[] {
  return [
    { check: 'Run packages', ...running(features) },
    { check: 'See runs', ...seeing(features) },
    { check: 'Deploy and configure', ...changing(features) },
    ...(features.hasScaleOut && !features.isAzure
      ? [{ check: 'Choose workers', ...choosingWorkers(features) }]
      : []),
  ];
}

function running(features: CatalogFeatures): Outcome {
  const obstacle = defaultRunObstacle(features);
  if (obstacle) {
    const detail = `${obstacle.summary}. ${obstacle.detail}`;
    return { state: 'failed', detail, codes: [obstacle.kind] };
  }
  const where = features.isAdmin ? 'any project' : 'the projects that it was granted';
  return { state: 'ok', detail: `This login has the right to run ${where}. None was run.` };
}

function seeing(features: CatalogFeatures): Outcome {
  const notice = noticesFor(features).find(({ kind }) => ['own-runs', 'log-reader'].includes(kind));
  return notice
    ? { state: 'limited', detail: `${notice.summary}. ${notice.detail}`, codes: [notice.kind] }
    : { state: 'ok', detail: "This login sees everyone's." };
}

function changing({ refusesLogin, isReadOnlyDatabase, isAdmin }: CatalogFeatures): Outcome {
  if (refusesLogin || isReadOnlyDatabase) {
    return { state: 'limited', detail: 'Not possible, for the same reason as running packages.' };
  }
  const granted =
    'Only where it was granted CREATE_OBJECTS or MODIFY, which was not examined. Ask for those on a folder, or for ssis_admin.';
  return isAdmin
    ? { state: 'ok', detail: 'This login has the right to change anything.' }
    : { state: 'limited', detail: granted };
}

function choosingWorkers({ canChooseWorkers }: CatalogFeatures): Outcome {
  return canChooseWorkers
    ? { state: 'ok', detail: 'This login has the right to name the workers of a Scale Out run.' }
    : { state: 'limited', detail: `${NO_RIGHT_TO_WORKERS} ${ASK_FOR_WORKERS}` };
}

export function agentRights(status: AgentStatus): Outcome {
  const codes = [status.state, `role ${status.role}`];
  if (status.state === 'stopped') {
    return { state: 'failed', detail: `${status.problem} ${START_AGENT}`, codes };
  }
  if (status.state === 'unsupported') {
    return { state: 'limited', detail: `${status.problem} Schedule elsewhere.`, codes };
  }
  if (status.role === 'none') {
    return { state: 'limited', detail: `This login may not use jobs. ${ASK_FOR_ROLE}`, codes };
  }
  const running =
    status.state === 'running' ? 'It is running.' : 'This login cannot see whether it is running.';
  const note = visibilityNote(status);
  return note
    ? { state: 'limited', detail: `${running} ${note} Ask for SQLAgentReaderRole.`, codes }
    : { state: 'ok', detail: `${running} The role is ${status.role}.`, codes };
}
