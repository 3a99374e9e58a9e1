import type { IncomingHttpHeaders } from "node:http";
import { isRecorded } from "@teamgate/access";
import { RouteKind } from "@teamgate/api";
import type { MarkingCall } from "@teamgate/audit";
import {
  type CallDetails,
  type Decided,
  type Ending,
  type MonitoredVerdict,
  newRequestId,
  type RecentParts,
  rungs,
  spoolEnd,
  spoolStart,
} from "@teamgate/audit";
import { mirroredName, type RpcRequest } from "@teamgate/mcp";
import type { TraceContext } from "@teamgate/telemetry";
import { Refusal } from "../core/refusal.ts";
import { needsApproval, type Target } from "../core/target.ts";
import { Findings } from "../inspect/findings.ts";
import type { Kept } from "../inspect/payload.ts";
import type { Access } from "../views/gate.ts";
import type { Principal } from "../views/principal.ts";
import type { View } from "../views/view.ts";
import { digestOf, keptOf } from "./recorded-arguments.ts";
import type { Refusals } from "./refusals.ts";
import type { Running, Spool } from "./spool.ts";
import { recordedMethod, recordedName } from "./without-secrets.ts";

/** What the records of one edge are written to. */
export interface Recorders {
  readonly edgeId: string;
  readonly spool: Spool;
  readonly refusals: Refusals;
  readonly recentParts: RecentParts;
}

/** Follows one request for metrics and traces. It hears all that the request's record does. */
export interface Observer {
  decide(decided: Decided): void;
  /** Called for each request to the upstream, which then carries the context. */
  send(): TraceContext | undefined;
  end(outcome: Ending["outcome"], reason: string, seconds: number, details?: CallDetails): void;
}

/** What an observer reads of a request: its id and revision, and the places where a trace's context may be. */
export interface ObservedRequest {
  readonly request: RpcRequest;
  readonly caller: { readonly headers: IncomingHttpHeaders; readonly version: string };
}

export type Observe = (observed: ObservedRequest | undefined) => Observer;

/** An authenticated caller, with a view if it was let in. */
export type Requester = Principal & Partial<Access>;

function namesOf(tool: Target["tool"]): string[] {
  return tool ? [tool.upstreamName, ...(tool.innerTools ?? [])] : [];
}

/** The record of one request, from its decision to its end. */
export class CallRecord {
  readonly observer: Observer | undefined;
  /** What the agent had read, where a flow rule holds or denies the call. */
  markedBy: readonly MarkingCall[] | undefined;
  /** The monitored guardrails that would have stopped the call. */
  monitored: readonly MonitoredVerdict[] | undefined;
  /** Present where the call's result is recorded. */
  result: Kept | undefined;
  readonly #recorders: Recorders;
  readonly #startedAt = performance.now();
  #id = newRequestId();
  /** The view under which the request was allowed and recorded. Absent before that, and after its end. */
  #view: View | undefined;
  readonly #running: Running = { start: "" };
  #target: Target | undefined;
  #sent = false;
  #outdated = false;
  #findings: Findings | undefined;
  /** Why the latest attempt failed, if it did. */
  #failure = "";

  constructor(recorders: Recorders, observer: Observer | undefined) {
    this.observer = observer;
    this.#recorders = recorders;
  }

  /** Whether a decision under this view has been given to the spool. */
  covers(view: View): boolean {
    return this.#view === view && !this.#outdated;
  }

  /** The verdict has changed under the same view, so it must be recorded again before the call is sent. */
  outdate(): void {
    this.#outdated = true;
  }

