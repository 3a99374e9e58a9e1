import type { Fault } from "@teamgate/access";
import { Verdict, type ViewTool } from "@teamgate/api";
import { emptyObject, type Json, type JsonEdits, type RpcRequest } from "@teamgate/mcp";
import { searchTool } from "../compact/tools.ts";
import { quoted, Refusal } from "../core/refusal.ts";
import type { CalledTool } from "../core/target.ts";
import { judgeCall } from "../views/conditions.ts";
import { resolveUri } from "../views/resource-uri.ts";
import { isCallable } from "../views/server-listing.ts";
import { appScheme } from "../views/tool-ui.ts";
import { isUsable, type Server, type UsableServer, type View } from "../views/view.ts";
import { closedToApps, homeOf, sharedApps } from "./app-boundary.ts";
import { type FixedCall, fixCall } from "./fixed-arguments.ts";
import { decideDispatcher } from "./inner-tools.ts";
import { verdictOf } from "./judging.ts";
import { suspended } from "./stops.ts";
import { exposedNameOf, findOrigin } from "./task-origin.ts";

/** A request that is allowed, or that a manager may approve, and the server that it goes to. */
export interface Decision {
  readonly server: UsableServer;
  /** The name, URI or task id as the upstream knows it. */
  readonly name?: string;
  /** The changes to the request's params that give it the server's own names. */
  readonly edits: JsonEdits;
  readonly tool?: CalledTool;
}

/** What a request is about, where its params do not say. */
export interface Subject {
  /** The server to ask, for a list that is gathered from each server in turn. */
  readonly serverId?: string;
  /** For a request about a task: what started it, as `originOf` gives it. */
  readonly tool?: string;
}

const explanations = {
  denied_by_policy: "is denied by a guardrail",
  not_in_allowlist: "is not in this agent's allowlist",
  credential_missing: "has no credential for this agent",
  override_outdated: "has changed, and the arguments that are fixed for this team no longer fit it",
};

function logFields({ name, bindingId, actingUnitId }: Server, tool?: ViewTool): object {
  return { server: name, bindingId, actingUnitId, policyId: tool?.policyId || undefined };
}

/** A listed tool that is refused for its arguments gets a result, since some clients hide an error from the model. */
const forArguments = "teamgate/refusal";

function denied(what: string, given: string, server: Server, tool?: ViewTool, asResult?: typeof forArguments): Refusal {
  if (given === "suspended") return suspended({ server, tool });
  // A newer control plane may deny for a reason that this edge does not know.
  const reason = Object.hasOwn(explanations, given) ? (given as keyof typeof explanations) : "denied_by_policy";
  const message = `${what} ${explanations[reason]}. Ask a manager of the team.`;
  return new Refusal(reason, message, { log: logFields(server, tool), target: { server, tool }, asResult });
}

export function stringParam(params: Json | undefined, key: string): string {
  const value = params?.get(key)?.string;
  if (value === undefined) throw new Refusal("invalid_params", `The request needs "${key}", as a string.`);
  return value;
}

function usable(server: Server | undefined): UsableServer {
  if (server?.suspended) throw suspended({ server });
  if (isUsable(server)) return server;
  const message = `The gateway has not yet been able to read what the server "${server?.name}" offers.`;
  throw new Refusal("upstream_undiscovered", message, {
    data: { server: server?.name },
    log: { server: server?.name },
    target: server && { server },
  });
}

function openContent(what: string, server: Server | undefined): UsableServer {
  if (server?.contentReason) throw denied(what, server.contentReason, server);
  return usable(server);
}

/** The server that a name's prefix suggests. It only picks the reason for a refusal, and routes nothing. */
function likelyOwner(view: View, exposedName: string): Server | undefined {
  return view.servers.find(({ name }) => !view.aggregated || exposedName.startsWith(`${name}__`));
}

