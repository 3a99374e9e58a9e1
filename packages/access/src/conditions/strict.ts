// Look-ups and comparisons that fail where CEL's own would answer false. A server may well read "true" as true, or
// "Amount" as "amount", so "not equal" and "not there" are safe answers only if nothing of the kind is in play.
import { type CelList, type CelMap, type CelValue, celType, isCelList, isCelMap, isCelType } from "@bufbuild/cel";
import { foldKey } from "@teamgate/mcp";
import { quotedKey, unclear } from "./arguments.ts";
import type { Meter } from "./meter.ts";

const kinds: Record<string, string> = {
  int: "a number",
  double: "a number",
  string: "a string",
  bool: "a boolean",
  null_type: "null",
  list: "a list",
  map: "an object",
  type: "a type",
  dyn: "an argument",
  computed: "a computed value",
  "google.protobuf.Timestamp": "a timestamp",
  "google.protobuf.Duration": "a duration",
};

/** A CEL type in the words of JSON. Only values of one kind compare. */
export function kindNamed(typeName: string): string {
  return kinds[typeName] ?? typeName;
}

export function kindOf(value: CelValue): string {
  return kindNamed(celType(value).name);
}

export function requireClear(meter: Meter, value: CelValue): void {
  if (Object.is(value, unclear)) {
    meter.stop(
      "ambiguous",
      "parsers differ on a value: a number past 2^53 or with too many digits, or a string with a NUL character or half a surrogate pair",
    );
  }
}

/** Protobuf's JSON parsers read `dryRun` as `dry_run`, and Go's can be told to. */
export function looseKey(key: string): string {
  return foldKey(key).replace(/(?<=[^_-])[_-]+/g, "");
}

const spellings = new WeakMap<CelMap, Map<string, string[]>>();

function spellingsIn(meter: Meter, map: CelMap): Map<string, string[]> {
  let known = spellings.get(map);
  if (!known) {
    meter.hold(150 * map.size);
    known = Map.groupBy(map.keys() as Iterable<string>, (key) => {
      meter.spend(5 + key.length / 4);
      return looseKey(key);
    });
    spellings.set(map, known);
  }
  return known;
}

export function lookUp(meter: Meter, map: CelValue, key: CelValue): CelValue | undefined {
  if (typeof key !== "string") throw new Error(`a key must be a string, not ${kindOf(key)}`);
  if (!isCelMap(map)) throw new Error(`${quotedKey(key)} is looked for in ${kindOf(map)}, not in an object`);
  meter.spend(5 + key.length / 4);
  // All calls share one empty map, and indexing it would charge only the first of them.
  if (map.size === 0) return undefined;
  const other = spellingsIn(meter, map)
    .get(looseKey(key))
    ?.find((spelling) => spelling !== key);
  if (other !== undefined) meter.stop("ambiguous", `the key ${quotedKey(other)} could be read as ${quotedKey(key)}`);
  return map.get(key);
}

export function index(meter: Meter, container: CelValue, key: CelValue): CelValue {
  if (isCelList(container) && kindOf(key) === "a number") {
    const item = Number.isInteger(Number(key)) ? container.get(Number(key)) : undefined;
    if (item === undefined) throw new Error("a list has no item at the position that is read");
    return item;
  }
  const value = lookUp(meter, container, key);
  if (value === undefined) throw new Error(`${quotedKey(key as string)} is missing`);
  return value;
}

/** Compares two numbers, strings, timestamps or other scalars. */
type ScalarEquality = (a: CelValue, b: CelValue) => boolean;

export function equal(meter: Meter, a: CelValue, b: CelValue, scalars: ScalarEquality): boolean {
  meter.spend(typeof a === "string" ? 3 + a.length / 128 : typeof a === "object" ? 20 : 3);
  requireClear(meter, a);
  requireClear(meter, b);
  if (typeof a === typeof b && typeof a !== "object") return a === b;
  if (kindOf(a) !== kindOf(b)) throw new Error(`${kindOf(a)} is compared with ${kindOf(b)}`);
  if (isCelList(a) && isCelList(b)) {
    return a.size === b.size && Iterator.from(a).every((item, at) => equal(meter, item, b.get(at) ?? null, scalars));
  }
  if (isCelMap(a) && isCelMap(b)) {
    const sameIn = ([key, value]: [CelValue, CelValue]): boolean => {
      const other = lookUp(meter, b, key);
      return other !== undefined && equal(meter, value, other, scalars);
    };
    return a.size === b.size && Iterator.from(a).every(sameIn);
  }
  return isCelType(a) && isCelType(b) ? a.name === b.name : scalars(a, b);
}

export function contains(meter: Meter, list: CelList, value: CelValue, scalars: ScalarEquality): boolean {
  return Iterator.from(list).some((item) => equal(meter, value, item, scalars));
}
