// What surrounds the bridge. The C# itself runs in the judges' tier, on Mono.
import { expect, test } from 'vitest';
import { explainFailure } from '../../../src/connection/bridge/explain.ts';
import {
  CONSTRAINED_LANGUAGE_EXIT_CODE,
  powerShellLauncher,
} from '../../../src/connection/bridge/launcher.ts';
import { sqlClientConnectionString } from '../../../src/connection/bridge/settings.ts';
import { connect } from '../../../src/connection/connect.ts';
import { parseConnectionString } from '../../../src/connection/connection-string.ts';

const profileOf = (text: string) => parseConnectionString(text).profile;

function connectThrough(command: string, ...args: string[]) {
  return connect(profileOf('Server=etl'), {}, { bridgeLauncher: { command, args, env: {} } });
}

test('starts Windows PowerShell by its full path, with nothing of the profile in view', () => {
  const env = { SystemRoot: 'D:/Win', PSModulePath: 'seven', Lib: 'D:/gone' };
  const launcher = powerShellLauncher('win32', env);
  expect(launcher.command).toMatch(/^D:.Win.System32.WindowsPowerShell.v1\.0.powershell\.exe$/);
  expect(Object.keys(launcher.env)).toEqual(['SystemRoot', 'SSIS_BRIDGE_SOURCE']);
  // Windows PowerShell mangles double quotes in its arguments.
  expect(launcher.args.join(' ')).not.toContain('"');
});

test('offers a password on other systems', () => {
  expect(() => powerShellLauncher('linux')).toThrow(/needs Windows.*its password/);
});

test.for([
  [`process.exit(${CONSTRAINED_LANGUAGE_EXIT_CODE})`, 'Constrained Language Mode'],
  ['console.log("banner"); console.error("no\\ncompiler"); process.exit(1)', '(no compiler)'],
])('explains a helper that runs %s', async ([script, words]) => {
  await expect(connectThrough(process.execPath, '-e', script)).rejects.toMatchObject({
    failure: 'sign-on-unavailable',
    problem: expect.stringContaining(words),
    nextStep: expect.stringContaining('password'),
  });
});

test('explains a PowerShell that is not there', async () => {
  await expect(connectThrough('./no-such-program')).rejects.toThrow('could not be started');
});

test.for([
  ['etl\\DW', 'etl\\DW'],
  ['etl:1500', 'etl,1500'],
  ['tcp:etl', '"tcp:etl"'],
  ['np:etl', '"np:etl"'],
  ['.\\DW', 'localhost\\DW'],
])('gives SqlClient %s as %s', ([server, source]) => {
  const text = sqlClientConnectionString(profileOf(`Server=${server}`));
  expect(text).toContain(`Data Source=${source};Integrated Security=true;Encrypt=true;`);
});

test.for(['Encrypt=Strict', 'ServerCertificate=a.pem', 'HostNameInCertificate=b'])(
  'refuses %s, which that SqlClient lacks',
  (pair) => {
    expect(() => sqlClientConnectionString(profileOf(`Server=etl;${pair}`))).toThrow('cannot use');
  },
);

test.for([
  [11_001, 20, 'name-not-found'],
  [-1, 20, 'name-not-found'],
  [53, 20, 'name-not-found'],
  [1225, 20, 'refused'],
  [258, 20, 'timed-out'],
  [-2, 11, 'timed-out'],
  [-2_146_893_019, 20, 'certificate'],
  [18_456, 14, 'login'],
  [0, 11, 'sign-on-unavailable'],
] as const)("takes Windows' error %d of severity %d for %s", ([number, severity, failure]) => {
  const errors = [{ number, severity, text: 'in any language', line: 0 }];
  const reported = { text: '', errors, systemCode: 0, isTls: false, isOpen: false };
  expect(explainFailure(profileOf('Server=etl\\DW'), reported)).toMatchObject({
    failure,
    codes: number === 0 ? [] : [`error ${number}`],
  });
});
