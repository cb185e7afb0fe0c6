import * as vscode from 'vscode';
import { samePackage, type PackagePath, type ProjectPath } from '../../core/catalog/paths.ts';
import { isRunning, listRuns } from '../../core/history/runs.ts';
import { followRun, type RunEvent, type RunState } from '../../core/runs/follow/follow.ts';
import { interruptionOf, type Interruption } from '../../core/runs/follow/watch.ts';
import type { Server } from '../connections/server.ts';
import type { SeenRun, SeenRuns } from './seen-runs.ts';

/** All that a command needs to act on a run. */
export interface RunTarget {
  server: Server;
  executionId: string;
  /** The child package whose part in the execution is meant. Only its errors are its own. */
  child?: string;
}

export function targetOf(server: Server, { id, path, parent }: SeenRun): RunTarget {
  return { server, executionId: id, child: parent && path.package };
}

export interface FollowOptions {
  /** It was matched by caller and package, and may be another run. */
  probable?: boolean;
  /** No notification at the end: the user did not start it here, or is told in another way. */
  quiet?: boolean;
}

export interface FollowedRun extends RunTarget, FollowOptions {
  readonly path: PackagePath;
  /** Undefined until the first poll is answered. */
  state: RunState | undefined;
  interruption?: Interruption;
}

export interface RunEnding {
  run: FollowedRun;
  /** Why following ended before the run was seen to. `CancelledError` when the user said so. */
  failure?: unknown;
}

/** How many of a package's latest runs `recheck` reads. */
const RECHECKED_RUNS = 10;

/** What this window knows of runs: those that it follows, and those that it has seen. Every view observes it. */
export class RunStore implements vscode.Disposable {
  private readonly following = new Map<FollowedRun, AbortController>();
  private readonly unfinished = new WeakMap<Server, SeenRun[]>();
  private readonly begun = new vscode.EventEmitter<FollowedRun>();
  private readonly events = new vscode.EventEmitter<{ run: FollowedRun; event: RunEvent }>();
  private readonly changes = new vscode.EventEmitter<FollowedRun>();
  private readonly ended = new vscode.EventEmitter<RunEnding>();
  private readonly seen = new vscode.EventEmitter<SeenRuns>();
  private readonly unfinishedChanges = new vscode.EventEmitter<{
    server: Server;
    path: PackagePath;
  }>();

  readonly onDidBegin = this.begun.event;
  /** Each status, message and reconnection. */
  readonly onEvent = this.events.event;
  /** A run was added or removed, or its state changed. */
  readonly onDidChange = this.changes.event;
  /** Once for each run, after its last message. */
  readonly onDidEnd = this.ended.event;
  /** Whatever was given to `record`, and each status of a followed run. */
  readonly onDidSee = this.seen.event;
  /** `unfinishedOf` gives another answer for this package. */
  readonly onDidChangeUnfinished = this.unfinishedChanges.event;

  /** Takes note of runs that were read. `scope` says that they include all that are running there. */
  record(server: Server, executions: readonly SeenRun[], scope?: ProjectPath | PackagePath): void {
    const before = this.unfinishedOf(server);
    const isFollowed = ({ id }: SeenRun): boolean =>
      this.find({ server, executionId: id }) !== undefined;
    const isOutdated = (known: SeenRun): boolean =>
      executions.some((run) => isSameRun(run, known)) ||
      // A followed one may have started since the read.
      (scope !== undefined && isWithin(known.path, scope) && !isFollowed(known));
    const after = [...before.filter((run) => !isOutdated(run)), ...executions.filter(isRunning)];
    this.unfinished.set(server, after);

    for (const { path } of [...missingFrom(before, after), ...missingFrom(after, before)]) {
      this.unfinishedChanges.fire({ server, path });
    }
    this.seen.fire({ server, executions });
  }

  /** The runs that had not ended when they were last read, followed or not. */
  unfinishedOf(server: Server, path?: PackagePath): SeenRun[] {
    const all = this.unfinished.get(server) ?? [];
    return path ? all.filter((run) => samePackage(run.path, path)) : all;
  }

  /** Reads what a package is doing now. One round trip. */
  async recheck(server: Server, path: PackagePath): Promise<void> {
    const { runs } = await listRuns(await server.catalog(), { scope: path }, RECHECKED_RUNS);
    this.record(server, runs, path);
  }

  all(): FollowedRun[] {
    return [...this.following.keys()];
  }

  find({ server, executionId }: RunTarget): FollowedRun | undefined {
    return this.all().find((run) => run.server.id === server.id && run.executionId === executionId);
  }

  /** Follows it from its first message, unless it is followed already. */
  follow(target: RunTarget, path: PackagePath, options: FollowOptions = {}): FollowedRun {
    const existing = this.find(target);
    if (existing) {
      return existing;
    }
    const { server, executionId } = target;
    const run = { server, executionId, path, ...options, state: undefined };
    const controller = new AbortController();
    this.following.set(run, controller);
    this.begun.fire(run);
    this.changes.fire(run);
    void this.watch(run, controller.signal);
    return run;
  }

  /** The run itself goes on. */
  stopFollowing(run: FollowedRun): void {
    this.following.get(run)?.abort();
  }

  /** Tells nobody: a window that is closing has not stopped following on the user's word. */
  dispose(): void {
    const { begun, events, changes, ended, seen, unfinishedChanges } = this;
    vscode.Disposable.from(begun, events, changes, ended, seen, unfinishedChanges).dispose();
    this.following.forEach((controller) => controller.abort());
  }

  private async watch(run: FollowedRun, signal: AbortSignal): Promise<void> {
    const ending: RunEnding = { run };
    try {
      const catalog = await run.server.catalog();
      await followRun(catalog, run.executionId, (event) => this.apply(run, event), { signal });
    } catch (error) {
      ending.failure = error;
    }
    this.following.delete(run);
    this.changes.fire(run);
    this.ended.fire(ending);
  }

  private apply(run: FollowedRun, event: RunEvent): void {
    if (event.kind === 'status') {
      run.state = event.state;
      this.record(run.server, [{ ...event.state, id: run.executionId, path: run.path }]);
    }
    run.interruption = event.kind === 'reconnecting' ? interruptionOf(event) : undefined;
    this.events.fire({ run, event });
    if (event.kind !== 'messages') {
      this.changes.fire(run);
    }
  }
}

/** A child has its parent's id. */
function isSameRun(first: SeenRun, second: SeenRun): boolean {
  return first.id === second.id && samePackage(first.path, second.path);
}

function isWithin(path: PackagePath, scope: ProjectPath | PackagePath): boolean {
  return samePackage(path, { package: path.package, ...scope });
}

/** Those of `runs` that `others` lacks, or has in another status. */
function missingFrom(others: SeenRun[], runs: SeenRun[]): SeenRun[] {
  return runs.filter(
    (run) => !others.some((other) => isSameRun(run, other) && run.status === other.status),
  );
}
