// The sandbox in a process of its own, so that its work and memory are not counted as the client's.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { openCatalog } from '../src/core/catalog/catalog.ts';
import { connectWithString } from '../src/connection/connect.ts';
import type { Account } from '../src/sandbox/accounts.ts';
import { startFaultProxy } from '../test/support/fault-proxy.ts';
import type { Operations } from './serve.ts';

export async function startServer(packages = 0) {
  const child = fork(new URL('serve.ts', import.meta.url), [String(packages)]);
  await once(child, 'message');
  async function call<Name extends keyof Operations>(
    name: Name,
    argument?: Parameters<Operations[Name]>[0],
  ): Promise<Awaited<ReturnType<Operations[Name]>>> {
    child.send({ name, argument });
    return (await once(child, 'message'))[0].result;
  }

  const { port, connectionString } = await call('address');
  const opened: { close(): Promise<unknown> }[] = [];
  async function open(text: string) {
    const connection = await connectWithString(text);
    opened.unshift(connection);
    return openCatalog(connection);
  }
  return {
    call,
    connect: () => open(connectionString),
    /** With the round trips and bytes that it costs from now on. */
    async connectCounted(account?: Account) {
      const proxy = await startFaultProxy(port);
      opened.unshift(proxy);
      const catalog = await open(proxy.route((await call('address', account)).connectionString));
      proxy.resetCounts();
      return { catalog, proxy };
    },
    async stop() {
      for (const each of opened) {
        await each.close();
      }
      child.disconnect();
    },
  };
}

export type BenchServer = Awaited<ReturnType<typeof startServer>>;
