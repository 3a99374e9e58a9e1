// One tool's input schema, which needs nothing outside itself. A schema that is used once stands in its place, and one
// that is shared or recursive is written once under `$defs`, so the result grows no faster than the document.
import type { SchemaNode, Schemas } from "./schemas.ts";
import type { Fields } from "./values.ts";

export interface Argument {
  readonly name: string;
  readonly schema: unknown;
  readonly required: boolean;
  /** Keywords that replace the schema's own, such as a parameter's description. */
  readonly notes: Fields;
}

/**
 * In some documents every schema leads to all others, and each tool would hold them all. So the levels of nesting that
 * pass this size are described by their type alone. The API checks them anyway.
 */
const wantedSize = 32 * 1024;
/** Each argument's own schema and the level below it may take this much. */
const maxSize = 128 * 1024;
const maxDepth = 24;
/** A shared schema this small, with no others in it, is repeated. That is easier to read than a reference. */
const maxRepeatedSize = 120;
const composing = new Set(["allOf", "anyOf", "oneOf"]);

type Written = Record<string, unknown>;

/** How often each schema is used, for those that are written in full, and whether those are all. */
function countUses(schemas: Schemas, roots: readonly Fields[]): { uses: Map<Fields, number>; isWhole: boolean } {
  const uses = new Map<Fields, number>();
  let [level, size, fits] = [roots, 0, true];
  for (let depth = 0; level.length > 0 && depth < maxDepth; depth++) {
    const fresh = new Set(level.filter((schema) => !uses.has(schema)));
    const limit = depth < 2 ? maxSize : wantedSize;
    const next: Fields[] = [];
    const met = [...level];
    // What a schema is composed of is on its own level.
    for (const schema of fresh) {
      const node = schemas.node(schema);
      size += node.size;
      if (size > limit) break;
      for (const child of node.children) {
        (composing.has(child.keyword) ? met : next).push(child.schema);
        if (composing.has(child.keyword) && !uses.has(child.schema)) fresh.add(child.schema);
      }
    }
    fits = size <= limit;
    for (const schema of met) if (fits || uses.has(schema)) uses.set(schema, (uses.get(schema) ?? 0) + 1);
    level = fits ? next : [];
  }
  for (const schema of level) if (uses.has(schema)) uses.set(schema, 2);
  return { uses, isWhole: fits && level.length === 0 };
}

class Writer {
  readonly definitions = new Map<string, Written>();
  readonly #schemas: Schemas;
  readonly #uses: ReadonlyMap<Fields, number>;
  readonly #isWhole: boolean;
  readonly #names = new Map<Fields, string>();
  readonly #taken = new Map<string, number>();

  constructor(schemas: Schemas, roots: readonly Fields[]) {
    this.#schemas = schemas;
    ({ uses: this.#uses, isWhole: this.#isWhole } = countUses(schemas, roots));
  }

  /** Writes the shared schemas, which may name further ones. */
  finish(): void {
    for (const [schema, name] of this.#names) this.definitions.set(name, this.#inFull(schema, 0));
  }

  write(schema: Fields, depth: number): Written {
    const uses = this.#uses.get(schema);
    if (!uses) return outline(schema, this.#schemas);
    const node = this.#schemas.node(schema);
    const isSmall = node.children.length === 0 && node.size <= maxRepeatedSize;
    if (isSmall || (uses === 1 && depth < maxDepth)) return this.#inFull(schema, depth);
    return { $ref: `#/$defs/${this.#nameOf(schema)}` };
  }

  #inFull(schema: Fields, depth: number): Written {
    return unwrapped(this.#withChildren(this.#schemas.node(schema), depth));
  }

  #withChildren({ keywords, children }: SchemaNode, depth: number): Written {
    const written: Written = { ...keywords };
    for (const { keyword, key, schema } of children) {
      const child = this.write(schema, depth + 1);
      if (key === undefined) written[keyword] = child;
      else {
        written[keyword] ??= typeof key === "number" ? [] : Object.create(null);
        (written[keyword] as Written)[key] = child;
      }
    }
    if (this.#isWhole || !written.oneOf) return written;
    // Options that are only outlined may overlap, and a client that validates would then refuse every value.
    const { oneOf, ...rest } = written;
    return { ...rest, anyOf: oneOf };
  }

  #nameOf(schema: Fields): string {
    let name = this.#names.get(schema);
    if (name === undefined) {
      const wanted = this.#schemas.nameOf(schema);
      const count = (this.#taken.get(wanted) ?? 0) + 1;
      this.#taken.set(wanted, count);
      // No wanted name has a colon.
      name = count > 1 ? `${wanted}:${count}` : wanted;
      this.#names.set(schema, name);
    }
    return name;
  }
}

function outline(schema: Fields, schemas: Schemas): Written {
  const { type } = schemas.node(schema).keywords;
  return { type, ...([type].flat().includes("array") && { items: {} }) };
}

/** A schema that only adds words to one other, as `$ref` with a description does, becomes that other. */
function unwrapped(written: Written): Written {
  const { allOf, ...rest } = written;
  const onlyNotes = Object.keys(rest).every((key) => /^(description|default|examples|deprecated)$/.test(key));
  return Array.isArray(allOf) && allOf.length === 1 && onlyNotes ? { ...allOf[0], ...rest } : written;
}

export function inputSchema(schemas: Schemas, args: readonly Argument[]): Fields {
  const roots = args.map(({ schema }) => schemas.resolve(schema));
  const writer = new Writer(schemas, roots);
  const properties = args.map(({ name, notes }, index) => {
    const root = roots[index] ?? {};
    // Some clients look for an argument's type without following references.
    const { type } = schemas.node(root).keywords;
    return [name, { type, ...writer.write(root, 0), ...notes }];
  });
  writer.finish();
  const required = args.filter((it) => it.required).map(({ name }) => name);
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...(writer.definitions.size > 0 && { $defs: Object.fromEntries(writer.definitions) }),
  };
}
