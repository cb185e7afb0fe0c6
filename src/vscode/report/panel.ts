import * as vscode from 'vscode';
import { LoggingLevel } from '../../core/catalog/codes.ts';
import { CancelledError, ExplainedError, messageOf } from '../../core/errors.ts';
import { packagesOfRun } from '../../core/report/drawings.ts';
import { ListedLines } from '../../core/report/listed-lines.ts';
import { watchReport } from '../../core/report/live.ts';
import {
  FROM_REPORT,
  type FromReport,
  type ReportAction,
  type ToReport,
} from '../../core/report/messages.ts';
import { withKnownRedirects } from '../../core/report/overlay.ts';
import type { RunReport } from '../../core/report/report.ts';
import type { Section } from '../../core/report/sections.ts';
import { readAftermath, tablesSections } from '../../core/report/tables.ts';
import { reportAsMarkdown } from '../../core/report/written.ts';
import type { RunMessage } from '../../core/runs/message.ts';
import { oneLine } from '../../core/text.ts';
import { runCommand } from '../commands.ts';
import { revealXml } from '../diagram/reveal.ts';
import type { RunTarget } from '../runs/run-store.ts';
import type { Services } from '../services.ts';
import { serverLabel } from '../ui/server-label.ts';
import { loadPage } from '../webviews/page.ts';
import { readSources, type Sources } from './sources.ts';

/** Owns what one report shows, because the page forgets it whenever its tab is hidden. */
export class ReportPanel {
  private readonly post: (message: ToReport) => void;
  private watching = new AbortController();
  private report: RunReport | undefined;
  private sources: Sources | undefined;
  private tables: Section[] = [];
  private drawnCount = 0;
  private lines = new ListedLines();
  private problem: string | undefined;

  constructor(
    private readonly services: Services,
    private readonly panel: vscode.WebviewPanel,
    private run: RunTarget,
    subject: string,
  ) {
    this.post = loadPage<ToReport, FromReport>(services, panel, {
      bundle: 'report',
      subject,
      schema: FROM_REPORT,
      onReady: () => this.postEverything(),
      onMessage: (message) => this.handle(message),
    });
    // Closing the sandbox or removing the connection leaves nothing to report on.
    const servers = services.servers.onDidChange(() => {
      if (!services.servers.get(run.server.id)) {
        panel.dispose();
      }
    });
    panel.onDidDispose(() => {
      servers.dispose();
      this.watching.abort();
      // This object can outlive its tab, and the lines are nearly all of its size.
      this.lines = new ListedLines();
    });
  }

  /** Reads the run from its beginning. Failures are shown on the page. */
  async watch(): Promise<void> {
    this.watching.abort();
    this.watching = new AbortController();
    const { signal } = this.watching;
    const { server, executionId } = this.run;
    this.lines = new ListedLines();
    this.drawnCount = 0;
    this.problem = undefined;
    this.postEverything();
    try {
      const listener = {
        report: (report: RunReport) => signal.aborted || this.show(report),
        messages: (messages: RunMessage[]) => this.lines.add(messages).forEach(this.post),
        connection: (problem?: string) => this.warn(problem),
      };
      const options = { serverName: serverLabel(server), signal };
      await watchReport(await server.catalog(), executionId, listener, options);
      // The watch ends with the run, and only then is it known how far each task got.
      if (this.report && !signal.aborted) {
        this.tables = tablesSections(await readAftermath(await server.catalog(), this.report));
        this.postTables();
      }
    } catch (error) {
      if (!signal.aborted) {
        this.fail(error);
      }
    }
  }

  private show(report: RunReport): void {
    this.report = report;
    this.panel.title = oneLine(`${report.execution.path.package} (Run ${report.execution.id})`);
    this.postReport();
    const packageNames = packagesOfRun(report);
    if (packageNames.length > this.drawnCount) {
      this.drawnCount = packageNames.length;
      this.draw(report, packageNames).catch((error: unknown) => this.fail(error));
    }
  }

  private async draw({ execution }: RunReport, packageNames: string[]): Promise<void> {
    const sources = await readSources(this.services, this.run.server, execution, packageNames);
    if (packageNames.length === this.drawnCount) {
      this.sources = sources;
      this.postDiagrams();
      this.postReport();
    }
  }

  private fail(error: unknown): void {
    if (!(error instanceof ExplainedError || error instanceof CancelledError)) {
      this.services.log.error(error instanceof Error ? error : String(error));
    }
    this.warn(messageOf(error));
  }

  private warn(text: string | undefined): void {
    this.problem = text;
    this.post({ type: 'problem', text });
  }

  private postEverything(): void {
    this.postReport();
    this.postDiagrams();
    this.postTables();
    this.warn(this.problem);
    this.lines.pieces().forEach(this.post);
  }

  private postReport(): void {
    const report = this.currentReport();
    if (report) {
      this.post({ type: 'report', report });
    }
  }

  private postDiagrams(): void {
    if (this.sources) {
      const { packages, caveat } = this.sources;
      this.post({ type: 'diagrams', diagrams: { packages, caveat } });
    }
  }

  private postTables(): void {
    this.tables.forEach((section) => this.post({ type: 'tables', section }));
  }

  private currentReport(): RunReport | undefined {
    return this.report && withKnownRedirects(this.report, this.sources?.packages ?? []);
  }

  private async handle(message: FromReport): Promise<unknown> {
    // An edited connection is a new object.
    const { server, executionId } = this.run;
    this.run = { server: this.services.servers.get(server.id) ?? server, executionId };
    switch (message.type) {
      case 'action':
        return this.perform(message.action);
      case 'reveal': {
        const uri = await this.sources?.documentOf(message.packageName);
        return uri && revealXml(uri, message.id, { panel: this.panel, focus: true });
      }
    }
  }

  private async perform(action: ReportAction): Promise<unknown> {
    const report = this.currentReport();
    const { run } = this;
    switch (action) {
      case 'copyMarkdown':
        return report && copyAsMarkdown(report, this.tables);
      case 'runAgain':
        return runCommand('ssis.runAgain', run);
      case 'resume':
        return runCommand('ssis.resumeFromFailure', run);
      case 'openFirstRun': {
        const executionId = report?.resumedFrom;
        return executionId && runCommand('ssis.openRunReport', { ...run, executionId });
      }
      case 'runVerbose':
        return runCommand('ssis.runAgain', { ...run, loggingLevel: LoggingLevel.verbose });
      case 'showErrors':
        return runCommand('ssis.showRunErrors', run);
      case 'stop':
        return runCommand('ssis.stopExecution', run);
      case 'openLastSuccess': {
        const executionId = report?.comparison?.lastSuccess.id;
        return executionId && runCommand('ssis.openRunReport', { ...run, executionId });
      }
      case 'retry':
        this.run.server.reset();
        return this.watch();
    }
  }
}

async function copyAsMarkdown(report: RunReport, more: Section[]): Promise<void> {
  await vscode.env.clipboard.writeText(reportAsMarkdown(report, more));
  vscode.window.setStatusBarMessage('Copied the report as Markdown.', 3000);
}
