// The keywords of one schema that hold no other schema, from any of OpenAPI's dialects to JSON Schema 2020-12. Clients
// refuse a tool, or all of them, for a keyword of the wrong type, so only what is known to be right is kept.
import { type Fields, isNumber, listOf, prose, sizeOf } from "./values.ts";

const types = new Set(["string", "number", "integer", "boolean", "array", "object", "null"]);
const counts = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];
const maxDescriptionLength = 2000;
const maxExampleSize = 300;
const maxEnumSize = 20_000;

export function typesOf(schema: Fields): string[] {
  const given = Array.isArray(schema.type) ? schema.type : [schema.type];
  const names = given.map((type) => (type === "file" ? "string" : type === null ? "null" : type));
  return [...new Set(names.filter((type) => types.has(type)))];
}

export function isBinary({ type, format, contentMediaType, contentEncoding }: Fields): boolean {
  const isRaw = typeof contentMediaType === "string" && !contentEncoding && !/^text\/|json|xml/.test(contentMediaType);
  return type === "file" || format === "binary" || isRaw;
}

/** Validators compile a pattern with the `u` flag, and throw for one that is written for another language. */
export function isPattern(pattern: unknown): pattern is string {
  try {
    return typeof pattern === "string" && pattern.length <= 2000 && new RegExp(pattern, "u") !== undefined;
  } catch {
    return false;
  }
}

/** YAML reads `enum: [1, true]` as a number and a boolean, although the schema's type is string. */
function asType(value: unknown, named: readonly string[]): unknown {
  const isStringOnly = named.includes("string") && named.every((type) => type === "string" || type === "null");
  return isStringOnly && (isNumber(value) || typeof value === "boolean") ? JSON.stringify(value) : value;
}

function bounds(schema: Fields, inclusive: string, exclusive: string): Fields {
  const [limit, strict] = [schema[inclusive], schema[exclusive]];
  return {
    ...(isNumber(limit) && { [strict === true ? exclusive : inclusive]: limit }),
    ...(isNumber(strict) && { [exclusive]: strict }),
  };
}

export function isNullable(schema: Fields): boolean {
  return schema.nullable === true || schema["x-nullable"] === true;
}

export function plainKeywords(schema: Fields): Record<string, unknown> {
  const named = typesOf(schema);
  if (isNullable(schema) && named.length > 0 && !named.includes("null")) named.push("null");
  const kept: Record<string, unknown> = {};
  if (named.length > 0) kept.type = named.length === 1 ? named[0] : named;
  const description = prose(schema.description, maxDescriptionLength) || prose(schema.title, maxDescriptionLength);
  if (description) kept.description = description;
  if (isBinary(schema)) return { ...kept, type: kept.type ?? "string", contentEncoding: "base64" };
  if (typeof schema.format === "string" && schema.format.length < 100) kept.format = schema.format;
  if (schema.contentEncoding === "base64" || schema.format === "byte") kept.contentEncoding = "base64";
  const options = listOf(schema.enum);
  if (options.length > 0 && sizeOf(options, maxEnumSize) <= maxEnumSize) {
    const all = [...options.map((it) => asType(it, named)), ...(isNullable(schema) ? [null] : [])];
    kept.enum = [...new Map(all.map((it) => [JSON.stringify(it), it])).values()];
  }
  for (const key of ["const", "default"]) {
    const value = schema[key];
    if (value !== undefined && sizeOf(value, maxDescriptionLength) <= maxDescriptionLength)
      kept[key] = asType(value, named);
  }
  const example = schema.example ?? listOf(schema.examples)[0];
  if (example !== undefined && example !== null && sizeOf(example, maxExampleSize) <= maxExampleSize) {
    kept.examples = [asType(example, named)];
  }
  Object.assign(kept, bounds(schema, "minimum", "exclusiveMinimum"), bounds(schema, "maximum", "exclusiveMaximum"));
  if (typeof schema.multipleOf === "number" && schema.multipleOf > 0) kept.multipleOf = schema.multipleOf;
  for (const key of counts) if (Number.isSafeInteger(schema[key]) && Number(schema[key]) >= 0) kept[key] = schema[key];
  if (isPattern(schema.pattern)) kept.pattern = schema.pattern;
  for (const key of ["uniqueItems", "deprecated"]) if (schema[key] === true) kept[key] = true;
  return kept;
}