  /** Records that the request is allowed. Resolves once the record is in the spool's journal. */
  allow(access: Access, request: RpcRequest, target: Target): Promise<void> {
    // Access changed between two rounds of one call. What was sent keeps the record of the decision that sent it.
    if (this.#sent) {
      this.end(this.#failure ? "failed" : "ok", this.#failure);
      this.#id = newRequestId();
      this.#sent = false;
    }
    const decided = this.#decided(access, request, target, needsApproval(target) ? "require_approval" : "allow");
    this.observer?.decide(decided);
    // Any name but a listed tool's may be a slice of the request's text, and would keep all of it in memory.
    const isListed = target.tool && request.method === "tools/call";
    const start = spoolStart(decided, isListed ? this.#recorders.recentParts : undefined);
    this.#view = access.view;
    this.#outdated = false;
    this.#target = target;
    return this.#recorders.spool.begin(this.#running, start);
  }

  get id(): string {
    return this.#id;
  }

  /** Where inspections note what they find. It is written with the record's end. */
  findingsIn({ digestArguments }: View): Findings {
    this.#findings ??= new Findings(digestArguments);
    return this.#findings;
  }

  markSent(): void {
    this.#sent = true;
    this.#failure = "";
  }

  markFailed(reason: string): void {
    this.#failure = reason;
  }

  end(outcome: Ending["outcome"], reason = ""): void {
    if (!this.#view) return;
    this.#view = undefined;
    const durationUs = this.#elapsedUs;
    this.#recorders.spool.forget(this.#running);
    const details = this.#details(this.#findings?.details);
    this.#recorders.spool.end(this.#running.start, spoolEnd({ outcome, reason, durationUs, count: 1, details }));
    this.observer?.end(outcome, reason, durationUs / 1e6, details);
  }

  /** Ends the record with an error, and returns the request id to give the caller. */
  refuse(requester: Requester, request: RpcRequest | undefined, error: unknown, name?: string): string {
    const { reason = "internal", options = {} } = error instanceof Refusal ? error : {};
    if (this.#view && (this.#sent || reason.startsWith("upstream_"))) {
      this.end("failed", reason);
    } else {
      this.#view = undefined;
      this.#recorders.spool.forget(this.#running);
      // The tool is left out, since its rule allowed the call and is not why it is refused.
      const allowed = this.#target && { server: this.#target.server, name: this.#target.name };
      const verdict = options.target && needsApproval(options.target) ? "require_approval" : "deny";
      const decided = this.#decided(requester, request, { name, ...allowed, ...options.target }, verdict);
      const details = this.#details(this.#findings?.details ?? options.details);
      this.#recorders.refusals.add(decided, reason, this.#elapsedUs, details);
      this.observer?.decide(decided);
      this.observer?.end("refused", reason, this.#elapsedUs / 1e6, details);
    }
    return this.#id;
  }

  /** Records what was found in a message that belongs to no call. It is rationed as a refusal is. */
  noteFindings(access: Access, server: Target["server"], method: string, details: CallDetails, reason: string): void {
    const decided = {
      ...this.#decided(access, undefined, { server }, reason ? "deny" : "allow"),
      method: recordedMethod(method, access.view),
    };
    this.#recorders.refusals.add(decided, reason, 0, details);
  }

  /** Whether the request may hold something that an outside inspector objects to, or has not seen. */
  #isUncleared(view: View, server: Target["server"] | undefined, method: string, called: Target["tool"]): boolean {
    if (this.#findings?.isCleared("arguments")) return false;
    const tool = called ?? this.#target?.tool;
    const tools = !tool && method === "tools/call" ? "unknown" : namesOf(tool);
    return view.servers.some(
      ({ id, inspections }) => id === (server?.id ?? id) && inspections?.planFor("arguments", tools)?.asksOutside,
    );
  }

  #details(others: CallDetails | undefined): CallDetails | undefined {
    const { markedBy, monitored, result } = this;
    return markedBy || monitored || result ? { ...others, markedBy, monitored, result } : others;
  }

  get #elapsedUs(): number {
    return Math.round((performance.now() - this.#startedAt) * 1000);
  }

  #decided(
    { agent, route, view }: Requester,
    request: RpcRequest | undefined,
    target: Partial<Target>,
    verdict: Decided["verdict"],
  ): Decided {
    const server = target.server ?? (view?.aggregated ? undefined : view?.servers[0]);
    const json = (target.tool ?? this.#target?.tool)?.final?.args ?? request?.params.get("arguments");
    const patterns = server?.recordedArguments;
    const records =
      view?.auditArguments || (patterns && isRecorded(patterns, namesOf(target.tool ?? this.#target?.tool)));
    const method = request?.method ?? "";
    const isUncleared = (): boolean => view !== undefined && this.#isUncleared(view, server, method, target.tool);
    const kept = json && view && records && !isUncleared() ? keptOf(json, view) : undefined;
    const name = target.name ?? (request && mirroredName(method, request.params)) ?? "";
    const tool =
      target.tool?.upstreamName ??
      (name && method.startsWith("resources/") && isUncleared() ? "[withheld]" : recordedName(name, view));
    // A record cannot show all of such a URI, but an admin can test a guess of it.
    const hidden = json || target.tool || tool === name ? undefined : JSON.stringify(name);
    return {
      requestId: this.#id,
      orgId: agent.basis.orgId,
      edgeId: this.#recorders.edgeId,
      agentId: agent.id,
      keyId: agent.keyId,
      route: route.path,
      revision: (view ?? agent).basis.revision,
      unitId: route.kind === RouteKind.TEAM ? route.id : server?.actingUnitId || null,
      serverId: server?.id ?? null,
      serverName: server?.name ?? "",
      bindingId: server?.bindingId || null,
      identityRung: rungs[server?.identityRung ?? 0] ?? "",
      method: target.tool ? method : recordedMethod(method, view),
      tool,
      verdict,
      policyId: target.tool?.policyId || null,
      innerTools: (target.tool ?? this.#target?.tool)?.innerTools?.map((inner) => recordedName(inner, view)),
      argumentsDigest: (view && (json ? digestOf(json, view) : hidden && view.digestArguments(hidden))) ?? "",
      arguments: kept?.text ?? "",
      argumentsCut: kept?.cut ?? false,
    };
  }
}
