import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { connectClient, createDatabase, serveOnLoopback, startUpstream, tempDir } from "@teamgate/testkit";
import {
  runToEnd,
  startEdgeProcess,
  startServing,
  startSystem,
  teamgate,
  teamgateFromSource,
} from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { createShell } from "./shell.ts";

async function serving(args: string[], env?, program = teamgate) {
  const served = await startServing([...program, ...args], env);
  onTestFinished(served.kill);
  return served;
}

async function freshHost() {
  const database = await createDatabase();
  const dataDir = join(await tempDir(), "data");
  return {
    dataDir,
    shell: createShell(dataDir),
    env: { TEAMGATE_DATA_DIR: dataDir, TEAMGATE_DATABASE_URL: database.url },
  };
}

/** A loopback port that takes connections and never answers. */
async function silentPort() {
  const server = createServer();
  const { port, close } = await serveOnLoopback(server);
  onTestFinished(close);
  return { server, port: String(port) };
}

/** Has a process list every module that it loads. */
async function moduleLog() {
  const dir = await tempDir();
  const [file, hook] = [join(dir, "modules"), join(dir, "hook.mjs")];
  await writeFile(
    hook,
    `import { appendFileSync } from "node:fs"; import { registerHooks } from "node:module";
     registerHooks({ resolve(name, context, next) {
       const found = next(name, context); appendFileSync(${JSON.stringify(file)}, found.url + "\\n"); return found;
     } });`,
  );
  return { env: { NODE_OPTIONS: `--import ${hook}` }, read: () => readFile(file, "utf8") };
}

