import { expect, test } from 'vitest';
import { analyzeScript } from '../../../src/core/scripts/check/analyze.ts';
import { leftOpenIn, MOST_TOKENS } from '../../../src/core/scripts/check/obstacles.ts';
import { MAX_CHAIN, MAX_NESTING } from '../../../src/core/tsql/limits.ts';
import { parseBatch } from '../../../src/core/tsql/parser.ts';
import { BEGIN, CHECK, problemsIn, START } from './marked.ts';

const GOOD = `${BEGIN}\n${START}\n${CHECK}`;

test.each([
  ['Git LFS pointer', 1, 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n'],
  ['merge conflict', 2, `PRINT 1\r\n<<<<<<< HEAD\r\n${GOOD}\r\n=======\r\n>>>>>>> other`],
  ['merge conflict', 2, 'SELECT 1\n>>>>>>> other\n'],
  ['UTF-16', 1, Buffer.from(GOOD, 'utf16le').toString('utf8')],
  ['is XML', 1, '<?xml version="1.0"?><DTS:Executable />'],
  ['comment is never closed', 2, `PRINT 1\n/* old /* older */\n${GOOD}`],
  ['quote on this line is never closed', 2, `PRINT 1\nPRINT 'hunter2\n${GOOD}`],
  ['256 levels', 1, `SELECT ${'('.repeat(MAX_NESTING + 1)}1\n${GOOD}`],
  ['2000 operators', 1, `SELECT 1${' + 1'.repeat(MAX_CHAIN + 1)};\n${GOOD}`],
  ['words and symbols', 1, `${GOOD}${';'.repeat(MOST_TOKENS)}`],
])('what cannot be read is an error: %s on line %i', (words, line, sql) => {
  const problems = problemsIn(sql, undefined);
  expect(problems).toMatchObject([
    { severity: 'error', line, message: expect.stringContaining(words) },
  ]);
  expect(problems[0].message).not.toContain('hunter2');
});

test('a row of angle brackets in a comment is no conflict', () => {
  expect(problemsIn(`/*\n>>>>>>> NOTE\n<<<<<<<\n*/\n${GOOD}`, undefined)).toEqual([]);
});

test.each([
  [`EXEC ('${START}')`, 'dynamic'],
  ["EXEC ('EXEC SSISDB.[catalog].[delete_folder] @f')", 'dynamic'],
  ["DECLARE @p sysname = N'SSISDB.catalog.' + @verb; EXEC @p 5", 'dynamic'],
  ['EXEC other.SSISDB.catalog.start_execution 5', 'linked server'],
  [`${GOOD}\n:r more.sql`, 'included file'],
  ["EXEC SSISDB.catalog.create_execution @folder_name = N'F',\nPRINT 1", 'end of the call'],
])('what %s hides is named', (sql, what) => {
  expect(analyzeScript(sql).unseen).toMatchObject([{ what: expect.stringContaining(what) }]);
});

test.each([
  "IF OBJECT_ID(N'SSISDB.catalog.start_execution') IS NULL RETURN",
  "EXEC ('SELECT * FROM SSISDB.catalog.executions')",
])('%s hides no call', (sql) => {
  expect(analyzeScript(sql).unseen).toEqual([]);
});

test.each([
  '!! del C:/in/*.csv',
  "  :!!echo it's done",
  '!!dir [old',
  ':setvar Files C:/in/*.csv',
  ":OUT C:/Dana's/log.txt",
])('nothing opens in the sqlcmd command %s, and the calls around it are read', (command) => {
  const sql = [command, BEGIN, command, START, command, CHECK].join('\r\n');
  expect(problemsIn(sql, undefined)).toEqual([]);
  expect(leftOpenIn(sql)).toEqual([]);
  const { calls, unseen } = analyzeScript(sql);
  expect([calls.length, unseen]).toEqual([analyzeScript(GOOD).calls.length, []]);
});

test.each(['PRINT 1 !! /* open', '/*\n!! */ /* open', 'again: /* open', ':rest /* open'])(
  '%j has no sqlcmd command, so its comment is open',
  (sql) => {
    expect(leftOpenIn(sql)).toMatchObject([{ start: sql.indexOf('/* open') }]);
  },
);

test('a server knows no sqlcmd command', () => {
  expect(parseBatch('!! dir').problems).toMatchObject([{ number: 102 }]);
});
