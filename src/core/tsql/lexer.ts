import type { Span } from './ast.ts';

export type TokenKind =
  | 'word'
  | 'quotedName'
  | 'variable'
  | 'systemVariable'
  | 'string'
  | 'nationalString'
  | 'number'
  | 'binary'
  | 'symbol'
  /** sqlcmd's `$(Name)` or a driver's `?`, which is replaced before the server sees it. */
  | 'placeholder'
  /** A line such as `:r file` or `!! dir`. It is no T-SQL, so no quote or comment opens in it. */
  | 'sqlcmdCommand'
  | 'comment'
  | 'end';

export interface Token extends Span {
  kind: TokenKind;
  /** As written, but a string or quoted name is given without its quoting. */
  text: string;
  /** What the grammar matches: a word in lower case or a symbol. Empty for other kinds. */
  key: string;
  /** A string, quoted name or comment that runs to the end of the text. */
  unclosed: boolean;
}

const SPACE = /\s*/y;
const OPENING = /[Nn]?'|["[]|\/\*/y;
const COMMENT_MARK = /\/\*|\*\//g;
/** All but `:exit`, whose argument is T-SQL. */
const SQLCMD_WORDS =
  'connect|ed|error|help|list|listvar|on[ \\t]+error|out|perftrace|quit|r|reset|serverlist|setvar|xml';
const SQLCMD_COMMAND = new RegExp(`(?::?!!|:(?:${SQLCMD_WORDS})(?![^\\s"]))[^\\r\\n]*`, 'iy');

const PATTERNS: [TokenKind, RegExp][] = [
  ['word', /(?:[\p{L}_#]|\$(?=\p{L}))[\p{L}\p{M}\p{N}_@#$]*/uy],
  ['systemVariable', /@@[\p{L}\p{M}\p{N}_@#$]+/uy],
  ['variable', /@[\p{L}\p{M}\p{N}_@#$]*/uy],
  ['binary', /0x[\da-f]*/iy],
  ['number', /\$?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/iy],
  ['comment', /--[^\r\n]*/y],
  ['placeholder', /\$\([\w-]+\)|\?/y],
  ['symbol', /<>|[<>!+\-*/%&|^]=|![<>]|::|[^]/uy],
];

/** Every token of any text, comments included. To a server, sqlcmd's commands mean nothing. */
export function* tokenize(text: string, readBy: 'client' | 'server' = 'client'): Generator<Token> {
  let previousEnd = 0;
  let offset = endOfMatch(SPACE, text, 0) ?? 0;
  while (offset < text.length) {
    const command = readBy === 'client' ? readSqlcmdCommand(text, offset, previousEnd) : undefined;
    const token = command ?? readEnclosed(text, offset) ?? readPlain(text, offset);
    yield token;
    previousEnd = token.end;
    offset = endOfMatch(SPACE, text, token.end) ?? token.end;
  }
}

/** `previousEnd` is where the token before it ends, or 0. */
export function isFirstOnLine(text: string, start: number, previousEnd: number): boolean {
  return previousEnd === 0 || /[\r\n]/.test(text.slice(previousEnd, start));
}

export function endToken(offset: number): Token {
  return { kind: 'end', text: '', key: '', start: offset, end: offset, unclosed: false };
}

export function isString(token: Token): boolean {
  return token.kind === 'string' || token.kind === 'nationalString';
}

function endOfMatch(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function readSqlcmdCommand(text: string, start: number, previousEnd: number): Token | undefined {
  const mayBegin =
    (text[start] === ':' || text[start] === '!') && isFirstOnLine(text, start, previousEnd);
  const end = mayBegin ? endOfMatch(SQLCMD_COMMAND, text, start) : undefined;
  if (end === undefined) {
    return undefined;
  }
  return {
    kind: 'sqlcmdCommand',
    text: text.slice(start, end),
    key: '',
    start,
    end,
    unclosed: false,
  };
}

function readPlain(text: string, start: number): Token {
  for (const [kind, pattern] of PATTERNS) {
    const end = endOfMatch(pattern, text, start);
    if (end !== undefined) {
      const written = text.slice(start, end);
      const key = kind === 'word' || kind === 'symbol' ? written.toLowerCase() : '';
      return { kind, text: written, key, start, end, unclosed: false };
    }
  }
  throw new Error('The last pattern matches any character.');
}

function readEnclosed(text: string, start: number): Token | undefined {
  const inside = endOfMatch(OPENING, text, start);
  if (inside === undefined) {
    return undefined;
  }
  switch (text[start]) {
    case '/':
      return readBlockComment(text, start);
    case '[':
      return readQuoted(text, start, inside, ']', 'quotedName');
    case '"':
      return readQuoted(text, start, inside, '"', 'quotedName');
    case "'":
      return readQuoted(text, start, inside, "'", 'string');
    default:
      return readQuoted(text, start, inside, "'", 'nationalString');
  }
}

function readQuoted(
  text: string,
  start: number,
  inside: number,
  closer: string,
  kind: TokenKind,
): Token {
  let close = text.indexOf(closer, inside);
  while (close >= 0 && text[close + 1] === closer) {
    close = text.indexOf(closer, close + 2);
  }
  const unclosed = close < 0;
  let value = text.slice(inside, unclosed ? undefined : close).replaceAll(closer + closer, closer);
  if (kind !== 'quotedName') {
    // In a string, T-SQL drops a backslash together with the line break after it.
    value = value.replace(/\\\r?\n/g, '');
  }
  return { kind, text: value, key: '', start, end: unclosed ? text.length : close + 1, unclosed };
}

function readBlockComment(text: string, start: number): Token {
  COMMENT_MARK.lastIndex = start + 2;
  let depth = 1;
  while (depth > 0) {
    const mark = COMMENT_MARK.exec(text);
    if (!mark) {
      break;
    }
    depth += mark[0] === '/*' ? 1 : -1;
  }
  const unclosed = depth > 0;
  const end = unclosed ? text.length : COMMENT_MARK.lastIndex;
  return { kind: 'comment', text: text.slice(start, end), key: '', start, end, unclosed };
}
