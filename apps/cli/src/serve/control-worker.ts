// The entry of the thread that `ControlThread` starts.
import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { type Control, type ControlOptions, startControl } from "@teamgate/control";
import { createEgress, type Egress, type EgressOptions } from "@teamgate/egress";
import { Certificate } from "@teamgate/listener";
import { Secret } from "@teamgate/secret";
import { startThreadMetrics, startTracing } from "@teamgate/telemetry";
import { createBirpc } from "birpc";
import manifest from "../../../../package.json" with { type: "json" };
import { messageOf, systemCode } from "../terminal/errors.ts";
import { createLogger } from "./lifecycle.ts";

interface Setup {
  readonly options: Omit<
    ControlOptions,
    "egress" | "certificate" | "logger" | "telemetry" | "databaseUrl" | "rootKeys"
  >;
  readonly databaseUrl?: string;
  readonly rootKeys?: string;
  readonly egress: EgressOptions;
  readonly certificate?: { readonly certFile: string; readonly keyFile: string };
  readonly metricsListener?: { readonly host: string; readonly port: number };
  readonly logLevel: string;
  readonly progressEraser: string;
}

type Started = Omit<Control, "drain" | "close">;

export interface EdgeCalls extends Pick<Egress, "forbidListener"> {}

export interface ControlCalls extends EdgeCalls, Pick<Control, "drain" | "close"> {
  /** A failure is a value, since an error would lose its code between the threads. */
  start(setup: Setup): Promise<Started | { readonly failure: string; readonly code?: string }>;
  scrapeMetrics(): Promise<string>;
}

let running: Omit<ControlCalls, "start"> | undefined;

async function start(setup: Setup): Promise<Started> {
  const { databaseUrl, rootKeys, metricsListener, progressEraser } = setup;
  const erase = (): void => void (!running && progressEraser && writeSync(2, progressEraser));
  const logger = await createLogger(setup.logLevel, { erase });
  const egress = createEgress(setup.egress);
  if (metricsListener) egress.forbidListener(metricsListener.host, metricsListener.port);
  const metrics = metricsListener && (await startThreadMetrics());
  const tracing = await startTracing("teamgate", manifest.version, logger);
  // The main thread follows the same files, and logs what it finds.
  const silent = logger.child({}, { level: "silent" });
  const { drain, close, ...started } = await startControl({
    ...setup.options,
    withEdge: true,
    databaseUrl: databaseUrl === undefined ? undefined : new Secret(databaseUrl),
    rootKeys: rootKeys === undefined ? undefined : new Secret(rootKeys),
    certificate: setup.certificate && (await Certificate.open(setup.certificate, silent)),
    logger: logger.child({ part: "control" }),
    telemetry: { metrics, tracing },
    egress: {
      ...egress,
      forbidListener(host, port) {
        egress.forbidListener(host, port);
        void edge.forbidListener(host, port);
      },
    },
  });
  running = {
    drain,
    close: () => close().finally(() => Promise.all([tracing?.close(), egress.close()])),
    forbidListener: egress.forbidListener,
    scrapeMetrics: async () => (await metrics?.scrape()) ?? "",
  };
  return started;
}

const edge = createBirpc<EdgeCalls, ControlCalls>(
  {
    start: (setup) => start(setup).catch((error: unknown) => ({ failure: messageOf(error), code: systemCode(error) })),
    drain: () => running?.drain(),
    close: async () => running?.close(),
    forbidListener: (host, port) => running?.forbidListener(host, port),
    scrapeMetrics: async () => (await running?.scrapeMetrics()) ?? "",
  },
  { post: (data) => parentPort?.postMessage(data), on: (take) => void parentPort?.on("message", take), timeout: -1 },
);
