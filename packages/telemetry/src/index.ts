import type { Logger } from "pino";
import type { Metrics, MetricsOptions, ServedMetrics, ThreadMetrics } from "./metrics.ts";
import { wantsTraces } from "./trace-settings.ts";
import type { Tracing } from "./tracing.ts";

export type { Metrics, MetricsOptions, ServedMetrics } from "./metrics.ts";
export type { Span, TraceContext, Tracing } from "./tracing.ts";

/** A process's metrics and traces. A part that is turned off is absent, and its libraries are never loaded. */
export interface Telemetry {
  readonly metrics?: Metrics;
  readonly tracing?: Tracing;
}

/** Rejects with a message fit to print. */
export async function startMetrics(options: MetricsOptions): Promise<ServedMetrics> {
  return (await import("./metrics.ts")).serveMetrics(options);
}

export async function startThreadMetrics(): Promise<ThreadMetrics> {
  return (await import("./metrics.ts")).keepMetrics();
}

/** Starts tracing if the OTEL_* variables ask for it. Rejects with a message fit to print. */
export async function startTracing(service: string, version: string, logger: Logger): Promise<Tracing | undefined> {
  return wantsTraces(process.env) ? (await import("./tracing.ts")).exportTraces(service, version, logger) : undefined;
}
