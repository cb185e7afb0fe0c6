import { ExplainedError } from '../../errors.ts';
import { isString, tokenize } from '../../tsql/lexer.ts';
import { LineIndex } from '../../tsql/lines.ts';
import { analyzeScript } from '../check/analyze.ts';
import type { Call } from '../check/model.ts';
import { notWholeScript, type Obstacle } from '../check/obstacles.ts';
import { REPEATED_PATH } from '../check/rules/parameter-values.ts';

const SQLCMD_VARIABLE = /\$\([\w-]+\)/;

/** Throws for a script that would do something else than was meant, with no error to show it. */
export function refuseIfMisread(text: string): void {
  const obstacle = notWholeScript(text) ?? misreadToken(text) ?? harmfulCall(text);
  if (obstacle) {
    const line = new LineIndex(text).lineAt(obstacle.start);
    throw new ExplainedError('input', `Nothing was run. Line ${line}: ${obstacle.message}`, '');
  }
}

type Refusal = Pick<Obstacle, 'start' | 'message'>;

function misreadToken(text: string): Refusal | undefined {
  for (const token of tokenize(text)) {
    const { start } = token;
    if (token.kind === 'sqlcmdCommand') {
      return { start, message: 'This is a command of sqlcmd. Run the script with sqlcmd.' };
    }
    if (isString(token) && token.text.includes('\uFFFD')) {
      const message =
        'This text has a character that did not decode. Reopen the file in its own encoding, or write NCHAR(65533) if it is meant.';
      return { start, message };
    }
  }
  return undefined;
}

function harmfulCall(text: string): Refusal | undefined {
  const { calls } = analyzeScript(text);
  const repeated = calls.find(({ repeatsPath }) => repeatsPath === 'surely');
  return repeated
    ? { start: repeated.node.start, message: REPEATED_PATH }
    : unreplacedVariable(calls);
}

/** Only in a call to the catalog, since a job step's text has such tokens for Agent to replace. */
function unreplacedVariable(calls: Call[]): Refusal | undefined {
  const literal = calls
    .flatMap(({ args }) => args.map(({ value }) => value.literal))
    .find((one) => one?.kind === 'string' && SQLCMD_VARIABLE.test(one.value));
  const message =
    "The catalog would get this sqlcmd variable's name for its value. Write the value, or N'$' + N'(Name)' if the name is meant.";
  return literal && { start: literal.start, message };
}
