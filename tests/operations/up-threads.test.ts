import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AuthMode } from "@teamgate/api";
import { createDatabase, tempDir } from "@teamgate/testkit";
import { runToEnd, startServing, startSystem, teamgate } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";

const up = (dataDir) => [...teamgate, "up", "--json", "--data-dir", dataDir, "--edge-port", "0", "--control-port", "0"];

/** Variables that make the control plane's thread run `code` once its database is there. */
function inControlThread(dataDir, code) {
  const hook = `import { existsSync } from "node:fs"; import { isMainThread } from "node:worker_threads";
    const timer = isMainThread || setInterval(() => {
      if (existsSync(${JSON.stringify(join(dataDir, "postgres"))})) { clearInterval(timer); ${code}; }
    }, 5);`;
  return { env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` } };
}

test("up ends whole when its control plane fails or a signal cuts its start short, and starts again", async () => {
  const dataDir = await tempDir();
  const run = (code) => runToEnd(up(dataDir), inControlThread(dataDir, code));
  expect(await run('process.kill(process.pid, "SIGINT")')).toMatchObject({ code: 0 });
  expect(await run('throw new Error("a slip")')).toMatchObject({ code: 1, stderr: expect.stringContaining("a slip") });
  expect(await run("process.exit(0)")).toMatchObject({ code: 1, stderr: expect.stringContaining("thread ended") });
  expect(await (await startServing(up(dataDir))).stop()).toBe(0);
});

test("the control plane refuses the addresses of the edge's thread before it sends anything", async () => {
  const { admin, edgeUrl, metricsUrl, stop } = await startSystem({ args: ["--metrics-port", "0"] });
  onTestFinished(stop);
  for (const [name, url] of Object.entries({ edge: edgeUrl, metrics: metricsUrl })) {
    const { server } = await admin.servers.registerMCPServer({ name, url, authMode: AuthMode.NONE });
    await admin.servers.approveMCPServer({ serverId: server.id });
    const { failures } = await admin.servers.refreshMCPServerTools({ serverId: server.id });
    expect(Object.values(failures[0]).join()).toContain(`Port ${new URL(url).port} of`);
  }
});

test("a file can be handed to up as an open descriptor", async () => {
  const [dataDir, database] = await Promise.all([tempDir(), createDatabase()]);
  const keyFile = join(dataDir, "given.key");
  await writeFile(keyFile, randomBytes(32).toString("hex"), { mode: 0o600 });
  const command = ["/bin/sh", "-c", 'exec "$@" 3<"$0"', keyFile, ...up(dataDir), "--root-key-file", "/dev/fd/3"];
  const served = await startServing(command, { TEAMGATE_DATABASE_URL: database.url });
  expect(await served.stop()).toBe(0);
});
