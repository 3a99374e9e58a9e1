// A document's schemas as a graph, in which each is converted once, however many references or aliases name it.
import type { JsonType } from "../request/template.ts";
import { quoted, Unservable } from "./errors.ts";
import { isBinary, isNullable, isPattern, plainKeywords, typesOf } from "./keywords.ts";
import type { References } from "./references.ts";
import { type Fields, fieldsOf, isFields, listOf, textOf } from "./values.ts";

/** A schema inside another: under a keyword, and there perhaps under a name or at a position. */
interface Child {
  readonly keyword: string;
  readonly key?: string | number;
  readonly schema: Fields;
}

export interface SchemaNode {
  readonly keywords: Fields;
  readonly children: readonly Child[];
  /** About how many bytes it adds to a tool, without its children. */
  readonly size: number;
}

const anything: Fields = {};
const nothing: Fields = { not: anything };
const maxHops = 50;
/** How many schemas are read to learn what a composed one may be. */
const maxParts = 200;

export class Schemas {
  readonly #references: References;
  readonly #nodes = new Map<Fields, SchemaNode>();
  readonly #names = new Map<Fields, string>();

  constructor(references: References) {
    this.#references = references;
  }

  /** The schema at the end of references that have nothing beside them. It stands for its node. */
  resolve(value: unknown): Fields {
    let schema = value;
    for (
      let hops = 0;
      isFields(schema) && typeof schema.$ref === "string" && Object.keys(schema).length === 1;
      hops++
    ) {
      if (hops > maxHops) throw new Unservable(`the reference ${quoted(schema.$ref)} leads back to itself`);
      schema = this.#follow(schema);
    }
    return isFields(schema) ? schema : schema === false ? nothing : anything;
  }

  /** What references call a schema. */
  nameOf(schema: Fields): string {
    return this.#names.get(schema) ?? "schema";
  }

  node(schema: Fields): SchemaNode {
    const node = this.#nodes.get(schema) ?? this.#convert(schema);
    this.#nodes.set(schema, node);
    return node;
  }

