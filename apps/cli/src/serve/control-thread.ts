import { Worker } from "node:worker_threads";
import type { Control, ControlOptions } from "@teamgate/control";
import type { Egress } from "@teamgate/egress";
import { type BirpcReturn, createBirpc } from "birpc";
import type { ControlCalls, EdgeCalls } from "./control-worker.ts";
import type { Runtime } from "./lifecycle.ts";
import { egressOptions, type Site, type SiteSettings } from "./site.ts";

/**
 * The control plane of `up`, on a thread of its own, so that no call waits for its work or the embedded database's.
 * Unlike another process, a thread cannot outlive the edge: either both hold the data directory, or neither.
 */
export class ControlThread {
  readonly #runtime: Runtime;
  readonly #calls: BirpcReturn<ControlCalls, EdgeCalls>;
  #edgeEgress: Egress | undefined;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    // The main thread's stack. With a deeper one, the embedded database could overrun its own stack unnoticed.
    const resourceLimits = { stackSizeMb: 1.15 };
    // Nothing listens for `error`, so what the thread does not catch ends the process like any uncaught error.
    const worker = new Worker(new URL(import.meta.resolve("./control-worker.ts")), { resourceLimits });
    worker.on("exit", () => {
      throw new Error("The control plane's thread ended.");
    });
    this.#calls = createBirpc<ControlCalls, EdgeCalls>(
      { forbidListener: (host, port) => this.#edgeEgress?.forbidListener(host, port) },
      { post: (data) => worker.postMessage(data), on: (take) => void worker.on("message", take), timeout: -1 },
    );
  }

  /** Objects cannot cross to the thread, so it opens its own like those of `site`, from the same `settings`. */
  async start(options: ControlOptions, settings: SiteSettings, site: Site): Promise<Control> {
    const { egress, certificate, logger, telemetry, databaseUrl, rootKeys, ...plain } = options;
    const { io, progress } = this.#runtime.session;
    const { tlsCertFile: certFile, tlsKeyFile: keyFile } = settings;
    const { metrics } = site.telemetry;
    this.#edgeEgress = egress;
    const outcome = await this.#calls.start({
      options: plain,
      databaseUrl: databaseUrl?.reveal(),
      rootKeys: rootKeys?.reveal(),
      egress: egressOptions(settings, { ...io.env }),
      certificate: certFile && keyFile ? { certFile, keyFile } : undefined,
      metricsListener: metrics && { host: settings.metricsHost, port: metrics.port },
      logLevel: logger.level,
      progressEraser: progress.eraser,
    });
    if ("failure" in outcome) throw Object.assign(new Error(outcome.failure), { code: outcome.code });
    metrics?.include(() => this.#calls.scrapeMetrics());
    return { ...outcome, drain: () => void this.#calls.drain(), close: () => this.#calls.close() };
  }

  /** The edge's egress, which also keeps the control plane from reaching the edge's listener. */
  sharingListeners(egress: Egress): Egress {
    return {
      ...egress,
      forbidListener: (host, port) => {
        egress.forbidListener(host, port);
        void this.#calls.forbidListener(host, port);
      },
    };
  }
}
