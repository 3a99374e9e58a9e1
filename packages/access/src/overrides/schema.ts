// Fixed arguments in a tool's input schema: whether it declares them, and the schema without them.
import { bare } from "../dispatch/spelling.ts";
import { type Fix, pathOf } from "./fixes.ts";

type Schema = Readonly<Record<string, unknown>>;
type Path = readonly string[];

const { rawJSON, isRawJSON } = JSON as unknown as {
  rawJSON(text: string): unknown;
  isRawJSON(value: unknown): boolean;
};
const unions = ["allOf", "anyOf", "oneOf"];
const definitionKeywords = ["$defs", "definitions"];
/** A server wrote the schema, and its references can chain without end. */
const maxDepth = 64;

/** Parses a schema so that `JSON.stringify` gives each number its digits back. */
function parse(text: string): Schema {
  const value: unknown = JSON.parse(text, (_key, value: unknown, context?: { source: string }) =>
    typeof value === "number" && context && context.source !== `${value}` ? rawJSON(context.source) : value,
  );
  return isSchema(value) ? value : {};
}

function isSchema(value: unknown): value is Schema {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isRawJSON(value);
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

function entriesOf(value: unknown): [string, unknown][] {
  return isSchema(value) ? Object.entries(value) : [];
}

/** The path of a reference within the schema. Nothing for any other reference. */
function pathIn(ref: unknown): Path | undefined {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  try {
    return ref === "#" ? [] : pathOf(decodeURIComponent(ref.slice(1)));
  } catch {
    // Some servers do not escape a percent sign.
    return pathOf(ref.slice(1));
  }
}

function resolve(root: Schema, ref: unknown): unknown {
  return pathIn(ref)?.reduce<unknown>(
    (at, step) => (typeof at === "object" && at && Object.hasOwn(at, step) ? (at as Schema)[step] : undefined),
    root,
  );
}

/** The schemas that describe the same value as these. */
function partsOf(root: Schema, schemas: readonly unknown[]): Schema[] {
  // A Set's iteration visits what is added to it, and a schema that refers to itself only once.
  const parts = new Set(schemas.filter(isSchema));
  for (const part of parts) {
    const branches = [part.then, part.else, ...entriesOf(part.dependentSchemas).map(([, schema]) => schema)];
    const inner = [resolve(root, part.$ref), ...unions.flatMap((keyword) => listOf(part[keyword])), ...branches];
    for (const schema of inner.filter(isSchema)) parts.add(schema);
  }
  return [...parts];
}

function declares(root: Schema, schemas: readonly unknown[], [step, ...rest]: Path): boolean {
  if (step === undefined) return true;
  const parts = partsOf(root, schemas);
  const properties = parts.flatMap(({ properties }) => entriesOf(properties));
  const own = properties.filter(([key]) => key === step).map(([, schema]) => schema);
  if (own.length > 0) return declares(root, own, rest);
  const isClosed = ({ type = "object", properties, additionalProperties }: Schema): boolean =>
    additionalProperties === false ||
    (isSchema(properties) && !additionalProperties) ||
    ![type].flat().includes("object");
  return properties.length === 0 && !parts.some(isClosed);
}

/** The keys of the fixes that a tool's input schema lacks. A schema that names no arguments at all takes any. */
export function undeclaredFixes(inputSchema: string, fixes: readonly Fix[]): string[] {
  const root = parse(inputSchema);
  return fixes.filter(({ path }) => !declares(root, [root], path)).map(({ key }) => key);
}

/** Takes some paths out of the schemas of one value. A schema that has none of them is returned as it is. */
class Remover {
  readonly #root: Schema;
  readonly #gone: ReadonlySet<string>;
  readonly #inner: ReadonlyMap<string, Remover>;
  readonly #done = new Map<Schema, Schema>();

  constructor(root: Schema, paths: readonly Path[]) {
    const first = ([step = ""]: Path): string => bare(step);
    const longer = Map.groupBy(
      paths.filter(({ length }) => length > 1),
      first,
    );
    this.#root = root;
    this.#gone = new Set(paths.filter(({ length }) => length === 1).map(first));
    this.#inner = new Map(
      Array.from(longer, ([key, below]) => [
        key,
        new Remover(
          root,
          below.map((path) => path.slice(1)),
        ),
      ]),
    );
  }

  from(schema: unknown, depth = 0): unknown {
    if (!isSchema(schema) || depth > maxDepth) return schema;
    let done = this.#done.get(schema);
    if (!done) {
      this.#done.set(schema, schema);
      done = this.#withReferenced(this.#edited(schema, depth + 1), depth + 1);
      this.#done.set(schema, done);
    }
    return done;
  }

  #edited(schema: Schema, depth: number): Schema {
    const stays = (key: unknown): boolean => typeof key !== "string" || !this.#gone.has(bare(key));
    const without = (it: unknown): unknown => (Array.isArray(it) ? it.filter(stays) : this.from(it, depth));
    const edits = new Map<string, unknown>();
    const edit = (keyword: string, before: readonly unknown[], after: readonly unknown[], value: unknown): void => {
      if (before.length !== after.length || before.some((it, at) => it !== after[at])) edits.set(keyword, value);
    };
    const editMap = (keyword: string, change: (value: unknown, key: string) => unknown): void => {
      const before = entriesOf(schema[keyword]);
      const after = before.filter(([key]) => stays(key)).map(([key, value]) => [key, change(value, key)] as const);
      edit(keyword, before.flat(2), after.flat(2), Object.fromEntries(after));
    };

    editMap("properties", (value, key) => this.#inner.get(bare(key))?.from(value, depth) ?? value);
    editMap("default", (value) => value);
    for (const keyword of ["dependentRequired", "dependentSchemas", "dependencies"]) editMap(keyword, without);
    const required = listOf(schema.required).filter(stays);
    edit("required", listOf(schema.required), required, required.length > 0 ? required : undefined);
    for (const keyword of unions) {
      const branches = listOf(schema[keyword]).map((branch) => this.from(branch, depth));
      edit(keyword, listOf(schema[keyword]), branches, branches);
    }
    for (const keyword of ["then", "else"]) {
      const branch = this.from(schema[keyword], depth);
      edit(keyword, [schema[keyword]], [branch], branch);
    }
    // These would now refuse good calls. The server still checks them, against the final arguments.
    const drop = (...keywords: string[]): void => {
      for (const keyword of keywords) edits.set(keyword, undefined);
    };
    if (this.from(schema.not, depth) !== schema.not) drop("not");
    if (this.from(schema.if, depth) !== schema.if) drop("if", "then", "else");
    if (edits.has("oneOf")) {
      if (!schema.anyOf) edits.set("anyOf", edits.get("oneOf"));
      drop("oneOf", "discriminator");
    }
    if (edits.size > 0) drop("minProperties", "examples");
    return edits.size > 0 ? { ...schema, ...Object.fromEntries(edits) } : schema;
  }

  /** Other values may share the definition that a schema refers to, so the schema gets an edited copy of it. */
  #withReferenced(schema: Schema, depth: number): Schema {
    const target = resolve(this.#root, schema.$ref);
    const edited = this.from(target, depth);
    if (edited === target || !isSchema(edited)) return schema;
    const { $ref: _, ...own } = schema;
    const copy = Object.fromEntries(
      entriesOf(edited).filter(([key]) => !/^(\$defs|definitions|\$id|\$anchor)$/.test(key)),
    );
    const clashes = Object.keys(own).some((key) => key in copy && !["type", "title", "description"].includes(key));
    return clashes ? { ...own, allOf: [...listOf(own.allOf), copy] } : { ...copy, ...own };
  }
}

