import {
  type Exchange,
  emptyObject,
  errorCodes,
  type Json,
  metaKeys,
  modernHeaders,
  modernVersion,
  paramHeaders,
  type Receiver,
  relayedClientCapabilities,
  relaysTasks,
  UpstreamError,
} from "@teamgate/mcp";
import { type Incoming, logLevelOf } from "../clients/incoming.ts";
import { needsApproval } from "../core/target.ts";
import type { Plan } from "../translation/plan.ts";
import { assembleRequest, metaEdits, type Round, type Sent, substituteId } from "../translation/request.ts";
import type { Connection, ResultKind, Upstream } from "./upstream.ts";

/** An MCP server of revision 2026-07-28 or later. It keeps no sessions, so a request can always go out at once. */
export const modernUpstream: Upstream = {
  connect: (_call, plan) => ({ kind: "ready", connection: new ModernConnection(plan) }),
};

/** Of the caller's own headers, only those that mirror arguments go to the server. */
function headersFor({ caller, request, unwrapped }: Incoming, plan: Plan): string[] {
  const { name, traits } = plan;
  const headers = modernHeaders(request.method, name);
  // The caller's headers could name another value than the one that is fixed.
  if (plan.tool?.final) return headers.concat(paramHeaders(traits?.headerParams ?? [], plan.tool.final.args));
  // An approver sees the arguments alone, and so does an inspection, so no header may say more.
  if (caller.era === "legacy" || unwrapped || needsApproval(plan) || plan.server.inspections) {
    return traits ? headers.concat(paramHeaders(traits.headerParams, request.params.get("arguments"))) : headers;
  }
  for (const header in caller.headers) {
    if (header.startsWith("mcp-param-")) headers.push(header, String(caller.headers[header]));
  }
  return headers;
}

class ModernConnection implements Connection {
  readonly #plan: Plan;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  translate(incoming: Incoming, round: Round): Sent {
    const { caller, request } = incoming;
    const { followUp, mayKeepId, trace } = round;
    const plan = this.#plan;
    const id = substituteId(request, mayKeepId);
    const meta = request.params.get("_meta");
    const level = logLevelOf(caller);
    const edits = {
      _meta: (meta ?? emptyObject).with({
        ...metaEdits(meta, id, trace),
        [metaKeys.protocolVersion]: `"${modernVersion}"`,
        [metaKeys.clientCapabilities]: relayedClientCapabilities(caller.capabilities, plan.mode),
        [metaKeys.clientInfo]: caller.clientInfo,
        [metaKeys.logLevel]: level && `"${level}"`,
      }),
      // The server gets only state that the edge sealed or kept itself, and never what the client wrote.
      requestState: followUp.requestState,
      inputResponses: caller.era === "modern" ? request.params.get("inputResponses")?.text : followUp.inputResponses,
      task: undefined,
      ...plan.edits,
    };
    return assembleRequest(request, id, round, { headers: headersFor(incoming, plan), edits, resumable: false });
  }

  send(sent: Sent, receiver: Receiver): Exchange {
    return this.#plan.server.exit.send(sent, receiver);
  }

  classify(result: Json): ResultKind {
    const type = result.get("resultType")?.string || "complete";
    if (type === "complete" || type === "input_required") return { kind: type };
    if (type !== "task" || !relaysTasks(this.#plan.mode)) {
      throw new UpstreamError("upstream_bad_reply", "sent a kind of result that it was not offered", { detail: type });
    }
    const taskId = this.#plan.tool && result.get("taskId");
    return taskId ? { kind: "task", taskId } : { kind: "complete" };
  }

  showsOutdatedCatalog(error: Json): boolean {
    const code = error.get("code")?.number;
    return code === errorCodes.headerMismatch || code === errorCodes.unsupportedVersion;
  }
}
