import { type CelMap, type CelValue, celList, celMap } from "@bufbuild/cel";
import { decodeString, foldKey, type Json, JsonScanner, printable } from "@teamgate/mcp";
import type { Meter } from "./meter.ts";
import { exactNumber } from "./numbers.ts";

/** Stands for a value that parsers read differently. It denies a call only if a condition uses it. */
export const unclear = Number.NaN;

// V8 hashes very long strings by their length alone, which would make a map of them quadratic.
const maxKeyLength = 4096;
const maxDepth = 128;
/** Roughly the bytes that each takes as a CEL value. */
const sizes = { key: 130, object: 300, array: 100, string: 40, scalar: 16 };
const literals = new Map<string, CelValue>([
  ["true", true],
  ["false", false],
  ["null", null],
]);

export function quotedKey(key: string): string {
  return JSON.stringify(printable(key));
}

/** A string's value, or undefined if a C parser would cut it at a NUL or Go would replace half a surrogate pair. */
function unambiguousString(text: string): string | undefined {
  const value = decodeString(text);
  return value.isWellFormed() && !value.includes("\0") ? value : undefined;
}

/** Turns valid JSON into CEL values in one pass, and tells the meter how much there is. */
class CelReader {
  readonly #scanner: JsonScanner;
  readonly #meter: Meter;

  constructor(text: string, meter: Meter) {
    this.#scanner = new JsonScanner(text);
    this.#meter = meter;
  }

  object(depth: number): CelMap {
    const fields = new Map<string, CelValue>();
    const seen = new Set<string>();
    for (let more = this.#scanner.enter("object"); more; more = this.#scanner.next("object")) {
      const key = unambiguousString(this.#scanner.key());
      if (key === undefined) this.#meter.stop("ambiguous", "a key holds a NUL character or half a surrogate pair");
      if (key.length > maxKeyLength) {
        this.#meter.stop("too_costly", `a key is longer than the limit of ${maxKeyLength} characters`);
      }
      this.#meter.read(key.length);
      this.#meter.hold(sizes.key);
      const folded = foldKey(key);
      if (seen.has(folded)) {
        this.#meter.stop("ambiguous", `the key ${quotedKey(key)} is repeated, or differs from another only in case`);
      }
      seen.add(folded);
      fields.set(key, this.#value(depth));
    }
    return celMap(fields);
  }

  #value(depth: number): CelValue {
    const { kind } = this.#scanner;
    this.#meter.hold(sizes[kind]);
    if (kind !== "string") this.#meter.read(0);
    if (depth >= maxDepth) this.#meter.stop("too_costly", `the arguments nest deeper than the limit of ${maxDepth}`);
    switch (kind) {
      case "object":
        return this.object(depth + 1);
      case "array": {
        const items: CelValue[] = [];
        for (let more = this.#scanner.enter("array"); more; more = this.#scanner.next("array")) {
          items.push(this.#value(depth + 1));
        }
        return celList(items);
      }
      case "string": {
        const text = this.#scanner.value();
        this.#meter.read(text.length);
        return unambiguousString(text) ?? unclear;
      }
      case "scalar": {
        const text = this.#scanner.value();
        return literals.has(text) ? (literals.get(text) as CelValue) : exactNumber(text);
      }
    }
  }
}

/** A call's arguments as `args`. Stops the meter if a key is repeated anywhere in them. */
export function readArguments(json: Json | undefined, meter: Meter): CelMap {
  if (!json || json.text === "null") return celMap(new Map());
  if (!json.isObject) meter.stop("ambiguous", "the arguments are not a JSON object");
  return new CelReader(json.text, meter).object(0);
}
