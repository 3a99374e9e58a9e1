// The grammar of RFC 8259. Whatever walks JSON text does so with `JsonScanner`, or with `ChunkScanner` for a stream.
import type { Steps } from "./turns.ts";

export class JsonError extends Error {
  override readonly name = "JsonError";
  readonly tooDeep: boolean;

  constructor(message: string, tooDeep = false) {
    super(message);
    this.tooDeep = tooDeep;
  }
}

/** An object has more keys than are listed for any one reader. */
export class TooManyKeys extends JsonError {
  static readonly limit = 1000;

  constructor() {
    super(`an object has more than the limit of ${TooManyKeys.limit} keys`);
  }
}

const quote = 0x22;
const comma = 0x2c;
const colon = 0x3a;
const openBracket = 0x5b;
const backslash = 0x5c;
const closeBracket = 0x5d;
const openBrace = 0x7b;
const closeBrace = 0x7d;
const space = 0x20;
const zero = 0x30;
const nine = 0x39;
const brackets = [openBrace, closeBrace, openBracket, closeBracket];

const escapeSequence = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/y;
const numberOrLiteral = /-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: A JSON string may hold none.
const partOfString = /(?:[^"\\\0-\x1f]{1,128}|\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})){0,128}/y;
/** How many characters one step of a long scan passes. */
const stepLength = 16 * 1024;

type Container = "object" | "array";
/** A `scalar` is a number, `true`, `false` or `null`. */
type JsonKind = Container | "string" | "scalar";

/** The kind of the value that starts at an offset, judged by its first character. */
export function kindAt(text: string, at: number): JsonKind {
  const code = text.charCodeAt(at);
  if (code === quote) return "string";
  return code === openBrace ? "object" : code === openBracket ? "array" : "scalar";
}

/** The value of a valid JSON string, given with its quotes. */
export function decodeString(text: string): string {
  return text.includes("\\") ? (JSON.parse(text) as string) : text.slice(1, -1);
}

function unexpected(text: string, at: number): JsonError {
  return new JsonError(at < text.length ? `unexpected character at position ${at}` : "unexpected end");
}

/** The offset of the first character from `start` on that is not white space. */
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

function skipString(text: string, start: number): number {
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

/** Positive integers, such as most ids, are skipped without the slower pattern. */
function skipScalar(text: string, start: number): number {
  let at = start;
  let code = text.charCodeAt(at);
  while (code >= zero && code <= nine) code = text.charCodeAt(++at);
  const isInteger = at > start && text.charCodeAt(start) !== zero && (code === comma || code === closeBrace);
  return isInteger ? at : skipMatch(numberOrLiteral, text, start);
}

/** Skips the colon after a key, and the white space around it. */
function skipColon(text: string, start: number): number {
  const at = skipSpace(text, start);
  if (text.charCodeAt(at) !== colon) throw unexpected(text, at);
  return skipSpace(text, at + 1);
}

function closerOf(container: Container): number {
  return container === "object" ? closeBrace : closeBracket;
}

/**
 * A cursor over a whole JSON text, which checks what it passes and throws `JsonError`. Keys and values come as they
 * were written, because `JSON.parse` would hide repeated keys and round numbers. To walk an object:
 *
 *     for (let more = scanner.enter("object"); more; more = scanner.next("object")) use(scanner.key(), scanner.value());
 */
export class JsonScanner {
  readonly #text: string;
  #at = 0;
  #stepEnd = stepLength;
  #inString = false;

  constructor(text: string) {
    this.#text = text;
    this.#at = skipSpace(text, 0);
  }

  get offset(): number {
    return this.#at;
  }

  /** The kind of the value at the cursor. */
  get kind(): JsonKind {
    return kindAt(this.#text, this.#at);
  }

  /** Moves into the container at the cursor and returns true, or moves past it if it is empty. */
  enter(container: Container): boolean {
    const at = skipSpace(this.#text, this.#at + 1);
    const isEmpty = this.#text.charCodeAt(at) === closerOf(container);
    this.#at = isEmpty ? at + 1 : at;
    return !isEmpty;
  }

  /** After a value, moves to the next member or item and returns true, or moves past the container's end. */
  next(container: Container): boolean {
    const at = skipSpace(this.#text, this.#at);
    const code = this.#text.charCodeAt(at);
    if (code !== comma && code !== closerOf(container)) throw unexpected(this.#text, at);
    this.#at = code === comma ? skipSpace(this.#text, at + 1) : at + 1;
    return code === comma;
  }

  /** Returns a member's key, with its quotes, and moves to its value. */
  key(): string {
    const start = this.#at;
    const end = skipString(this.#text, start);
    this.#at = skipColon(this.#text, end);
    return this.#text.slice(start, end);
  }

  /**
   * Returns the text of the value at the cursor, which may nest `maxDepth` containers, and moves past it. It keeps its
   * own stack, so that no input can exhaust the call stack.
   */
  value(maxDepth = Number.POSITIVE_INFINITY): string {
    const text = this.#text;
    const start = this.#at;
    let inside: Container | undefined;
    /** The containers around `inside`, outermost first. Most values have none, and then no array is made. */
    let outer: Container[] | undefined;
    let depth = 0;
    do {
      if (inside === "object") this.#at = skipColon(text, skipString(text, this.#at));
      const kind = kindAt(text, this.#at);
      if (kind === "string") this.#at = skipString(text, this.#at);
      else if (kind === "scalar") this.#at = skipScalar(text, this.#at);
      else if (depth >= maxDepth) throw new JsonError("nested too deeply", true);
      else if (this.enter(kind)) {
        if (inside && outer) outer.push(inside);
        else if (inside) outer = [inside];
        inside = kind;
        depth++;
        continue;
      }
      for (; inside && !this.next(inside); depth--) inside = outer?.pop();
    } while (inside);
    return text.slice(start, this.#at);
  }

  /** Like `value`, for a text of any length. */
  *valueInSteps(maxDepth: number): Steps<string> {
    const text = this.#text;
    const start = this.#at;
    const open: Container[] = [];
    do {
      if (this.#endsStep()) yield;
      if (open.at(-1) === "object") {
        while (!this.#passString()) yield;
        this.#at = skipColon(text, this.#at);
      }
      const kind = kindAt(text, this.#at);
      if (kind === "string") while (!this.#passString()) yield;
      else if (kind === "scalar") this.#at = skipScalar(text, this.#at);
      else if (open.length >= maxDepth) throw new JsonError("nested too deeply", true);
      else if (this.enter(kind)) {
        open.push(kind);
        continue;
      }
      while (open.length > 0 && !this.next(open.at(-1) as Container)) open.pop();
    } while (open.length > 0);
    return text.slice(start, this.#at);
  }

  /** Like `key`, for a text of any length. */
  *keyInSteps(): Steps<string> {
    const start = this.#at;
    while (!this.#passString()) yield;
    const end = this.#at;
    this.#at = skipColon(this.#text, end);
    return this.#text.slice(start, end);
  }

  #endsStep(): boolean {
    if (this.#at < this.#stepEnd) return false;
    this.#stepEnd = this.#at + stepLength;
    return true;
  }

  /** Moves through a string. Returns false if a step has ended first, and must then be called again. */
  #passString(): boolean {
    const text = this.#text;
    if (!this.#inString && text.charCodeAt(this.#at++) !== quote) throw unexpected(text, this.#at - 1);
    this.#inString = true;
    while (text.charCodeAt(this.#at) !== quote) {
      if (this.#endsStep()) return false;
      const end = skipMatch(partOfString, text, this.#at);
      if (end === this.#at) throw unexpected(text, end);
      this.#at = end;
    }
    this.#at++;
    this.#inString = false;
    return true;
  }

  /** The text from an earlier `offset` to the cursor. */
  textSince(start: number): string {
    return this.#text.slice(start, this.#at);
  }

  /** Throws unless only white space is left. */
  end(): void {
    const at = skipSpace(this.#text, this.#at);
    if (at < this.#text.length) throw unexpected(this.#text, at);
  }
}

/**
 * Follows strings and nesting through JSON that comes in chunks, with one character for each byte. It holds no text
 * and checks nothing, so a long result costs little to pass on.
 */
export class ChunkScanner {
  /** How many more objects and arrays have opened than closed. */
  depth = 0;
  #inString = false;
  /** The last chunk ended with a backslash that escapes the next chunk's first character. */
  #escaping = false;

  /** The offset after the string, object or array that the scan began with, or undefined if the chunk ends first. */
  findEnd(chunk: string, from: number): number | undefined {
    let at = from;
    while (at < chunk.length) {
      if (this.#inString) {
        at = this.#skipInString(chunk, at);
        if (this.#inString) continue;
      } else {
        const code = chunk.charCodeAt(at++);
        if (code === quote) this.#inString = true;
        else if (code === openBrace || code === openBracket) this.depth++;
        else if (code === closeBrace || code === closeBracket) this.depth--;
        if (code !== closeBrace && code !== closeBracket) continue;
      }
      if (this.depth === 0) return at;
    }
    return undefined;
  }

  /** Follows a whole chunk, past the ends of any values in it. */
  skip(chunk: Buffer): void {
    const rest = chunk.toString("latin1", this.leap(chunk));
    let at: number | undefined = 0;
    while (at !== undefined) at = this.findEnd(rest, at);
  }

  /**
   * Passes the start of the next chunk unread, and returns the offset from which to scan. It may pass the ends of
   * strings, but no bracket. A backslash is always inside a string, so the quotes before one need no counting.
   */
  leap(chunk: Buffer): number {
    let flat = chunk;
    for (const bracket of brackets) {
      const found = flat.indexOf(bracket);
      if (found >= 0) flat = flat.subarray(0, found);
    }
    let at = flat.lastIndexOf(backslash);
    while (at > 0 && flat[at - 1] === backslash) at--;
    if (at > 0) this.#inString = true;
    if (at < 0) at = flat.indexOf(quote);
    if (at < 0) at = flat.length;
    if (at > 0) this.#escaping = false;
    return at;
  }

  /** Returns the offset after the string's closing quote, or the chunk's length. */
  #skipInString(chunk: string, from: number): number {
    let at = this.#escaping ? from + 1 : from;
    for (;;) {
      const found = chunk.indexOf('"', at);
      const end = found < 0 ? chunk.length : found;
      let start = end;
      while (start > at && chunk.charCodeAt(start - 1) === backslash) start--;
      const isEscaped = (end - start) % 2 === 1;
      if (found < 0) {
        this.#escaping = isEscaped;
        return end;
      }
      at = found + 1;
      if (isEscaped) continue;
      this.#escaping = false;
      this.#inString = false;
      return at;
    }
  }
}
