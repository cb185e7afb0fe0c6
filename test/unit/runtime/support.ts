import { beforeAll, expect } from 'vitest';
import { buildIspac } from '../../../src/core/packages/build-ispac.ts';
import { readPackage } from '../../../src/core/packages/read-package.ts';
import { readIspac } from '../../../src/core/packages/read-project.ts';
import { runPackage } from '../../../src/sandbox/runtime/run.ts';
import { sampleDatabaseScript } from '../../../src/sandbox/runtime/sample-database.ts';
import { toSql } from '../../../src/sandbox/runtime/conversions.ts';
import { hurriedClock } from '../../support/hurried-clock.ts';
import { sampleFiles } from '../../support/samples.ts';
import { testEngine } from '../engine/support.ts';

/** The runtime on an engine that holds the sample database. */
export function testRuntime() {
  const { engine, rows, run: runSql } = testEngine();
  beforeAll(async () => {
    for (const batch of sampleDatabaseScript(2027)) {
      expect((await runSql(batch)).errors).toEqual([]);
    }
  });

  async function start(project, packageName, options) {
    const { values = {}, operation = runPackage, onEvent, ...host } = options;
    const [events, statistics, phases, sent] = [[], [], [], []];
    const outcome = await operation({
      project,
      packageName,
      executionId: 42n,
      userName: 'CORP\\admin',
      machineName: 'SANDBOX',
      loggingLevel: 1,
      clock: hurriedClock(),
      utcOffsetMinutes: 0,
      paceMs: 0,
      signal: new AbortController().signal,
      sink: {
        event(event) {
          events.push(event);
          onEvent?.(event);
        },
        executableFinished: (statistic) => statistics.push(statistic),
        componentPhase: (phase) => phases.push(phase),
        rowsSent: (statistic) => sent.push(statistic),
      },
      parameterValue: (_, name) => (name in values ? toSql(values[name]) : undefined),
      openSampleSession: () => engine.connect('CORP\\admin', 'Shop'),
      ...host,
    });
    const ofType = (type) => events.filter((event) => event.messageType === type);
    return {
      outcome,
      events,
      statistics,
      phases,
      sent,
      errors: ofType(120).map(({ message }) => message),
      warnings: ofType(110).map(({ message }) => message),
      /** What started, but for the package itself. */
      ran: ofType(30)
        .slice(1)
        .map(({ messageSourceName }) => messageSourceName),
    };
  }

  /** `edit` changes the package's text first. */
  function runSample(path, { edit = (text) => text, ...options } = {}) {
    const [folder, projectName, name] = path.split('/');
    const files = sampleFiles(`${folder}/${projectName}`);
    files.set(name, Buffer.from(edit(files.get(name).toString())));
    return start(readIspac(buildIspac(files)), name, options);
  }

  function runText(text, { others = {}, ...options } = {}) {
    const packages = Object.entries({ 'Main.dtsx': text, ...others }).map(([fileName, xml]) => ({
      fileName,
      package: readPackage(xml),
    }));
    const project = { name: 'Test', parameters: [], connections: [], packages };
    return start(project, 'Main.dtsx', options);
  }

  return { rows, runSql, runSample, runText };
}
