// Whether the parts of a package still fit together, as they may not after a merge or an edit.
import { errorHandlingOf, ROW_FAULTS } from '../dispositions.ts';
import type { Executable, Package } from '../model.ts';
import { stepsOf } from '../scope.ts';
import { walk } from '../walk.ts';
import { checkControlFlow } from './control-flow.ts';
import { checkDataFlow } from './data-flow.ts';
import { severityIn, type PackageProblem } from './problem.ts';

export function checkStructure(dtsx: Package): PackageProblem[] {
  const inExecutables = walk(dtsx).flatMap(({ executable, ancestors }) => {
    const { dataFlow } = executable;
    const severity = severityIn([...ancestors, executable]);
    return [
      ...checkControlFlow(executable, severity),
      ...(dataFlow ? checkDataFlow(dataFlow, severity) : []),
    ];
  });
  return [...inExecutables, ...checkScripts(dtsx), ...checkRedirects(dtsx)];
}

/** SQL Server 2005 could compile a script as it ran. */
function checkScripts(dtsx: Package): PackageProblem[] {
  return stepsOf(dtsx)
    .filter(({ step }) => step.script?.hasBinary === false && dtsx.formatVersion > 2)
    .map(({ step, scope }) => ({
      code: 'script-not-built',
      // Such a handler runs only when something has failed already.
      severity: scope.owners.some(isErrorHandler) ? 'warning' : severityIn(scope.owners),
      message: `The script of "${step.name}" has no binary, and SSIS runs only that. Open the script in Visual Studio, build it and save the package.`,
      span: step.nameSpan,
    }));
}

function isErrorHandler({ kind, name }: Executable): boolean {
  return kind === 'eventHandler' && name === 'OnError';
}

function checkRedirects(dtsx: Package): PackageProblem[] {
  return errorHandlingOf(dtsx).flatMap(({ component, sites, errorTarget }) => {
    const redirect = sites
      .flatMap((site) => ROW_FAULTS.map((fault) => site[fault]))
      .find((disposition) => disposition?.value === 'RedirectRow');
    if (!redirect || errorTarget) {
      return [];
    }
    return {
      code: 'unread-error-output',
      severity: 'warning',
      message: `"${component.name}" redirects rows to its error output, which nothing reads, so they are lost. Connect the output, or choose Fail Component.`,
      span: redirect.span,
    };
  });
}
