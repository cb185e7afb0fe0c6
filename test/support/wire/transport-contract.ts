// What `SqlConnection` promises, checked on the driver and on the Windows bridge alike.
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import type { Profile } from '../../../src/connection/profile.ts';
import { CancelledError } from '../../../src/core/errors.ts';
import {
  bind,
  ConnectError,
  ReplyLostError,
  SqlServerError,
  type SqlConnection,
} from '../../../src/core/sql.ts';
import { startFaultProxy, type FaultProxy } from '../fault-proxy.ts';
import { makeCertificate } from './certificate.ts';
import {
  aborted,
  echo,
  message,
  selectNumber,
  startScriptedServer,
  type ScriptedServer,
} from './scripted-server.ts';
import { EXACT_FORMS, VALUE_FORMS } from './value-forms.ts';

const CONTRACT_PASSWORD = 'c0ntract';

export type Opener = (
  profile: Omit<Profile, 'authenticationType'>,
  password: string,
) => Promise<SqlConnection>;

const eventually = (check: () => void) => vi.waitFor(check, { timeout: 30_000 });
const failureOf = (promise: Promise<unknown>) => promise.catch((error) => error);

export function transportContract(opener: Opener, { hasTls = true } = {}) {
  let server: ScriptedServer;
  let proxy: FaultProxy;
  let connection: SqlConnection;
  let one: string;

  const open = (port: number, settings: Partial<Profile> = {}, password = CONTRACT_PASSWORD) =>
    opener(
      {
        server: `127.0.0.1,${port}`,
        encrypt: 'Optional',
        trustServerCertificate: false,
        ...settings,
      },
      password,
    );

  /**
   * A request that runs until it is cancelled. It keeps talking, because on Linux SqlClient holds
   * one lock for reading and writing and so cannot send a cancel to a silent server.
   */
  function endless() {
    const state = { starts: 0, stops: 0, sessionId: 0 };
    const sql = server.script(async (sink, { signal, sessionId }) => {
      state.sessionId = sessionId;
      state.starts++;
      const chatter = setInterval(() => {
        sink.message(message(0, 'working'));
        sink.flush();
      }, 20);
      await aborted(signal);
      clearInterval(chatter);
      state.stops++;
    });
    return Object.assign(state, {
      sql,
      started: () => eventually(() => expect(state.starts).toBe(1)),
    });
  }

  beforeAll(async () => {
    server = await startScriptedServer({ password: CONTRACT_PASSWORD });
    proxy = await startFaultProxy(server.port);
    one = server.script((sink) => selectNumber(sink, 1));
  });
  beforeEach(async () => {
    connection = await open(proxy.port);
    proxy.resetCounts();
  });
  afterEach(() => connection.close());
  afterAll(async () => {
    await proxy.close();
    await server.close();
  });

  test('gives every type in its one form, and NULL as null', async () => {
    const sql = server.script((sink) => {
      sink.columns(VALUE_FORMS.map(({ type }) => ({ name: type.name, type })));
      sink.row(VALUE_FORMS.map(({ value }) => value));
      sink.row(VALUE_FORMS.map(() => null));
      sink.done(2);
    });
    const { resultSets } = await connection.query(sql);
    expect(resultSets[0].rows).toStrictEqual([
      VALUE_FORMS.map(({ cell }) => cell),
      VALUE_FORMS.map(() => null),
    ]);
  });

  test('gives every digit and offset when asked to, and only then', async () => {
    const sql = server.script((sink) => {
      sink.columns(EXACT_FORMS.map(({ type }) => ({ name: type.name, type })));
      sink.row(EXACT_FORMS.map(({ value }) => value));
      sink.row(EXACT_FORMS.map(() => null));
      sink.done(2);
    });
    const session = await connection.openSession();
    expect((await session.batch(sql, { exactValues: true })).resultSets[0].rows).toStrictEqual([
      EXACT_FORMS.map(({ cell }) => cell),
      EXACT_FORMS.map(() => null),
    ]);
    expect((await session.batch(sql)).resultSets[0].rows[0][1]).toBe(-0.05);
    await session.close();
  });

  test('binds each parameter with its declared type, in one round trip', async () => {
    let types;
    const sql = server.script((sink, call) => {
      types = call.args.map(({ type }) => type);
      echo(sink, call);
    });
    const parameters = {
      flag: bind.bit(false),
      count: bind.int(-2_147_483_648),
      id: bind.bigint('9223372036854775807'),
      name: bind.text('O\'Brien \u{1F600} \0\r\n\u2028\\"'),
      empty: bind.text(''),
      long: bind.longText('é'.repeat(300_000)),
      file: bind.bytes(Uint8Array.from({ length: 100_000 }, (_, index) => index)),
      nothing: bind.bytes(new Uint8Array()),
    };
    const { resultSets } = await connection.query(sql, parameters);
    expect(resultSets[0].columns).toEqual(Object.keys(parameters).map((name) => `@${name}`));
    expect(resultSets[0].rows).toEqual([Object.values(parameters).map(({ value }) => value)]);
    expect(types).toEqual([
      { name: 'bit' },
      { name: 'int' },
      { name: 'bigint' },
      { name: 'nvarchar', length: 4000 },
      { name: 'nvarchar', length: 4000 },
      { name: 'nvarchar', length: 'max' },
      { name: 'varbinary', length: 'max' },
      { name: 'varbinary', length: 'max' },
    ]);
    expect(proxy.counts).toMatchObject({ roundTrips: 1, logins: 0 });
  });

  test('binds NULL of each type', async () => {
    const nulls = Object.entries(bind).map(([name, make]) => [name, make(null)]);
    const { resultSets } = await connection.query(server.script(echo), Object.fromEntries(nulls));
    expect(resultSets[0].rows).toEqual([nulls.map(() => null)]);
  });

  test('sends a query without parameters as a call too, so that a SET ends with it', async () => {
    await connection.query(one);
    expect(server.seen.lastRequest).toBe('sp_executesql');
  });

  test('refuses a text that would be cut, without sending it', async () => {
    const query = connection.query(one, { name: bind.text('x'.repeat(4001)) });
    await expect(query).rejects.toMatchObject({ kind: 'input' });
    expect(proxy.counts.roundTrips).toBe(0);
  });

  test('keeps empty result sets, and columns with no name or the same one', async () => {
    const sql = server.script((sink) => {
      sink.columns(['', 'a', 'a'].map((name) => ({ name, type: { name: 'int' } })));
      sink.done(0);
      sink.done(5);
      selectNumber(sink, 2);
    });
    expect((await connection.query(sql)).resultSets).toEqual([
      { columns: ['', 'a', 'a'], rows: [] },
      { columns: ['n'], rows: [[2]] },
    ]);
  });

  test('takes an error that ends the session for a lost reply, and signs in afresh', async () => {
    const sql = server.script((sink) => sink.message(message(21, 'killed', 596)));
    const error = await failureOf(connection.query(sql));
    expect(error).toBeInstanceOf(ReplyLostError);
    await connection.query(one);
    expect(proxy.counts.logins).toBe(1);
  });

  test('keeps rows and messages beside errors, and reports the first error', async () => {
    const sql = server.script((sink) => {
      selectNumber(sink, 1);
      sink.message({ ...message(16, 'first', 27_123), procedure: 'create_execution' });
      sink.done();
      sink.message(message(0, 'note', 0));
      sink.message(message(16, 'second'));
      sink.done();
      selectNumber(sink, 2);
    });
    const error = await failureOf(connection.query(sql));
    expect(error).toBeInstanceOf(SqlServerError);
    expect(error.errors).toEqual([
      { number: 27_123, severity: 16, text: 'first', line: 3, procedure: 'create_execution' },
      { number: 50_000, severity: 16, text: 'second', line: 3 },
    ]);
    expect(error.result.resultSets.map(({ rows }) => rows)).toEqual([[[1]], [[2]]]);
    expect(error.result.messages).toEqual([{ number: 0, severity: 0, text: 'note', line: 3 }]);
    await connection.query(one);
    expect(proxy.counts.logins).toBe(0);
  });

  test('passes on messages and result sets while the batch still runs', async () => {
    const heard: unknown[] = [];
    const sql = server.script(async (sink) => {
      sink.message(message(0, 'started'));
      sink.done();
      sink.flush();
      await eventually(() => expect(heard).toEqual(['started']));
      selectNumber(sink, 4);
      sink.message(message(16, 'failed'));
      sink.done();
      sink.flush();
      await eventually(() => expect(heard).toHaveLength(3));
    });
    const session = await connection.openSession();
    const batch = session.batch(sql, {
      onMessage: ({ text }) => heard.push(text),
      onResultSet: ({ rows }) => heard.push(rows),
    });
    expect((await failureOf(batch)).errors).toHaveLength(1);
    expect(heard).toEqual(['started', [[4]], 'failed']);
  });

  test('keeps nothing of a streamed reply but its first error, and counts the rows it drops', async () => {
    const sql = server.script((sink) => {
      sink.columns([{ name: 'n', type: { name: 'int' } }]);
      [1, 2, 3, 4, 5].forEach((number) => sink.row([number]));
      sink.done(5);
      [message(0, 'note'), message(16, 'first'), message(16, 'second')].forEach((each) =>
        sink.message(each),
      );
      sink.done();
    });
    const heard: unknown[] = [];
    const session = await connection.openSession();
    const batch = session.batch(sql, {
      mostRows: 2,
      onMessage: ({ text }) => heard.push(text),
      onResultSet: (resultSet) => heard.push(resultSet),
    });
    const { errors, result } = await failureOf(batch);
    const firstRows = { columns: ['n'], rows: [[1], [2]], droppedRows: 3 };
    expect(heard).toEqual([firstRows, 'note', 'first', 'second']);
    expect(errors).toMatchObject([{ text: 'first' }]);
    expect(result).toEqual({ resultSets: [], messages: [] });
  });

  test('keeps a session to itself, and ends it on close', async () => {
    const whoAmI = server.script((sink, { sessionId }) => selectNumber(sink, sessionId));
    const idOf = async (result) => (await result).resultSets[0].rows[0][0];
    const session = await connection.openSession();
    const id = await idOf(session.batch(whoAmI));
    expect(await idOf(connection.query(whoAmI))).not.toBe(id);
    expect(await idOf(session.batch(whoAmI))).toBe(id);
    await session.close();
    await eventually(() => expect(server.openSessions.has(id)).toBe(false));
    await expect(session.batch(whoAmI)).rejects.toMatchObject({ failure: 'closed' });
  });

  test('refuses a thirteenth session at once, and still has room for queries', async () => {
    const opening = Array.from({ length: 12 }, () => connection.openSession());
    await expect(connection.openSession()).rejects.toThrow('12 scripts are running');
    const sessions = await Promise.all(opening);
    await connection.query(one);
    await sessions[0].close();
    await (await connection.openSession()).batch(one);
  });

  test('runs a query while another is waiting, and cancels that one on the server', async () => {
    const [slow, stop] = [endless(), new AbortController()];
    const query = failureOf(connection.query(slow.sql, {}, { signal: stop.signal }));
    await slow.started();
    await connection.query(one);
    stop.abort();
    expect(await query).toBeInstanceOf(CancelledError);
    await eventually(() => expect(slow.stops).toBe(1));
  });

  test.for(['cancel', 'deadline'])(
    'ends a pooled session after a %s, which rolls nothing back',
    async (cause) => {
      const [slow, stop] = [endless(), new AbortController()];
      const options = cause === 'cancel' ? { signal: stop.signal } : { timeoutMs: 1000 };
      const query = failureOf(connection.query(slow.sql, {}, options));
      await slow.started();
      stop.abort();
      await query;
      await eventually(() => expect(server.openSessions.has(slow.sessionId)).toBe(false));
      await connection.query(one);
    },
  );

  test('ends a pooled session in which a request left a transaction open', async () => {
    const sql = server.script((sink, { sessionId }) => {
      selectNumber(sink, sessionId);
      sink.message(message(16, 'Transaction count after EXECUTE', 266));
    });
    const [[sessionId]] = (await failureOf(connection.query(sql))).result.resultSets[0].rows;
    await eventually(() => expect(server.openSessions.has(sessionId)).toBe(false));
  });

  test('goes on in the same session after a cancelled batch', async () => {
    const [slow, stop] = [endless(), new AbortController()];
    const session = await connection.openSession();
    const batch = failureOf(session.batch(slow.sql, { signal: stop.signal }));
    await slow.started();
    stop.abort();
    expect(await batch).toBeInstanceOf(CancelledError);
    expect(await session.batch(one)).toEqual({
      resultSets: [{ columns: ['n'], rows: [[1]] }],
      messages: [],
    });
  });

  test('sends nothing for a signal that has already aborted', async () => {
    const query = connection.query(one, {}, { signal: AbortSignal.abort() });
    await expect(query).rejects.toBeInstanceOf(CancelledError);
    expect(proxy.counts.roundTrips).toBe(0);
  });

  test('applies the deadline to the whole reply, not its first packet', async () => {
    void proxy.inject({ action: 'stall', when: 'during' });
    const sql = server.script((sink) => {
      sink.columns([{ name: 'n', type: { name: 'int' } }]);
      Array.from({ length: 20_000 }, (_, index) => sink.row([index]));
    });
    const query = connection.query(sql, {}, { timeoutMs: 1000 });
    await expect(query).rejects.toBeInstanceOf(ReplyLostError);
    await expect(query).rejects.toMatchObject({ wasSilent: true });
    await connection.query(one);
  });

  test.for(['before', 'during', 'after'] as const)(
    'never resends when cut %s a request, and reconnects for the next',
    async (when) => {
      let runs = 0;
      const sql = server.script((sink) => selectNumber(sink, ++runs));
      void proxy.inject({ action: 'cut', when });
      await expect(connection.query(sql)).rejects.toBeInstanceOf(ReplyLostError);
      await connection.query(one);
      expect(runs).toBe(when === 'before' ? 0 : 1);
      expect(proxy.counts).toMatchObject({ roundTrips: 2, logins: 1 });
    },
  );

  test('does not reopen a lost session, whose state is gone', async () => {
    const session = await connection.openSession();
    void proxy.inject({ action: 'cut', when: 'after' });
    await expect(session.batch(one)).rejects.toBeInstanceOf(ReplyLostError);
    await expect(session.batch(one)).rejects.toBeInstanceOf(ConnectError);
  });

  test('says that nothing was sent while the server is away, and recovers', async () => {
    void proxy.inject({ action: 'cut', when: 'before' });
    await failureOf(connection.query(one));
    proxy.goDown();
    const error = await failureOf(connection.query(one));
    proxy.comeUp();
    expect(error).toBeInstanceOf(ConnectError);
    await connection.query(one);
  });

  test('on close says that what was sent may have been done, and takes no more', async () => {
    const slow = endless();
    const query = failureOf(connection.query(slow.sql));
    await slow.started();
    const unsent = failureOf(connection.query(one));
    await connection.close();
    expect(await query).toBeInstanceOf(ReplyLostError);
    expect(await unsent).toMatchObject({ failure: 'closed' });
    await expect(connection.query(one)).rejects.toMatchObject({ failure: 'closed' });
    await eventually(() => expect(server.openSessions.size).toBe(0));
  });

  test('tries a wrong password once', async () => {
    await expect(open(proxy.port, {}, 'wrong')).rejects.toMatchObject({ failure: 'login' });
    expect(proxy.counts.logins).toBe(1);
  });

  test('tries a password that has since changed once, however many requests wait', async () => {
    void proxy.inject({ action: 'cut', when: 'before' });
    await failureOf(connection.query(one));
    server.logins[0].secret = 'changed';
    const errors = await Promise.all([1, 2, 3, 4].map(() => failureOf(connection.query(one))));
    errors.push(await failureOf(connection.query(one)), await failureOf(connection.openSession()));
    server.logins[0].secret = CONTRACT_PASSWORD;
    expect(errors.map(({ failure }) => failure)).toEqual(Array(6).fill('login'));
    expect(proxy.counts.logins).toBe(1);
  });

  test('tells a database that cannot be opened from a refused login', async () => {
    const opening = open(proxy.port, { database: 'Missing' });
    await expect(opening).rejects.toMatchObject({ failure: 'database' });
    expect(proxy.counts.logins).toBe(1);
  });

  test('names itself SSIS Runner unless the profile says otherwise', async () => {
    expect(server.signIns.at(-1)?.applicationName).toBe('SSIS Runner');
    await (await open(server.port, { applicationName: 'a;b="c"', database: "d'b" })).close();
    expect(server.signIns.at(-1)).toMatchObject({ applicationName: 'a;b="c"', database: "d'b" });
  });

  test('never falls back to plain text', async () => {
    const opening = open(proxy.port, { encrypt: 'Mandatory', trustServerCertificate: true });
    await expect(opening).rejects.toMatchObject({ failure: 'no-encryption' });
    expect(proxy.counts.logins).toBe(0);
  });

  test.runIf(hasTls)('accepts an untrusted certificate only when told to', async () => {
    const tls = { ...(await makeCertificate()), mode: 'required' as const };
    const secure = await startScriptedServer({ tls, password: CONTRACT_PASSWORD });
    const error = await failureOf(open(secure.port, { encrypt: 'Mandatory' }));
    expect([error.failure, secure.signIns.length]).toEqual(['certificate', 0]);
    const trusting = await open(secure.port, {
      encrypt: 'Mandatory',
      trustServerCertificate: true,
    });
    const value = 'x'.repeat(100_000);
    const result = await trusting.query(secure.script(echo), { long: bind.longText(value) });
    expect(result.resultSets[0].rows).toEqual([[value]]);
    await trusting.close();
    await secure.close();
  });
}
