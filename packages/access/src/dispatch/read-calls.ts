// Finds the calls in a dispatcher's arguments, and throws wherever a server could read other calls from them.
import { Json, JsonError, jsonArray, printable } from "@teamgate/mcp";
import type { DispatchShape } from "../facts.ts";
import { argumentsKeys, bare, toolNameKeys } from "./spelling.ts";

/** A call whose inner tools cannot be told for sure. The message is for the caller. */
export class UnclearDispatch extends Error {}

export interface NamedCall {
  /** The tool's name as the caller wrote it. */
  readonly name: string;
  readonly presumed: boolean;
  readonly arguments: Json | undefined;
  /** Why the arguments are in doubt, which matters only to a condition. */
  readonly doubt?: string;
  /** Absent if the dispatcher's definition does not say where the arguments are. */
  readonly place?: Place;
}

/** Where a call stands in a dispatcher's arguments. */
interface Place extends DispatchShape {
  /** Among the calls under `callsKey`. */
  readonly index: number;
  readonly holder: Json;
}

const maxDepth = 128;
const maxEntries = 20_000;

/** Counts the keys and list items that are looked at for one call, so that no caller can stall an edge. */
export class WorkLimit {
  #left = maxEntries;

  spend(entries: number): void {
    this.#left -= entries;
    if (this.#left < 0) throw new UnclearDispatch(`its calls have more than ${maxEntries} keys and items`);
  }
}

interface ReadContext {
  /** The keys that the dispatcher is known to read. */
  readonly declared: ReadonlySet<string>;
  readonly workLimit: WorkLimit;
}

export function quotedName(name: string): string {
  return JSON.stringify(printable(name));
}

function isAbsent(value: Json | undefined): value is undefined {
  return value === undefined || value.text === "null";
}

/** Parses a string that holds JSON, as many servers do. Any other value is returned as it is. */
function decoded(value: Json | undefined): Json | undefined {
  const text = value?.string;
  try {
    return text === undefined ? value : Json.parse(text, maxDepth);
  } catch (error) {
    if (error instanceof JsonError) return value;
    throw error;
  }
}

/** The members of one object, as the dispatcher's schema names them. */
class Fields {
  readonly #object: Json;
  readonly #declared: ReadonlySet<string>;
  readonly #spellings: ReadonlyMap<string, readonly string[]>;

  constructor(object: Json, { declared, workLimit }: ReadContext) {
    workLimit.spend(object.members.length);
    this.#object = object;
    this.#declared = declared;
    this.#spellings = Map.groupBy(
      object.members.map(({ key }) => key),
      bare,
    );
  }

