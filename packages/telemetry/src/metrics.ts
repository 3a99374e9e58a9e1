import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "@prometheus-io/client";

export interface MetricsOptions {
  /** Sees each request first, and returns whether it has refused it. */
  readonly turnAway?: (request: IncomingMessage, response: ServerResponse) => boolean;
  readonly host: string;
  readonly port: number;
}

/** Label values are given in the order of their names. */
export interface Metrics {
  readonly url: string;
  readonly port: number;
  counter(name: string, help: string, labelNames: string[]): (...labels: string[]) => void;
  durations(name: string, help: string, labelNames: string[]): (seconds: number, ...labels: string[]) => void;
  /** `read` is called at each scrape. If it fails, the value is NaN. */
  gauge(name: string, help: string, read: () => number | Promise<number>): void;
  close(): Promise<void>;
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

export async function serveMetrics({ host, port, turnAway }: MetricsOptions): Promise<Metrics> {
  const registry = new Registry();
  const registers = [registry];
  const server = createServer((request, response) => {
    if (turnAway?.(request, response)) return;
    if (request.url?.split("?", 1)[0] !== "/metrics")
      return void response.writeHead(404).end("The metrics are at /metrics.\n");
    registry.metrics().then(
      (text) => response.writeHead(200, { "content-type": registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot serve metrics on ${host} port ${port} (${code}). Check --metrics-host and --metrics-port.`);
  });
  collectDefaultMetrics({ register: registry });

  const bound = (server.address() as AddressInfo).port;
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}/metrics`,
    port: bound,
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
    gauge(name, help, read) {
      const collect = async (): Promise<void> =>
        gauge.set(
          await Promise.resolve()
            .then(read)
            .catch(() => Number.NaN),
        );
      const gauge = new Gauge({ name, help, registers, collect });
    },
    close: async () => server.close().closeAllConnections(),
  };
}
