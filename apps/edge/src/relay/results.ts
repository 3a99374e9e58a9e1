import {
  emptyObject,
  errorCodes,
  Json,
  type JsonEdits,
  jsonObject,
  metaKeys,
  oldestVersion,
  resultText,
} from "@teamgate/mcp";
import { uriPrefix } from "../access/resource-uri.ts";
import type { Incoming } from "../incoming.ts";
import { serverInfoOf } from "../methods/describe.ts";
import type { Plan } from "./outgoing.ts";

const cacheable = new Set(["resources/read", "resources/list", "resources/templates/list"]);
const needsReading = ['"inputRequests"', '"requestState"', '"taskId"', '"error"', '"isError"'];

export function withPrefix(object: Json, key: string, prefix: string): string {
  const uri = object.get(key);
  return prefix && uri?.string !== undefined ? object.with({ [key]: `"${prefix}${uri.text.slice(1)}` }) : object.text;
}

function translateBlock(block: Json, prefix: string, linksAsText: boolean): string {
  const type = block.get("type")?.string;
  const resource = block.get("resource");
  if (type === "resource" && resource) return block.with({ resource: withPrefix(resource, "uri", prefix) });
  if (type !== "resource_link") return block.text;
  const link = withPrefix(block, "uri", prefix);
  return linksAsText ? jsonObject({ type: '"text"', text: JSON.stringify(link) }) : link;
}

function uriEdits(method: string, result: Json, prefix: string, linksAsText: boolean): JsonEdits {
  const each = (key: string, translate: (item: Json) => string): JsonEdits => {
    const list = result.get(key);
    return list?.isArray && list.text.includes('"uri') ? { [key]: list.map(translate) } : {};
  };
  switch (method) {
    case "tools/call":
      return each("content", (block) => translateBlock(block, prefix, linksAsText));
    case "prompts/get":
      return each("messages", (message) => {
        const content = message.get("content");
        return content ? message.with({ content: translateBlock(content, prefix, linksAsText) }) : message.text;
      });
    case "resources/read":
      return each("contents", (item) => withPrefix(item, "uri", prefix));
    case "resources/list":
      return each("resources", (item) => withPrefix(item, "uri", prefix));
    case "resources/templates/list":
      return each("resourceTemplates", (item) => withPrefix(item, "uriTemplate", prefix));
    default:
      return {};
  }
}

/** A complete result as the client gets it. What is not named here keeps its bytes. */
export function translateResult(
  { caller, request }: Incoming,
  { member, passage, traits }: Plan,
  result: Json,
): string {
  const { view } = caller.grant;
  const prefix = uriPrefix(view, member);
  // That revision has no links. A legacy upstream was told so in its handshake.
  const linksAsText = passage.upstream === "modern" && caller.session?.client.version === oldestVersion;
  const edits = { ...(prefix || linksAsText ? uriEdits(request.method, result, prefix, linksAsText) : {}) };
  if (passage.client === "modern") {
    if (passage.upstream === "legacy") {
      edits.resultType = '"complete"';
      edits._meta = (result.get("_meta") ?? emptyObject).with({ [metaKeys.serverInfo]: serverInfoOf(view) });
    }
    if (cacheable.has(request.method)) {
      edits.ttlMs = result.get("ttlMs")?.text ?? "0";
      // Whatever the upstream thinks, not every agent may see this.
      edits.cacheScope = '"private"';
    }
  } else {
    if (passage.upstream === "modern")
      Object.assign(edits, { resultType: undefined, ttlMs: undefined, cacheScope: undefined });
    const output = traits && result.get("structuredContent");
    if (output && (traits.wrapsOutput || (!output.isObject && passage.upstream === "modern"))) {
      edits.structuredContent = jsonObject({ result: output.text });
    }
  }
  const text = Object.keys(edits).length > 0 ? result.with(edits) : result.text;
  return resultText(request.id.text, result.get("isError")?.isTrue ? member.upstream.redact(text) : text);
}

/** An upstream's JSON-RPC error as the client gets it, with the HTTP status that the client's era gives it. */
export function translateError(
  { caller, request }: Incoming,
  { member, passage }: Plan,
  original: Json,
): { text: string; status: number } {
  const error = Json.parse(member.upstream.redact(original.text));
  let code = error.get("code")?.number ?? errorCodes.internalError;
  let status = 200;
  if (passage.client === "modern") {
    if (code === errorCodes.legacyResourceNotFound) code = errorCodes.invalidParams;
    if (code === errorCodes.legacyUrlElicitation) code = errorCodes.internalError;
    if (code === errorCodes.missingCapability || code === errorCodes.headerMismatch) status = 400;
    if (code === errorCodes.methodNotFound) status = 404;
  } else if (
    passage.upstream === "modern" &&
    request.method === "resources/read" &&
    code === errorCodes.invalidParams
  ) {
    code = errorCodes.legacyResourceNotFound;
  }
  const data = error.get("data");
  const edits = { code: String(code), data: data && withPrefix(data, "uri", uriPrefix(caller.grant.view, member)) };
  return { text: `{"jsonrpc":"2.0","id":${request.id.text},"error":${error.with(edits)}}`, status };
}

/**
 * Whether a long reply that starts like this needs no change, and so can be passed on unread. A key comes before its
 * value, so whatever makes an error, a task or a request for input long is announced in the start.
 */
export function passesUnread({ caller, request }: Incoming, { member, passage, traits }: Plan, start: Buffer): boolean {
  if (passage.client !== passage.upstream || uriPrefix(caller.grant.view, member)) return false;
  if (passage.client === "modern" ? cacheable.has(request.method) : traits?.wrapsOutput) return false;
  // `isError` often comes last, after the text that has to be redacted.
  if (member.upstream.holdsSecret(start)) return false;
  return start.includes('"result"') && !needsReading.some((key) => start.includes(key));
}
