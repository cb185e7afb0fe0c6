/** The catalog's numbers. Safe to import from browser code. */
export const Status = {
  created: 1,
  running: 2,
  cancelled: 3,
  failed: 4,
  pending: 5,
  endedUnexpectedly: 6,
  succeeded: 7,
  stopping: 8,
  completed: 9,
} as const;

export const STATUS_NAMES: Readonly<Record<number, string>> = {
  1: 'Created',
  2: 'Running',
  3: 'Cancelled',
  4: 'Failed',
  5: 'Pending',
  6: 'Ended unexpectedly',
  7: 'Succeeded',
  8: 'Stopping',
  9: 'Completed',
};

export const FINAL_STATUSES: readonly number[] = [
  Status.cancelled,
  Status.failed,
  Status.endedUnexpectedly,
  Status.succeeded,
  Status.completed,
];

/** Started, and not yet ended. */
export const UNFINISHED_STATUSES = [Status.running, Status.pending, Status.stopping] as const;

export function statusName(status: number): string {
  return STATUS_NAMES[status] ?? `Status ${status}`;
}

export function isFinal(status: number): boolean {
  return FINAL_STATUSES.includes(status);
}

/** It failed, was stopped or was lost. */
export function isResumable(status: number): boolean {
  return isFinal(status) && status !== Status.succeeded && status !== Status.completed;
}

export const MessageType = {
  preValidate: 10,
  postValidate: 20,
  preExecute: 30,
  postExecute: 40,
  progress: 60,
  information: 70,
  warning: 110,
  error: 120,
  taskFailed: 130,
} as const;

export const MESSAGE_TYPE_NAMES: Readonly<Record<number, string>> = {
  10: 'Pre-validate',
  20: 'Post-validate',
  30: 'Pre-execute',
  40: 'Post-execute',
  50: 'Status change',
  60: 'Progress',
  70: 'Information',
  80: 'Variable',
  90: 'Diagnostic',
  100: 'Query cancel',
  110: 'Warning',
  120: 'Error',
  130: 'Task failed',
  140: 'DiagnosticEx',
  200: 'Custom',
  400: 'NonDiagnostic',
};

export function messageTypeName(type: number): string {
  return MESSAGE_TYPE_NAMES[type] ?? 'Unknown';
}

/** The `@object_type` of a parameter. */
export const ParameterObjectType = { project: 20, package: 30, system: 50 } as const;

export const OBJECT_TYPE_NAMES: Readonly<Record<number, string>> = {
  20: 'project',
  30: 'package',
  50: 'system',
};

export const LoggingLevel = {
  none: 0,
  basic: 1,
  performance: 2,
  verbose: 3,
  runtimeLineage: 4,
  customized: 100,
} as const;

export const LOGGING_LEVEL_NAMES: Readonly<Record<number, string>> = {
  0: 'None',
  1: 'Basic',
  2: 'Performance',
  3: 'Verbose',
  4: 'RuntimeLineage',
  100: 'Customized',
};
