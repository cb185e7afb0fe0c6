import { referenceLabel } from '../catalog/environments.ts';
import type { Explanations } from '../catalog/explain.ts';
import type { CatalogFeatures } from '../catalog/features.ts';
import { orNotPermitted } from '../catalog/notices.ts';
import { formatPath } from '../catalog/paths.ts';
import type { ExecutionRequest } from './request.ts';

const LOOK_AGAIN = 'Start again, so that the package is read afresh.';
export const LOOK_IN_SERVER_LOGS =
  'Look in the Windows event log and the SQL Server error log on the server.';

/** What the catalog's errors mean for this request. `parameter` is the one that was being set. */
export function startExplanations(
  features: CatalogFeatures,
  request: ExecutionRequest,
  parameter = 'a parameter',
): Explanations {
  const path = formatPath(request.path);
  const environment = request.reference ? referenceLabel(request.reference) : 'none';
  const orHidden = orNotPermitted(features);
  const isScaleOut = request.scaleOut ?? features.runsInScaleOutByDefault;
  const scaleOutRole = isScaleOut ? ', and for Scale Out the ssis_cluster_executor role' : '';
  return {
    27103: [`The execution is gone${orHidden}`, 'Start again.'],
    27121: ['Someone else has already started this execution', 'Find it in the list of runs.'],
    27131: ['The server could not launch the SSIS runtime', LOOK_IN_SERVER_LOGS],
    27136: ['The server has no 32-bit SSIS runtime', 'Run it as 64-bit, or have that installed.'],
    27146: [`${path} is not in the catalog${orHidden}`, 'Check the folder, project and package.'],
    27147: [`The catalog now has another data type for ${parameter}`, LOOK_AGAIN],
    27148: [
      `A variable of the environment ${environment} has another data type than its parameter`,
      'Change the variable or the binding, or choose another environment.',
    ],
    27150: ['The project was redeployed while the run was being prepared', LOOK_AGAIN],
    27176: [`${path} does not have ${parameter}, in that exact letter case`, LOOK_AGAIN],
    27178: [
      `${features.login} is not permitted to run ${path}`,
      `Ask an administrator for EXECUTE on the project${scaleOutRole}.`,
    ],
    27182: [
      `The project refers to an environment ${environment} that is not there${orHidden}`,
      'Choose another environment, or mend the reference.',
    ],
    27184: [`${path} has a required parameter with no value`, 'Give it one, and start again.'],
    27195: ['The catalog is too busy creating other executions', 'Try again in a moment.'],
    27208: [`The project has no reference to the environment ${environment} any more`, LOOK_AGAIN],
    27217: ['This catalog does not have that logging level', 'Choose another.'],
    27221: [
      `A sensitive variable of ${environment} feeds a parameter that is not sensitive`,
      'Change the variable or the binding, or choose another environment.',
    ],
    27222: ['The server has no 64-bit SSIS runtime', 'Run it as 32-bit, or have that installed.'],
    27237: ['The customized logging level is gone', 'Choose another.'],
    27243: ['A chosen Scale Out worker is gone', 'Choose the workers again.'],
    27257: [
      'No Scale Out worker is active',
      features.isAzure ? 'Start the Azure-SSIS integration runtime.' : 'Start or enable a worker.',
    ],
  };
}
