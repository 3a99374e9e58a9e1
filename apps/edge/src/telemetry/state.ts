import type { ServerResponse } from "node:http";
import type { Metrics } from "@teamgate/telemetry";

export interface EdgeState {
  leaseHeld(): boolean;
  openRequests(): number;
  spooledBytes(): number;
}

/** Adds the edge's gauges, and returns what counts a response once it has ended. */
export function measureEdge(metrics: Metrics, state: EdgeState): (response: ServerResponse) => void {
  metrics.gauge("teamgate_edge_lease_held", "Whether the edge may serve.", () => Number(state.leaseHeld()), "min");
  metrics.gauge("teamgate_edge_open_requests", "Running requests and open streams.", state.openRequests);
  metrics.gauge("teamgate_edge_audit_spool_bytes", "Audit records that wait to be shipped.", state.spooledBytes);
  const count = metrics.counter("teamgate_edge_http_responses_total", "HTTP responses.", ["status"]);
  return (response) => response.on("close", () => count(response.headersSent ? String(response.statusCode) : "none"));
}
