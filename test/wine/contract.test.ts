import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { connect } from '../../src/connection/connect.ts';
import { CancelledError } from '../../src/core/errors.ts';
import { aborted, startScriptedServer, WINDOWS_USER } from '../support/wire/scripted-server.ts';
import { transportContract, type Opener } from '../support/wire/transport-contract.ts';
import { bridgeAs, servePipe, sharedMemoryOf } from './support.ts';

const pipes = new Map<string, ReturnType<typeof servePipe>>();
afterAll(async () => {
  for (const close of await Promise.all(pipes.values())) {
    await close();
  }
});

/** Each port becomes an instance of its own. */
const throughSharedMemory: Opener = async (profile, password) => {
  const [, port] = profile.server.split(',');
  const instance = `PORT${port}`;
  pipes.set(port, pipes.get(port) ?? servePipe(sharedMemoryOf(instance), Number(port)));
  await pipes.get(port);
  return connect(
    { ...profile, server: `MYPC\\${instance}`, authenticationType: 'Integrated' },
    {},
    { bridgeLauncher: bridgeAs(WINDOWS_USER, password) },
  );
};

// Wine's NTLM cannot bind a sign-in to a TLS channel.
transportContract(throughSharedMemory, { hasTls: false });

test('a cancel reaches a server that has said nothing', async () => {
  const server = await startScriptedServer({ password: 'p' });
  onTestFinished(() => server.close());
  const profile = { server: `127.0.0.1,${server.port}`, encrypt: 'Optional' } as const;
  const connection = await throughSharedMemory({ ...profile, trustServerCertificate: false }, 'p');
  onTestFinished(() => connection.close());

  const stop = new AbortController();
  let wasCancelled = false;
  const silent = server.script(async (_, { signal }) => {
    stop.abort();
    await aborted(signal);
    wasCancelled = true;
  });
  await expect(connection.query(silent, {}, stop)).rejects.toThrow(CancelledError);
  await vi.waitFor(() => expect(wasCancelled).toBe(true), 30_000);
});
