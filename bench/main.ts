// Prints the table in docs/development/performance.md. Name sections to run only those.
import { cpus } from 'node:os';
import { browsing, busyProject, hiddenRuns } from './browsing.ts';
import { checkingPackages } from './checks.ts';
import { millionInEditor } from './editor.ts';
import { tableRow, type Figure } from './figures.ts';
import { following, longLog, manyRuns, quietRun, starting } from './following.ts';
import { loading } from './loading.ts';
import { overview } from './overview.ts';
import { manyPackages, readingPackages } from './packages.ts';
import { planningResumes } from './resume.ts';
import { checkingScripts } from './scripts.ts';
import { startServer, type BenchServer } from './server.ts';

function onFreshServer(measure: (server: BenchServer) => AsyncIterable<Figure>) {
  return async function* () {
    const server = await startServer();
    yield* measure(server);
    await server.stop();
  };
}

const SECTIONS: Record<string, () => Iterable<Figure> | AsyncIterable<Figure>> = {
  start: onFreshServer(starting),
  follow: onFreshServer((server) => following(server, { messages: 50_000, perSecond: 2000 })),
  'follow-10x': onFreshServer((server) =>
    following(server, { messages: 500_000, perSecond: 5000 }),
  ),
  many: onFreshServer(manyRuns),
  quiet: onFreshServer(quietRun),
  long: onFreshServer(longLog),
  browse: browsing,
  'busy-project': busyProject,
  'hidden-runs': hiddenRuns,
  overview,
  packages: readingPackages,
  'many-packages': manyPackages,
  checks: checkingPackages,
  resume: planningResumes,
  scripts: checkingScripts,
  load: loading,
  editor: onFreshServer(millionInEditor),
};

const args = process.argv.slice(2);
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}\n`);
console.log('| Work | Measured | Baseline | Target |\n| --- | --- | --- | --- |');
for (const name of args.length > 0 ? args : Object.keys(SECTIONS)) {
  for await (const figure of SECTIONS[name]()) {
    console.log(tableRow(figure));
  }
}
