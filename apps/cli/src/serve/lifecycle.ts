import cluster from "node:cluster";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Session } from "../session/session.ts";
import { printableText } from "../terminal/printable.ts";
import type { Progress } from "../terminal/progress.ts";

/** What the parts of a long-running command share. */
export interface Runtime {
  readonly session: Session;
  readonly logger: Logger;
  /** Registers a function to run at shutdown. The last one registered runs first. */
  onStop(close: () => Promise<void>): void;
  /** Registers a function to call when a stop begins, and the time that it needs before anything closes. */
  onDrain(drain: (signal: NodeJS.Signals) => void, delayMs: number): void;
}

export async function createLogger(level: string, progress?: Pick<Progress, "erase">): Promise<Logger> {
  const { default: pino } = await import("pino");
  function streamWrite(line: string): string {
    progress?.erase();
    return printableText(line);
  }
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, hooks: { streamWrite } },
    pino.destination({ dest: 2, sync: true }),
  );
}

/** Starts something and keeps it until SIGINT or SIGTERM. Whatever was started is closed, also if the rest fails. */
export async function serve(
  session: Session,
  logLevel: string,
  start: (runtime: Runtime) => Promise<void>,
): Promise<void> {
  const logger = await createLogger(logLevel, session.progress);
  const closers: (() => Promise<void>)[] = [];
  const drains = new Map<(signal: NodeJS.Signals) => void, number>();
  const runtime: Runtime = {
    session,
    logger,
    onStop: (close) => closers.push(close),
    onDrain: (drain, delayMs) => drains.set(drain, delayMs),
  };
  const stopped = stopRequest(logger);
  try {
    // An edge waits for its control plane without end, so a signal must also cut the start short.
    await Promise.race([start(runtime), stopped]);
    const signal = await stopped;
    for (const drain of drains.keys()) drain(signal);
    // Ctrl-C comes from a person, and SIGTERM from a supervisor whose load balancer has yet to notice.
    if (signal === "SIGTERM") await sleep(Math.max(0, ...drains.values()));
  } finally {
    for (let close = closers.pop(); close !== undefined; close = closers.pop()) {
      await close().catch((error: unknown) => {
        logger.error({ err: error }, "could not stop cleanly");
        session.exitCode = 1;
      });
    }
  }
}

function stopRequest(logger: Logger): Promise<NodeJS.Signals> {
  const { promise, resolve } = Promise.withResolvers<NodeJS.Signals>();
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.on(signal, () => {
      // A worker may get one signal twice: with its whole process group, and from its primary.
      if (stopping && cluster.isWorker) return;
      if (stopping) process.exit(1);
      stopping = true;
      logger.info({ signal }, "stopping; a second signal ends the process at once");
      resolve(signal);
    });
  }
  process.on("uncaughtException", (error) => {
    logger.fatal({ err: error }, "stopped by an unexpected error");
    process.exit(1);
  });
  return promise;
}
