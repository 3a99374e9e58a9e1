import {
  assumedVersion,
  type Edit,
  emptyObject,
  errorCodes,
  firstVersion,
  type Json,
  jsonObject,
  type MemberRules,
  metaKeys,
  type Rule,
  resultText,
  rewrite,
  type Steps,
  StreamRewriter,
  slicesOf,
} from "@teamgate/mcp";
import { serverInfoOf } from "../clients/describe.ts";
import type { Caller, Incoming } from "../clients/incoming.ts";
import { exposingUri, renamesUris, withExposedUri } from "../views/resource-uri.ts";
import type { Plan } from "./plan.ts";

const cacheable = new Set(["resources/read", "resources/list", "resources/templates/list"]);
const remove: Edit = () => undefined;
const keep: Edit = (value) => value?.text;

/** A link has a `uri`, and an embedded resource a `resource` that has one. */
function blockRule(uri: Edit, oldRevision: string | undefined): Rule {
  const rule = { members: { uri, resource: { members: { uri } } } };
  if (!oldRevision) return rule;
  return (block) => {
    const type = block?.get("type")?.string;
    if (block && type === "audio" && oldRevision === firstVersion) return audioAsResource(block);
    const text = rewrite(block, rule);
    return type === "resource_link" ? jsonObject({ type: '"text"', text: JSON.stringify(text) }) : text;
  };
}

/** Revision 2024-11-05 has no audio, but takes any bytes as an embedded resource. */
function audioAsResource(audio: Json): string {
  const [mimeType, blob] = [audio.get("mimeType")?.text, audio.get("data")?.text];
  const resource = jsonObject({ uri: '"attachment:audio"', mimeType, blob });
  return audio.with({ type: '"resource"', resource, mimeType: undefined, data: undefined });
}

/** The client's revision, if the server may send it content that it lacks. Resource links came with 2025-06-18. */
function oldRevisionOf({ version, session }: Caller, fromModern: boolean): string | undefined {
  // A legacy server learnt the revision in its handshake, but may no longer speak the first.
  return version === firstVersion || (fromModern && session && version === assumedVersion) ? version : undefined;
}

function uriRules(method: string, uri: Edit, oldRevision: string | undefined): MemberRules | undefined {
  switch (method) {
    case "tools/call":
      return { content: { items: blockRule(uri, oldRevision) } };
    case "prompts/get":
      return { messages: { items: { members: { content: blockRule(uri, oldRevision) } } } };
    case "resources/read":
      return { contents: { items: { members: { uri } } } };
    case "resources/list":
      return { resources: { items: { members: { uri } } } };
    case "resources/templates/list":
      return { resourceTemplates: { items: { members: { uriTemplate: uri } } } };
    default:
      return undefined;
  }
}

/** What changes in a complete result on its way to the client, if anything can. */
export function resultRules(
  { caller, request }: Incoming,
  { server, name, mode, traits }: Plan,
  mayHaveUris: boolean,
): MemberRules | undefined {
  const { view } = caller.access;
  const fromModern = mode.upstream === "modern";
  const oldRevision = oldRevisionOf(caller, fromModern);
  // An app asks by its server's own URI, and looks for the same in the answer.
  const renames =
    mayHaveUris &&
    renamesUris(view, server) &&
    !(request.method === "resources/read" && request.params.get("uri")?.string === name);
  let rules =
    renames || (oldRevision && (mayHaveUris || oldRevision === firstVersion))
      ? uriRules(request.method, renames ? exposingUri(server) : keep, oldRevision)
      : undefined;
  if (mode.client === "modern" && !fromModern) {
    rules ??= {};
    rules.resultType = () => '"complete"';
    rules._meta = (meta) => (meta ?? emptyObject).with({ [metaKeys.serverInfo]: serverInfoOf(view) });
  }
  if (mode.client === "modern" && cacheable.has(request.method)) {
    rules ??= {};
    rules.ttlMs = (ttl) => ttl?.text ?? "0";
    // Whatever the upstream thinks, not every agent may see this.
    rules.cacheScope = () => '"private"';
  }
  if (mode.client === "legacy" && fromModern) {
    rules ??= {};
    rules.resultType = rules.ttlMs = rules.cacheScope = remove;
  }
  if (mode.client === "legacy" && traits && (fromModern || traits.wrapsOutput)) {
    rules ??= {};
    rules.structuredContent = { wrapIn: "result", exceptObjects: !traits.wrapsOutput };
  }
  return rules;
}

/** A complete result as the client gets it. */
export function translateResult(incoming: Incoming, plan: Plan, result: Json): string {
  const members = resultRules(incoming, plan, result.text.includes('"uri'));
  const text = (members && rewrite(result, { members })) ?? result.text;
  return resultText(incoming.request.id.text, text);
}

/** Like `translateResult`, for a long result that had to be read whole. */
export function* translateLongResult(incoming: Incoming, plan: Plan, result: Json): Steps<string> {
  const members = resultRules(incoming, plan, true);
  if (!members) return resultText(incoming.request.id.text, result.text);
  // The result has passed the limits already.
  const rewriter = new StreamRewriter({ members }, { maxJsonDepth: Infinity, maxBufferedReplyBytes: Infinity });
  let text = "";
  for (const slice of slicesOf(result.text)) {
    text += rewriter.write(Buffer.from(slice)).toString();
    yield;
  }
  return resultText(incoming.request.id.text, text);
}

/** An upstream's JSON-RPC error as the client gets it, with the HTTP status that the client's era gives it. */
export function translateError(
  { caller, request }: Incoming,
  { server, mode }: Plan,
  error: Json,
): { text: string; status: number } {
  let code = error.get("code")?.number ?? errorCodes.internalError;
  let status = 200;
  if (mode.client === "modern") {
    if (code === errorCodes.legacyResourceNotFound) code = errorCodes.invalidParams;
    if (code === errorCodes.legacyUrlElicitation) code = errorCodes.internalError;
    if (code === errorCodes.missingCapability || code === errorCodes.headerMismatch) status = 400;
    if (code === errorCodes.methodNotFound) status = 404;
  } else if (mode.upstream === "modern" && request.method === "resources/read" && code === errorCodes.invalidParams) {
    code = errorCodes.legacyResourceNotFound;
  }
  const data = error.get("data");
  const edits = { code: String(code), data: data && withExposedUri(data, caller.access.view, server) };
  return { text: `{"jsonrpc":"2.0","id":${request.id.text},"error":${error.with(edits)}}`, status };
}
