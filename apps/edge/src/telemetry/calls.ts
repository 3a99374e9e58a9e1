import type { CallDetails, Decided } from "@teamgate/audit";
import type { Metrics, Span, Telemetry, TraceContext, Tracing } from "@teamgate/telemetry";
import type { Observe, ObservedRequest, Observer } from "../audit/call-record.ts";
import { isKnownMethod } from "../methods/serve.ts";

interface Instruments {
  readonly tracing?: Tracing;
  readonly count?: ReturnType<Metrics["counter"]>;
  readonly found?: ReturnType<Metrics["counter"]>;
  readonly time?: ReturnType<Metrics["durations"]>;
}

/** Counts and traces what the audit trail records. Returns nothing when all telemetry is off. */
export function observeCalls({ metrics, tracing }: Telemetry): Observe | undefined {
  if (!metrics && !tracing) return undefined;
  const labels = ["method", "server", "outcome", "reason"];
  const instruments = {
    tracing,
    count: metrics?.counter("teamgate_edge_calls_total", "Known agents' requests, forwarded or refused.", labels),
    found: metrics?.counter("teamgate_edge_findings_total", "Findings of inspections in calls' records.", [
      "server",
      "detector",
      "direction",
      "action",
    ]),
    time: metrics?.durations("teamgate_edge_call_duration_seconds", "How long forwarded requests take.", ["server"]),
  };
  return (observed) => new CallObserver(instruments, observed);
}

class CallObserver implements Observer {
  readonly #instruments: Instruments;
  readonly #observed: ObservedRequest | undefined;
  #decided: Decided | undefined;
  #method = "";
  #server: Span | undefined;
  #client: Span | undefined;

  constructor(instruments: Instruments, observed: ObservedRequest | undefined) {
    this.#instruments = instruments;
    this.#observed = observed;
  }

  decide(decided: Decided): void {
    this.#decided = decided;
    // A caller can make up any number of methods.
    this.#method = isKnownMethod(decided.method) ? decided.method : "other";
    this.#server ??= this.#instruments.tracing?.startServer(this.#method, ...parentsOf(this.#observed));
  }

  send(): TraceContext | undefined {
    this.#client?.end(this.#operation());
    this.#client = this.#server?.startClient(this.#method);
    return this.#client?.context();
  }

  end(outcome: string, reason: string, seconds: number, details?: CallDetails): void {
    const decided = this.#decided;
    if (!decided) return;
    const { count, time, found } = this.#instruments;
    for (const it of details?.findings ?? []) found?.(decided.serverName, it.detector, it.direction, it.action);
    count?.(this.#method, decided.serverName, outcome, reason);
    if (outcome !== "refused") time?.(seconds, decided.serverName);

    const error = reason || undefined;
    this.#client?.end(this.#operation(), error);
    this.#server?.end(
      {
        ...this.#operation(),
        "mcp.protocol.version": this.#observed?.caller.version,
        // An id that is a string may hold anything.
        "jsonrpc.request.id": this.#observed?.request.id.text.match(/^\d{1,20}$/)?.[0],
        "teamgate.request.id": decided.requestId,
        "teamgate.org.id": decided.orgId,
        "teamgate.agent.id": decided.agentId,
        "teamgate.outcome": outcome,
      },
      error,
    );
    this.#decided = this.#server = this.#client = undefined;
  }

  /** The attributes that OpenTelemetry's conventions for MCP give to both kinds of span, and the server. */
  #operation(): Record<string, string | undefined> {
    const { verdict, tool, serverName } = this.#decided ?? {};
    const callsTool = this.#method === "tools/call";
    return {
      "mcp.method.name": this.#method,
      "gen_ai.operation.name": callsTool ? "execute_tool" : undefined,
      // Only a name from the catalog. In other requests this may be a caller's own text, or a URI.
      "gen_ai.tool.name": callsTool && verdict !== "deny" ? tool : undefined,
      "network.transport": "tcp",
      "network.protocol.name": "http",
      "teamgate.server": serverName,
    };
  }
}

// `_meta` comes first: it belongs to this one message, whereas a header may be that of a batch or a proxy.
function parentsOf(observed: ObservedRequest | undefined): TraceContext[] {
  if (!observed) return [];
  const meta = observed.request.params.get("_meta");
  const { traceparent, tracestate } = observed.caller.headers;
  return [
    { traceparent: meta?.get("traceparent")?.string, tracestate: meta?.get("tracestate")?.string },
    { traceparent: traceparent?.toString(), tracestate: tracestate?.toString() },
  ];
}