  /** A schema with all that it is composed of. */
  parts(value: unknown, keywords: readonly string[] = ["allOf", "anyOf", "oneOf"]): Fields[] {
    const found = new Set([this.resolve(value)]);
    for (const schema of found) {
      const inner = keywords.flatMap((keyword) => listOf(schema[keyword]).slice(0, maxParts));
      if (typeof schema.$ref === "string") inner.push(this.#follow(schema));
      for (const part of inner) if (found.size < maxParts) found.add(this.resolve(part));
    }
    return [...found];
  }

  /** The types that a value may have, or nothing if the schema leaves that open. */
  types(value: unknown, depth = 0): JsonType[] | undefined {
    const parts = this.parts(value, ["allOf"]);
    const own = parts.map(typesOf).find((types) => types.length > 0);
    const options = parts.map(({ oneOf, anyOf }) => listOf(oneOf ?? anyOf)).find((list) => list.length > 0) ?? [];
    const each = own || depth > 1 || options.length > 20 ? [own] : options.map((it) => this.types(it, depth + 1));
    if (each.length === 0 || each.includes(undefined)) return undefined;
    const types = [...new Set(each.flat())].filter((type) => type !== "null") as JsonType[];
    return types.length > 0 || depth > 0 ? types : undefined;
  }

  items(value: unknown): unknown {
    return this.parts(value).find(({ items }) => items)?.items;
  }

  /** Whether a value is a file, or a list of files. */
  isFile(value: unknown): boolean {
    return [...this.parts(value), ...this.parts(this.items(value))].some(isBinary);
  }

  properties(value: unknown): Map<string, unknown> {
    return new Map(
      this.parts(value)
        .flatMap(({ properties }) => Object.entries(fieldsOf(properties)))
        .reverse(),
    );
  }

  #follow(reference: Fields): unknown {
    const target = this.#references.target(reference);
    const name = String(reference.$ref).split(/[/#]/).at(-1) ?? "";
    if (isFields(target) && !this.#names.has(target))
      this.#names.set(target, name.replace(/[^\w.-]+/g, "_").slice(0, 64) || "schema");
    return target;
  }

  /** JSON Schema has no discriminator, so each option is given the values that choose it, unless it has its own. */
  #options(schema: Fields, keyword: "anyOf" | "oneOf"): readonly unknown[] {
    const { propertyName, mapping } = fieldsOf(schema.discriminator);
    if (typeof propertyName !== "string") return listOf(schema[keyword]);
    const lastStep = (reference: unknown): string => textOf(reference).split("/").at(-1) ?? "";
    const mapped = Map.groupBy(Object.entries(fieldsOf(mapping)), ([, reference]) => lastStep(reference));
    return listOf(schema[keyword]).map((option) => {
      const name = lastStep(fieldsOf(option).$ref);
      const own = this.parts(this.properties(option).get(propertyName));
      const named = mapped.get(name)?.map(([value]) => value) ?? [name];
      // Options may inherit one list of all values, and every value would then fit them all.
      const values = named.filter((value) => own.every((it) => !it.enum || listOf(it.enum).includes(value)));
      const isChosen = own.some((it) => it.const !== undefined || listOf(it.enum).length === 1);
      if (!name || isChosen || values.length === 0) return option;
      return { allOf: [option], properties: { [propertyName]: { enum: values } }, required: [propertyName] };
    });
  }

  #convert(schema: Fields): SchemaNode {
    const keywords = plainKeywords(schema);
    const children: Child[] = [];
    const add = (keyword: string, value: unknown, key?: string | number): void => {
      children.push({ keyword, key, schema: this.resolve(value) });
    };
    const addList = (keyword: string, list: readonly unknown[]): void => {
      for (const [index, value] of list.entries()) add(keyword, value, index);
    };

    const required = new Set(listOf(schema.required).flatMap((name) => (typeof name === "object" ? [] : String(name))));
    for (const [name, value] of Object.entries(fieldsOf(schema.properties))) {
      // A request leaves these out, even where they are required of a response.
      if (this.parts(value, ["allOf"]).some(({ readOnly }) => readOnly === true)) required.delete(name);
      else add("properties", value, name);
      // Draft 3 marked a property in this way, and many documents still do.
      if (fieldsOf(value).required === true && fieldsOf(value).readOnly !== true) required.add(name);
    }
    if (schema.allOf) {
      for (const [name, value] of required.size > 0 ? this.properties(schema) : []) {
        if (this.resolve(value).readOnly === true) required.delete(name);
      }
    }
    if (required.size > 0) keywords.required = [...required];
    for (const [pattern, value] of Object.entries(fieldsOf(schema.patternProperties))) {
      if (isPattern(pattern)) add("patternProperties", value, pattern);
    }
    if (schema.additionalProperties === false) keywords.additionalProperties = false;
    else if (isFields(schema.additionalProperties)) add("additionalProperties", schema.additionalProperties);
    addList("prefixItems", listOf(schema.prefixItems ?? schema.items));
    if (isFields(schema.items)) add("items", schema.items);
    // Some models' APIs refuse an array that says nothing of its items.
    else if (typesOf(schema).includes("array")) keywords.items = {};
    if (schema === nothing) keywords.not = {};

    const allOf = [...(typeof schema.$ref === "string" ? [this.#follow(schema)] : []), ...listOf(schema.allOf)];
    const [anyOf, oneOf] = [this.#options(schema, "anyOf"), this.#options(schema, "oneOf")];
    const composed = { allOf, anyOf, oneOf };
    if (isNullable(schema) && allOf.length + anyOf.length + oneOf.length > 0)
      addList("anyOf", [composed, { type: "null" }]);
    else for (const [keyword, list] of Object.entries(composed)) addList(keyword, list);
    const size = children.reduce((sum, { key }) => sum + String(key).length + 6, JSON.stringify(keywords).length);
    return { keywords, children, size };
  }
}
