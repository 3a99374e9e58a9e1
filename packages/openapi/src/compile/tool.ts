// One operation as a tool's definition, with the template of its request.
import { unescape as percentDecode } from "node:querystring";
import type { Owned } from "../request/base.ts";
import { percentEncode } from "../request/styles.ts";
import { type RequestTemplate, templateKey } from "../request/template.ts";
import { quoted, Unservable } from "./errors.ts";
import { inputSchema } from "./input-schema.ts";
import { compileParameters, isJsonType } from "./parameters.ts";
import type { References } from "./references.ts";
import { compileBody } from "./request-body.ts";
import type { Schemas } from "./schemas.ts";
import { upgradeBody, upgradeParameter } from "./swagger.ts";
import { type Fields, fieldsOf, listOf, prose, textOf } from "./values.ts";

/** What all operations of a document share. */
export interface Context {
  readonly root: Fields;
  readonly isSwagger: boolean;
  readonly references: References;
  readonly schemas: Schemas;
  readonly owned: Owned;
}

export interface Found {
  readonly method: string;
  readonly path: string;
  readonly item: Fields;
  readonly operation: Fields;
}

const maxParameters = 1000;
const maxResponseHeaders = 12;
/** Response headers that say nothing to a model, that every result shows anyway, or that may hold a secret. */
const unshownHeader =
  /^(access-control-|content-(type|length|encoding|range)$|location$|link$|retry-after$|date$)|cookie|auth|token|secret|key|session/;

/** What HTTP promises of a method (RFC 9110, section 9.2). Any method that writes may destroy. */
function hintsOf(method: string): Fields {
  if (/^(GET|HEAD|OPTIONS|QUERY)$/.test(method))
    return { readOnlyHint: true, destructiveHint: false, idempotentHint: true };
  return { readOnlyHint: false, destructiveHint: true, idempotentHint: method === "PUT" || method === "DELETE" };
}

/** Some documents tell operations apart by a query or a fragment in their paths. */
function splitPath(written: string): { path: string; query?: string } {
  const [path = "", query] = (written.split("#")[0] ?? "").split(/\?(.*)/s);
  const fixed = path.replace(/\{[^{}]+\}/g, "x");
  if (!path.startsWith("/")) throw new Unservable("its path does not start with a slash");
  if (/[{}]/.test(fixed)) throw new Unservable("its path has a brace without its partner");
  if (/(^|[/\\])\.\.?([/\\;]|$)/.test(percentDecode(fixed))) throw new Unservable("its path has . or .. as a step");
  const encode = (text: string): string =>
    text.replace(/\{[^{}]*\}|[^\w.~!$&'()*+,;=:@/%{-]+/g, (it) => (it.startsWith("{") ? it : percentEncode(it)));
  // A pair with a placeholder only repeats a query parameter.
  const pairs = query?.split("&").filter((pair) => pair && !/[{}]/.test(pair));
  return { path: encode(path), ...(pairs?.length && { query: encode(pairs.join("&")) }) };
}

function declaredParameters({ references }: Context, { item, operation }: Found): Fields[] {
  for (const { parameters } of [item, operation]) {
    if (parameters && !Array.isArray(parameters)) throw new Unservable("its parameters are not a list");
  }
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)];
  if (all.length > maxParameters) throw new Unservable(`it has more than ${maxParameters} parameters`);
  const keyOf = ({ name, in: place }: Fields): string =>
    `${textOf(place)} ${place === "header" ? textOf(name).toLowerCase() : textOf(name)}`;
  const resolved = all.map((parameter) => references.resolve(parameter, "one of its parameters"));
  return [...new Map(resolved.map((parameter) => [keyOf(parameter), parameter])).values()];
}

/** What to ask for, and which headers to show. A fault in a response's description does not stop a request. */
function responseParts(
  { references, root }: Context,
  operation: Fields,
): Pick<RequestTemplate, "accept" | "responseHeaders"> {
  const responses = Object.entries(fieldsOf(operation.responses)).flatMap(([status, response]): Fields[] => {
    try {
      return /^(2|default)/.test(status) ? [references.resolve(response, "a response")] : [];
    } catch {
      return [];
    }
  });
  const offered = [
    ...listOf(operation.produces ?? root.produces).map(textOf),
    ...responses.flatMap(({ content }) => Object.keys(fieldsOf(content))),
  ];
  const json = offered.find((mediaType) => isJsonType(mediaType) && /^[\w.+-]+\/[ -)+-~]{1,200}$/.test(mediaType));
  const names = new Set(
    responses.flatMap(({ headers }) => Object.keys(fieldsOf(headers)).map((it) => it.toLowerCase())),
  );
  const shown = [...names].filter(
    (name) =>
      /^[a-z][\w-]{0,63}$/.test(name) && !unshownHeader.test(name.replace(/(page|next|continuation)[-_]?token/, "")),
  );
  return {
    ...(json && { accept: `${json}, */*;q=0.5` }),
    ...(shown.length > 0 && { responseHeaders: shown.slice(0, maxResponseHeaders) }),
  };
}

/** The definition as JSON text. Throws `Unservable`. */
export function compileTool(context: Context, found: Found, name: string): string {
  const { root, isSwagger, references, schemas, owned } = context;
  const { method, item, operation } = found;
  if (method === "TRACE") throw new Unservable("TRACE would echo the credential");
  const address = splitPath(found.path);
  const declared = declaredParameters(context, found);
  const inBody = (it: Fields): boolean => it.in === "body" || it.in === "formData";
  const requestBody = operation.requestBody
    ? references.resolve(operation.requestBody, "its request body")
    : upgradeBody(declared.filter(inBody), operation.consumes ?? root.consumes);
  const body = requestBody && compileBody(schemas, requestBody);
  if (!body && operation.requestBody && requestBody?.required === true)
    throw new Unservable(`its request body has no ${quoted("content")}`);
  const others = declared.filter((it) => !inBody(it)).map((it) => (isSwagger ? upgradeParameter(it) : it));
  const parameters = compileParameters(schemas, others, { path: address.path, owned, hasBody: body !== undefined });
  const template: RequestTemplate = {
    method,
    ...address,
    ...(parameters.length > 0 && { parameters: parameters.map(({ parameter }) => parameter) }),
    body: body?.body,
    ...responseParts(context, operation),
  };
  const summary = prose(operation.summary ?? item.summary, 300);
  const details = prose(operation.description ?? item.description, 4000);
  const words = [operation.deprecated === true && "Deprecated.", !details.startsWith(summary) && summary, details];
  return JSON.stringify({
    name,
    description: words.filter(Boolean).join("\n\n") || `${method} ${address.path}`,
    inputSchema: inputSchema(
      schemas,
      [...parameters, ...(body ? [body] : [])].map(({ argument }) => argument),
    ),
    annotations: hintsOf(method),
    _meta: { [templateKey]: template },
  });
}
