import type { Span } from './ast.ts';
import { isFirstOnLine, tokenize, type Token } from './lexer.ts';

export interface BatchText extends Span {
  /** The 3 of `GO 3`; otherwise 1. */
  repeat: number;
  /** Comments included. */
  tokens: Token[];
}

const REST_OF_SEPARATOR =
  /(?:[ \t]*(\d+))?[ \t;]*(?:--[^\r\n]*|\/\*[^\r\n]*?\*\/[ \t]*)?(?:\r\n?|\n|$)/y;

/**
 * The text between the `GO` lines, as SSMS would send it. A `GO` inside a string or comment does
 * not count. Batches may be empty. `all` is for a caller that has the text's tokens already.
 */
export function splitBatches(text: string, all: Iterable<Token> = tokenize(text)): BatchText[] {
  const batches: BatchText[] = [];
  let start = 0;
  let tokens: Token[] = [];
  let previousEnd = 0;
  for (const token of all) {
    const separator = token.key === 'go' ? readSeparator(text, token, previousEnd) : undefined;
    previousEnd = token.end;
    if (separator) {
      batches.push({ start, end: token.start, repeat: separator.repeat, tokens });
      start = separator.end;
      tokens = [];
    } else if (token.start >= start) {
      tokens.push(token);
    }
  }
  batches.push({ start, end: text.length, repeat: 1, tokens });
  return batches;
}

function readSeparator(
  text: string,
  go: Token,
  previousEnd: number,
): { repeat: number; end: number } | undefined {
  const firstOnLine = isFirstOnLine(text, go.start, previousEnd);
  REST_OF_SEPARATOR.lastIndex = go.end;
  const rest = firstOnLine ? REST_OF_SEPARATOR.exec(text) : null;
  return rest ? { repeat: Number(rest[1] || 1), end: REST_OF_SEPARATOR.lastIndex } : undefined;
}
