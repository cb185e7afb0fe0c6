import type { Span } from '../../text.ts';
import type { Executable } from '../model.ts';

export interface PackageProblem {
  code:
    | 'unreadable'
    | 'unreadable-project'
    | 'missing-file'
    | 'protection-level'
    | 'expression-syntax'
    | 'constraint-assigns'
    | 'unknown-variable'
    | 'unknown-task'
    | 'duplicate-name'
    | 'circular-constraints'
    | 'unknown-package'
    | 'unknown-parameter'
    | 'unknown-connection'
    | 'unknown-component'
    | 'unknown-column'
    | 'invalid-value'
    | 'script-not-built'
    | 'unread-error-output'
    | 'plain-password';
  /** An error means that SSIS would fail. */
  severity: 'error' | 'warning';
  message: string;
  span: Span;
}

/** Something that a file names, but that is declared in a file which is not at hand. */
export interface Unchecked {
  severity: 'unchecked';
  /** Such as `$Project::BatchSize`. */
  what: string;
}

export type Finding = PackageProblem | Unchecked;

/** SSIS does not validate what is disabled, so the package still runs. */
export function severityIn(scope: Executable[]): PackageProblem['severity'] {
  return scope.some(({ disabled }) => disabled) ? 'warning' : 'error';
}
