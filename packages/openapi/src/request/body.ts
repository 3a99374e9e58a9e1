import { randomUUID } from "node:crypto";
import type { Json } from "@teamgate/mcp";
import { ArgumentError } from "./argument-error.ts";
import {
  type AddPair,
  addPairs,
  compactJson,
  encodeKeepingReserved,
  itemsOf,
  membersOf,
  percentEncode,
  textOf,
} from "./styles.ts";
import { type Body, type Field, foldName } from "./template.ts";

export interface EncodedBody {
  readonly mediaType: string;
  readonly content: string | Buffer;
}

interface File {
  readonly bytes: Buffer;
  readonly mediaType?: string;
  readonly name?: string;
}

/** A form repeats a field's name for each item, so it can be far longer than its arguments. */
const maxFormLength = 64 * 1024 * 1024;
const [maxFormValues, maxFormDepth] = [20_000, 16];
const dataUrl = /^data:([\w.+-]{1,100}\/[\w.+-]{1,100})?((?:;[\w-]{1,40}=[^;,]{0,600}){0,5});base64,/;

/** Rails, Laravel and Spring take a request's method from this parameter, and the method is pinned. */
export function overridesMethod(name: string): boolean {
  return foldName(name.trimStart()) === "_method";
}

export function encodeBody(body: Body, value: Json): EncodedBody {
  const { mediaType, encoding } = body;
  if (encoding === "json") return { mediaType, content: value.text };
  if (encoding === "binary") {
    const file = readFile("body", value);
    return { mediaType: concreteType(mediaType, file), content: file.bytes };
  }
  if (encoding === "text") {
    const { string } = value;
    if (string === undefined) throw new ArgumentError("body", `must be a string, with the text of the ${mediaType}`);
    return { mediaType, content: string };
  }
  if (!value.isObject) throw new ArgumentError("body", "must be an object, with the fields of a form");
  checkShape(value);
  return encoding === "form" ? encodeForm(body, value) : encodeMultipart(body, value);
}

/** A form is written value by value while other calls wait, so its values are counted first. */
function checkShape({ text }: Json): void {
  let [values, depth, inString] = [0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const mark = text.charAt(at);
    if (mark === '"') inString = !inString;
    else if (mark === "\\") at++;
    else if (inString || !",[]{}".includes(mark)) continue;
    else if (mark === "]" || mark === "}") depth--;
    else if (++values > maxFormValues || (mark !== "," && ++depth > maxFormDepth)) {
      throw new ArgumentError("body", `may have at most ${maxFormValues} values, in ${maxFormDepth} levels, as a form`);
    }
  }
}

/** The document may allow a range, such as `image/*`. Then the file says which type it has. */
function concreteType(declared: string | undefined, file: File): string {
  return declared && !/[*,]/.test(declared) ? declared : (file.mediaType ?? "application/octet-stream");
}

function readFile(argument: string, value: Json): File {
  const text = value.string;
  const [prefix = "", mediaType, parameters = ""] = dataUrl.exec(text ?? "") ?? [];
  const base64 = text?.slice(prefix.length).replace(/[\r\n]/g, "");
  // Node.js skips whatever is not base64, and would send a damaged file.
  if (base64 === undefined || /[^\w+/=-]|=[^=]/.test(base64) || base64.length % 4 === 1) {
    throw new ArgumentError(argument, "must be a file's bytes in base64, or a data: URL in base64");
  }
  const name = new URLSearchParams(parameters.replaceAll(";", "&")).get("name") ?? undefined;
  return { bytes: Buffer.from(base64, "base64"), mediaType, name };
}

function fieldsOf({ fields = [] }: Body, value: Json): [Field, Json][] {
  const declared = new Map(fields.map((field) => [field.name, field]));
  const members = membersOf(value);
  checkRivals(members, declared);
  return members.map(([name, member]) => [declared.get(name) ?? { name }, member]);
}

/** A server reads `a[b]`, or the key `a` of an exploded object, as the field `a`, which may be fixed or under a condition. */
function checkRivals(members: readonly [string, Json][], declared: ReadonlyMap<string, Field>): void {
  const names = new Set(members.map(([name]) => foldName(name)));
  const rootOf = (name: string): string => foldName(name.trimStart().split("[")[0] ?? "");
  for (const [name, member] of members) {
    const { style, explode = style === "form" } = declared.get(name) ?? {};
    const keys = explode && style !== "deepObject" && member.isObject ? membersOf(member).map(([key]) => key) : [];
    const isRival = (key: string): boolean => rootOf(key) !== foldName(name) && names.has(rootOf(key));
    if ([name, ...keys].some(isRival)) throw new ArgumentError(`body.${name}`, "would set another field of the form");
  }
}

/** Returns a function that checks each field of one form. */
function formCheck(): (name: string, length: number) => void {
  let total = 0;
  return (name, length) => {
    total += name.length + length;
    if (overridesMethod(name)) throw new ArgumentError("body", "may not have the field _method");
    if (total > maxFormLength) throw new ArgumentError("body", `makes a form of more than ${maxFormLength} bytes`);
  };
}

function encodeForm(body: Body, value: Json): EncodedBody {
  const check = formCheck();
  const pairs: string[] = [];
  const add: AddPair = (name, text) => {
    check(name, text.length);
    pairs.push(`${percentEncode(name)}=${text}`);
  };
  for (const [field, member] of fieldsOf(body, value)) {
    // Without a style, an object's media type decides, and its default is JSON.
    const how = member.isObject && !field.style ? { json: true } : field;
    addPairs(field.name, member, how, field.allowReserved ? encodeKeepingReserved : percentEncode, add);
  }
  return { mediaType: body.mediaType, content: pairs.join("&") };
}

/** As browsers escape a name, and the backslash too, which some servers read as an escape. */
function quoteName(name: string): string {
  return `"${name.replace(/["\\\p{Cc}]/gu, percentEncode)}"`;
}

function encodeMultipart(body: Body, value: Json): EncodedBody {
  const check = formCheck();
  const boundary = `teamgate-${randomUUID()}`;
  const chunks: (string | Buffer)[] = [];
  const add = (name: string, content: string | Buffer, mediaType?: string, fileName?: string): void => {
    const file = fileName === undefined ? "" : `; filename=${quoteName(fileName)}`;
    const type = mediaType ? `\r\nContent-Type: ${mediaType}` : "";
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoteName(name)}${file}${type}\r\n\r\n`;
    check(name, head.length + content.length);
    chunks.push(head, content, "\r\n");
  };
  for (const [field, member] of fieldsOf(body, value)) {
    const { name, mediaType } = field;
    if (field.json) add(name, compactJson(member), mediaType ?? "application/json");
    else if (field.style && !field.file) addPairs(name, member, field, String, add);
    else {
      for (const item of member.isArray ? itemsOf(member) : [member]) {
        const file = field.file && readFile(`body.${name}`, item);
        if (file) add(name, file.bytes, concreteType(mediaType, file), file.name ?? name);
        else add(name, textOf(item), item.isObject || item.isArray ? "application/json" : mediaType);
      }
    }
  }
  chunks.push(`--${boundary}--\r\n`);
  return {
    mediaType: `${body.mediaType}; boundary=${boundary}`,
    content: Buffer.concat(chunks.map((chunk) => (typeof chunk === "string" ? Buffer.from(chunk) : chunk))),
  };
}
