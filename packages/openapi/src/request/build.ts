import type { Json } from "@teamgate/mcp";
import { ArgumentError } from "./argument-error.ts";
import { type Base, isAmong } from "./base.ts";
import { encodeBody, overridesMethod } from "./body.ts";
import { decodings, type Routes } from "./routes.ts";
import { keyOf } from "./spellings.ts";
import { addPairs, encodeKeepingReserved, expand, isNull, itemsOf, percentEncode } from "./styles.ts";
import { foldName, isWithin, type JsonType, type Parameter, type RequestTemplate } from "./template.ts";

export interface HttpRequest {
  readonly method: string;
  /** With the query. */
  readonly path: string;
  /** A flat list of names and values. */
  readonly headers: string[];
  readonly body: string | Buffer | undefined;
}

/** What a request must not get round. */
interface Guards {
  readonly routes?: Routes;
  /** The expressions of the tool's conditions. Absent if nothing reads its arguments. */
  readonly conditions?: readonly string[];
}

type Given = readonly [Parameter, Json];

/** For the path, the query and the headers together. Servers take far less. */
const maxHeadLength = 64 * 1024;

function argumentOf({ argument, name }: Parameter): string {
  return argument ?? name;
}

function tooLong(parameter: Parameter): ArgumentError {
  return new ArgumentError(argumentOf(parameter), `makes the URL and headers longer than ${maxHeadLength} bytes`);
}

/** Makes an operation's request from a call's arguments, or throws `ArgumentError`. */
export function buildRequest(template: RequestTemplate, args: Json, base: Base, guards: Guards = {}): HttpRequest {
  const { given, body } = readArguments(template, args, guards);
  const [basePath = "", baseQuery] = base.path.split(/\?(.*)/s);
  const fixed = [baseQuery, template.query].filter(Boolean).join("&");
  const query = fixed ? [fixed] : [];
  const cookies: string[] = [];
  const headers = ["accept", template.accept ?? "*/*"];
  let length = 0;
  for (const [parameter, value] of given) {
    const spend = (text: string): string => {
      length += text.length + 1;
      if (length <= maxHeadLength) return text;
      throw tooLong(parameter);
    };
    if (parameter.in === "path") spend(value.text);
    else if (parameter.in === "header") headers.push(parameter.name, spend(headerValue(parameter, value, base)));
    else {
      const encode = parameter.allowReserved ? encodeKeepingReserved : percentEncode;
      addPairs(parameter.name, value, parameter, encode, (name, text) => {
        checkName(template, parameter, name, fixed, base);
        (parameter.in === "query" ? query : cookies).push(spend(`${percentEncode(name)}=${text}`));
      });
    }
  }
  if (cookies.length > 0) headers.push("cookie", cookies.join("; "));
  const encoded = template.body && body && encodeBody(template.body, body);
  if (encoded) headers.push("content-type", encoded.mediaType);
  const path = basePath.replace(/\/$/, "") + fillPath(template, given, guards.routes);
  return {
    method: template.method,
    path: query.length > 0 ? `${path}?${query.join("&")}` : path,
    headers,
    body: encoded?.content,
  };
}

function readArguments(template: RequestTemplate, args: Json, guards: Guards): { given: Given[]; body?: Json } {
  const { parameters = [] } = template;
  const values = new Map(args.members.map(({ key, value }) => [key, value]));
  const take = (name: string): Json | undefined => {
    const value = values.get(name);
    values.delete(name);
    return value && !isNull(value) ? value : undefined;
  };
  const body = template.body && take("body");
  const given: Given[] = [];
  let missing = template.body?.required && !body ? "body" : undefined;
  for (const parameter of parameters) {
    const value = take(keyOf(template, parameter, values, guards.conditions));
    if (value && value.text.length > maxHeadLength) throw tooLong(parameter);
    if (value) given.push([parameter, checkType(parameter, value)]);
    else if (parameter.required) missing ??= argumentOf(parameter);
  }
  // A filter that was misspelt and dropped would give a wrong answer that looks right.
  for (const [name, value] of values) {
    if (isNull(value)) continue;
    const known = [...parameters.map(argumentOf), ...(template.body ? ["body"] : [])];
    throw new ArgumentError(name, `is unknown. This tool takes ${known.join(", ") || "none"}`);
  }
  if (missing !== undefined) throw new ArgumentError(missing, "is required");
  return { given, body };
}

