// Windows programs, under the Wine that scripts/wine.sh has prepared.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT_DIRECTORY } from '../support/sandbox.ts';

const folder = process.env.SSIS_WINE;
if (!folder) {
  throw new Error('These tests need Wine around them. Use npm run test:wine.');
}
const STAND_IN = join(folder, 'stand-in/powershell.exe');

export const sharedMemoryOf = (instance: string) => `SQLLocal\\${instance}`;

/** Opens a pipe of SQL Server's in front of a port that no client is told of. Gives its closer. */
export async function servePipe(name: string, port: number) {
  const relay = spawn('wine64', [STAND_IN, 'serve', name, String(port)]);
  await once(relay.stdout, 'data');
  return async () => {
    relay.kill();
    await once(relay, 'exit');
  };
}

export function signedInAs(user: string, password: string) {
  return { ...process.env, WINE_USER: user, WINE_PASSWORD: password };
}

export function bridgeAs(user: string, password: string) {
  return { command: 'wine64', args: [STAND_IN], env: signedInAs(user, password) };
}

/** The built command line on Windows' Node, which under Wine can write to a file but not to our pipes. */
export async function runWindowsCli(args: string[], env: NodeJS.ProcessEnv) {
  const cwd = mkdtempSync(join(folder, 'run-'));
  const files = ['stdout', 'stderr'].map((name) => join(cwd, name));
  const outputs = files.map((file) => openSync(file, 'w'));
  const command = [join(folder, 'node/node.exe'), join(ROOT_DIRECTORY, 'dist/cli.js'), ...args];
  const child = spawn('wine64', command, { cwd, env, stdio: ['ignore', ...outputs] });
  const [code] = await once(child, 'exit');
  outputs.forEach((output) => closeSync(output));
  const [stdout, stderr] = files.map((file) => readFileSync(file, 'utf8'));
  return { code, stdout, stderr };
}

/** Wine shows the whole file system as drive Z. */
export const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`;
