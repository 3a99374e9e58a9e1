import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { CallOutcome, IdentityRung, PolicyAction, Verdict } from "@teamgate/api";
import { eventually, tempDir } from "@teamgate/testkit";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { expect, onTestFinished, test } from "vitest";
import { createShell } from "../cli/shell.ts";
import { pairs, secret, startGateway } from "../protocol/gateway.ts";
import { rawClient } from "../protocol/raw-client.ts";
import { ok, say, scriptedServer } from "../protocol/scripted-server.ts";

const { system, team } = await startGateway("--lease-ms", "6000");
const shell = createShell(system.dataDir);

/** An agent's records, the oldest first, once there are that many. */
function recordsOf({ agentId }, count: number) {
  return eventually(async () => {
    const { records } = await system.admin.audit.listCallRecords({ filter: { agentId }, pageSize: 1000 });
    expect(records).toHaveLength(count);
    return records.reverse();
  });
}

test.each(pairs)("a $client client and a $upstream server leave one record for each decision", async (pair) => {
  const server = await scriptedServer(pair.upstream, {
    tools: {
      read: ok,
      write: ok,
      deploy: ok,
      hang: () => {},
      sorry: ({ answer }) => answer({ ...say("no"), isError: true }),
      broken: ({ fail }) => fail({ code: -32000, message: "no" }),
      down: ({ response }) => response.writeHead(502).end(),
    },
    capabilities: { prompts: {}, resources: { subscribe: true } },
    methods: { "resources/read": ({ answer }) => answer({ contents: [] }) },
  });
  const ours = await team({ git: server });
  const { git } = ours.servers;
  const denial = (await git.rule("write")).policy.id;
  await git.rule("deploy", PolicyAction.REQUIRE_APPROVAL);
  const client = await rawClient(git.url, ours.token, pair.client);
  await client.request("tools/list");
  await client.call("read", { arguments: { path: "/private" } });
  const errors = [];
  for (const tool of ["write", "deploy", "nope", "down"]) {
    const { error, result } = await client.call(tool);
    errors.push(error ?? { data: result._meta["teamgate/heldCall"] });
  }
  for (const tool of ["sorry", "broken"]) await client.call(tool);
  await client.request("prompts/get", { name: "greet" });
  await client.request("resources/read", { uri: "file:///a" });
  await client.send({ body: "{" });
  const stop = new AbortController();
  client.fetch({ ...client.compose("tools/call", { name: "hang" }, 99), signal: stop.signal }).catch(() => {});
  await eventually(() => expect(server.got("tools/call").at(-1).params.name).toBe("hang"));
  if (pair.client === "legacy") await client.post({ method: "notifications/cancelled", params: { requestId: 99 } });
  stop.abort();
  await client.listen(["file:///b"]);

  const records = await recordsOf(ours, 12);
  const { OK, ERROR, FAILED, REFUSED, CANCELLED } = CallOutcome;
  expect(records.map(({ tool, verdict, outcome, reason }) => [tool, verdict, outcome, reason])).toEqual([
    ["read", Verdict.ALLOW, OK, ""],
    ["write", Verdict.DENY, REFUSED, "denied_by_policy"],
    ["deploy", Verdict.REQUIRE_APPROVAL, REFUSED, "approval_pending"],
    ["nope", Verdict.DENY, REFUSED, "unknown_tool"],
    ["down", Verdict.ALLOW, FAILED, errors[3].data.reason],
    ["sorry", Verdict.ALLOW, ERROR, "tool_error"],
    ["broken", Verdict.ALLOW, ERROR, "rpc_error"],
    ["greet", Verdict.ALLOW, OK, ""],
    ["file:///a", Verdict.ALLOW, OK, ""],
    ["", Verdict.DENY, REFUSED, "invalid_json"],
    ["hang", Verdict.ALLOW, CANCELLED, ""],
    ["file:///b", Verdict.ALLOW, OK, ""],
  ]);
  expect(records.slice(1, 5).map(({ requestId }) => requestId)).toEqual(errors.map(({ data }) => data.requestId));
  expect(records[1].policyId).toBe(denial);
  expect(records[0]).toMatchObject({
    keyId: ours.keyId,
    unitId: ours.url.slice(-36),
    route: new URL(git.url).pathname,
    method: "tools/call",
    serverId: git.serverId,
    serverName: git.name,
    bindingId: git.bindingId,
    identityRung: IdentityRung.TEAM,
    argumentsDigest: (await shell.out("audit digest -", { stdin: '\ufeff{"path":"/private"}\r\n' })).trim(),
    arguments: "",
  });
  expect([records[0].revision > 0n, records[0].durationMs > 0]).toEqual([true, true]);
});

test("an agent that is turned away from a team is recorded there, and a stranger is not", async () => {
  const server = await scriptedServer("modern", { tools: { read: ok } });
  const [ours, theirs] = [await team({ git: server }), await team({ git: server })];
  const knock = (token) => fetch(theirs.url, { method: "POST", headers: { authorization: `Bearer ${token}` } });
  expect([(await knock("nobody")).status, (await knock(ours.token)).status]).toEqual([401, 403]);
  const [record] = await recordsOf(ours, 1);
  expect(record.reason).toBe("agent_forbidden");
  const filter = { unitId: theirs.url.slice(-36) };
  expect((await system.admin.audit.listCallRecords({ filter })).records).toEqual([record]);
});

