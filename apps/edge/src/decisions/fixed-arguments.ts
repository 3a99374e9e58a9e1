// Sets a call's fixed arguments before anything else looks at it.
import { type FinalArguments, finalArguments, finalOwnArguments, type Terms } from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import { inTurns, Json, longTextLength } from "@teamgate/mcp";
import { quoted, Refusal } from "../core/refusal.ts";
import type { CalledTool } from "../core/target.ts";
import { isCallable } from "../views/server-listing.ts";
import type { Server } from "../views/view.ts";
import type { FinalText } from "./judge-worker.ts";
import { Undecided } from "./judging.ts";

export interface FixedCall extends Pick<CalledTool, "final"> {
  /** The request's params, with the final arguments. */
  readonly params: Json;
}

// A call is decided again after every wait, and a slow verdict is found by the very params that it was worked out for.
const known = new WeakMap<
  Json,
  { readonly tool: ViewTool; readonly terms: Terms | undefined; readonly call: FixedCall }
>();

/** Throws `Undecided` for a dispatcher's long arguments, which may hold any amount of JSON in strings. */
export function fixCall(server: Server, tool: ViewTool, params: Json): FixedCall {
  const terms = tool.dispatches ? server.terms : undefined;
  if (!(tool.fixedArgumentsJson || terms?.shapes) || !isCallable(tool)) return { params };
  const last = known.get(params);
  if (last?.tool === tool && last.terms === terms) return last.call;

  function keep({ args, fixed, refusal }: FinalArguments): FixedCall {
    if (refusal) {
      const message = `This call of ${quoted(tool.exposedName)} has not run. Some arguments are fixed for this team, and cannot be set: ${refusal.message}.`;
      const target = { server, tool };
      throw new Refusal(refusal.reason, message, {
        log: { server: server.name },
        target,
        asResult: "teamgate/refusal",
      });
    }
    const call =
      args && fixed ? { params: params.withValues({ arguments: args }), final: { args, fixed } } : { params };
    known.set(params, { tool, terms, call });
    return call;
  }

  const given = params.get("arguments");
  if (!terms) return keep(finalOwnArguments(tool.fixedArgumentsJson, given));
  if (params.text.length <= longTextLength) return keep(finalArguments(terms, tool.upstreamName, given));
  throw new Undecided({ tool, terms, argumentsText: given?.text, fixes: true }, async (answer) => {
    const { text, ...rest } = answer as FinalText;
    keep({ ...rest, args: text ? await inTurns(Json.parseInSteps(text, Number.POSITIVE_INFINITY)) : given });
  });
}
