import { isReservedHeader } from "@teamgate/api";
import { foldKey } from "@teamgate/mcp";
import { isAmong, type Owned } from "../request/base.ts";
import { defaultStyle, type Parameter, type Place, type Serialization, type Style } from "../request/template.ts";
import { quoted, Unservable } from "./errors.ts";
import type { Argument } from "./input-schema.ts";
import type { Schemas } from "./schemas.ts";
import { type Fields, fieldsOf, prose, textOf } from "./values.ts";

const delimited: Style[] = ["spaceDelimited", "pipeDelimited", "tabDelimited"];
const stylesByPlace: Readonly<Record<Place, readonly Style[]>> = {
  path: ["simple", "label", "matrix", ...delimited],
  query: ["form", "deepObject", ...delimited],
  header: ["simple", ...delimited],
  cookie: ["form"],
};
const places = Object.keys(stylesByPlace) as Place[];
/** These would name the caller, or change the method, the path or the host that a pin covers. */
const guardedHeader =
  /^(authorization|cookie|forwarded|x-forwarded-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[il])$/;
/** Reserved for a registration, but harmless in one request, and some operations need them. */
const describingHeader = /^(accept-(language|version)|content-(language|md5|digest|range|disposition))$/;
/** Anthropic's API refuses a whole request if any tool has a top-level argument outside `^[a-zA-Z0-9_.-]{1,64}$`. */
const maxNameLength = 64;

export function isJsonType(mediaType: string): boolean {
  return /[/+]json\s*(;|$)/i.test(mediaType);
}

/** Leaves out what is the default. A style that the place cannot have is taken for a slip, and gives the default. */
export function serializationOf({ style, explode, allowReserved }: Fields, place: Place): Serialization {
  const known = stylesByPlace[place].find((it) => it === style) ?? defaultStyle(place);
  return {
    ...(known !== defaultStyle(place) && { style: known }),
    ...(typeof explode === "boolean" && explode !== (known === "form") && known !== "deepObject" && { explode }),
    ...(allowReserved === true && place === "query" && { allowReserved }),
  };
}

function isOwned(name: string, place: Place, owned: Owned): boolean {
  if (place === "query") return name === "_method" || isAmong(owned.query, name);
  if (place === "cookie") return isAmong(owned.header, "cookie");
  const header = name.toLowerCase().replaceAll("_", "-");
  return (
    (isReservedHeader(header) && !describingHeader.test(header)) ||
    guardedHeader.test(header) ||
    isAmong(owned.header, name)
  );
}

/** Each parameter's argument has its name, unless another has taken that, or a model's API would refuse it. */
function argumentNames(parameters: readonly { name: string; in: Place }[], hasBody: boolean): string[] {
  const taken = new Set(hasBody ? ["body"] : []);
  const take = (name: string): boolean => !taken.has(foldKey(name)) && taken.add(foldKey(name)) !== undefined;
  const kept = parameters.map(
    ({ name }) => /^[\w.-]+$/.test(name) && name.length <= maxNameLength && name !== "__proto__" && take(name),
  );
  return parameters.map(({ name, in: place }, index) => {
    if (kept[index]) return name;
    const spelt = name.replace(/<=?|>=?/g, (sign) => `_${sign[0] === "<" ? "lt" : "gt"}${sign[1] ? "e" : ""}_`);
    const plain =
      spelt
        .replace(/[^\w.-]+/g, "_")
        .replace(/^_+|_+$/g, "")
        .slice(0, maxNameLength - 12) || "value";
    if (plain !== name && take(plain)) return plain;
    let other = `${place}_${plain}`;
    for (let count = 2; !take(other); count++) other = `${place}_${plain}_${count}`;
    return other;
  });
}

/** The parameters that the path names, whatever the document declares, and then all others that are arguments. */
function servedParameters(
  declared: readonly Fields[],
  path: string,
  owned: Owned,
): (Fields & { name: string; in: Place })[] {
  const named = [...new Set(Array.from(path.matchAll(/\{([^{}]*)\}/g), ([, name = ""]) => name))];
  const inPath = named.map((name) => {
    const parameter = declared.find((it) => it.in === "path" && textOf(it.name) === name);
    return { ...(parameter ?? { schema: { type: "string" } }), name, in: "path" as const, required: true };
  });
  const others = declared.flatMap((parameter) => {
    const [name, place] = [textOf(parameter.name), places.find((it) => it === parameter.in)];
    if (!name) throw new Unservable("one of its parameters has no name");
    if (!place)
      throw new Unservable(
        `its parameter ${quoted(name)} is in ${quoted(parameter.in)}, which is no place that OpenAPI has`,
      );
    if (place === "path" || isOwned(name, place, owned)) return [];
    if (place === "header" && !/^[!#$%&'*+.^`|~\w-]+$/.test(name))
      throw new Unservable(`${quoted(name)} is no header's name`);
    return { ...parameter, name, in: place };
  });
  return [...inPath, ...others.sort((a, b) => places.indexOf(a.in) - places.indexOf(b.in))];
}

export function compileParameters(
  schemas: Schemas,
  declared: readonly Fields[],
  { path, owned, hasBody }: { path: string; owned: Owned; hasBody: boolean },
): { parameter: Parameter; argument: Argument }[] {
  const served = servedParameters(declared, path, owned);
  const names = argumentNames(served, hasBody);
  return served.map((given, index) => {
    const { name, in: place } = given;
    const argument = names[index] ?? name;
    const [mediaType = "", media] = Object.entries(fieldsOf(given.content))[0] ?? [];
    // Documents that were upgraded by hand often keep Swagger's `type` in place of a schema.
    const schema = given.schema ?? fieldsOf(media).schema ?? { type: given.type, items: given.items, enum: given.enum };
    const json = !given.schema && isJsonType(mediaType);
    const types = json ? undefined : schemas.types(schema);
    const itemTypes = types?.includes("array") ? schemas.types(schemas.items(schema)) : undefined;
    const required = given.required === true;
    const renamed = argument !== name && `The ${place} parameter ${JSON.stringify(name)}.`;
    const description = [renamed, prose(given.description, 2000)].filter(Boolean).join(" ");
    return {
      parameter: {
        name,
        in: place,
        ...(argument !== name && { argument }),
        ...(required && { required }),
        ...(json ? { json } : serializationOf(given, place)),
        types,
        itemTypes,
      },
      argument: {
        name: argument,
        schema,
        required,
        notes: { ...(description && { description }), ...(given.deprecated === true && { deprecated: true }) },
      },
    };
  });
}
