import type { Egress, EgressOptions } from "@teamgate/egress";
import type { Certificate } from "@teamgate/listener";
import {
  type MetricsOptions,
  type ServedMetrics,
  startMetrics,
  startTracing,
  type Telemetry,
} from "@teamgate/telemetry";
import manifest from "../../../../package.json" with { type: "json" };
import type { Values } from "../command/parameters.ts";
import { UsageError } from "../terminal/errors.ts";
import { defaultShutdownDelayMs, type sharedFlags } from "./flags.ts";
import type { Runtime } from "./lifecycle.ts";

export type SiteSettings = Values<typeof sharedFlags> & {
  readonly allowClientNetwork?: string[];
  readonly ownBridgePort?: number;
};

/** The network set-up of a process. */
export interface Site {
  readonly egress: Egress;
  readonly certificate?: Certificate;
  readonly encryptedNetwork: boolean;
  readonly shutdownDelayMs: number;
  readonly telemetry: Telemetry & { readonly metrics?: ServedMetrics };
}

export function egressOptions(settings: SiteSettings, env: NodeJS.ProcessEnv): EgressOptions {
  const { allowNetwork: allowNetworks, allowClientNetwork: clientNetworks, caFile, proxyResolvesNames } = settings;
  return { allowNetworks, clientNetworks, caFile, proxyResolvesNames, ownBridgePort: settings.ownBridgePort, env };
}

/** `service` is what traces call the process. */
export async function openSite(runtime: Runtime, settings: SiteSettings, service: string): Promise<Site> {
  const { createEgress, isLoopbackHost } = await import("@teamgate/egress");
  const { host, encryptedNetwork } = settings;
  const egress = createEgress(egressOptions(settings, runtime.session.io.env));
  runtime.onStop(() => egress.close());

  const certificate = await openCertificate(runtime, settings);
  const local = isLoopbackHost(host);
  if (!local && !certificate && !encryptedNetwork) {
    runtime.logger.warn({ host }, "listening without TLS, so callers' tokens can be read on the network");
  }
  const { shutdownDelayMs = local ? 0 : defaultShutdownDelayMs } = settings;
  const telemetry = await openTelemetry(runtime, settings, service, egress);
  const { metrics } = telemetry;
  if (metrics) egress.forbidListener(settings.metricsHost, metrics.port);
  if (metrics && certificate) {
    const expiry = (): number => certificate.expiresAt.getTime() / 1000;
    metrics.gauge("teamgate_tls_expiry_timestamp_seconds", "When the certificate in use expires.", expiry, "min");
  }
  return { egress, certificate, encryptedNetwork, shutdownDelayMs, telemetry };
}

async function openTelemetry(
  runtime: Runtime,
  settings: SiteSettings,
  service: string,
  { turnAway }: Egress,
): Promise<Site["telemetry"]> {
  const tracing = await startTracing(service, manifest.version, runtime.logger);
  if (tracing) runtime.onStop(() => tracing.close());
  return { metrics: await openMetrics(runtime, settings, { turnAway }), tracing };
}

export async function openMetrics(
  runtime: Runtime,
  { metricsHost: host, metricsPort: port }: SiteSettings,
  options: Omit<MetricsOptions, "host" | "port">,
): Promise<ServedMetrics | undefined> {
  const metrics = port === undefined ? undefined : await startMetrics({ host, port, ...options });
  if (metrics) runtime.onStop(() => metrics.close());
  return metrics;
}

export async function openCertificate(
  runtime: Runtime,
  settings: Pick<SiteSettings, "tlsCertFile" | "tlsKeyFile">,
): Promise<Certificate | undefined> {
  const { tlsCertFile: certFile, tlsKeyFile: keyFile } = settings;
  if (certFile === undefined && keyFile === undefined) return undefined;
  if (certFile === undefined || keyFile === undefined) {
    throw new UsageError("Give both --tls-cert-file and --tls-key-file. They may name the same file.");
  }
  const { Certificate } = await import("@teamgate/listener");
  const certificate = await Certificate.open({ certFile, keyFile }, runtime.logger);
  runtime.onStop(async () => certificate.close());
  return certificate;
}
