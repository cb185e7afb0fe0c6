import * as vscode from 'vscode';
import { CancelledError, messageOf } from '../../core/errors.ts';
import type { Reading } from '../../core/overview/messages.ts';
import { DEFAULT_HOURS, readOverview } from '../../core/overview/overview.ts';
import { maskPasswords } from '../../core/secrets.ts';
import type { Server } from '../connections/server.ts';
import type { Services } from '../services.ts';

const TIMELINE_RUNS = 5000;
/** How often it is checked whether a reading is due, which asks no server anything. */
const TICK_MS = 10_000;

interface Entry {
  reading: Reading;
  restingSince: number;
  isAsking: boolean;
  /** A run ended while it was being read. */
  isOutdated?: boolean;
}

/** The latest overview of each server that is signed in, for the page and the icon's count. */
export class Overviews {
  hours: number = DEFAULT_HOURS;

  private readonly changes = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changes.event;

  private readonly entries = new WeakMap<Server, Entry>();
  private isPageOpen = false;

  constructor(private readonly services: Services) {
    const timer = setInterval(() => this.readWhatIsDue(), TICK_MS);
    services.context.subscriptions.push(
      { dispose: () => clearInterval(timer) },
      services.servers.onDidChange(() => {
        this.changes.fire();
        this.readWhatIsDue();
      }),
      services.runs.onDidEnd(({ run }) => this.afterRun(run.server)),
    );
  }

  of(server: Server): Reading {
    const waiting: Reading = { state: server.isSignedIn() ? 'reading' : 'signed-out' };
    return this.entries.get(server)?.reading ?? waiting;
  }

  /** The page needs a timeline, and its period ends with it. */
  setPageOpen(isOpen: boolean): void {
    this.isPageOpen = isOpen;
    if (isOpen || this.hours !== DEFAULT_HOURS) {
      this.setHours(DEFAULT_HOURS);
    }
  }

  setHours(hours: number): void {
    this.hours = hours;
    this.services.servers.all().forEach((server) => this.entries.delete(server));
    this.changes.fire();
    this.updateAll();
  }

  updateAll(): void {
    this.services.servers.all().forEach((server) => this.update(server));
  }

  /** Never signs in. */
  update(server: Server): void {
    if (server.isSignedIn()) {
      void this.read(server);
    } else if (this.entries.delete(server)) {
      this.changes.fire();
    }
  }

  /** On the user's word, so it may sign in. */
  async read(server: Server): Promise<void> {
    const entry: Entry = { reading: this.of(server), restingSince: Date.now(), isAsking: true };
    this.entries.set(server, entry);
    const reading = await this.ask(server);
    // Only the answer to the latest request is kept.
    if (this.entries.get(server) === entry) {
      this.entries.set(server, { reading, restingSince: Date.now(), isAsking: false });
      this.changes.fire();
      if (entry.isOutdated && reading.state === 'read') {
        this.update(server);
      }
    }
  }

  /** Runs that end together make one more read, and never two at once. */
  private afterRun(server: Server): void {
    const entry = this.entries.get(server);
    if (entry?.isAsking) {
      entry.isOutdated = true;
    } else if (entry) {
      this.update(server);
    }
  }

  private async ask(server: Server): Promise<Reading> {
    const options = { hours: this.hours, timelineRuns: this.isPageOpen ? TIMELINE_RUNS : 0 };
    try {
      return { state: 'read', overview: await readOverview(await server.catalog(), options) };
    } catch (error) {
      if (error instanceof CancelledError) {
        return { state: 'signed-out' };
      }
      this.services.log.warn(`Could not read the overview of ${server.name}: ${messageOf(error)}`);
      return { state: 'unreadable', problem: maskPasswords(messageOf(error)) };
    }
  }

  private readWhatIsDue(): void {
    const minutes = vscode.workspace.getConfiguration('ssis.overview').get('refreshMinutes', 5);
    const isDue = (entry: Entry | undefined): boolean => {
      if (!entry || entry.reading.state === 'signed-out') {
        return minutes > 0 || this.isPageOpen;
      }
      const everyMs = (this.isPageOpen ? Math.min(minutes, 1) : minutes) * 60_000;
      return minutes > 0 && Date.now() - entry.restingSince >= everyMs;
    };
    for (const server of this.services.servers.all()) {
      const entry = this.entries.get(server);
      if (!entry?.isAsking && isDue(entry)) {
        this.update(server);
      }
    }
  }
}
