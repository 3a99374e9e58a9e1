import { existsSync } from "node:fs";
import { readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import {
  connectClient,
  freePort,
  type Service,
  startEverything,
  startUpstream,
  tempDir,
  Visitor,
} from "@teamgate/testkit";
import { runToEnd, startServing, type UpReady } from "@teamgate/testkit/system";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createShell, type Shell } from "./shell.ts";

// One story, told in order: `./dev start` on the embedded database, as the README says.

const dev = join(import.meta.dirname, "../../dev");
const secret = "crm-secret-4f1c";
let env: Record<string, string>;
let sampleDir: string;
let gateway: Service<UpReady>;
let shell: Shell;
let everything: Awaited<ReturnType<typeof startEverything>>;
let crm: Awaited<ReturnType<typeof startUpstream>>;
let teamUrl: string;
let key: string;

const start = async () => (gateway = await startServing<UpReady>([dev, "start", "--json"], env));
const sampleCall = () =>
  shell.out(`call tickets__list_tickets --unit eng/platform --key-file ${sampleDir}/sample-agent.key`);

beforeAll(async () => {
  const home = await tempDir();
  sampleDir = join(home, "sample");
  env = {
    XDG_DATA_HOME: home,
    TEAMGATE_SAMPLE_DIR: sampleDir,
    TEAMGATE_EDGE_PORT: String(await freePort()),
    TEAMGATE_CONTROL_PORT: "0",
  };
  shell = createShell(sampleDir);
  [everything, crm] = await Promise.all([
    startEverything(),
    startUpstream({ era: "dual", tools: ["find_customer"], accepts: (given) => given === secret }),
    start(),
  ]);
});

afterAll(async () => {
  await Promise.all([gateway?.kill(), everything?.close(), crm?.close()]);
});