/** Until a server has its first credential none of its tools is known, and the credential is what to ask for. */
function unlistedTool(view: View, exposedName: string, capabilities = emptyObject): Refusal {
  const owner = likelyOwner(view, exposedName);
  if (
    owner?.contentReason === "credential_missing" &&
    !view.listing.tools.values().some(({ serverIndex }) => view.servers[serverIndex] === owner)
  ) {
    return denied(`The server ${quoted(owner.name)}`, owner.contentReason, owner);
  }
  // No discovery runs during a suspension, so the server's tools may not be known yet.
  if (owner?.suspended && !owner.catalog) return suspended({ server: owner });
  let advice = view.compact ? `Find one with ${searchTool}` : "See tools/list";
  const apps = sharedApps(view, capabilities);
  if (apps && !owner && !homeOf(view, apps)) {
    advice += ". Apps cannot call tools on this URL, since several servers have apps here. Use the server's own URL";
  }
  return new Refusal("unknown_tool", `There is no tool named ${quoted(exposedName)}. ${advice}.`);
}

/** The caller learns what is wrong with its arguments, and not what the condition says. */
function deniedByCondition(name: string, server: Server, tool: CalledTool, fault: Fault | undefined): Refusal {
  const why = fault ? `that cannot check these arguments: ${fault.message}` : "on its arguments";
  const condition = fault?.kind ?? "met";
  const log = { ...logFields(server, tool), condition };
  const message = `This call of ${quoted(name)} is denied by a guardrail ${why}.`;
  return new Refusal("denied_by_policy", message, {
    data: { condition },
    log,
    target: { server, tool },
    asResult: forArguments,
  });
}

function applyConditions(server: Server, listed: ViewTool, { params, final }: FixedCall): CalledTool {
  const { tool: judged, fault } = verdictOf(listed, undefined, params, () => judgeCall(listed, params));
  const tool = final ? { ...judged, final } : judged;
  if (tool.verdict === Verdict.DENY) throw deniedByCondition(tool.exposedName, server, tool, fault);
  return tool;
}

function applyInnerTools(server: Server, listed: ViewTool, { params, final }: FixedCall): CalledTool {
  if (!isCallable(listed)) return listed;
  const { tool: judged, invocation } = decideDispatcher(server, listed, params);
  const tool = final ? { ...judged, final } : judged;
  if (invocation.verdict !== "deny") return tool;
  const { reason, conditional, fault, inner } = invocation;
  const name = inner.length > 0 ? invocation.tool : listed.exposedName;
  if (conditional) throw deniedByCondition(name, server, tool, fault);
  const dispatcher = quoted(listed.exposedName);
  const options = { log: logFields(server, tool), target: { server, tool }, asResult: forArguments } as const;
  if (reason === "unclear_dispatch") {
    const message = `This call has not run. ${dispatcher} runs other tools, and it is not clear which: ${fault?.message}.`;
    throw new Refusal(reason, message, options);
  }
  const what = `The tool ${quoted(name)}, which ${dispatcher} was asked to run,`;
  if (reason === "unknown_tool") throw new Refusal(reason, `${what} is not offered to this agent.`, options);
  throw denied(what, tool.reason, server, tool, forArguments);
}

function decideTool(view: View, exposedName: string, params: Json, capabilities: Json): Decision {
  const entry = view.listing.tools.get(exposedName) ?? sharedApps(view, capabilities)?.ownNames.get(exposedName);
  const server = entry && view.servers[entry.serverIndex];
  if (!entry || !server) throw unlistedTool(view, exposedName, capabilities);
  const { item } = entry;
  let tool: CalledTool = item;
  if (item.dispatches) tool = applyInnerTools(server, item, fixCall(server, item, params));
  else if (item.conditions.length > 0) tool = applyConditions(server, item, fixCall(server, item, params));
  else if (item.fixedArgumentsJson) tool = { ...item, final: fixCall(server, item, params).final };
  if (!isCallable(tool)) throw denied(`The tool ${quoted(exposedName)}`, tool.reason, server, tool);
  const name = JSON.stringify(tool.upstreamName);
  const edits = tool.final ? { name, arguments: tool.final.args.text } : { name };
  return { server: usable(server), name: tool.upstreamName, edits, tool };
}

/** A request about a task is decided like a call of its tool, except that a suspended task can be cancelled. */
function decideTask(view: View, method: string, origin: string): UsableServer {
  const found = findOrigin(view, origin);
  if (!found) throw unlistedTool(view, exposedNameOf(origin));
  const { server, tool } = found;
  if (method === "tasks/cancel" && tool.reason === "suspended" && isUsable(server)) return server;
  if (!isCallable(tool)) throw denied(`The tool ${quoted(tool.exposedName)}`, tool.reason, server, tool);
  return usable(server);
}