/** Thrown when the copies of shared definitions make a schema far larger than it was. */
class TooLarge extends Error {}

/** Writes an edited schema. Unused definitions go, and a reference into what was removed gets a definition of its own. */
function written(original: Schema, edited: Schema, maxValues: number): string {
  /** By reference, the name of a new definition. It is empty for a reference that still leads somewhere. */
  const refs = new Map<string, string>();
  let values = 0;
  const copyOf = (schema: unknown): unknown => {
    const text = JSON.stringify({ schema }, (key, value: unknown) => {
      if (++values > maxValues) throw new TooLarge();
      if (key !== "$ref" || typeof value !== "string") return value;
      const isCut = resolve(edited, value) === undefined && resolve(original, value) !== undefined;
      const ref = isCut ? value : value.split("/", 3).join("/");
      if (!refs.has(ref)) refs.set(ref, isCut ? `teamgate_${refs.size}` : "");
      return isCut ? `#/$defs/${refs.get(ref)}` : value;
    });
    return parse(text).schema;
  };

  const result = copyOf({ ...edited, $defs: undefined, definitions: undefined }) as Record<string, unknown>;
  const kept = new Map(definitionKeywords.map((keyword) => [keyword, new Map<string, unknown>()]));
  // A Map's iteration visits the references that the definitions add to it.
  for (const [ref, newName] of refs) {
    const [keyword = "", name = ""] = newName ? ["$defs", newName] : (pathIn(ref) ?? []);
    kept.get(keyword)?.set(name, copyOf(resolve(original, ref)));
  }
  // A reference by an anchor or an id can mean any definition.
  const keepsAll = refs.keys().some((ref) => !pathIn(ref));
  for (const [keyword, definitions] of kept) {
    const all = [...(keepsAll ? entriesOf(original[keyword]) : []), ...definitions];
    if (all.length > 0) result[keyword] = Object.fromEntries(all);
  }
  return JSON.stringify(result);
}

/** A tool's input schema without its fixed arguments, in any spelling. */
export function withoutFixes(inputSchema: string, fixes: readonly Fix[]): string {
  const root = parse(inputSchema);
  const paths = fixes.map(({ path }) => path);
  const edited = new Remover(root, paths).from(root) as Schema;
  if (edited === root) return inputSchema;
  try {
    return written(root, edited, 10_000 + 4 * inputSchema.length);
  } catch (error) {
    if (!(error instanceof TooLarge)) throw error;
    return '{"type":"object"}';
  }
}
