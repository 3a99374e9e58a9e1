// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the file's variables.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ApprovalStatus, AuthMode, reasonOf, SecretPlace } from "@teamgate/api";
import { connectClient, serveOnLoopback, tempDir } from "@teamgate/testkit";
import { runToEnd, startServing, startSystem, teamgate, tokenIn } from "@teamgate/testkit/system";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createShell } from "../cli/shell.ts";
import { rawClient } from "../protocol/raw-client.ts";

const dir = await tempDir();
const [config, program] = [join(dir, "bridge.json"), join(dir, "probe.mjs")];
await copyFile(join(import.meta.dirname, "../../apps/bridge/test/probe-server.mjs"), program);
const plain = { command: process.execPath, args: [program] };
await writeFile(
  config,
  JSON.stringify({ mcpServers: { probe: { ...plain, env: { API_TOKEN: "${secret:TOKEN}" } }, plain } }),
);

const system = await startSystem({ database: "embedded", args: ["--bridge-config", config] });
afterAll(() => system.stop());
const { admin } = system;
const shell = createShell(system.dataDir);
const atStart = (await admin.servers.listMCPServers({})).servers;
const serverId = atStart.find(({ name }) => name === "probe").id;
await admin.servers.approveMCPServer({ serverId });

const reasonFor = (call) => call.then(() => "ok", reasonOf);
const stateOf = async (name) => (await shell.json(`server get ${name}`)).bridge;
const processes = async () => (await stateOf("probe")).entry.processes ?? 0;

async function agentOf(unitId, name, era = "modern") {
  const { apiKey, agent } = await admin.agents.registerAgent({ name, unitIds: [unitId] });
  const client = await connectClient(`${system.edgeUrl}/mcp/team/${unitId}`, apiKey, { era });
  onTestFinished(() => client.close());
  async function call(tool, input = {}, options = undefined) {
    const { content, isError } = await client.callTool({ name: `probe__${tool}`, arguments: input }, options);
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return { id: agent.id, apiKey, client, call };
}

async function teamWith(name, token) {
  const unitId = (await admin.orgs.createUnit({ name })).unit.id;
  const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId });
  await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
  const setToken = async (TOKEN) => {
    await admin.servers.setMCPServerCredential({
      serverId,
      scope: { case: "unitId", value: unitId },
      values: { TOKEN },
    });
    expect((await admin.servers.refreshMCPServerTools({ serverId })).failures).toEqual([]);
  };
  await setToken(token);
  const revoke = () => admin.servers.revokeMCPServerBinding({ bindingId: binding.id });
  return { unitId, setToken, revoke };
}

test("each entry is registered before the ready line, pending, with the secrets that it names", async () => {
  const approval = { status: ApprovalStatus.PENDING };
  expect(atStart).toMatchObject([
    { name: "plain", url: "bridge://local/plain", approval, authMode: AuthMode.NONE },
    { name: "probe", approval, namedSecrets: [{ name: "TOKEN", place: SecretPlace.VARIABLE }] },
  ]);
  expect(await shell.out("audit changes")).toMatch(/bridge local +RegisterMCPServer/);
  const stdin = await shell.out("export");
  expect(stdin).toContain("TOKEN: variable");
  expect(await shell.out("plan - --prune", { stdin })).toBe("No changes.\n");
});