test("the first start makes an allowed and a refused call, and says how to connect without showing the key", async () => {
  await expect.poll(gateway.logs).toContain("Gateway URL");
  expect(gateway.logs()).toMatch(/allowed +tickets__list_tickets: #1 /);
  expect(gateway.logs()).toMatch(/allowed +notes__add_note: Kept with the team's token/);
  expect(gateway.logs()).toMatch(/allowed +tickets__create_ticket: Opened #3 in the project platform/);
  expect(gateway.logs()).toMatch(/refused +tickets__delete_ticket: denied_by_policy/);
  expect(gateway.logs()).toMatch(
    /held +tickets__create_ticket: .*untrusted text from list_tickets.*private data from search/,
  );
  expect(gateway.logs()).toMatch(/allowed +handbook__search: .*\[redacted:secrets\]/);

  const keyFile = join(sampleDir, "sample-agent.key");
  const sampleKey = (await readFile(keyFile, "utf8")).trim();
  expect((await stat(keyFile)).mode & 0o777).toBe(0o600);
  expect(gateway.logs() + gateway.stdout()).not.toContain(sampleKey);

  const client = await connectClient(/Gateway URL +(\S+)/.exec(gateway.logs())?.[1], sampleKey);
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  const { content } = await client.callTool({ name: "status__listServices", arguments: { state: "down" } });
  expect(JSON.parse(content[0].text)).toEqual([{ name: "search", state: "down" }]);
  expect(names.sort()).toEqual([
    "handbook__search",
    "notes__add_note",
    "status__getService",
    "status__listServices",
    "tickets__create_ticket",
    "tickets__list_tickets",
  ]);
  await client.close();
});

test("it prints a link that signs in once, and leads to the team's page in the console", async () => {
  await expect.poll(gateway.logs).toContain("signs you in once");
  const [link] = /http\S+\/sign-in\/link\S+/.exec(gateway.logs());
  const visit = await (await new Visitor(gateway.ready.controlUrl).open(link)).submit();
  expect(String(visit.url)).toMatch(/\/teams\/[0-9a-f-]{36}$/);
  expect(visit.text).toContain('name="csrf-token"');
  expect((await fetch(link)).status).toBe(400);
});

test("the commands that the README suggests for the sample succeed, and show something", async () => {
  const readme = await readFile(join(dev, "../README.md"), "utf8");
  expect(readme).toMatch(/^\.\/dev start +#/m);
  const commands = readme.match(/^\.\/dev teamgate .*/gm);
  expect(commands.length).toBeGreaterThan(2);
  for (const command of commands) {
    const { code, stdout, stderr } = await runToEnd(["/bin/sh", "-c", `cd '${dirname(dev)}' && ${command}`], { env });
    expect({ code, shows: stdout + stderr !== "" }, `${command}\n${stderr}`).toEqual({ code: 0, shows: true });
  }
});

test("./dev teamgate reaches the sample with no flags, and the usual data directory stays untouched", async () => {
  const { stdout } = await runToEnd([dev, "teamgate", "unit", "list", "--json"], { env });
  expect(JSON.parse(stdout).map((unit) => unit.path)).toEqual(["eng", "eng/platform", "sales"]);
  expect(existsSync(join(env.XDG_DATA_HOME, "teamgate"))).toBe(false);
});

test("a second start is refused while the first runs", async () => {
  const { code, stderr } = await runToEnd([dev, "start"], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("already running")]);
});

async function callBoth() {
  const client = await connectClient(teamUrl, key);
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  expect(names).toEqual(expect.arrayContaining(["everything__echo", "crm__find_customer"]));
  const echoed = await client.callTool({ name: "everything__echo", arguments: { message: "hi" } });
  expect(echoed.content).toEqual([{ type: "text", text: "Echo: hi" }]);
  crm.calls.length = 0;
  await client.callTool({ name: "crm__find_customer", arguments: { id: 7 } });
  expect(crm.calls).toEqual([{ tool: "find_customer", secret, arguments: { id: 7 } }]);
  return client;
}

test("the official client lists and calls two servers through one team URL", async () => {
  const { unit } = await shell.json("unit create support");
  await shell.grant("everything", everything.url, "support");
  await shell.grant("crm", crm.url, "support", secret);
  key = (await shell.out("agent register helper --unit support")).trim();
  teamUrl = `${gateway.ready.edgeUrl}/mcp/team/${unit.id}`;
  await (await callBoth()).close();
});

test("a revoked binding is refused on the very next request of an open session", async () => {
  const client = await callBoth();
  await shell.ok("binding revoke crm support");
  await expect(client.callTool({ name: "crm__find_customer", arguments: {} })).rejects.toMatchObject({
    code: -32602,
    data: { reason: "unknown_tool" },
  });
  expect(crm.calls).toHaveLength(1);
  await client.close();
});

test("all of it is there after kill -9, and the sample is not seeded over the user's changes", async () => {
  await shell.ok("unit delete sales --yes");
  await gateway.kill();
  expect(await shell.fails("unit list")).toContain("No control plane is running");
  await start();

  expect((await shell.json("binding get crm support")).binding.approval.status).toBe("APPROVAL_STATUS_REVOKED");
  await shell.ok("binding approve crm support");
  await (await callBoth()).close();
  expect(await shell.out("unit list")).not.toContain("sales");
  expect(await sampleCall()).toContain("#1 ");
});

test("a set-up that was cut short is completed by the next start", async () => {
  await shell.ok("server delete handbook --yes");
  expect(await gateway.stop("SIGINT")).toBe(0);
  const stateFile = join(sampleDir, "sample.json");
  await writeFile(stateFile, JSON.stringify({ ...JSON.parse(await readFile(stateFile, "utf8")), unitId: undefined }));
  await rm(join(sampleDir, "sample-agent.key"));
  await start();

  expect(await shell.out("matrix eng/platform")).toMatch(/handbook +search +allow/);
  expect((await shell.json("agent list --unit eng/platform")).map((agent) => agent.name)).toEqual(["sample-agent"]);
  expect(await sampleCall()).toContain("#1 ");
});

test("a real gateway's data directory never gets sample data", async () => {
  const dir = await tempDir();
  await writeFile(join(dir, "admin.token"), "");
  const { code, stderr } = await runToEnd([dev, "start", "--data-dir", dir], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("not a sample")]);
});
