import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { type PostgresServer, startPostgresServer } from "./postgres-server.ts";

type PostgresAnswer = { url: string } | { error: string };

/**
 * Opens a test run: a directory and one Postgres server, shared with every process started from here on. Postgres
 * starts when a test first asks for it, so a run without a database pays nothing. Both go when the returned function
 * is called or this process ends, however it ends.
 */
export function openRun(): () => Promise<void> {
  // Not TMPDIR, which may be too long for a socket's path, or closed to the user that Postgres runs as.
  const dir = realpathSync(mkdtempSync("/tmp/teamgate-"));
  // Postgres may run as another user, who needs a way through to its own folder and nothing else.
  chmodSync(dir, 0o711);
  mkdirSync(join(dir, "t"), { mode: 0o700 });
  process.env.TESTKIT_RUN_DIR = dir;

  // The second try is for services that were still writing while they shut down.
  const janitor = spawn("/bin/sh", ["-c", 'read -r _; rm -rf "$0" || { sleep 3; rm -rf "$0"; }', dir], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  let postgres: Promise<PostgresServer> | undefined;
  const desk = createServer(async (socket) => {
    socket.on("error", () => socket.destroy());
    postgres ??= startPostgresServer(join(dir, "postgres"));
    const answer: PostgresAnswer = await postgres.catch((error: Error) => ({ error: error.message }));
    socket.end(JSON.stringify(answer));
  }).listen(deskPath(dir));
  for (const handle of [janitor, janitor.stdin as Socket, desk]) handle.unref();

  return async () => {
    desk.close();
    // A failure to start was already reported to the tests that asked.
    await (await postgres?.catch(() => undefined))?.stop();
    janitor.ref();
    janitor.stdin.destroy();
    await once(janitor, "exit");
  };
}

/** A new empty directory, removed after the run. */
export function tempDir(): Promise<string> {
  return mkdtemp(join(runDir(), "t", "d"));
}

/** A Postgres server of the caller's own, to restart, fail over or measure. */
export function startOwnPostgres({ durable = false } = {}): Promise<PostgresServer> {
  return startPostgresServer(join(runDir(), `postgres-${randomUUID()}`), durable);
}

/** The superuser's URL for the run's Postgres server. */
export async function postgresUrl(): Promise<string> {
  const answer = (await json(connect(deskPath(runDir())))) as PostgresAnswer;
  if ("error" in answer) throw new Error(answer.error);
  return answer.url;
}

/** A script that runs outside vitest gets a run of its own. */
export function runDir(): string {
  if (!process.env.TESTKIT_RUN_DIR) openRun();
  return process.env.TESTKIT_RUN_DIR as string;
}

function deskPath(dir: string): string {
  return join(dir, "t", "pg.sock");
}
