import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { dirname } from "node:path";
import { Redis } from "ioredis";
import postgres from "postgres";
import { expect, test } from "vitest";
import { createDatabase, dumpDatabase, findProgram, startRedis } from "./index.ts";

async function isListening(url) {
  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  const [result] = await Promise.allSettled([once(socket, "connect")]);
  socket.destroy();
  return result.status === "fulfilled";
}

test("databases are separate, can be dumped, and are gone once dropped", async () => {
  const [first, second] = await Promise.all([createDatabase(), createDatabase()]);
  const sql = postgres(first.url);
  await sql`create table notes as select 'canary' as body`;
  await sql.end();
  expect(await dumpDatabase(first.url)).toContain("canary");
  expect(await dumpDatabase(second.url)).not.toContain("canary");
  await Promise.all([first.drop(), second.drop()]);
  await expect(dumpDatabase(first.url)).rejects.toThrow("does not exist");
});

test("Redis answers until it is stopped", async () => {
  const server = await startRedis();
  const redis = new Redis(server.url);
  expect(await redis.incr("n")).toBe(1);
  await redis.quit();
  await server.stop();
  expect(await isListening(server.url)).toBe(false);
});

test("a missing program says how to get it", () => {
  expect(() => findProgram("no-such-program")).toThrow("Run ./dev test");
});

test("a run that is killed leaves no server and no files", async () => {
  const script = `
    import { createDatabase, tempDir } from ${JSON.stringify(new URL("./index.ts", import.meta.url).href)};
    process.send({ url: (await createDatabase()).url, dir: await tempDir() });
    process.on("message", () => {});`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
    env: { ...process.env, TESTKIT_RUN_DIR: "" },
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const [{ url, dir }] = await once(child, "message");
  expect(await isListening(url)).toBe(true);
  child.kill("SIGKILL");
  await expect.poll(() => isListening(url)).toBe(false);
  await expect.poll(() => existsSync(dirname(dirname(dir)))).toBe(false);
});
