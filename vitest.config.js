import { defineConfig } from 'vitest/config';
import { faultCount } from './test/support/fault-count.js';

const MINUTE = 60_000;

/** Slow proofs over many inputs, servers or faults. They lie beside the code's other tests, and `npm test` leaves them to CI. */
const PROOFS = [
  'test/{unit,sandbox}/**/{faults,fuzz,corpus,text-properties,clean-run}.test.ts',
  'test/sandbox/cli/{secrets,awkward-text}.test.ts',
  'test/sandbox/**/{versions,editions,doctor,assumptions}.test.ts',
  'test/sandbox/**/{cost,cold-start,long-history,limits}.test.ts',
  'test/sandbox/**/{slow-reads,lost-replies,lost-state}.test.ts',
  // These start a process for each case. `npm test` keeps those of `test/sandbox/cli/`.
  'test/sandbox/**/{cli,command,command-line,*-command,*-commands}.test.ts',
  'test/sandbox/**/{children,mcp,overrides,show-and-diff}.test.ts',
];

/** Tiers are named for what they need: nothing, a sandbox, outside programs, Wine, an editor, npm. */
function tier(name, timeout, options = {}) {
  return {
    test: {
      name,
      include: [`test/${name}/**/*.test.ts`],
      testTimeout: timeout,
      hookTimeout: timeout,
      expect: { poll: { timeout: MINUTE } },
      ...options,
    },
  };
}

export default defineConfig({
  test: {
    // The default leaves one core idle, which on a small machine is half of them.
    maxWorkers: '100%',
    ...(process.env.SSIS_FAULT_RUNS && { reporters: ['dot', faultCount] }),
    projects: [
      tier('unit', MINUTE, { exclude: PROOFS }),
      tier('sandbox', 2 * MINUTE, { exclude: PROOFS }),
      tier('proofs', 5 * MINUTE, { include: PROOFS }),
      tier('judges', 5 * MINUTE),
      // The Windows account is stored once for all of Wine.
      tier('wine', 2 * MINUTE, { fileParallelism: false }),
      tier('editor', 10 * MINUTE, { fileParallelism: false }),
      // Packing builds dist/ afresh, under any other file that is reading it.
      tier('release', 10 * MINUTE, { fileParallelism: false }),
    ],
  },
});
