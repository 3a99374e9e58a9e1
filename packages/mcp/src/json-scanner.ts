// The grammar of RFC 8259. Each function takes the offset at which something starts, and returns the one after it.

export class JsonError extends Error {
  override readonly name = "JsonError";
  readonly tooDeep: boolean;

  constructor(message: string, tooDeep = false) {
    super(message);
    this.tooDeep = tooDeep;
  }
}

export const quote = 0x22;
export const comma = 0x2c;
export const openBracket = 0x5b;
export const closeBracket = 0x5d;
export const openBrace = 0x7b;
export const closeBrace = 0x7d;
export const backslash = 0x5c;
const colon = 0x3a;
const space = 0x20;

const escapeSequence = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const scalar = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null/y;

export function unexpected(text: string, at: number): JsonError {
  return new JsonError(at < text.length ? `unexpected character at position ${at}` : "unexpected end");
}

export function skipSpace(text: string, start: number): number {
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code !== space && code !== 0x0a && code !== 0x0d && code !== 0x09) break;
  }
  return at;
}

function skipMatch(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  if (!pattern.test(text)) throw unexpected(text, at);
  return pattern.lastIndex;
}

export function skipString(text: string, start: number): number {
  if (text.charCodeAt(start) !== quote) throw unexpected(text, start);
  let at = start + 1;
  while (at < text.length) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code < space) break;
    at = code === backslash ? skipMatch(escapeSequence, text, at) : at + 1;
  }
  throw unexpected(text, at);
}

/** Skips the colon after a key, and the white space around it. */
export function skipColon(text: string, start: number): number {
  const at = skipSpace(text, start);
  if (text.charCodeAt(at) !== colon) throw unexpected(text, at);
  return skipSpace(text, at + 1);
}

/** Checks one value that may hold `depth` levels of objects and arrays. No input can exhaust the call stack. */
export function skipValue(text: string, start: number, depth: number): number {
  if (text.charCodeAt(start) === quote) return skipString(text, start);
  const closers: number[] = [];
  let at = start;
  for (;;) {
    if (closers.at(-1) === closeBrace) at = skipColon(text, skipString(text, at));
    const code = text.charCodeAt(at);
    if (code === openBrace || code === openBracket) {
      if (closers.length >= depth) throw new JsonError("nested too deeply", true);
      const closer = code === openBrace ? closeBrace : closeBracket;
      at = skipSpace(text, at + 1);
      if (text.charCodeAt(at) !== closer) {
        closers.push(closer);
        continue;
      }
      at++;
    } else {
      at = code === quote ? skipString(text, at) : skipMatch(scalar, text, at);
    }
    for (;;) {
      if (closers.length === 0) return at;
      at = skipSpace(text, at);
      if (text.charCodeAt(at) === comma) break;
      if (text.charCodeAt(at) !== closers.pop()) throw unexpected(text, at);
      at++;
    }
    at = skipSpace(text, at + 1);
  }
}