test("a call that is sent again under a newer decision has a record for each", async () => {
  let turnAway;
  const server = await scriptedServer("legacy", { tools: { read: ({ response }) => (turnAway = response) } });
  const ours = await team({ git: server });
  const answer = (await rawClient(ours.servers.git.url, ours.token, "legacy")).call("read");
  await eventually(() => expect(turnAway).toBeDefined());
  await ours.servers.git.rule("other");
  server.script.tools.read = ok;
  server.sessions.clear();
  turnAway.writeHead(404).end();
  expect((await answer).result).toEqual(say("ok"));
  const [first, second] = await recordsOf(ours, 2);
  expect([first.outcome, second.outcome]).toEqual([CallOutcome.FAILED, CallOutcome.OK]);
  expect(second.revision).toBeGreaterThan(first.revision);
});

test("a call in a session that does not exist is recorded with what it asked for", async () => {
  const ours = await team({ git: await scriptedServer("modern", { tools: { read: ok } }) });
  const client = await rawClient(ours.servers.git.url, ours.token, "legacy");
  client.headers["mcp-session-id"] = "gone";
  await client.call("read");
  expect(await recordsOf(ours, 1)).toMatchObject([{ reason: "session_not_found", method: "tools/call", tool: "read" }]);
});

test("arguments are kept from the moment that the org asks, until it stops, and stay text", async () => {
  const ours = await team({ git: await scriptedServer("legacy", { tools: { read: ok } }) });
  const client = await rawClient(ours.url, ours.token, "legacy");
  const read = (text) => client.call(ours.servers.git.tool("read"), { arguments: { text } });
  await read("private-before");
  await shell.ok("org update --audit-arguments yes");
  await read("kept");
  await read("x".repeat(100_000));
  await client.call("=1+1\u001b[2J\0\ud800");
  await shell.ok("org update --audit-arguments no");
  await read("private-after");

  const records = await recordsOf(ours, 5);
  expect(records.map((it) => [it.arguments.slice(0, 15), it.argumentsCut])).toEqual([
    ["", false],
    ['{"text":"kept"}', false],
    ['{"text":"xxxxxx', true],
    ["", false],
    ["", false],
  ]);
  const line = `audit calls --agent ${ours.agentId}`;
  expect(await shell.out(line)).toContain("=1+1\\u001b[2J");
  expect(await shell.out(`${line} --csv`)).toContain(",'=1+1\\u001b[2J");
  expect(await shell.json(`${line} --limit 2`)).toHaveLength(2);
  expect(await shell.out("audit export")).not.toMatch(new RegExp(`private|${secret}|[^ -~\n]`));
});

test("a follower prints the last records and then the new ones, each once", async () => {
  const ours = await team({ git: await scriptedServer("modern", { tools: { read: ok } }) });
  const client = await rawClient(ours.url, ours.token, "modern");
  for (const tool of ["t1", "t2"]) await client.call(tool);
  await recordsOf(ours, 2);
  let [seen, ended] = ["", false];
  const leave = (printed) => {
    seen = printed;
    return seen.includes('"t3"');
  };
  void shell.ok(`audit calls --follow --json --agent ${ours.agentId}`, { leave }).then(() => (ended = true));
  await eventually(() => expect(seen).toContain('"t2"'));
  await client.call("t3");
  await eventually(() => expect(seen).toContain('"t3"'));
  await client.call("t4");
  await eventually(() => expect(ended).toBe(true));
  expect(seen.match(/"t\d"/g)).toEqual(['"t1"', '"t2"', '"t3"']);
});

test("after kill -9 the next edge ships every call, and the export verifies until it is edited", async () => {
  const server = await scriptedServer("modern", { tools: { read: ok, hang: () => {} } });
  const ours = await team({ git: server });
  const dataDir = await tempDir();
  const doomed = await startEdgeProcess(system, ["--data-dir", dataDir]);
  const client = (await rawClient(ours.servers.git.url, ours.token, "modern")).at(doomed.edgeUrl);
  client.call("hang").catch(() => {});
  await eventually(() => expect(server.got("tools/call")).toHaveLength(1));
  await Promise.all(Array.from({ length: 50 }, () => client.call("read")));
  const { error } = await client.call("nope");
  await doomed.kill();
  const next = await startEdgeProcess(system, ["--data-dir", dataDir]);
  onTestFinished(() => next.stop());

  const records = await recordsOf(ours, 52);
  expect(records[0]).toMatchObject({ tool: "hang", outcome: CallOutcome.UNKNOWN });
  expect(records.at(-1).requestId).toBe(error.data.requestId);

  const [file, later, key] = ["audit.jsonl", "later.jsonl", "audit.pub"].map((name) => join(dataDir, name));
  const asOnWindows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  await writeFile(key, asOnWindows(await shell.out("audit key")));
  const [after] = /--after \d+/.exec((await shell.ok(`audit export --output ${file}`)).stderr);
  expect(await shell.fails(`audit export --output ${file}`)).toContain("exists");
  const text = await readFile(file, "utf8");
  await writeFile(file, asOnWindows(text));
  expect(await shell.json(`audit verify ${file} --key ${key}`)).toMatchObject({ intact: true, after: { sequence: 0 } });
  await shell.ok(`audit export ${after} --output ${later}`);
  expect(await shell.out(`audit verify ${later} --key ${key} --earlier ${file}`)).toContain("Intact");

  const lines = text.split("\n");
  const index = lines.findIndex((line) => line.includes(error.data.requestId));
  const stdin = lines.with(index, lines[index].replace("nope", "fine")).join("\n");
  expect(await shell.fails(`audit verify - --key ${key}`, 1, { stdin })).toContain(`Line ${index + 1}: record`);
  expect(await shell.fails(`audit verify ${file} --key ${later}`)).toContain("not an audit key");
});
