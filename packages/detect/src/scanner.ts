import { type Detector, maxLookahead } from "./detector.ts";
import { Place } from "./place.ts";
import { delimiter, Reading } from "./reading.ts";

export interface Match {
  readonly detector: string;
  /** What it is, in a few words that hold nothing of the value. */
  readonly kind: string;
  /** Where it is in the JSON, such as `result.content[0].text`. */
  readonly place: string;
  /** The value as the receiver would read it. It is for a keyed digest: never store or show it. */
  readonly value: string;
}

/** Hears of each match before any of it has left the scanner. To stop the text, it throws. */
type Judge = (match: Match) => "keep" | "redact";

/** A match, or a run of escapes, is too long to hold back until it can be judged. */
export class TooLongToScan extends Error {
  /** All that the scanner was given and has not returned, for a caller who goes on without it. */
  unreleased: Buffer[] = [];
}

const [quote, backslash] = [0x22, 0x5c];
const windowBytes = 65_536;
const maxHeldBytes = 1_048_576;
/** How much of the released text is read again, for detectors that look at what comes before a value. */
const contextBytes = 256;
const nothing: Buffer = Buffer.alloc(0);

interface Span {
  readonly detector: string;
  readonly kind: string;
  readonly start: number;
  readonly end: number;
}

/**
 * Scans one JSON text as it streams. What comes out is the text with each redacted value replaced, still valid JSON,
 * and the same however it was cut into chunks. A `write` takes time by its chunk's length, so a caller can yield between.
 */
export class Scanner {
  /** Whether anything has been redacted so far. */
  hasRedacted = false;
  readonly #detectors: readonly Detector[];
  readonly #judge: Judge;
  readonly #place = new Place();
  /** The context, which was released before, and then what is held back. */
  #held: Buffer[] = [];
  #heldBytes = 0;
  #context = { jsonBytes: 0, readBytes: 0, startsInString: false };
  /** Reading the held bytes again only once they have doubled keeps the work linear. */
  #readAt = 2 * maxLookahead;
  #redactedKeys = 0;
  readonly #dropsLongMatches: boolean;
  /** Set while the rest of a string is dropped. */
  #dropping: { isEscaped: boolean } | undefined;

  /** With `dropsLongMatches`, a match that is too long to hold back is redacted with the rest of its string. */
  constructor(detectors: readonly Detector[], judge: Judge, dropsLongMatches = false) {
    this.#dropsLongMatches = dropsLongMatches;
    this.#detectors = detectors;
    this.#judge = judge;
  }

  /** How much is held back until it can be judged. */
  get heldBytes(): number {
    return this.#heldBytes;
  }

  /** Returns the bytes that may go out now. */
  write(chunk: Buffer): Buffer[] {
    const released: Buffer[] = [];
    for (let at = 0; at < chunk.length; at += windowBytes) {
      this.#hold(chunk.subarray(at, at + windowBytes));
      if (this.#heldBytes < this.#readAt) continue;
      this.#release(false, released);
      if (this.#heldBytes > maxHeldBytes) throw this.#tooLong(released, chunk.subarray(at + windowBytes));
    }
    return released;
  }

  /** Takes the last chunk, if there is one, and returns all that is left. */
  end(chunk: Buffer = nothing): Buffer[] {
    const lastWindow = Math.max(0, chunk.length - windowBytes);
    const released = this.write(chunk.subarray(0, lastWindow));
    this.#hold(chunk.subarray(lastWindow));
    this.#release(true, released);
    return released;
  }

  #hold(given: Buffer): void {
    const bytes = this.#dropping ? this.#drop(given, this.#dropping) : given;
    if (bytes.length === 0) return;
    this.#held.push(bytes);
    this.#heldBytes += bytes.length;
  }

  /** Returns what is left from the string's closing quote on. */
  #drop(bytes: Buffer, state: { isEscaped: boolean }): Buffer {
    for (let at = 0; at < bytes.length; at++) {
      if (bytes[at] === quote && !state.isEscaped) {
        this.#dropping = undefined;
        return bytes.subarray(at);
      }
      state.isEscaped = bytes[at] === backslash && !state.isEscaped;
    }
    return nothing;
  }

