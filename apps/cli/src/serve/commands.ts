import cluster from "node:cluster";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { hostCommand } from "../command/definition.ts";
import { findControl } from "../session/control-access.ts";
import { UsageError } from "../terminal/errors.ts";
import type { Output } from "../terminal/output.ts";
import { controlFlags, edgeFlags, upFlags } from "./flags.ts";
import { serve } from "./lifecycle.ts";
import { openBoth, openControl, openEdge, type UpReady } from "./parts.ts";
import { openMetrics, openSite } from "./site.ts";
import { openWorkers, tellReady } from "./workers.ts";

const readyLabels: Readonly<Record<keyof UpReady, string>> = {
  edgeUrl: "Edge",
  controlUrl: "Control plane",
  bridgeUrl: "Bridge",
  adminTokenFile: "Admin token",
  edgeTokenFile: "Edge token",
  metricsUrl: "Metrics",
};

export function announce(out: Output, ready: Partial<UpReady>): void {
  if (out.format === "json") {
    out.line(JSON.stringify(ready));
    return;
  }
  out.line("Teamgate is running. Ctrl-C stops it.");
  // Only the first start writes the admin token file, so a restored gateway or a second replica has none.
  const tokenless = ready.adminTokenFile !== undefined && !existsSync(ready.adminTokenFile);
  const adminTokenFile = "none here. Give commands yours with --token-file, or see `teamgate recover-admin --help`";
  for (const [field, value] of Object.entries(tokenless ? { ...ready, adminTokenFile } : ready)) {
    if (value) out.line(`  ${readyLabels[field as keyof UpReady].padEnd(13)}  ${value}`);
  }
}

export const up = hostCommand({
  summary: "Run the control plane and an edge in one process",
  details: "While it listens on loopback, upstream servers on loopback are allowed without --allow-network.",
  flags: upFlags,
  run: (input, session) =>
    serve(session, input.logLevel, async (runtime) => {
      announce(session.out, await openBoth(runtime, { ...input, dataDir: session.dataDir }));
    }),
});

export const control = hostCommand({
  summary: "Run the control plane alone",
  flags: controlFlags,
  run: (input, session) =>
    serve(session, input.logLevel, async (runtime) => {
      const site = await openSite(runtime, input, "teamgate-control");
      const { ready, record } = await openControl(runtime, { ...input, dataDir: session.dataDir }, site);
      await record();
      announce(session.out, { ...ready, metricsUrl: site.telemetry.metrics?.url });
    }),
});

export const edge = hostCommand({
  summary: "Run an edge alone",
  flags: edgeFlags,
  run: (input, session) =>
    serve(session, input.logLevel, async (runtime) => {
      const workers = input.workers || availableParallelism();
      if (input.workers !== 1 && cluster.isPrimary) {
        if (!input.redisUrl) throw new UsageError("--workers needs --redis-url, in which the workers share sessions.");
        const { Mark } = await import("@teamgate/egress");
        const mark = new Mark();
        const metrics = await openMetrics(runtime, input, { turnAway: mark.turnAway.bind(mark), ofWorkers: true });
        const edgeUrl = await openWorkers(runtime, workers);
        return announce(session.out, { edgeUrl, metricsUrl: metrics?.url });
      }
      const { controlUrl, edgeTokenFile: tokenFile } = input;
      const { url, token } = await findControl(session.io, "edge", { controlUrl, tokenFile }, session.host);
      const site = await openSite(runtime, input, "teamgate-edge");
      const control = { controlUrl: url, controlCaFile: input.controlCaFile, edgeToken: token };
      const { defaultEdgeLimits } = await import("@teamgate/edge");
      // The workers share one host's memory.
      const maxOpenBytes = Math.ceil((input.maxOpenBytes ?? defaultEdgeLimits.maxOpenBytes) / workers);
      const edgeUrl = await openEdge(runtime, { ...input, maxOpenBytes, dataDir: session.dataDir }, site, control);
      if (cluster.isWorker) tellReady(edgeUrl);
      else announce(session.out, { edgeUrl, metricsUrl: site.telemetry.metrics?.url });
    }),
});