function decidePrompt(view: View, exposedName: string): Decision {
  const what = `The prompt ${quoted(exposedName)}`;
  const entry = view.listing.prompts.get(exposedName);
  if (entry) {
    const name = entry.item.upstreamName;
    return { server: openContent(what, view.servers[entry.serverIndex]), name, edits: { name: JSON.stringify(name) } };
  }
  const owner = likelyOwner(view, exposedName);
  if (owner?.contentReason) throw denied(what, owner.contentReason, owner);
  throw new Refusal("unknown_prompt", `There is no prompt named ${quoted(exposedName)}. See prompts/list.`);
}

export function decideResource(view: View, exposedUri: string, home?: Server): Decision & { readonly name: string } {
  const { server, uri } = resolveUri(view, exposedUri, home);
  if (!server || (view.aggregated && !server.contentReason && server.catalog?.hasResources === false)) {
    const message = `There is no resource ${quoted(exposedUri)}. See resources/list.`;
    throw new Refusal("unknown_resource", message, { data: { uri: exposedUri } });
  }
  return {
    server: openContent(`The resource ${quoted(exposedUri)}`, server),
    name: uri,
    edits: { uri: JSON.stringify(uri) },
  };
}

/** A read may also be of an app that a tool opens, or come from an app, which knows only its server's own URIs. */
function decideRead(view: View, exposedUri: string, capabilities: Json): Decision {
  const shared = sharedApps(view, capabilities);
  const home = homeOf(view, shared);
  const { server, uri } = resolveUri(view, exposedUri, home);
  const mayBeApp = server !== undefined && uri.startsWith(appScheme);
  const namedBy = mayBeApp ? view.listing.apps.open[view.servers.indexOf(server)]?.get(uri) : undefined;
  if (server && namedBy) {
    if (server.contentReason && !namedBy.some(isCallable)) throw suspended({ server, name: uri });
    return { server: usable(server), name: uri, edits: { uri: JSON.stringify(uri) } };
  }
  const decision = decideResource(view, exposedUri, home);
  if (shared && decision.server !== home) throw closedToApps(exposedUri, decision.server, uri);
  return decision;
}

function decideCompletion(view: View, ref: Json | undefined): Decision {
  const type = stringParam(ref, "type");
  if (type !== "ref/prompt" && type !== "ref/resource") {
    throw new Refusal("invalid_params", 'The type of "ref" must be "ref/prompt" or "ref/resource".');
  }
  const { server, edits } =
    type === "ref/prompt"
      ? decidePrompt(view, stringParam(ref, "name"))
      : decideResource(view, stringParam(ref, "uri"));
  return { server, edits: { ref: ref?.with(edits) } };
}

/** The one place where a request is allowed or refused. It only looks up what the control plane compiled. */
export function decide(view: View, { method, params }: RpcRequest, capabilities: Json, subject?: Subject): Decision {
  switch (method) {
    case "tools/call":
      return decideTool(view, stringParam(params, "name"), params, capabilities);
    case "prompts/get":
      return decidePrompt(view, stringParam(params, "name"));
    case "resources/read":
      return decideRead(view, stringParam(params, "uri"), capabilities);
    case "resources/subscribe":
    case "resources/unsubscribe":
      return decideResource(view, stringParam(params, "uri"));
    case "completion/complete":
      return decideCompletion(view, params.get("ref"));
    case "resources/list":
    case "resources/templates/list":
      return {
        server: openContent(
          "The list",
          view.servers.find(({ id }) => id === subject?.serverId),
        ),
        edits: {},
      };
    case "tasks/list":
      return { server: usable(view.servers[0]), edits: {} };
    case "tasks/get":
    case "tasks/result":
    case "tasks/update":
    case "tasks/cancel":
      return { server: decideTask(view, method, subject?.tool ?? ""), name: stringParam(params, "taskId"), edits: {} };
    default:
      throw unknownMethod(method);
  }
}

export function unknownMethod(method: string, status?: number): Refusal {
  return new Refusal("unknown_method", `This endpoint has no method ${quoted(method)}.`, { status });
}
