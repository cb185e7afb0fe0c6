// The benchmark's sandbox. It takes orders from the process that forked it.
import type { Account } from '../src/sandbox/accounts.ts';
import { setTimeout } from 'node:timers/promises';
import type { BulkHistory, HeldRun } from '../src/sandbox/catalog/controls.ts';
import { startSandbox } from '../src/sandbox/sandbox.ts';
import { SAMPLES_DIRECTORY } from '../test/support/sandbox.ts';

const TICK_MS = 20;

const packages = Number(process.argv[2]);
const sandbox = await startSandbox({ samplesDirectory: SAMPLES_DIRECTORY, fast: true, packages });
const controls = sandbox.controls!;
const held: Promise<HeldRun>[] = [];

const operations = {
  address: (account: Account = 'administrator') => sandbox.address(account),
  addHistory: (history: BulkHistory) => controls.addHistory(history),
  holdNextRun: () => void held.push(controls.holdNextRun()),
  /** Makes every held run log at a steady rate, and then succeed. */
  async logSteadily({ messages, perSecond }: { messages: number; perSecond: number }) {
    const runs = await Promise.all(held.splice(0));
    const start = performance.now();
    for (let written = 0; written < messages; await setTimeout(TICK_MS)) {
      const due = Math.min(messages, ((performance.now() - start) / 1000) * perSecond);
      for (; written < due; written++) {
        const text = `Load:Information: Wrote batch ${written} to the staging table.`;
        runs.forEach((run) => run.log({ text }));
      }
    }
    runs.forEach((run) => run.setStatus(7));
    return { perSecond: messages / ((performance.now() - start) / 1000) };
  },
};

export type Operations = typeof operations;

process.on('message', async ({ name, argument }) => {
  process.send!({ result: await operations[name](argument) });
});
process.on('disconnect', () => process.exit());
process.send!('ready');
