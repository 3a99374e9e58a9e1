// Swagger 2.0's parameters, in the form that OpenAPI 3 gives them.
import { Unservable } from "./errors.ts";
import { type Fields, listOf, textOf } from "./values.ts";

const styles: Readonly<Record<string, string>> = { ssv: "spaceDelimited", tsv: "tabDelimited", pipes: "pipeDelimited" };

/** Its parameters have their schema's keywords among their own. */
function schemaOf({ required, name, in: _place, ...keywords }: Fields): unknown {
  return keywords.schema ?? keywords;
}

function serializationOf({ type, collectionFormat, in: place }: Fields): Fields {
  if (type !== "array") return {};
  const format = textOf(collectionFormat);
  const plain = place === "path" || place === "header" ? "simple" : "form";
  return { style: Object.hasOwn(styles, format) ? styles[format] : plain, explode: format === "multi" };
}

export function upgradeParameter(parameter: Fields): Fields {
  const { name, required, description } = parameter;
  return { name, required, description, in: parameter.in, schema: schemaOf(parameter), ...serializationOf(parameter) };
}

/** The request body that an operation's `body` or `formData` parameters describe, if it has any. */
export function upgradeBody(parameters: readonly Fields[], consumes: unknown): Fields | undefined {
  const mediaTypes = listOf(consumes).map(textOf);
  const isForm = (mediaType: string): boolean => /form-data|form-urlencoded/i.test(mediaType);
  const contentOf = (types: string[], fallback: string, media: Fields): Fields =>
    Object.fromEntries((types.length > 0 ? types : [fallback]).map((type) => [type, media]));

  const body = parameters.find((it) => it.in === "body");
  if (body) {
    const { description, required, schema } = body;
    return { description, required, content: contentOf(mediaTypes, "application/json", { schema }) };
  }
  const fields = parameters.filter((it) => it.in === "formData");
  if (fields.length === 0) return undefined;
  if (fields.some(({ name }) => !textOf(name))) throw new Unservable("one of its parameters has no name");
  const required = fields.filter((it) => it.required === true).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map((field) => [field.name, schemaOf(field)]));
  const encoding = Object.fromEntries(fields.map((field) => [field.name, serializationOf(field)]));
  const media = { schema: { type: "object", properties, required }, encoding };
  const content = fields.some(({ type }) => type === "file")
    ? { "multipart/form-data": media }
    : contentOf(mediaTypes.filter(isForm), "application/x-www-form-urlencoded", media);
  return { required: required.length > 0, content };
}
