import type { Batch, ObjectName, ParameterDefinition, Span, SyntaxProblem } from './ast.ts';
import { splitBatches } from './batches.ts';
import { statementsUntil } from './grammar/blocks.ts';
import { change } from './grammar/changes.ts';
import { parameterDefinition } from './grammar/definitions.ts';
import { objectName } from './grammar/names.ts';
import { query } from './grammar/queries.ts';
import { Abandoned, Reader } from './grammar/reader.ts';
import { abandonStatement, recover } from './grammar/recovery.ts';
import { statement } from './grammar/statements.ts';
import { tokenize, type Token } from './lexer.ts';
import { MAX_SCRIPT_LENGTH, describeLengthLimit } from './limits.ts';

interface ScriptOptions {
  /** More statements have a tree, but it must not be run or judged. */
  approximate?: boolean;
  /** All of the text's, if they have been read already. */
  tokens?: Token[];
}

/** A file as SSMS would run it, split at its `GO` lines. Never throws, whatever the text. */
export function parseScript(
  text: string,
  { approximate = false, tokens }: ScriptOptions = {},
): Batch[] {
  if (text.length > MAX_SCRIPT_LENGTH) {
    return [tooLong(text)];
  }
  return splitBatches(text, tokens).map((batch) => parseTokens(batch.tokens, batch, approximate));
}

/** What a server receives, to which `GO` means nothing. Never throws, whatever the text. */
export function parseBatch(text: string): Batch {
  if (text.length > MAX_SCRIPT_LENGTH) {
    return tooLong(text);
  }
  return parseTokens([...tokenize(text, 'server')], { start: 0, end: text.length });
}

/** The declarations that `sp_executesql` takes, such as `@id bigint, @name sysname OUTPUT`. */
export function parseParameterList(text: string): {
  parameters: ParameterDefinition[];
  problems: SyntaxProblem[];
} {
  const input = readerOf([...tokenize(text, 'server')], text.length);
  const parameters = recover(
    input,
    () => whole(input, () => (input.atEnd ? [] : input.list(parameterDefinition))),
    () => [],
  );
  return { parameters, problems: input.problems };
}

/** A name given as text, as to `OBJECT_ID`. */
export function parseObjectName(text: string): ObjectName | undefined {
  const input = readerOf([...tokenize(text, 'server')], text.length);
  return input.attempt(() => whole(input, objectName));
}

function readerOf(tokens: Token[], end: number, approximate = false): Reader {
  return new Reader(tokens, end, { query, statement, change }, approximate);
}

function whole<Result>(input: Reader, read: (input: Reader) => Result): Result {
  const result = read(input);
  return input.atEnd ? result : input.fail();
}

function parseTokens(tokens: Token[], { start, end }: Span, approximate = false): Batch {
  const input = readerOf(tokens, end, approximate);
  const last = tokens.at(-1);
  if (last?.unclosed) {
    reportUnclosed(input, last);
  }
  try {
    const statements = statementsUntil(input, () => false);
    return { statements, problems: input.problems, start, end };
  } catch (thrown) {
    if (!(thrown instanceof Abandoned) || thrown.reason.kind !== 'tooDeep') {
      throw thrown;
    }
    const statements = [abandonStatement(input, 0, thrown.reason)];
    return { statements, problems: [thrown.reason.problem], start, end };
  }
}

function reportUnclosed(input: Reader, token: Token): void {
  if (token.kind === 'comment') {
    input.report(113, "Missing end comment mark '*/'.", token);
  } else {
    const beginning = token.text.slice(0, 128);
    input.report(105, `Unclosed quotation mark after the character string '${beginning}'.`, token);
  }
}

function tooLong(text: string): Batch {
  const message = `${describeLengthLimit()} Split it into several.`;
  const problems = [{ number: 701, message, start: 0, end: 0 }];
  return { statements: [], problems, start: 0, end: text.length };
}