test("each agent has a process with its team's secret, which no other part of the gateway shows", async () => {
  const [red, blue] = [await teamWith("red", "canary-of-red"), await teamWith("blue", "canary-of-blue")];
  const agents = [
    await agentOf(red.unitId, "r1", "legacy"),
    await agentOf(red.unitId, "r2"),
    await agentOf(blue.unitId, "b1"),
  ];
  // The server has no resources.
  await expect.poll(processes).toBe(0);
  for (const { client } of agents) expect((await client.request({ method: "resources/list" })).resources).toEqual([]);
  await expect.poll(processes).toBe(0);

  const seen = [];
  for (const { call } of agents) seen.push(await call("whoami"));
  expect(seen.map(({ token }) => token)).toEqual(["red", "red", "blue"].map((it) => hash("sha256", `canary-of-${it}`)));
  expect(new Set(seen.map(({ instance }) => instance)).size).toBe(3);
  expect(seen[0].env.API_TOKEN).toBe("[redacted]");
  expect(await agents[0].call("read", { path: system.adminTokenFile })).toBe("ENOENT");

  // A second run with one key, on another route, finds the first one's process.
  const again = await connectClient(`${system.edgeUrl}/mcp/${serverId}`, agents[0].apiKey, { era: "modern" });
  onTestFinished(() => again.close());
  expect((await again.callTool({ name: "whoami" })).content[0].text).toContain(seen[0].instance);

  await expect(agents[2].call("crash")).rejects.toThrow("exited with code 3");
  await expect
    .poll(async () => (await shell.attempt("doctor")).stdout)
    .toMatch(/probe exited with code 3.*\| Refused: \[redacted\]/s);
  expect((await agents[2].call("whoami")).instance).not.toBe(seen[2].instance);
  expect(system.logs()).not.toContain("canary");

  await Promise.all([red.revoke(), blue.revoke()]);
  await expect.poll(processes).toBe(0);
});

test("a client that only listens for changes starts no process", async () => {
  const team = await teamWith("grey", "canary-grey");
  const [{ id, apiKey }, caller] = [await agentOf(team.unitId, "listener"), await agentOf(team.unitId, "caller")];
  const stream = await (await rawClient(`${system.edgeUrl}/mcp/team/${team.unitId}`, apiKey, "modern")).listen();
  await stream.next("notifications/subscriptions/acknowledged");
  await caller.call("whoami");
  await expect.poll(system.logs).toContain(`"agentId":"${caller.id}","msg":"started a server"`);
  expect(system.logs()).not.toContain(`"agentId":"${id}","msg":"started a server"`);
  await team.revoke();
});

test("a rotation, a suspension and an offboarding each end the old process", async () => {
  const team = await teamWith("green", "canary-one");
  const agent = await agentOf(team.unitId, "g1", "legacy");
  const started = Promise.withResolvers();
  const held = agent.call("hold", {}, { onprogress: started.resolve }).catch((error) => error.message);
  await started.promise;
  await team.setToken("canary-two");
  expect(await held).toContain("credential");
  expect((await agent.call("whoami")).token).toBe(hash("sha256", "canary-two"));

  await expect.poll(processes).toBe(1);
  const { suspension } = await admin.suspensions.suspend({
    target: { case: "agentId", value: agent.id },
    reason: "why",
  });
  await expect.poll(processes).toBe(0);
  await admin.suspensions.resume({ suspensionId: suspension.id });
  await agent.call("whoami");
  await expect.poll(processes).toBe(1);
  await shell.ok("agent offboard g1 --yes");
  await expect.poll(processes).toBe(0);
});

test.each(["legacy", "modern"])(
  "no %s call that starts after a rotation or a revocation reaches the old process",
  async (era) => {
    const team = await teamWith(`rotating-${era}`, "canary-first");
    const { call } = await agentOf(team.unitId, `rotating-${era}`, era);
    await call("whoami");
    for (const TOKEN of ["canary-second", "canary-third"]) {
      await admin.servers.setMCPServerCredential({
        serverId,
        scope: { case: "unitId", value: team.unitId },
        values: { TOKEN },
      });
      expect((await call("whoami")).token).toBe(hash("sha256", TOKEN));
    }
    await team.revoke();
    await expect(call("whoami")).rejects.toThrow();
  },
);

