// Sets a call's fixed arguments before anything else looks at it.
import { finalArguments, finalOwnArguments } from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { quoted, Refusal } from "../core/refusal.ts";
import type { CalledTool } from "../core/target.ts";
import { isCallable } from "../views/server-listing.ts";
import type { Server } from "../views/view.ts";

export interface FixedCall extends Pick<CalledTool, "final"> {
  /** The request's params, with the final arguments. */
  readonly params: Json;
}

// A call is decided again after every wait, and a slow verdict is found by the very params that it was worked out for.
const known = new WeakMap<Json, { readonly tool: ViewTool; readonly server: Server; readonly call: FixedCall }>();

export function fixCall(server: Server, tool: ViewTool, params: Json): FixedCall {
  const terms = tool.dispatches ? server.terms : undefined;
  if (!(tool.fixedArgumentsJson || terms?.shapes) || !isCallable(tool)) return { params };
  const last = known.get(params);
  if (last?.tool === tool && last.server === server) return last.call;
  const given = params.get("arguments");
  const { args, fixed, refusal } = terms
    ? finalArguments(terms, tool.upstreamName, given)
    : finalOwnArguments(tool.fixedArgumentsJson, given);
  if (refusal) {
    const message = `This call of ${quoted(tool.exposedName)} has not run. Some arguments are fixed for this team, and cannot be set: ${refusal.message}.`;
    const options = { log: { server: server.name }, target: { server, tool }, asResult: "teamgate/refusal" } as const;
    throw new Refusal(refusal.reason, message, options);
  }
  const call = args && fixed ? { params: params.withValues({ arguments: args }), final: { args, fixed } } : { params };
  known.set(params, { tool, server, call });
  return call;
}
