import { decodeString, JsonScanner, kindAt, TooManyKeys } from "./json-scanner.ts";
import { metaKeys } from "./revisions.ts";
import type { Steps } from "./turns.ts";

export interface JsonMember {
  /** The key with its escapes resolved. */
  readonly key: string;
  /** The key as it was written, with its quotes. */
  readonly keyText: string;
  readonly value: Json;
}

/** New JSON text for some members of an object. `undefined` removes the member. */
export type JsonEdits = Readonly<Record<string, string | undefined>>;

// Common keys are replaced by these literals, which V8 compares by address and not letter by letter. Without that,
// reading and rewriting a small call and its result takes about 10% more CPU time.
const commonKeys = [
  "jsonrpc",
  "id",
  "method",
  "params",
  "result",
  "name",
  "arguments",
  "_meta",
  "progressToken",
  "content",
  "structuredContent",
  "isError",
  "resultType",
  ...Object.values(metaKeys),
];
const textsByKey = new Map(commonKeys.map((key) => [key, JSON.stringify(key)]));
/** Found by a key's length and two of its letters, since hashing each key that is read takes a call into the runtime. */
const commonBySlot = new Map(Array.from(textsByKey, ([key, text]) => [slotOf(text), { key, text }]));

function slotOf(keyText: string): number {
  return keyText.length * 128 + keyText.charCodeAt(keyText.length >> 1) + keyText.charCodeAt(keyText.length - 2) * 8192;
}

function keyOf(keyText: string): string {
  const common = commonBySlot.get(slotOf(keyText));
  return common?.text === keyText ? common.key : decodeString(keyText);
}

/** A whole number of up to nine digits, as most ids are. `Number` takes a call into the runtime. */
function smallInteger(text: string): number | undefined {
  let value = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 0x30;
    if (at === 9 || digit < 0 || digit > 9) return undefined;
    value = value * 10 + digit;
  }
  return value;
}

/** Past this length, a text is too long to be read in one go while other requests wait. */
export const longTextLength = 128 * 1024;
/** The keys of a message and of its params or result are always read. */
const outerLevels = 2;
/** How many members below a long message's third level stay listed, since each takes far more memory than its text. */
const maxListedMembers = 20_000;
/** Stands for the members of a long object that has too many to list. */
const unlisted: readonly JsonMember[] = [];

/** The state of one reading of a long text. */
interface LongReading {
  readonly scanner: JsonScanner;
  readonly maxDepth: number;
  listed: number;
}

/**
 * A valid JSON value, kept as the exact text it was written in. Parts are found on demand and are never re-serialised,
 * so numbers of any size, escapes and unknown fields survive an edit next to them.
 */
export class Json {
  readonly text: string;
  #members: readonly JsonMember[] | undefined;

  private constructor(text: string, members?: readonly JsonMember[]) {
    this.text = text;
    this.#members = members;
  }

  /** Accepts what `JSON.parse` accepts, up to a depth. Throws `JsonError`. */
  static parse(text: string, maxDepth = Number.POSITIVE_INFINITY): Json {
    const scanner = new JsonScanner(text);
    // Every message is read two levels down, so the pass that checks it also finds those parts.
    const value = Json.#read(scanner, maxDepth, 2);
    scanner.end();
    return value;
  }

