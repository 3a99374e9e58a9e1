import { findBytes } from "../find-bytes.ts";
import type { Needle } from "./needle.ts";
import {
  backslash,
  codeOf,
  endOf,
  hexValue,
  maxLayers,
  quote,
  read,
  startOfCharacter,
  startsEscape,
} from "./spellings.ts";

export type Span = readonly [start: number, end: number];

/** Every spelling of a secret has its anchor, or one of these. `\u00` would be slow to find among other backslashes. */
export const longEscapes = ["%", "u00"];
/** Escapes come in clusters, and reading this many bytes costs as much as one call of `indexOf`. */
const nearBytes = 64;
/** How far the bytes before and after a match are read. */
export const contextBytes = 256;
/** The longest spelling of one character: `\u0041` with each of its six characters escaped again. */
const maxSpellingBytes = 36;
const maxWasteForByte = 8;
const freeWaste = 1_000_000;
const zero = 0x30;

const wordBefore = /[\w-]$/;
const escapeBefore = /(?:\\[bfnrt]|\\u[\da-f]{4}|%(?:25)*[\da-f]{2})$/i;
const wordAfter = /^[\w-]/;
const restOfKey = /^(?:[^"\\]|\\.)*"\s*:/;

/** Finds the spellings of one secret in one JSON text, which it may be shown in overlapping windows. */
export class Search {
  /** How many bytes from a match's start are needed to decide whether it is one. */
  readonly reach: number;
  /** All matches that start before this offset of the whole text have been found. It is never inside an escape. */
  at = 0;
  readonly #needle: Needle;
  #inString = false;
  #waste = 0;

  constructor(needle: Needle) {
    this.#needle = needle;
    this.reach = needle.text.length * maxSpellingBytes + contextBytes;
  }

  /** Adds the matches that start before `to`. The window starts at `base` of the whole text, as do offsets here. */
  find(window: Buffer, base: number, to: number, spans: Span[]): void {
    const { anchor, lead, isSyntax } = this.#needle;
    const limit = to - base;
    let at = this.at - base;
    // Bytes are read one by one only just before a hint, and hints are found by the runtime's own search.
    const hints = [anchor, ...longEscapes];
    const next = hints.map(() => Number.NEGATIVE_INFINITY);
    while (at < limit) {
      for (let index = 0; index < hints.length; index++) {
        if ((next[index] as number) >= at) continue;
        const found =
          index === 0 ? findBytes(window, anchor, at) : this.#findEscape(window, hints[index] as string, at);
        next[index] = found < 0 ? Number.POSITIVE_INFINITY : found;
      }
      const hint = Math.min(...next);
      const start = startOfCharacter(window, at, Math.min(Math.max(at, hint - lead), limit));
      if (isSyntax) this.#followQuotes(window, at, start);
      at = start;
      if (hint - lead >= limit) break;
      while (at <= hint && at < limit) {
        const end = this.#matchAt(window, base, at);
        if (end > at) spans.push([base + at, base + end]);
        else if (window[at] === quote) this.#inString = !this.#inString;
        at = end > at ? end : window[at] === backslash ? endOf(read(window, at, 0)) : at + 1;
      }
    }
    this.at = base + at;
  }

  /** The next escape of this kind that could be a part of the secret. */
  #findEscape(window: Buffer, mark: string, from: number): number {
    const first = mark.charCodeAt(0);
    const { length } = mark;
    for (let at = findBytes(window, mark, from); at >= 0; at = findBytes(window, mark, at)) {
      for (let until = at + 1; at < until && at < window.length; at++) {
        if (window[at] !== first || (length > 1 && (window[at + 1] !== zero || window[at + 2] !== zero))) continue;
        if (this.#needle.mayEscape(hexValue(window[at + length]) * 16 + hexValue(window[at + length + 1]))) return at;
        until = at + nearBytes;
      }
    }
    return -1;
  }

  #followQuotes(window: Buffer, from: number, to: number): void {
    let known = from;
    for (let at = window.indexOf(quote, from); at >= 0 && at < to; at = window.indexOf(quote, at + 1)) {
      if (startOfCharacter(window, known, at) === at) this.#inString = !this.#inString;
      known = at + 1;
    }
  }

  /** The end of the match that starts at `at`. Without a match, the result is not greater than `at`. */
  #matchAt(window: Buffer, base: number, at: number): number {
    const needle = this.#needle;
    const byte = window[at] as number;
    if (!needle.mayStart(byte) && !startsEscape(byte)) return at;
    if (!needle.mayStart(codeOf(read(window, at, maxLayers))) || (needle.isSyntax && !this.#inString)) return at;
    const end = needle.match(window, at, Math.min(at + this.reach - contextBytes, window.length));
    if (end <= 0) {
      // Failed attempts cost this much only for a repetitive secret in a text that repeats it. Past the budget, a
      // partial match counts as a whole one, which keeps the search linear.
      this.#waste += -end - at;
      return this.#waste > freeWaste + (base + at) * maxWasteForByte ? -end : at;
    }
    if (!needle.isWord) return end;
    const after = window.toString("latin1", end, end + contextBytes);
    if (restOfKey.test(after)) return at;
    if (!needle.isShort) return end;
    const before = window.toString("latin1", Math.max(at - 16, 0), at);
    return wordAfter.test(after) || (wordBefore.test(before) && !escapeBefore.test(before)) ? at : end;
  }
}