function hasType(value: Json, types: readonly JsonType[]): boolean {
  if (value.isArray) return types.includes("array");
  if (value.isObject) return types.includes("object");
  if (value.text.startsWith('"')) return types.includes("string");
  if (value.number === undefined) return types.includes("boolean");
  // A condition reads 5e1 as 50, and many servers as 5.
  return types.includes("number") || (types.includes("integer") && /^-?\d+(\.0+)?$/.test(value.text));
}

/** In a URL, 5, "5" and [5] are the same. To a guardrail's condition they differ, so only the declared type passes. */
function checkType(parameter: Parameter, value: Json): Json {
  const { types, itemTypes } = parameter;
  if (types && !hasType(value, types)) {
    throw new ArgumentError(argumentOf(parameter), `must be of the type ${types.join(" or ")}`);
  }
  if (itemTypes && !itemsOf(value).every((item) => hasType(item, itemTypes))) {
    throw new ArgumentError(argumentOf(parameter), `must have items of the type ${itemTypes.join(" or ")}`);
  }
  return value;
}

function ownedByGateway(parameter: Parameter): ArgumentError {
  return new ArgumentError(argumentOf(parameter), "would set something that the gateway sets itself. Leave it out");
}

function headerValue(parameter: Parameter, value: Json, base: Base): string {
  if (isAmong(base.owned.header, parameter.name)) throw ownedByGateway(parameter);
  const text = expand(parameter.name, value, parameter, String);
  if (/[^\t -~]/.test(text)) {
    throw new ArgumentError(argumentOf(parameter), "goes in a header, so it may have only printable ASCII");
  }
  return text;
}

/** An exploded object's keys become parameters. None may pass for another argument, or for the gateway's own. */
function checkName(template: RequestTemplate, parameter: Parameter, name: string, fixed: string, base: Base): void {
  const inQuery = parameter.in === "query";
  const root = name === parameter.name ? name : (name.trimStart().split("[")[0] ?? "");
  if (inQuery ? isAmong(base.owned.query, root) : isAmong(base.owned.header, "cookie")) throw ownedByGateway(parameter);
  if (name === parameter.name) return;
  const folded = foldName(root);
  const isTaken = (other: string): boolean => foldName(other) === folded || foldName(other) === foldName(name);
  // The keys of a deep object all start with its own name, which a parameter in another place may share.
  const isRival = (other: string): boolean =>
    root === parameter.name ? other !== root && isWithin(name, other) : isTaken(other);
  const taken =
    overridesMethod(root) ||
    template.parameters?.some((it) => it !== parameter && it.in !== "header" && isRival(it.name)) ||
    (inQuery && new URLSearchParams(fixed).keys().some(isTaken));
  if (taken) throw new ArgumentError(argumentOf(parameter), "has a key that is the name of another parameter");
}

function fillPath(template: RequestTemplate, given: readonly Given[], routes: Routes | undefined): string {
  const { path } = template;
  if (!path.includes("{")) return path;
  const whole = path.replace(/(?:\{[^{}]*\}|[^/{])+/g, (segment) => {
    let last: Parameter | undefined;
    const filled = segment.replace(/\{([^{}]*)\}/g, (_, name: string) => {
      const [parameter, value] = given.find(([it]) => it.in === "path" && it.name === name) ?? [];
      if (!parameter || !value) throw new ArgumentError(name, "is required");
      last = parameter;
      return expand(name, value, parameter, percentEncode);
    });
    if (last && leavesSegment(filled)) {
      throw new ArgumentError(
        argumentOf(last),
        'goes in the path, so it may not be empty, or have "." or ".." as a step',
      );
    }
    return filled;
  });
  if (!routes?.leadsElsewhere(template, whole)) return whole;
  const names = given.flatMap(([it]) => (it.in === "path" ? argumentOf(it) : []));
  throw new ArgumentError(names.join(" or "), "could make the path of another operation. Call that one's tool instead");
}

/** Proxies and servers may each decode a path before they resolve its dots, and some drop what follows a `;`. */
function leavesSegment(segment: string): boolean {
  const text = decodings(segment)?.at(-1);
  return text === undefined || /^[/\\]*$|(?:^|[/\\])\.\.?[\s\0]*(?:[/\\;?#]|$)/.test(text);
}
