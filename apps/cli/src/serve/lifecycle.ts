import type { Logger } from "pino";
import type { Session } from "../session/session.ts";
import { printableText } from "../terminal/printable.ts";

/** What the parts of a long-running command share. */
export interface Runtime {
  readonly session: Session;
  readonly logger: Logger;
  /** Registers something to close. The last one registered closes first. */
  onStop(close: () => Promise<void>): void;
}

export async function createLogger(level: string): Promise<Logger> {
  const { default: pino } = await import("pino");
  return pino(
    { level, timestamp: pino.stdTimeFunctions.isoTime, hooks: { streamWrite: printableText } },
    pino.destination({ dest: 2, sync: true }),
  );
}

/** Starts something and keeps it until SIGINT or SIGTERM. Whatever was started is closed, also if the rest fails. */
export async function serve(
  session: Session,
  logLevel: string,
  start: (runtime: Runtime) => Promise<void>,
): Promise<void> {
  const logger = await createLogger(logLevel);
  const closers: (() => Promise<void>)[] = [];
  const stopped = stopRequest(logger);
  try {
    // An edge waits for its control plane without end, so a signal must also cut the start short.
    await Promise.race([start({ session, logger, onStop: (close) => closers.push(close) }), stopped]);
    await stopped;
  } finally {
    for (let close = closers.pop(); close !== undefined; close = closers.pop()) {
      await close().catch((error: unknown) => {
        logger.error({ err: error }, "could not stop cleanly");
        session.exitCode = 1;
      });
    }
  }
}

function stopRequest(logger: Logger): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      if (stopping) process.exit(1);
      stopping = true;
      logger.info({ signal }, "stopping; a second signal ends the process at once");
      resolve();
    });
  }
  process.on("uncaughtException", (error) => {
    logger.fatal({ err: error }, "stopped by an unexpected error");
    process.exit(1);
  });
  return promise;
}
