import {
  closeBrace,
  closeBracket,
  comma,
  openBrace,
  openBracket,
  quote,
  skipColon,
  skipSpace,
  skipString,
  skipValue,
  unexpected,
} from "./json-scanner.ts";
import { metaKeys } from "./revisions.ts";

export interface JsonMember {
  /** With its escapes resolved. */
  readonly key: string;
  readonly keyText: string;
  readonly value: Json;
}

/** New JSON text for some members of an object. `undefined` removes the member. */
export type JsonEdits = Readonly<Record<string, string | undefined>>;

// V8 compares and looks up a literal by its address, but a piece of a message letter by letter.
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
const keysByText = new Map(commonKeys.map((key) => [JSON.stringify(key), key]));
const textsByKey = new Map(Array.from(keysByText, ([text, key]) => [key, text]));

function decodeString(text: string): string {
  return text.includes("\\") ? (JSON.parse(text) as string) : text.slice(1, -1);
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
    const start = skipSpace(text, 0);
    // Every message is read two levels down, so the pass that checks it also finds those parts.
    const value = Json.#read(text, start, maxDepth, 2);
    const end = skipSpace(text, start + value.text.length);
    if (end < text.length) throw unexpected(text, end);
    return value;
  }

  static #read(text: string, start: number, depth: number, levels: number): Json {
    if (levels === 0 || depth < 1 || text.charCodeAt(start) !== openBrace) {
      return new Json(text.slice(start, skipValue(text, start, depth)));
    }
    const members: JsonMember[] = [];
    let at = skipSpace(text, start + 1);
    while (text.charCodeAt(at) !== closeBrace) {
      if (members.length > 0) {
        if (text.charCodeAt(at) !== comma) throw unexpected(text, at);
        at = skipSpace(text, at + 1);
      }
      const keyText = text.slice(at, skipString(text, at));
      at = skipColon(text, at + keyText.length);
      const value = Json.#read(text, at, depth - 1, levels - 1);
      members.push({ key: keysByText.get(keyText) ?? decodeString(keyText), keyText, value });
      at = skipSpace(text, at + value.text.length);
    }
    return new Json(text.slice(start, at + 1), members);
  }

  get isObject(): boolean {
    return this.text.charCodeAt(0) === openBrace;
  }

  get isArray(): boolean {
    return this.text.charCodeAt(0) === openBracket;
  }

  get isTrue(): boolean {
    return this.text === "true";
  }

  get string(): string | undefined {
    return this.text.charCodeAt(0) === quote ? decodeString(this.text) : undefined;
  }

  /** Rounded as JavaScript rounds it. */
  get number(): number | undefined {
    const value = Number(this.text);
    return Number.isNaN(value) ? undefined : value;
  }

  /** In order, repeated keys included. Empty for anything but an object. */
  get members(): readonly JsonMember[] {
    this.#members ??= this.isObject ? Json.#read(this.text, 0, Number.POSITIVE_INFINITY, 1).members : [];
    return this.#members;
  }

  /** Nothing for anything but an array. */
  *items(): Generator<Json> {
    if (!this.isArray) return;
    let at = skipSpace(this.text, 1);
    while (this.text.charCodeAt(at) !== closeBracket) {
      const item = Json.#read(this.text, at, Number.POSITIVE_INFINITY, 1);
      yield item;
      at = skipSpace(this.text, at + item.text.length);
      if (this.text.charCodeAt(at) === comma) at = skipSpace(this.text, at + 1);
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
