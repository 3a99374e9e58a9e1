import cluster from "node:cluster";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { ClusterRegistry, Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "@prometheus-io/client";
import { bind } from "@teamgate/listener";

export interface MetricsOptions {
  /** Sees each request first, and returns whether it has refused it. */
  readonly turnAway?: (request: IncomingMessage, response: ServerResponse) => boolean;
  readonly host: string;
  readonly port: number;
  /** Serves the combined metrics of this process's workers, and none of its own. */
  readonly ofWorkers?: boolean;
}

/** Label values are given in the order of their names. */
export interface Metrics {
  counter(name: string, help: string, labelNames: string[]): (...labels: string[]) => void;
  durations(name: string, help: string, labelNames: string[]): (seconds: number, ...labels: string[]) => void;
  /** `read` is called at each scrape. If it fails, the value is NaN. Workers' values are summed by default. */
  gauge(name: string, help: string, read: () => number | Promise<number>, aggregator?: "min"): void;
}

export interface ServedMetrics extends Metrics {
  readonly url: string;
  readonly port: number;
  /** Adds another thread's metrics to each scrape. */
  include(scrape: () => Promise<string>): void;
  close(): Promise<void>;
}

/** The metrics of a thread that has no port of its own. */
export interface ThreadMetrics extends Metrics {
  scrape(): Promise<string>;
}

export const maxSeries = 1000;

const buckets = [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120];

/** Keeps a metric to `maxSeries` sets of labels. Any later set is counted as "other" in every label. */
function bounded<Series>(create: (labels: string[]) => Series): (labels: string[]) => Series {
  const known = new Map<string, Series>();
  return (labels) => {
    const key = labels.join("\n");
    const series = known.get(key);
    if (series) return series;
    if (known.size >= maxSeries) return create(labels.map(() => "other"));
    const created = create(labels);
    known.set(key, created);
    return created;
  };
}

type Endpoint = Pick<ServedMetrics, "url" | "port" | "close">;

async function listen({ host, port, turnAway }: MetricsOptions, read: () => Promise<string>): Promise<Endpoint> {
  const server = createServer((request, response) => {
    if (turnAway?.(request, response)) return;
    if (request.url?.split("?", 1)[0] !== "/metrics")
      return void response.writeHead(404).end("The metrics are at /metrics.\n");
    read().then(
      (text) => response.writeHead(200, { "content-type": Registry.PROMETHEUS_CONTENT_TYPE }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  const bound = await bind(server, "--metrics-port", { host, port });
  return {
    url: `http://${bound.local}/metrics`,
    port: bound.port,
    close: async () => server.close().closeAllConnections(),
  };
}

function openEndpoint(
  options: MetricsOptions,
  registry: Registry,
  scrape: () => Promise<string>,
): Endpoint | Promise<Endpoint> {
  if (!options.ofWorkers && cluster.isPrimary) return listen(options, scrape);
  ClusterRegistry.setRegistries(cluster.isPrimary ? [] : [registry]);
  const all = new ClusterRegistry();
  if (cluster.isPrimary) return listen(options, () => all.clusterMetrics());
  // A worker opens no port: its registry answers the primary.
  return { url: "", port: options.port, close: () => Promise.resolve() };
}

export async function serveMetrics(options: MetricsOptions): Promise<ServedMetrics> {
  const registry = new Registry();
  const scrapes = [(): Promise<string> => registry.metrics()];
  const scrapeAll = async (): Promise<string> => (await Promise.all(scrapes.map((scrape) => scrape()))).join("\n");
  const endpoint = await openEndpoint(options, registry, scrapeAll);
  collectDefaultMetrics({ register: registry });
  return { ...endpoint, ...metricsIn(registry), include: (scrape) => void scrapes.push(scrape) };
}

export function keepMetrics(): ThreadMetrics {
  const registry = new Registry();
  return { ...metricsIn(registry), scrape: () => registry.metrics() };
}

function metricsIn(registry: Registry): Metrics {
  const registers = [registry];
  return {
    counter(name, help, labelNames) {
      const counter = new Counter({ name, help, labelNames, registers });
      const seriesOf = bounded((labels) => counter.labels(...labels));
      return (...labels) => void seriesOf(labels).inc();
    },
    durations(name, help, labelNames) {
      const histogram = new Histogram({ name, help, labelNames, buckets, registers });
      const seriesOf = bounded((labels) => histogram.labels(...labels));
      return (seconds, ...labels) => seriesOf(labels).observe(seconds);
    },
    gauge(name, help, read, aggregator) {
      const collect = async (): Promise<void> =>
        gauge.set(
          await Promise.resolve()
            .then(read)
            .catch(() => Number.NaN),
        );
      const gauge = new Gauge({ name, help, registers, collect, aggregator: aggregator ?? "sum" });
    },
  };
}