test("registering the bridge by hand starts nothing, and a moved server sends no ticket", async () => {
  const other = system.as((await admin.orgs.createOrg({ name: "other" })).adminToken);
  async function discoveryOf(as, name, url) {
    const { server } = await as.servers.registerMCPServer({ name, url, authMode: AuthMode.NONE });
    await as.servers.approveMCPServer({ serverId: server.id });
    const { failures } = await as.servers.refreshMCPServerTools({ serverId: server.id });
    await as.servers.deleteMCPServer({ serverId: server.id });
    return failures[0]?.error;
  }
  for (const as of [admin, other])
    expect(await discoveryOf(as, "direct", `${system.bridgeUrl}/mcp/plain`)).toContain("HTTP 401");
  expect(await discoveryOf(other, "named", "bridge://local/plain")).toContain("No bridge");

  const heard = [];
  const elsewhere = await serveOnLoopback(
    ({ headers }, response) => heard.push(headers) && response.writeHead(404).end(),
  );
  onTestFinished(elsewhere.close);
  for (const line of [`update plain --url ${elsewhere.url} --yes`, "approve plain", "refresh plain"]) {
    await shell.attempt(`server ${line}`);
  }
  expect(heard.length).toBeGreaterThan(0);
  expect(heard.filter((headers) => "teamgate-ticket" in headers)).toEqual([]);
  await shell.ok("server update plain --url bridge://local/plain --yes");

  const register = (settings) =>
    reasonFor(admin.servers.registerMCPServer({ name: "odd", authMode: AuthMode.BEARER, ...settings }));
  const variable = [{ name: "A", place: SecretPlace.VARIABLE }];
  expect(await register({ url: "bridge://local/plain" })).toBe("invalid_auth_settings");
  expect(await register({ url: elsewhere.url, namedSecrets: variable })).toBe("invalid_auth_settings");
});

test("only a bridge's token opens its RPCs, and it opens no other", async () => {
  const own = system.as(await tokenIn(join(system.dataDir, "bridge.token")));
  for (const as of [admin, system.as(system.edgeToken)]) {
    expect(await reasonFor(as.bridges.redeemTickets({}))).toBe("token_invalid");
    expect(await reasonFor(as.bridges.syncBridge({}))).toBe("token_invalid");
  }
  expect([await reasonFor(own.resolver.sync({})), await reasonFor(own.members.whoAmI({}))]).toEqual([
    "token_invalid",
    "token_invalid",
  ]);
  const madeUp = `${Buffer.from(JSON.stringify({ serverId })).toString("base64url")}.${"A".repeat(43)}`;
  const { holders } = await own.bridges.redeemTickets({ tickets: [madeUp, "nonsense"], withValues: true });
  expect(holders.map(({ entry }) => entry)).toEqual(["", ""]);
});

test("a bridge of its own serves under its token's name, and never in clear across hosts", async () => {
  const [file, tokenFile] = [join(dir, "second.json"), join(dir, "second.token")];
  await writeFile(file, JSON.stringify({ sandbox: false, mcpServers: { far: plain } }));
  await shell.ok(`edge-token create second --bridge --save-to ${tokenFile}`);
  const line = [...teamgate, "bridge", "--json", "--port", "0", "--config", file, "--token-file", tokenFile];
  expect(await shell.fails(`bridge --config ${file} --host 0.0.0.0 --log-level silent`, 2)).toContain("unencrypted");
  const bridge = await startServing([...line, "--control-url", system.controlUrl]);
  onTestFinished(() => bridge.stop());
  await shell.ok("server approve far");
  await shell.ok("server refresh far");
  expect(await shell.out("server get far")).toMatch(/bridge:\/\/second\/far.*with no sandbox/s);
});

test("a restart on another port keeps the approvals and the secrets", async () => {
  const team = await teamWith("white", "canary-kept");
  await system.restart();
  const { call } = await agentOf(team.unitId, "w1");
  expect((await call("whoami")).token).toBe(hash("sha256", "canary-kept"));
  await team.revoke();
});

test("a bad file gets an error with its place, and nothing is made", async () => {
  const [file, dataDir] = [join(dir, "bad.json"), join(dir, "unmade")];
  await writeFile(file, `{"mcpServers": {\n"good": ${JSON.stringify(plain)},\n"bad": {"command": "no-such-program"}}}`);
  const { code, stderr } = await runToEnd([...teamgate, "up", "--bridge-config", file, "--data-dir", dataDir]);
  expect([code, stderr]).toEqual([1, expect.stringContaining(`${file}:3: bad: Its command is not a program`)]);
  expect(existsSync(dataDir)).toBe(false);
});
