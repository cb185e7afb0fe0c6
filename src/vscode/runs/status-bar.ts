import * as vscode from 'vscode';
import { isFinal, statusName } from '../../core/catalog/codes.ts';
import { serverLabel } from '../ui/server-label.ts';
import { withoutIcons } from '../ui/text.ts';
import type { FollowedRun, RunStore } from './run-store.ts';

export function describeProgress({ state, interruption }: FollowedRun): string {
  return interruption ?? (state ? statusName(state.status) : 'Starting');
}

/** One item for the runs that are being followed, hidden when there are none. */
export function showRunsInStatusBar(runs: RunStore): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('ssis.runs', vscode.StatusBarAlignment.Left);
  item.name = 'SSIS Runs';
  item.command = 'ssis.showRunOutput';

  runs.onDidChange(() => {
    const followed = runs.all();
    void vscode.commands.executeCommand('setContext', 'ssis.isFollowing', followed.length > 0);
    const [first] = followed;
    if (!first) {
      item.hide();
      return;
    }
    const summary =
      followed.length === 1
        ? `${first.path.package}: ${describeProgress(first)}`
        : `${followed.length} SSIS runs`;
    item.text = `$(${iconFor(followed)}) ${withoutIcons(summary)}`;
    item.tooltip = followed.map(describeRun).join('\n');
    item.show();
  });
  return item;
}

function iconFor(followed: FollowedRun[]): string {
  if (followed.some((run) => run.interruption === 'Reconnecting')) {
    return 'debug-disconnect';
  }
  return followed.every(({ state }) => state && isFinal(state.status)) ? 'output' : 'sync~spin';
}

function describeRun(run: FollowedRun): string {
  const place = `execution ${run.executionId} on ${serverLabel(run.server)}`;
  return `${run.path.package}: ${describeProgress(run)} (${place})`;
}
