import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { freePort, serveOnLoopback, tempDir } from "@teamgate/testkit";
import { type System, startSystem } from "@teamgate/testkit/system";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createShell, type Shell } from "./shell.ts";

let system: System;
let shell: Shell;
let dir: string;
let call: string;
let teamUrl: string;

const escapes = "\u001b[2J\u009b31m\u202e";
const received: { authorization?: string; body: string }[] = [];

// Written by hand, because the SDK would round the numbers that these tests are about.
const results = {
  exact: '{"content":[],"structuredContent":{"id":12345678901234567890,"ratio":1.10}}',
  streamed: '{"content":[],"structuredContent":{"id":12345678901234567890}}',
  noisy: JSON.stringify({ content: [{ type: "text", text: `one\ntwo${escapes}` }] }),
  failing: '{"content":[{"type":"text","text":"disk is full"}],"isError":true}',
};
const raw = await serveOnLoopback(async (request, response) => {
  const body = await text(request);
  received.push({ authorization: request.headers.authorization, body });
  if (request.url !== "/mcp" || request.method !== "POST") return response.writeHead(405).end();
  const { id, method, params } = JSON.parse(body);
  if (id === undefined) return response.writeHead(202).end();
  if (params?.arguments?.status) return response.writeHead(params.arguments.status).end();
  const tools = [...Object.keys(results), "broken"].map((name) => ({
    name,
    description: escapes,
    inputSchema: { type: "object" },
  }));
  const result = {
    initialize:
      '{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"raw","version":"1"}}',
    "tools/list": JSON.stringify({ tools }),
    "tools/call": results[params?.name],
  }[method];
  if (result === undefined && method !== "tools/call") return response.writeHead(400).end();
  const outcome = result
    ? `"result":${result}`
    : `"error":${JSON.stringify({ code: -32000, message: `bad${escapes}` })}`;
  const message = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},${outcome}}`;
  if (params?.name !== "streamed") return response.writeHead(200, { "content-type": "application/json" }).end(message);
  return response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${message}\n\n`);
});

beforeAll(async () => {
  [system, dir] = await Promise.all([startSystem(), tempDir()]);
  shell = createShell(system.dataDir);
  const { unit } = await shell.json("unit create eng");
  teamUrl = `${system.edgeUrl}/mcp/team/${unit.id}`;
  await shell.grant("raw", `${raw.url}/mcp`, "eng", "raw-secret");
  await shell.ok(`agent register bot --unit eng --save-to ${dir}/bot.key`);
  call = `call --unit eng --key-file ${dir}/bot.key`;
});

afterAll(async () => {
  await system?.stop();
  await raw.close();
});

describe("a wrong command line", () => {
  test.each([
    ["unit lst", "Did you mean list?"],
    ["unit get", "missing required argument"],
    ["unit list --json --csv", "only one of --json, --csv"],
    ["unit move eng", "Give one of --parent, --top-level"],
    ["server register a http://127.0.0.1/mcp", "--auth is required"],
    ["server register a http://127.0.0.1/mcp --auth basic", "--auth must be one of none, bearer"],
    ["credential set raw", "Give one of --unit, --agent, --org-fallback"],
    ["credential set raw --unit eng --unit eng", "only once"],
    ["policy set raw * --action allow --unit ''", "--unit must be given a value"],
    ["agent set-allowlist bot --allow raw__exact", "SERVER:TOOL"],
    ["binding approve raw", "by its server and its unit"],
    [`server accept raw ${"0".repeat(64)} --only exact`, "digests or --only"],
    ["token create --expires 31/01/2030", "--expires must be"],
    ["up --edge-port 70000", "--edge-port must be a whole number from 0 to 65535"],
    ["--token-file x up", "up does not take --token-file"],
    ["call t [1] --unit eng", "must be a JSON object"],
    ["call t {a:1} --unit eng", "not JSON"],
    ["call t --arguments-file - --unit eng", "Stdin cannot hold both"],
  ])("%s", async (line, message) => {
    expect(await shell.fails(line, 2)).toContain(message);
  });

  test("names the variable that is wrong", async () => {
    expect(await shell.fails("up", 2, { env: { TEAMGATE_JSON: "maybe" } })).toContain("TEAMGATE_JSON must be");
  });

  test.each([
    "credential set raw --unit eng hunter2",
    "credential set raw --unit eng --secret=hunter2",
    "credential set raw --unit eng --secret-file hunter2",
    "up --database-url mysql://me:hunter2@127.0.0.1/db",
    `whoami --token-file tgm_hunter2${"a".repeat(36)}`,
  ])("does not echo the secret in: %s", async (line) => {
    const { code, stderr } = await shell.attempt(line);
    expect(code).not.toBe(0);
    expect(stderr).not.toContain("hunter2");
  });
});

