// OpenAPI's parameter styles ("Style Values"), written from JSON text so that numbers keep their digits.
import { formatJson, type Json } from "@teamgate/mcp";
import type { Serialization, Style } from "./template.ts";

export type Encode = (text: string) => string;
/** Takes a name as it is, and a value that has been encoded. */
export type AddPair = (name: string, value: string) => void;

const delimiters: Partial<Record<Style, string>> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

export function percentEncode(text: string): string {
  if (/^[\w.~-]*$/.test(text)) return text;
  const hex = (mark: string): string => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.toWellFormed()).replace(/[!'()*]/g, hex);
}

/** For `allowReserved`. Whatever could end the value, or start another parameter, is still encoded. */
export function encodeKeepingReserved(text: string): string {
  return text.replace(/[^:/?@!$'()*,[\]]+/g, percentEncode);
}

export function isNull(value: Json): boolean {
  return value.text === "null";
}

export function compactJson(value: Json): string {
  return formatJson(value, {});
}

/** A scalar as text. No style says how to write a nested list or object, so that is written as JSON. */
export function textOf(value: Json): string {
  return value.string ?? (value.isArray || value.isObject ? compactJson(value) : value.text);
}

export function itemsOf(value: Json): Json[] {
  return [...value.items()].filter((item) => !isNull(item));
}

/** An object's members without its nulls. Of a repeated key the last counts, as it does for a guardrail. */
export function membersOf(value: Json): [string, Json][] {
  return [...new Map(value.members.map((it) => [it.key, it.value]))].filter(([, member]) => !isNull(member));
}

function flatten(value: Json): string[] {
  if (value.isArray) return itemsOf(value).map(textOf);
  return value.isObject ? membersOf(value).flatMap(([key, member]) => [key, textOf(member)]) : [textOf(value)];
}

/** The styles that give one piece of text: `simple`, `label` and `matrix`. */
export function expand(name: string, value: Json, how: Serialization, encode: Encode): string {
  const { style = "simple", explode = false } = how;
  const lead = style === "label" ? "." : style === "matrix" ? ";" : "";
  const named = (text: string): string => (style === "matrix" ? `${encode(name)}${text && "="}${text}` : text);
  if (how.json) return lead + named(encode(compactJson(value)));
  if (!explode) {
    const parts = flatten(value).map(encode);
    return lead + named(parts.join(style in delimiters ? encode(delimiters[style] ?? "") : ","));
  }
  const parts = value.isObject
    ? membersOf(value).map(([key, member]) => `${encode(key)}=${encode(textOf(member))}`)
    : flatten(value).map((text) => named(encode(text)));
  return lead + parts.join(lead || ",");
}

/** The styles that give names with values: `form`, `deepObject` and the delimited ones. */
export function addPairs(name: string, value: Json, how: Serialization, encode: Encode, add: AddPair): void {
  const { style = "form", explode = style === "form" } = how;
  if (how.json) {
    add(name, encode(compactJson(value)));
  } else if (style === "deepObject") {
    addDeep(name, value, encode, add);
  } else if (explode && value.isObject) {
    for (const [key, member] of membersOf(value)) {
      for (const item of member.isArray ? itemsOf(member) : [member]) add(key, encode(textOf(item)));
    }
  } else if (explode) {
    for (const text of flatten(value)) add(name, encode(text));
  } else {
    const parts = flatten(value).map(encode);
    if (parts.length > 0) add(name, parts.join(style in delimiters ? encode(delimiters[style] ?? "") : ","));
  }
}

/** OpenAPI defines one level. Deeper ones and lists are written as Rails, PHP and Express read them. */
function addDeep(name: string, value: Json, encode: Encode, add: AddPair): void {
  if (value.isObject) {
    for (const [key, member] of membersOf(value)) addDeep(`${name}[${key}]`, member, encode, add);
  } else if (value.isArray) {
    for (const [index, item] of itemsOf(value).entries()) {
      addDeep(`${name}[${item.isObject || item.isArray ? index : ""}]`, item, encode, add);
    }
  } else {
    add(name, encode(textOf(value)));
  }
}
