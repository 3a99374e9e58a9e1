import type { Body, Field } from "../request/template.ts";
import { quoted, Unservable } from "./errors.ts";
import type { Argument } from "./input-schema.ts";
import { isJsonType, serializationOf } from "./parameters.ts";
import type { Schemas } from "./schemas.ts";
import { type Fields, fieldsOf, prose, textOf } from "./values.ts";

type Encoding = Body["encoding"];

interface Option {
  readonly mediaType: string;
  readonly encoding: Encoding;
  readonly media: Fields;
}

/** Of the media types that an operation takes, the one that a model writes best is used. */
const preference: readonly Encoding[] = ["json", "form", "multipart", "text", "binary"];
const mediaTypePattern = /^[\w.+*-]+\/[\w.+*-]+( *;[ -~]*)?$/;
const fileNote = "A file's bytes in base64. To give its type or name, use data:TYPE;name=NAME;base64,BYTES.";

function optionOf(schemas: Schemas, declared: string, media: Fields): Option {
  const essence = declared.split(";")[0]?.trim().toLowerCase() ?? "";
  const option = (encoding: Encoding, mediaType = declared): Option => ({ mediaType, encoding, media });
  if (essence === "application/x-www-form-urlencoded") return option("form");
  if (essence.startsWith("multipart/")) return option("multipart", essence.replace("*", "form-data"));
  const isFile = schemas.isFile(media.schema) && !schemas.items(media.schema);
  if (essence.includes("*") && !isFile && /^(\*|application)\//.test(essence))
    return option("json", "application/json");
  if (isJsonType(essence) && !isFile) return option("json");
  if (/^text\/|[/+](xml|yaml|x-yaml|x-ndjson|jsonl|graphql|sql|jwt)$/.test(essence)) {
    return option("text", declared.replace("text/*", "text/plain"));
  }
  return option("binary");
}

function fieldsIn(schemas: Schemas, { media, encoding }: Option): Field[] {
  const encodings = fieldsOf(media.encoding);
  const properties = schemas.properties(media.schema);
  return [...new Set([...properties.keys(), ...Object.keys(encodings)])].sort().flatMap((name): Field[] => {
    const given = fieldsOf(Object.hasOwn(encodings, name) ? encodings[name] : undefined);
    const contentType = textOf(given.contentType).trim();
    const mediaType = encoding === "multipart" && mediaTypePattern.test(contentType) ? contentType : undefined;
    if (encoding === "multipart" && schemas.isFile(properties.get(name))) return [{ name, file: true, mediaType }];
    if (given.style !== undefined || given.explode !== undefined || given.allowReserved !== undefined) {
      return [{ name, style: "form", ...serializationOf(given, "query") }];
    }
    const isText = schemas.types(properties.get(name))?.join() === "string";
    if (isJsonType(contentType) && !isText) return [{ name, json: true, mediaType }];
    return mediaType && !mediaType.includes("*") ? [{ name, mediaType }] : [];
  });
}

/** The schema of the argument, and what it needs to be told. */
function argumentFor(
  schemas: Schemas,
  { media, encoding, mediaType }: Option,
  fields: readonly Field[],
): [unknown, string] {
  const { schema } = media;
  if (encoding === "json") return [schema, ""];
  if (encoding === "binary") return [{ type: "string", contentEncoding: "base64" }, fileNote];
  if (encoding === "text") {
    const isString = schemas.types(schema)?.join() === "string" && !schemas.isFile(schema);
    const names = [...schemas.properties(schema).keys()].reverse().slice(0, 50).join(", ");
    return [
      isString ? schema : { type: "string" },
      `The text of the ${mediaType}.${names && ` Its fields: ${names}.`}`,
    ];
  }
  const types = schemas.types(schema);
  if (types && !types.includes("object"))
    throw new Unservable(`its ${mediaType} body is not an object, so it has no fields`);
  const files = fields.filter(({ file }) => file).map(({ name }) => name);
  return [schema ?? { type: "object" }, files.length > 0 ? `${files.join(", ")}: ${fileNote}` : ""];
}

export function compileBody(schemas: Schemas, requestBody: Fields): { body: Body; argument: Argument } | undefined {
  const content = Object.entries(fieldsOf(requestBody.content));
  if (content.length === 0) return undefined;
  const options = content
    .filter(([mediaType]) => mediaTypePattern.test(mediaType))
    .map(([mediaType, media]) => optionOf(schemas, mediaType, fieldsOf(media)));
  // Only a multipart body can carry a file as a file.
  const hasFiles = (it: Option): boolean =>
    it.encoding === "multipart" && fieldsIn(schemas, it).some(({ file }) => file);
  const rank = (it: Option): number => (hasFiles(it) ? 0.5 : preference.indexOf(it.encoding));
  const [option] = options.sort((a, b) => rank(a) - rank(b));
  if (!option) throw new Unservable(`its body's ${quoted(content[0]?.[0])} is no media type`);
  const { mediaType, encoding } = option;
  const fields = encoding === "form" || encoding === "multipart" ? fieldsIn(schemas, option) : [];
  const [schema, note] = argumentFor(schemas, option, fields);
  const required = requestBody.required === true;
  const description = [prose(requestBody.description, 2000), note].filter(Boolean).join("\n");
  return {
    body: { mediaType, encoding, ...(required && { required }), ...(fields.length > 0 && { fields }) },
    argument: { name: "body", schema, required, notes: description ? { description } : {} },
  };
}