test("control and edge run as separate processes on real Postgres", async () => {
  const { dataDir, env, shell } = await freshHost();
  const upstream = await startUpstream({ era: "modern", tools: ["ping"], accepts: (secret) => secret === "s3cret" });
  onTestFinished(upstream.close);
  const loopback = ["--allow-network", "127.0.0.0/8"];
  const control = await serving(["control", "--json", "--port", "0", ...loopback], env);
  expect(Object.keys(control.ready)).toEqual(["controlUrl", "adminTokenFile", "edgeTokenFile"]);

  // On the control plane's host, an edge needs neither its URL nor a token.
  const modules = await moduleLog();
  const edge = await serving(
    ["edge", "--json", "--port", "0", "--data-dir", dataDir, ...loopback],
    modules.env,
    teamgateFromSource,
  );
  expect(Object.keys(edge.ready)).toEqual(["edgeUrl"]);
  const second = await startEdgeProcess(control.ready);
  onTestFinished(second.kill);

  const { unit } = await shell.json("unit create eng");
  await shell.grant("svc", upstream.url, "eng", "s3cret");
  const key = (await shell.out("agent register bot --unit eng")).trim();
  const client = await connectClient(`${second.edgeUrl}/mcp/team/${unit.id}`, key);
  await client.callTool({ name: "svc__ping", arguments: {} });
  await client.close();
  expect(await second.stop()).toBe(0);
  await shell.ok("call svc__ping --unit eng", { stdin: key });
  expect(upstream.calls.map((call) => call.secret)).toEqual(["s3cret", "s3cret"]);

  expect(await modules.read()).toContain("apps/edge/");
  expect(await modules.read()).not.toMatch(/apps\/control\/|node_modules\/(postgres|@electric-sql)\//);
  expect([await edge.stop("SIGINT"), await control.stop()]).toEqual([0, 0]);
});

test("control does not reach loopback upstreams unless told to", async () => {
  const { env, shell } = await freshHost();
  const upstream = await startUpstream({ era: "modern", tools: ["ping"] });
  onTestFinished(upstream.close);
  await serving(["control", "--json", "--port", "0"], env);
  await shell.ok("unit create eng");
  await expect(shell.grant("svc", upstream.url, "eng")).rejects.toThrow("--allow-network");
  expect(upstream.requests).toEqual([]);
});

test("up takes its settings from variables, prints one line, logs JSON without tokens, and stops cleanly", async () => {
  const { dataDir, env, shell } = await freshHost();
  const rootKey = randomBytes(32).toString("base64");
  const up = await serving(["up"], {
    ...env,
    TEAMGATE_JSON: "true",
    TEAMGATE_EDGE_PORT: "0",
    TEAMGATE_CONTROL_PORT: "0",
    TEAMGATE_ALLOW_NETWORK: "127.0.0.1/32, ::1/128",
    TEAMGATE_MAX_UNIT_DEPTH: "1",
    TEAMGATE_MAX_REQUEST_BYTES: "2000",
    TEAMGATE_ROOT_KEY: rootKey,
  });
  expect(Object.keys(up.ready)).toEqual(["edgeUrl", "controlUrl", "adminTokenFile", "edgeTokenFile"]);
  expect(await shell.json("unit list")).toEqual([]);
  await shell.ok("unit create eng");
  expect(await shell.fails("unit create eng/platform")).toContain("unit_too_deep");

  const upstream = await startUpstream({ era: "modern", tools: ["ping"] });
  onTestFinished(upstream.close);
  await shell.grant("svc", upstream.url, "eng");
  const stdin = await shell.out("agent register bot --unit eng");
  expect(await shell.fails(`call svc__ping {"a":"${"x".repeat(2000)}"} --unit eng`, 1, { stdin })).toMatch(/413.*2000/);
  expect(await shell.fails("vault rotate")).toContain("vault add-key");
  expect(existsSync(join(dataDir, "root.key"))).toBe(false);

  expect(await up.stop()).toBe(0);
  expect(up.stdout()).toBe(`${JSON.stringify(up.ready)}\n`);
  const logs = up
    .logs()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(logs.filter((entry) => entry.level >= 50)).toEqual([]);
  for (const file of [up.ready.adminTokenFile, up.ready.edgeTokenFile]) {
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect(up.logs()).not.toContain((await readFile(file, "utf8")).trim());
  }
  expect(up.logs()).not.toContain(rootKey);
  expect(existsSync(join(dataDir, "running.json"))).toBe(false);
});

test("when the edge cannot listen, up closes the control plane and fails with one message", async () => {
  const { dataDir, env } = await freshHost();
  const { port } = await silentPort();
  const result = await runToEnd([...teamgate, "up", "--json", "--edge-port", port, "--control-port", "0"], { env });
  expect(result).toMatchObject({ code: 1, stdout: "" });
  expect(result.stderr).toMatch(new RegExp(`^error: .*${port}.*--edge-port.*\\n$`, "m"));
  expect(result.stderr).not.toContain("    at ");
  expect(existsSync(join(dataDir, "running.json"))).toBe(false);
});

test("an edge that is still waiting for its control plane stops on a signal", async () => {
  const { server, port } = await silentPort();
  const pidFile = join(await tempDir(), "pid");
  const edge = [...teamgate, "edge", "--port", "0", "--control-url", `http://127.0.0.1:${port}`];
  const ended = runToEnd(["/bin/sh", "-c", 'echo $$ >"$0"; exec "$@"', pidFile, ...edge], {
    env: { TEAMGATE_EDGE_TOKEN: `tge_${"a".repeat(43)}` },
  });
  await once(server, "request");
  process.kill(Number(await readFile(pidFile, "utf8")), "SIGTERM");
  expect(await ended).toMatchObject({ code: 0, stdout: "" });
});

test("an edge stops cleanly on a signal while its first worker is still loading", async () => {
  const hook = `import cluster from "node:cluster";
    if (cluster.isWorker) { process.kill(process.ppid, "SIGTERM"); await new Promise(() => setInterval(() => {}, 1000)); }`;
  const edge = [...teamgate, "edge", "--port", "0", "--workers", "2", "--redis-url", "redis://127.0.0.1:1"];
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(hook)}` };
  expect(await runToEnd(edge, { env })).toMatchObject({ code: 0, stdout: "" });
});

test("a bridge that is stopped while its server starts leaves no process behind", async () => {
  const pidFile = join(await tempDir(), "pid");
  const silent = ["/bin/sh", "-c", 'echo $$ >"$0"; kill -s INT $PPID; cat >/dev/null; sleep 0.5', pidFile];
  expect(await runToEnd([...teamgate, "bridge", "--port", "0", "--", ...silent])).toMatchObject({
    code: 0,
    stdout: "",
  });
  const pid = Number(await readFile(pidFile, "utf8"));
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("an admin command loads no server, is quiet when its reader leaves, and a lost token can be recovered", async () => {
  const system = await startSystem();
  onTestFinished(system.stop);
  const modules = await moduleLog();
  expect((await system.cli(["whoami"], { env: modules.env })).code).toBe(0);
  expect(await modules.read()).toContain("apps/cli/");
  expect(await modules.read()).not.toMatch(/apps\/(control|edge|bridge)\/|@modelcontextprotocol/);

  const piped = await runToEnd(["bash", "-o", "pipefail", "-c", '"$@" | true', "bash", ...teamgate, "whoami"], {
    env: { TEAMGATE_DATA_DIR: system.dataDir },
  });
  expect(piped).toEqual({ code: 0, stdout: "", stderr: "" });

  await writeFile(system.adminTokenFile, `tgm_${"a".repeat(43)}`);
  expect((await system.cli(["whoami"])).stderr).toContain("recover-admin");
  const recovered = await system.cli(["recover-admin"], { env: { TEAMGATE_DATABASE_URL: system.databaseUrl } });
  expect(recovered).toMatchObject({ code: 0, stdout: expect.stringContaining(system.adminTokenFile) });
  await system.restart();
  expect((await system.cli(["whoami"])).stdout).toMatch(/operator +yes/);
});