  /** Reads the value at the cursor, and lists the members of its outer `levels` of objects on the way. */
  static #read(scanner: JsonScanner, maxDepth: number, levels: number): Json {
    if (levels === 0 || maxDepth < 1 || scanner.kind !== "object") return new Json(scanner.value(maxDepth));
    const start = scanner.offset;
    const members: JsonMember[] = [];
    for (let more = scanner.enter("object"); more; more = scanner.next("object")) {
      const keyText = scanner.key();
      const value = Json.#read(scanner, maxDepth - 1, levels - 1);
      members.push({ key: keyOf(keyText), keyText, value });
    }
    return new Json(scanner.textSince(start), members);
  }

  /**
   * Like `parse`, for a text of any length. It lists the members of every long object on the way, so that no later
   * look-up has to pass them again. One with too many keys can be passed on, but looking into it throws `TooManyKeys`.
   */
  static *parseInSteps(text: string, maxDepth: number): Steps<Json> {
    const scanner = new JsonScanner(text);
    const value = yield* Json.#readInSteps({ scanner, maxDepth, listed: 0 }, 0);
    scanner.end();
    return value;
  }

  static *#readInSteps(reading: LongReading, level: number): Steps<Json> {
    const { scanner, maxDepth } = reading;
    if (scanner.kind !== "object" || level >= maxDepth) return new Json(yield* scanner.valueInSteps(maxDepth - level));
    const start = scanner.offset;
    const listedBefore = reading.listed;
    const members: JsonMember[] = [];
    for (let more = scanner.enter("object"); more; more = scanner.next("object")) {
      if (members.length === TooManyKeys.limit || (level > outerLevels && ++reading.listed > maxListedMembers)) {
        if (level < outerLevels) throw new TooManyKeys();
        reading.listed = listedBefore;
        do {
          yield* scanner.keyInSteps();
          yield* scanner.valueInSteps(maxDepth - level - 1);
        } while (scanner.next("object"));
        const text = scanner.textSince(start);
        return new Json(text, text.length > longTextLength ? unlisted : undefined);
      }
      const keyText = yield* scanner.keyInSteps();
      const value = yield* Json.#readInSteps(reading, level + 1);
      members.push({ key: keyOf(keyText), keyText, value });
    }
    const text = scanner.textSince(start);
    if (level < outerLevels || text.length > longTextLength) return new Json(text, members);
    reading.listed = listedBefore;
    return new Json(text);
  }

  get isObject(): boolean {
    return this.#members !== undefined || kindAt(this.text, 0) === "object";
  }

  get isArray(): boolean {
    return kindAt(this.text, 0) === "array";
  }

  get isTrue(): boolean {
    return this.text === "true";
  }

  get string(): string | undefined {
    return kindAt(this.text, 0) === "string" ? decodeString(this.text) : undefined;
  }

  /** The value as a double, which may round it. */
  get number(): number | undefined {
    const value = smallInteger(this.text) ?? Number(this.text);
    return Number.isNaN(value) ? undefined : value;
  }

  /** An object's members in order, repeated keys included. Empty for any other value. */
  get members(): readonly JsonMember[] {
    if (this.#members === unlisted) throw new TooManyKeys();
    if (!this.isObject) return [];
    this.#members ??= Json.#read(new JsonScanner(this.text), Number.POSITIVE_INFINITY, 1).members;
    return this.#members;
  }

  /** An array's items. Empty for any other value. */
  *items(): Generator<Json> {
    if (!this.isArray) return;
    const scanner = new JsonScanner(this.text);
    for (let more = scanner.enter("array"); more; more = scanner.next("array")) {
      yield Json.#read(scanner, Number.POSITIVE_INFINITY, 1);
    }
  }

  /** Like `items`, for an array of any length. It ends early if `take` returns false. */
  *eachItem(take: (item: Json) => unknown): Steps {
    if (!this.isArray) return;
    const scanner = new JsonScanner(this.text);
    for (let more = scanner.enter("array"); more; more = scanner.next("array")) {
      if (take(new Json(yield* scanner.valueInSteps(Number.POSITIVE_INFINITY))) === false) return;
      yield;
    }
  }

  /** The last member with this key, as `JSON.parse` would have it. */
  get(key: string): Json | undefined {
    const { members } = this;
    for (let index = members.length - 1; index >= 0; index--) {
      if (members[index]?.key === key) return members[index]?.value;
    }
    return undefined;
  }

  /** The text of this object with a few members replaced, added or removed. */
  with(edits: JsonEdits): string {
    let text = "";
    for (const { key, keyText, value } of this.members) {
      const valueText = Object.hasOwn(edits, key) ? edits[key] : value.text;
      if (valueText !== undefined) text += `${text && ","}${keyText}:${valueText}`;
    }
    for (const key in edits) {
      const valueText = edits[key];
      if (valueText === undefined || this.get(key)) continue;
      text += `${text && ","}${textsByKey.get(key) ?? JSON.stringify(key)}:${valueText}`;
    }
    return `{${text}}`;
  }

  /** Like `with`, as a value whose parts need not be copied or read again. */
  withValues(edits: Readonly<Record<string, Json | undefined>>): Json {
    const added = Object.keys(edits).filter((key) => !this.get(key));
    const members = [...this.members, ...added.map((key) => ({ key, keyText: JSON.stringify(key), value: undefined }))]
      .map((member) => (Object.hasOwn(edits, member.key) ? { ...member, value: edits[member.key] } : member))
      .filter((member): member is JsonMember => member.value !== undefined);
    return new Json(new Json("", members).with({}), members);
  }

  /** The text of this array with each item replaced. `undefined` removes the item. */
  map(replace: (item: Json) => string | undefined): string {
    return jsonArray(Array.from(this.items(), replace));
  }
}

export const emptyObject = Json.parse("{}");

/** An object from the JSON texts of its members. */
export function jsonObject(members: JsonEdits): string {
  return emptyObject.with(members);
}

/** An array from the JSON texts of its items. */
export function jsonArray(items: readonly (string | undefined)[]): string {
  return `[${items.filter((item) => item !== undefined).join(",")}]`;
}
