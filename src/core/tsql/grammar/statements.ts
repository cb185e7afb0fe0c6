import type { Statement } from '../ast.ts';
import { STATEMENT_WORDS, wordSet } from '../keywords.ts';
import { bulkInsert, dataStatement, truncate } from './changes.ts';
import {
  begin,
  ifStatement,
  raiseError,
  returnStatement,
  throwStatement,
  transaction,
  waitFor,
  whileStatement,
} from './control.ts';
import { createOrAlter, drop, grant } from './definitions.ts';
import { execute, procedureCall } from './execute.ts';
import { value } from './expressions.ts';
import { atLabel, atName, name } from './names.ts';
import type { Reader } from './reader.ts';
import { abandonStatement, recover, unknownStatement } from './recovery.ts';
import { cursorAction, declare, fetch, set } from './variables.ts';

type Rule = (input: Reader) => Statement;

const RULES = new Map<string, Rule>(
  Object.entries({
    '(': dataStatement,
    alter: createOrAlter,
    begin,
    break: jump,
    bulk: bulkInsert,
    close: cursorAction,
    commit: transaction,
    continue: jump,
    create: createOrAlter,
    deallocate: cursorAction,
    declare,
    delete: dataStatement,
    deny: grant,
    drop,
    exec: execute,
    execute,
    fetch,
    goto,
    grant,
    if: ifStatement,
    insert: dataStatement,
    merge: dataStatement,
    open: cursorAction,
    print,
    raiserror: raiseError,
    return: returnStatement,
    revoke: grant,
    rollback: transaction,
    save: transaction,
    select: dataStatement,
    set,
    throw: throwStatement,
    truncate,
    update: dataStatement,
    use,
    waitfor: waitFor,
    while: whileStatement,
    with: dataStatement,
  }),
);

/** Statements that begin with a word that is not reserved. */
const OTHER_STATEMENTS = wordSet('enable disable send receive');

/** Always takes at least one token. */
export function statement(input: Reader): Statement {
  const first = input.position;
  return recover(input, knownStatement, (reason) => abandonStatement(input, first, reason));
}

function knownStatement(input: Reader): Statement {
  const { kind, key, start } = input.peek();
  if (kind === 'sqlcmdCommand') {
    const first = input.position;
    input.next();
    return unknownStatement(input, first, 'SQLCMD', false);
  }
  if (atLabel(input)) {
    const label = name(input);
    input.next();
    return { kind: 'label', name: label, ...input.from(start) };
  }
  const rule = RULES.get(key);
  if (rule) {
    return rule(input);
  }
  if (STATEMENT_WORDS.has(key) || OTHER_STATEMENTS.has(key) || input.at('end', 'conversation')) {
    input.unsupported(key);
  }
  return input.position === 0 && atName(input) ? procedureCall(input) : input.fail();
}

function jump(input: Reader): Statement {
  const start = input.start;
  return { kind: input.expectOne('break', 'continue'), ...input.from(start) };
}

function goto(input: Reader): Statement {
  const { start } = input.next();
  return { kind: 'goto', label: name(input), ...input.from(start) };
}

function print(input: Reader): Statement {
  const { start } = input.next();
  return { kind: 'print', value: value(input), ...input.from(start) };
}

function use(input: Reader): Statement {
  const { start } = input.next();
  return { kind: 'use', database: name(input), ...input.from(start) };
}