  get(key: string): Json | undefined {
    const alike = this.#spellings.get(bare(key)) ?? [];
    const variant = alike.find((other) => !this.#declared.has(other));
    if (variant !== undefined) {
      throw new UnclearDispatch(`the key ${quotedName(variant)} could be read as ${quotedName(key)}`);
    }
    if (alike.indexOf(key) !== alike.lastIndexOf(key)) {
      throw new UnclearDispatch(`the key ${quotedName(key)} is repeated`);
    }
    return this.#object.get(key);
  }

  /** The members with one of these bare names that the dispatcher is not known to read. */
  undeclared(names: readonly string[]): Json["members"] {
    const keys = new Set(names.flatMap((name) => this.#spellings.get(name) ?? []));
    return this.#object.members.filter(
      ({ key, value }) => keys.has(key) && !this.#declared.has(key) && !isAbsent(value),
    );
  }
}

function callsIn(call: Json, shapes: readonly DispatchShape[], context: ReadContext, index = 0): NamedCall[] {
  const fields = new Fields(call, context);
  const calls = shapes.flatMap(({ callsKey, nameKey, argumentsKey, presumed = false }): NamedCall[] => {
    const value = fields.get(nameKey);
    if (isAbsent(value)) return [];
    if (value.string === undefined) throw new UnclearDispatch(`${quotedName(nameKey)} is not a string`);
    const given = argumentsKey ? decoded(fields.get(argumentsKey)) : call;
    const [rival] = fields.undeclared(argumentsKeys);
    const doubt = rival && `the key ${quotedName(rival.key)} could hold them too`;
    const place = { callsKey, nameKey, argumentsKey, index, holder: call };
    return [{ name: value.string, presumed, arguments: given, doubt, place }];
  });
  // A server may have an alias, or have renamed the key since its definition was pinned.
  const aliased = fields.undeclared(["name", ...toolNameKeys]).flatMap(({ key, value: { string: name } }) => {
    const doubt = `the tool is named by the key ${quotedName(key)}, which its definition lacks`;
    const isNew = name !== undefined && !calls.some((it) => it.name === name);
    return isNew ? { name, presumed: true, arguments: undefined, doubt } : [];
  });
  const [sure] = shapes.filter(({ presumed }) => !presumed);
  if (sure?.callsKey && calls.every(({ presumed }) => presumed))
    throw new UnclearDispatch(`a call has no ${quotedName(sure.nameKey)}`);
  return [...calls, ...(sure ? aliased : [])];
}

/** The calls that a dispatcher's arguments ask for. Throws `UnclearDispatch`. */
export function readCalls(shapes: readonly DispatchShape[], args: Json | undefined, workLimit: WorkLimit): NamedCall[] {
  if (!isAbsent(args) && !args.isObject) throw new UnclearDispatch("the arguments are not a JSON object");
  const declared = new Set(shapes.flatMap(({ callsKey, nameKey, argumentsKey }) => [callsKey, nameKey, argumentsKey]));
  const context = { declared, workLimit };
  let given = false;
  const calls = [...Map.groupBy(shapes, ({ callsKey }) => callsKey)].flatMap(([callsKey, alike]) => {
    if (isAbsent(args)) return [];
    if (!callsKey) return callsIn(args, alike, context);
    const value = decoded(new Fields(args, context).get(callsKey));
    if (isAbsent(value)) return [];
    given = true;
    const isSure = alike.some(({ presumed }) => !presumed);
    const items = value.isArray ? [...value.items().take(maxEntries + 1)] : [value];
    workLimit.spend(items.length);
    return items.map(decoded).flatMap((item, index) => {
      if (item?.isObject) return callsIn(item, alike, context, index);
      if (!isSure) return [];
      throw new UnclearDispatch(`${quotedName(callsKey)} holds something that is not a call`);
    });
  });
  const sure = shapes.find(({ presumed }) => !presumed);
  if (sure && !given && calls.every(({ presumed }) => presumed)) {
    throw new UnclearDispatch(`it has no ${quotedName(sure.callsKey || sure.nameKey)}`);
  }
  return calls;
}

/** A new value for one that may have come as JSON text in a string, in the same form. */
function inFormOf(given: Json | undefined, value: Json, asText = given?.string !== undefined): Json {
  return asText ? Json.parse(JSON.stringify(value.text)) : value;
}

/** A dispatcher's arguments, with other arguments for some of the calls that `readCalls` found in them. */
export function withInnerArguments(args: Json, edits: readonly { place: Place; args: Json }[]): Json {
  function edited(call: Json, own: typeof edits): Json {
    return own.reduce((before, { place: { argumentsKey }, args: inner }) => {
      if (!argumentsKey) return inner;
      const given = before.get(argumentsKey);
      const asText = isAbsent(given) ? bare(argumentsKey).endsWith("json") : undefined;
      return before.withValues({ [argumentsKey]: inFormOf(given, inner, asText) });
    }, call);
  }
  const byKey = Map.groupBy(edits, ({ place }) => place.callsKey);
  let result = edited(args, byKey.get("") ?? []);
  for (const [callsKey, own] of byKey) {
    const given = args.get(callsKey);
    const calls = callsKey ? decoded(given) : undefined;
    if (!calls) continue;
    const byIndex = Map.groupBy(own, ({ place }) => place.index);
    const items = (calls.isArray ? [...calls.items()] : [calls]).map((item, index) => {
      const ofItem = byIndex.get(index);
      return ofItem?.[0] ? inFormOf(item, edited(ofItem[0].place.holder, ofItem)) : item;
    });
    const value = calls.isArray ? Json.parse(jsonArray(items.map(({ text }) => text))) : (items[0] ?? calls);
    result = result.withValues({ [callsKey]: inFormOf(given, value) });
  }
  return result;
}
