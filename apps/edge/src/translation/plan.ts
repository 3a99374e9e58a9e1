import { covers, readFixes } from "@teamgate/access";
import { findParamMismatch, type RelayMode, relaysTasks } from "@teamgate/mcp";
import type { Incoming } from "../clients/incoming.ts";
import { Refusal } from "../core/refusal.ts";
import type { Decision } from "../decisions/decide.ts";
import type { ToolTraits } from "../views/catalog.ts";

/** A decision, with what the edge needs to translate the request and its answer. */
export interface Plan extends Decision {
  readonly mode: RelayMode;
  readonly traits: ToolTraits | undefined;
  /** Whether the edge runs the call as a task and waits for it, because the client cannot. */
  readonly runsTask: boolean;
}

export function planFor({ caller, request, unwrapped }: Incoming, decision: Decision): Plan {
  const { server, name, edits, tool } = decision;
  const mode = { client: caller.era, upstream: server.catalog.era, aggregated: caller.access.view.aggregated };
  const traits = tool && server.catalog.traits(tool.upstreamName);
  if (caller.era === "modern" && traits?.headerParams.length && !unwrapped) {
    // A client sees no fixed argument in the schema, and so mirrors none.
    const fixes = readFixes(tool?.fixedArgumentsJson ?? "");
    const mirrored = traits.headerParams.filter((param) => !fixes.some((fix) => covers(fix, param)));
    const header = findParamMismatch(mirrored, request.params.get("arguments"), caller.headers);
    if (header) throw new Refusal("header_mismatch", `The header ${header} is missing, or differs from its argument.`);
  }
  const runsTask =
    traits?.needsTask === true &&
    mode.upstream === "legacy" &&
    (!relaysTasks(mode) || (unwrapped === true && !request.params.get("task")));
  return { server, name, edits, tool, mode, traits, runsTask };
}
