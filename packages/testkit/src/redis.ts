import { randomUUID } from "node:crypto";
import { findProgram } from "./programs.ts";
import { tempDir } from "./run.ts";
import { startOnFreePort } from "./service.ts";

/** A new empty Valkey or Redis server on loopback. Its URL holds a password. */
export async function startRedis(): Promise<{ url: string; stop(): Promise<void> }> {
  const command = findProgram("redis-server");
  const cwd = await tempDir();
  const password = randomUUID();
  const { port, stop } = await startOnFreePort((port) => ({
    command,
    cwd,
    args: ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--requirepass", password],
    ready: /ready to accept connections/i,
  }));
  return { url: `redis://:${password}@127.0.0.1:${port}`, stop };
}