  /** Judges the match that starts the held bytes, by as much of it as is known. */
  #dropLongMatch(reading: Reading, json: Buffer, spans: readonly Span[], cut: number, released: Buffer[]): boolean {
    const span = spans.find(({ start }) => start >= cut);
    if (!span || span.end - span.start < maxLookahead || !this.#place.inString || this.#place.inKey) return false;
    const { detector, kind } = span;
    const value = reading.bytes.toString("utf8", span.start, span.end);
    if (this.#judge({ detector, kind, place: this.#place.toString(), value }) === "keep") return false;
    const start = reading.offsetInJson(span.start);
    released.push(json.subarray(reading.offsetInJson(cut), start));
    released.push(Buffer.from(`[redacted:${detector}, and the rest of this text]`));
    this.hasRedacted = true;
    this.#context = { jsonBytes: 0, readBytes: 0, startsInString: true };
    [this.#held, this.#heldBytes, this.#readAt] = [[], 0, 2 * maxLookahead];
    this.#dropping = { isEscaped: false };
    this.#hold(json.subarray(start));
    return true;
  }

  #release(isLast: boolean, released: Buffer[]): void {
    const json = this.#held.length === 1 ? (this.#held[0] as Buffer) : Buffer.concat(this.#held);
    const reading = new Reading(json, this.#context.startsInString);
    const spans = this.#find(reading);
    const from = this.#context.readBytes;
    const cut = isLast ? reading.bytes.length : Math.max(from, safeCut(reading, spans));
    let [placed, copied] = [from, this.#context.jsonBytes];
    for (const span of spans) {
      if (span.start >= cut) break;
      this.#place.advance(reading.bytes, placed, span.start);
      placed = span.start;
      const { detector, kind } = span;
      const value = reading.bytes.toString("utf8", span.start, span.end);
      // Outside strings, only numbers are data.
      if (!this.#place.inString && !/^[\d.+eE-]*\d[\d.+eE-]*$/.test(value.slice(0, 64))) continue;
      this.#place.hideKey();
      if (this.#judge({ detector, kind, place: this.#place.toString(), value }) === "keep") continue;
      const [start, end] = this.#place.inString ? [span.start, span.end] : wholeLiteral(reading, span);
      const startInJson = reading.offsetInJson(start);
      // Matches that overlap become one redaction.
      if (startInJson >= copied) released.push(json.subarray(copied, startInJson), this.#mask(reading, json, span));
      copied = Math.max(copied, reading.offsetInJson(end));
      this.hasRedacted = true;
    }
    const cutInJson = reading.offsetInJson(cut);
    if (cutInJson > copied) released.push(json.subarray(copied, cutInJson));
    if (isLast) return;

    this.#place.advance(reading.bytes, placed, cut);
    const isTooLong = json.length - cutInJson > maxHeldBytes - 8 * contextBytes;
    if (isTooLong && this.#dropsLongMatches && this.#dropLongMatch(reading, json, spans, cut, released)) return;
    const contextStart = characterStart(reading, Math.max(0, cut - contextBytes));
    const keptFrom = reading.offsetInJson(contextStart);
    const quotes = reading.bytes.subarray(contextStart, cut).filter((byte) => byte === delimiter).length;
    const startsInString = this.#place.inString !== (quotes % 2 === 1);
    this.#context = { jsonBytes: cutInJson - keptFrom, readBytes: cut - contextStart, startsInString };
    this.#held = [json.subarray(keptFrom)];
    this.#heldBytes = json.length - keptFrom;
    this.#readAt = Math.max(2 * this.#heldBytes, 2 * maxLookahead);
  }

  #tooLong(released: readonly Buffer[], rest: Buffer): TooLongToScan {
    const error = new TooLongToScan("it has a match or an escape of more than 1 MiB");
    error.unreleased = [...released, Buffer.concat(this.#held).subarray(this.#context.jsonBytes), rest];
    return error;
  }

  #find(reading: Reading): Span[] {
    const spans: Span[] = [];
    const from = this.#context.readBytes;
    for (const detector of this.#detectors) {
      detector.find(reading, (start, end, kind) => {
        if (end > from) spans.push({ detector: detector.name, kind, start: Math.max(start, from), end });
      });
    }
    return spans.sort((first, second) => first.start - second.start);
  }

  /** The JSON that stands in place of a match. Keys are numbered so that they stay apart, and a number becomes a string. */
  #mask(reading: Reading, json: Buffer, span: Span): Buffer {
    const number = this.#place.inKey ? `:${++this.#redactedKeys}` : "";
    const quote = this.#place.inString ? innerQuote(reading, json, span) : '"';
    return Buffer.from(`${quote}[redacted:${span.detector}${number}]${quote}`);
  }
}

/** Scans a whole JSON text. It comes back as the same string if nothing was redacted. */
export function scan(json: string, detectors: readonly Detector[], judge: Judge): string {
  const scanner = new Scanner(detectors, judge);
  const pieces = scanner.end(Buffer.from(json));
  return scanner.hasRedacted ? Buffer.concat(pieces).toString() : json;
}

const literalByte = /[\w.+-]/;

/** The last offset before which all is known: far enough from the end, and inside no match, number or character. */
function safeCut(reading: Reading, spans: readonly Span[]): number {
  let cut = characterStart(reading, Math.max(0, reading.bytes.length - maxLookahead));
  cut = numberStart(reading, cut);
  // Spans are in the order of their starts, so one that ends later than a later one starts is still met.
  for (let index = spans.length - 1; index >= 0; index--) {
    const { start, end } = spans[index] as Span;
    if (start < cut && end > cut) cut = numberStart(reading, start);
  }
  return cut;
}

function characterStart({ bytes }: Reading, offset: number): number {
  let start = offset;
  while (start > offset - 3 && start > 0 && ((bytes[start] as number) & 0xc0) === 0x80) start--;
  return start;
}

/** Where the run of a number's characters begins that reaches this offset. Longer runs than any context are text. */
function numberStart({ text }: Reading, offset: number): number {
  const run = /[\d.+eE-]*$/.exec(text.slice(Math.max(0, offset - 64), offset))?.[0].length ?? 0;
  return run < 64 ? offset - run : offset;
}

/** Outside strings a match is a part of a number, and only the whole number can be replaced. */
function wholeLiteral({ text }: Reading, span: Span): [start: number, end: number] {
  let { start, end } = span;
  while (start > 0 && literalByte.test(text[start - 1] as string)) start--;
  while (end < text.length && literalByte.test(text[end] as string)) end++;
  return [start, end];
}

/** If a match is a number, alone or in a short list, of a member of JSON inside the string, the quote as that JSON's keys spell it. */
function innerQuote(reading: Reading, json: Buffer, { start, end }: Span): string {
  const { text } = reading;
  if (!/^\d+$/.test(text.slice(start, end)) || !/^(?:\s|\\+[nrt])*[,}\]]/.test(text.slice(end, end + 64))) return "";
  const key = /\\*"(\s*:\s*(?:\[[\d\s,.-]*)?)$/.exec(text.slice(Math.max(0, start - 128), start));
  if (!key) return "";
  const [from, to] = [start - key[0].length, start - (key[1] as string).length];
  return json.toString("latin1", reading.offsetInJson(from), reading.offsetInJson(to));
}