describe("finding the control plane", () => {
  test("the host's token is not sent to another URL unless its file is named", async () => {
    const authorizations = () => received.map((request) => request.authorization);
    expect(await shell.fails(`whoami --control-url ${raw.url}`)).toContain("--token-file");
    expect(authorizations()).not.toContain(`Bearer ${system.adminToken}`);
    expect(await shell.fails(`whoami --control-url ${raw.url} --token-file ${system.adminTokenFile}`)).toContain(
      "No control plane answered",
    );
    expect(authorizations()).toContain(`Bearer ${system.adminToken}`);
    await shell.ok(`whoami --control-url ${system.controlUrl}/`);
  });

  test("a login's token is not sent to the port of a control plane that has stopped", async () => {
    const dataDir = await tempDir();
    const login = { controlUrl: raw.url, onHost: true, token: "tgm_of-a-login", tokenId: "1" };
    await writeFile(join(dataDir, "login.json"), JSON.stringify(login));
    const stopped = createShell(dataDir);
    expect(await stopped.fails("whoami")).toContain("No control plane is running");
    expect((await stopped.ok("logout")).stderr).toContain("not revoked");
    expect(received.map((request) => request.authorization)).not.toContain(`Bearer ${login.token}`);
  });

  test("elsewhere, a URL and a token as people save it are enough", async () => {
    const elsewhere = createShell(await tempDir());
    expect(await elsewhere.fails("whoami")).toContain("teamgate up");
    const file = join(dir, "saved.token");
    await writeFile(file, `\ufeff${system.adminToken}\r\n`);
    await elsewhere.ok(`--control-url ${system.controlUrl} whoami --token-file ${file}`);
    const env = { TEAMGATE_CONTROL_URL: system.controlUrl, TEAMGATE_TOKEN: `Bearer ${system.adminToken}\n` };
    await elsewhere.ok(`tools --unit eng --key-file ${dir}/bot.key`, { env });
    await elsewhere.ok(`tools --url ${teamUrl} --key-file ${dir}/bot.key`);
    await elsewhere.ok(`tools --unit ${teamUrl.slice(-36)} --edge-url ${system.edgeUrl} --key-file ${dir}/bot.key`);
  });

  test("an empty variable or the wrong kind of token never falls back to the admin's", async () => {
    expect(await shell.fails("whoami", 1, { env: { TEAMGATE_TOKEN: "" } })).toContain("empty");
    expect(await shell.fails(`whoami --token-file ${dir}/bot.key`)).toContain("found an agent key");
    expect(await shell.fails(`tools --unit eng --key-file ${system.adminTokenFile}`)).toContain("found a member token");
  });

  test("a lost key or token file says how to get another", async () => {
    expect(await shell.fails(`tools --unit eng --key-file ${dir}/lost`)).toMatch(/no such file.*agent key create/);
    expect(await shell.fails(`whoami --token-file ${dir}/lost`)).toMatch(/no such file.*recover-admin/);
  });

  test("the edge and the control plane are told apart", async () => {
    const asAdmin = `whoami --control-url ${system.edgeUrl} --token-file ${system.adminTokenFile}`;
    expect(await shell.fails(asAdmin)).toContain("not the edge's");
    const asAgent = `tools --unit eng --edge-url ${system.controlUrl} --key-file ${dir}/bot.key`;
    expect(await shell.fails(asAgent)).toContain("not the answer of a Teamgate edge");
  });

  test("https:// at a port without TLS is named as that", async () => {
    const [control, edge, server] = [system.controlUrl, teamUrl, raw.url].map((url) => url.replace("http", "https"));
    const cause = "does not speak TLS";
    expect(await shell.fails(`whoami --control-url ${control} --token-file ${system.adminTokenFile}`)).toContain(cause);
    expect(await shell.fails(`tools --url ${edge} --key-file ${dir}/bot.key`)).toContain(cause);
    await shell.ok(`server register tls ${server}/mcp --auth none`);
    await shell.ok("server approve tls");
    expect(await shell.fails("server refresh tls")).toContain(cause);
    await shell.ok("server delete tls --yes");
  });

  test("a closed port is one line that names the URL", async () => {
    const url = `http://127.0.0.1:${await freePort()}`;
    const oneLine = new RegExp(`^error: .*${url}.*ECONNREFUSED.*\\n$`);
    expect(await shell.fails(`whoami --control-url ${url} --token-file ${system.adminTokenFile}`)).toMatch(oneLine);
    expect(await shell.fails(`tools --url ${url}/mcp --key-file ${dir}/bot.key`)).toMatch(oneLine);
  });
});

