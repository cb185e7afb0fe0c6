import type * as vscode from 'vscode';
import type { Catalog } from '../../core/catalog/catalog.ts';
import { noticesFor } from '../../core/catalog/notices.ts';
import { messageOf } from '../../core/errors.ts';
import { wasTooSlow } from '../../core/faults.ts';
import { isRunning, listRuns, type RunFilter, type RunPage } from '../../core/history/runs.ts';
import { readUsualRunTimes } from '../../core/history/usual.ts';
import { commandLink } from '../commands.ts';
import type { Server } from '../connections/server.ts';
import type { RunStore, RunTarget } from './run-store.ts';
import { noteRow, type Row, type RowTree } from '../ui/row-tree.ts';
import { icon } from '../ui/status-icon.ts';
import { runRow } from './run-row.ts';
import type { SeenRun } from './seen-runs.ts';

export interface ListContext {
  tree: RowTree;
  log: vscode.LogOutputChannel;
  runs: RunStore;
  pageSize: number;
}

export interface MoreRow extends Row {
  showMore(): Promise<void>;
}

/** The row above a paged list of runs: a server in the Runs view, or a package's history. */
export class RunList implements Row {
  readonly key: string | undefined;
  /** What is on show. Undefined before the first read and after a failed one. */
  private shown: RunPage | undefined;
  /** What `poll` got, which waits for the tree to ask for it. */
  private fresh: Promise<RunPage> | undefined;
  private lastRead: readonly SeenRun[] = [];
  private readonly usualMs = new Map<string, number | undefined>();
  private count: number;
  private isPolling = false;
  private isPollWanted = false;

  constructor(
    readonly server: Server,
    readonly look: Row['look'],
    readonly filter: RunFilter,
    private readonly context: ListContext,
  ) {
    this.key = this.isHistory ? undefined : server.id;
    this.count = context.pageSize;
  }

  get isLoaded(): boolean {
    return this.shown !== undefined;
  }

  /** Whether its latest read had the run, in that status. */
  hasRead({ id, status }: SeenRun): boolean {
    return this.lastRead.some((run) => run.id === id && run.status === status);
  }

  readonly children = async (): Promise<Row[]> => {
    const { fresh } = this;
    this.fresh = this.shown = undefined;
    const page = await (fresh ?? this.read());
    this.shown = page;
    const options = {
      namesPackage: !this.isHistory,
      usualMs: this.usualMs,
      isFollowed: (target: RunTarget) => this.context.runs.find(target) !== undefined,
    };
    const rows = page.runs.map((run) => runRow(this.server, run, options));
    return [...rows, ...(await this.closingRows(page))];
  };

  /** Reads again, and replaces the rows only if there is news. A burst of calls makes one more read. */
  async poll(): Promise<void> {
    this.isPollWanted = true;
    if (this.isPolling) {
      return;
    }
    this.isPolling = true;
    let reading: Promise<RunPage> | undefined;
    try {
      while (this.isPollWanted) {
        this.isPollWanted = false;
        reading = this.read();
        this.showPolled(await reading);
      }
    } catch (error) {
      this.context.log.warn(`Could not read the runs of ${this.server.name}: ${messageOf(error)}`);
      // Stale rows would pass for the truth, so a second failure shows as a row and ends the polls.
      // A read that was too slow gets no second try.
      this.fresh = wasTooSlow(error) ? reading : undefined;
      this.context.tree.refresh(this);
    } finally {
      this.isPolling = false;
    }
  }

  refresh(): void {
    this.fresh = undefined;
    this.context.tree.refresh(this);
  }

  private get isHistory(): boolean {
    return this.filter.scope !== undefined && 'package' in this.filter.scope;
  }

  private showPolled(page: RunPage): void {
    const { tree } = this.context;
    if (JSON.stringify(page) === JSON.stringify(this.shown)) {
      const active = tree.childrenOnShow(this).filter(({ look }) => look.words?.includes('active'));
      active.forEach((row) => tree.redraw(row));
    } else {
      this.fresh = Promise.resolve(page);
      tree.refresh(this);
    }
  }

  private async read(): Promise<RunPage> {
    const catalog = await this.server.catalog();
    // Until Show More is chosen, a package that has seldom run is not sought through all history.
    const onlyRecent = this.count === this.context.pageSize;
    const page = await listRuns(catalog, { ...this.filter, onlyRecent }, this.count);
    await this.learnUsualTimes(catalog, page);
    this.lastRead = page.runs;
    this.context.runs.record(this.server, page.runs);
    return page;
  }

  /** Once for each run that is going. The rows are of use without it. */
  private async learnUsualTimes(catalog: Catalog, { runs }: RunPage): Promise<void> {
    const ids = runs
      .filter((run) => isRunning(run) && !this.usualMs.has(run.id))
      .map(({ id }) => id);
    if (ids.length === 0) {
      return;
    }
    const found = await readUsualRunTimes(catalog, ids).catch((error: unknown) => {
      this.context.log.warn(`Could not read how long runs usually take: ${messageOf(error)}`);
    });
    ids.forEach((id) => this.usualMs.set(id, found?.get(id)));
  }

  private async closingRows({ runs, hasMore }: RunPage): Promise<Row[]> {
    const { features } = await this.server.catalog();
    const isFiltered = !this.isHistory && Object.values(this.filter).some(Boolean);
    const sought = hasMore ? 'No recent run' : 'No run';
    const none = isFiltered ? `${sought} matches the filter` : `${sought} on record`;
    const hidden = noticesFor(features).find(({ kind }) => kind === 'own-runs');
    return [
      ...(runs.length === 0 ? [noteRow(none)] : []),
      ...(hasMore ? [this.moreRow()] : []),
      ...(hidden ? [noteRow(hidden.summary, hidden.detail)] : []),
    ];
  }

  /** The row that asked is replaced, so the keyboard's place moves to the first of the new ones. */
  private async showMore(): Promise<void> {
    const { tree, pageSize } = this.context;
    const shownBefore = this.shown?.runs.length ?? 0;
    this.count += pageSize;
    this.refresh();
    const firstNew = (await tree.getChildren(this))[shownBefore];
    if (firstNew) {
      await tree.view.reveal(firstNew, { select: false, focus: true });
    }
  }

  private moreRow(): MoreRow {
    const row: MoreRow = {
      // A new key, so that the selection does not follow the row down the list.
      key: `more than ${this.count}`,
      look: { label: 'Show More', icon: icon('ellipsis') },
      showMore: () => this.showMore(),
    };
    row.look.command = commandLink('Show More', 'ssis.showMoreRuns', row);
    return row;
  }
}