describe("writes", () => {
  test("a path says what is wrong with it", async () => {
    expect(await shell.fails("unit create legal/tax")).toContain('path "legal". Create it first');
    expect(await shell.fails("unit rename eng legal/eng")).toContain("choose the parent");
  });

  test("a deletion needs a yes", async () => {
    await shell.ok("unit create doomed");
    expect(await shell.fails("unit delete doomed", 1, { stdin: "y\n" })).toContain("--yes");
    expect(await shell.fails("unit delete doomed", 1, { typed: "\n" })).toContain("Nothing was changed");
    await shell.ok("unit delete doomed", { typed: "y\n" });
    expect(await shell.fails("unit get doomed")).toContain('no unit "doomed"');
  });

  test("Ctrl-C at the prompt for a secret stores nothing", async () => {
    expect(await shell.fails("credential set raw --unit eng", 1, { typed: "half\u0003" })).toContain("Cancelled");
    expect(await shell.json("credential list")).toMatchObject([{ version: 1 }]);
  });

  test("a rule written with the exposed name says that it has no effect", async () => {
    expect((await shell.ok("policy set raw raw__exact --action deny")).stderr).toMatch(/no effect.*without the prefix/);
  });

  test("a key is not made where it cannot be saved, and a refusal leaves no file", async () => {
    expect(await shell.fails(`agent register other --unit eng --save-to ${dir}/no/key`)).toContain(
      "Nothing was changed",
    );
    expect(await shell.fails(`agent register bot --unit eng --save-to ${dir}/twice.key`)).toContain("name_taken");
    expect(existsSync(`${dir}/twice.key`)).toBe(false);
    expect(await shell.json("agent list")).toHaveLength(1);
  });

  test.each([
    ["nothing", "\n", "empty"],
    ["two lines", "user\nsecret\n", "several lines"],
    ["UTF-16", Buffer.from("\ufeffsecret", "utf16le"), "not UTF-8"],
    ["a huge file", "x".repeat(70_000), "larger than"],
  ])("%s is refused as a secret, and the stored one stays", async (_, stdin, message) => {
    expect(await shell.fails("credential set raw --unit eng", 1, { stdin })).toContain(message);
    expect(await shell.json("credential list")).toMatchObject([{ version: 1 }]);
  });
});

describe("writes that succeed, and do not do what was meant", () => {
  const notes = async (line: string, stdin?: string) => (await shell.ok(line, { stdin })).stderr;

  test("a server's wrong URL is reported after a write, with the next step", async () => {
    await shell.ok(`server register astray ${raw.url}/wrong --auth none`);
    await shell.ok("server approve astray");
    // The wait for a discovery is bounded, so the same write is repeated once that has surely ended.
    expect(await shell.fails("server refresh astray")).toContain(`Check that it runs at ${raw.url}/wrong`);
    expect(await notes("server approve astray")).toMatch(/Discovery failed.*405.*teamgate server refresh astray/s);
    await shell.ok("server delete astray --yes");
  });

  test("a misspelt tool in an allowlist or a rule is named at once, and by the doctor until it is mended", async () => {
    const registered = await notes("agent register typo --unit eng --allow raw:exakt --allow raw:noisy");
    expect(registered.match(/has no tool "\w+"/g)).toEqual(['has no tool "exakt"']);
    expect(await notes("agent set-allowlist typo --allow raw:raw__exact")).toContain("without the prefix: raw:exact");
    expect(await notes("policy set raw * --except exakt --action deny --agent typo")).toContain('exception "exakt"');
    await shell.ok("policy set raw exakt --action deny --agent typo");
    const found = async () => (await shell.out("doctor")).split("\n").filter((line) => /^warning.*typo/.test(line));
    expect((await found()).sort()).toEqual([
      expect.stringMatching(/^warning.*matches exakt, in the rule deny \* except.*rule_matches_nothing/),
      expect.stringMatching(/^warning.*matches exakt, in the rule deny exakt.*rule_matches_nothing/),
      expect.stringMatching(/^warning.*raw:raw__exact.*allowlist_names_unknown_tool/),
    ]);

    expect(await notes("agent set-allowlist typo --allow raw:exact")).toBe("");
    expect(await notes("policy set raw * --except exact --action deny --agent typo")).not.toContain("exception");
    await shell.ok("policy delete raw exakt --agent typo --yes");
    expect(await found()).toEqual([]);
  });

  test("an agent's secret under a binding that ignores it says how to use it", async () => {
    await shell.ok("unit create eng/web");
    await shell.ok("agent register own --unit eng/web");
    const mend = "binding update raw eng --credential-mode per_agent";
    expect(await notes("credential set raw --agent own", "own-secret")).toContain(`teamgate ${mend}`);
    await shell.ok(mend);
    expect(await notes("credential set raw --agent own", "own-secret")).toBe("");
  });
});

describe("calls", () => {
  test("a key that was pasted with its scheme works in a client's header", async () => {
    const key = (await readFile(`${dir}/bot.key`, "utf8")).trim();
    const headers = { authorization: `Bearer Bearer ${key}`, "content-type": "application/json" };
    const reply = await fetch(teamUrl, { method: "POST", headers, body: '{"jsonrpc":"2.0","id":1,"method":"ping"}' });
    expect(await reply.json()).toMatchObject({ result: {} });
  });

  test("arguments and results keep every digit", async () => {
    const json = '{"id":9007199254740993, "ratio":1.10,"text":"$&","__proto__":1e400}';
    expect(await shell.out(`${call} raw__exact '${json}'`)).toMatch(/12345678901234567890,\s+"ratio": 1\.10/);
    expect(received.findLast(({ body }) => body.includes("tools/call")).body).toContain(json);

    const fromFile = await shell.out(`${call} raw__streamed --arguments-file - --json`, { stdin: `\ufeff${json}\r\n` });
    expect(fromFile).toContain('"id": 12345678901234567890');
    expect(received.findLast(({ body }) => body.includes("tools/call")).body).toContain(json);
  });

  test("a tool's own error is shown, and fails the command", async () => {
    expect(await shell.attempt(`${call} raw__failing`)).toMatchObject({ code: 1, stdout: "disk is full\n" });
    expect(await shell.fails(`${call} raw__nope`)).toMatch(/unknown_tool.*teamgate tools/s);
  });

  test("a server that fails is named, with the next step", async () => {
    expect(await shell.fails(`${call} raw__exact '{"status":500}'`)).toMatch(
      /"raw".*upstream_http_error.*teamgate server refresh/s,
    );
  });

  test("no text from an upstream or a user reaches the terminal as an escape", async () => {
    const tools = `tools --unit eng --key-file ${dir}/bot.key`;
    const lines = [tools, `${tools} --csv`, `${tools} --json`, "server tools raw", `${call} raw__noisy`];
    for (const line of [...lines, `${call} raw__broken`, `unit '${escapes}'`, `unit list '--${escapes}'`]) {
      const { stdout, stderr } = await shell.attempt(line);
      expect(stdout + stderr, line).toContain("\\u001b[2J\\u009b31m\\u202e");
      expect((stdout + stderr).replaceAll("\n", ""), line).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
    }
    expect((await shell.json(`${call} raw__noisy`)).content[0].text).toBe(`one\ntwo${escapes}`);
  });
});
