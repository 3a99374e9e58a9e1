import { spawnSync } from "node:child_process";
import { Secret } from "@teamgate/secret";
import { eventually } from "@teamgate/testkit";
import { pino } from "pino";
import { request } from "undici";
import { expect, test, vi } from "vitest";
import { authorization, program, start } from "./start.ts";

const raw = program("raw-server.ts");
const rpc = (method, id, rest = "") => `{"jsonrpc":"2.0",${id ? `"id":${id},` : ""}"method":"${method}"${rest}}`;
const events = async ({ body }) => (await body.text()).match(/(?<=^data: )[^\n]*/gm)?.map((data) => data.trim()) ?? [];

function send({ url }, body, headers = {}, method = "POST") {
  return request(url, { method, body, headers: { authorization, "content-type": "application/json", ...headers } });
}

async function open(bridge, rest = "") {
  const { headers } = await send(bridge, rpc("initialize", 1, rest));
  const session = { "mcp-session-id": headers["mcp-session-id"] };
  const post = (body, extra) => send(bridge, body, { ...session, ...extra });
  const ask = async (method) => JSON.parse((await events(await post(rpc(method, 2)))).at(-1));
  return { post, ask, verb: (method) => send(bridge, undefined, session, method) };
}

// A process whose parent has gone stays a zombie where nothing reaps it.
function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout);
}

test("messages keep their text in both directions, alone and in a batch", async () => {
  const { post } = await open(await start(raw));
  const params = `,"params":{"n":18446744073709551615,"x":1.0,"s":"é\u2028\\n${"🙂".repeat(100_000)}"}`;
  const [one, two] = ["9007199254740993", "9007199254740992"].map((id) => rpc("echo", id, params));
  const reply = (message) => `{"jsonrpc":"2.0","id":${/\d{16}/.exec(message)},"result":${message}}`;
  expect(await events(await post(one))).toEqual([reply(one)]);
  expect(await events(await post(`\uFEFF${one.replace(",", ",\r\n")}`))).toEqual([reply(one.replace(",", ",  "))]);
  expect(await events(await post(`[${one}, ${rpc("ignored")}, ${two}]`))).toEqual([reply(one), reply(two)]);
});

test("a connection is kept for longer than Google's load balancers do", async () => {
  expect((await send(await start(raw), rpc("initialize", 1))).headers["keep-alive"]).toBe("timeout=620");
});

test("progress and responses find their own stream, and a cancellation ends one", async () => {
  const { post } = await open(await start(raw));
  const hold = (id) => post(rpc("hold", id, `,"params":{"_meta":{"progressToken":${id}}}`));
  const [first, second, third] = [await hold(5), await hold(6), await hold(7)];
  expect((await hold(5)).statusCode).toBe(400);
  await post(rpc("notifications/cancelled", undefined, ',"params":{"requestId":7}'));
  expect(await events(third)).toEqual([]);
  expect((await post(rpc("release"))).statusCode).toBe(202);
  expect((await events(first)).map(JSON.parse)).toMatchObject([{ params: { progressToken: 5 } }, { id: 5 }]);
  expect((await events(second)).map(JSON.parse)).toMatchObject([{ id: 6 }]);
});

test("a large response that is not being read holds up no other call", async () => {
  const { post, ask } = await open(await start(raw));
  const unread = await post(rpc("bulky", 5));
  expect(await ask("echo")).toHaveProperty("result");
  expect(JSON.parse(await events(unread)).result.text).toHaveLength(30_000_000);
});

test("a client without a GET stream still hears of changes", async () => {
  const { post } = await open(await start(raw));
  await post(rpc("announce"));
  expect(await events(await post(rpc("echo", 3)))).toEqual([
    expect.stringContaining("list_changed"),
    expect.any(String),
  ]);
});

test("bad requests are refused, and the session lives on", async () => {
  const bridge = await start(raw, { limits: { maxRequestBytes: 1000 }, allowedHosts: ["bridge.test"] });
  const { post, ask, verb } = await open(bridge);
  const echo = rpc("echo", 3);
  const cases = [
    [401, echo, { authorization: undefined }],
    [401, echo, { authorization: `${authorization}x` }],
    [403, echo, { host: "rebound.test" }],
    [403, echo, { origin: "https://page.test" }],
    [403, echo, { origin: "null" }],
    [200, echo, { host: "bridge.test:443", origin: "http://localhost:3000" }],
    [400, echo, { "mcp-session-id": undefined }],
    [404, echo, { "mcp-session-id": "unknown" }],
    [400, echo, { "mcp-protocol-version": "1999-01-01" }],
    [415, echo, { "content-type": "text/plain" }],
    [413, echo + " ".repeat(1000)],
    [413, ReadableStream.from([Buffer.from(echo), Buffer.alloc(1000, " ")])],
    [400, Buffer.from(rpc("echo", 3, ',"params":{"s":"é"}'), "latin1")],
    ...["", "{", "null", "[]", "[1]", "{}", rpc("echo", "null"), `[${rpc("initialize", 4)},${echo}]`].map((body) => [
      400,
      body,
    ]),
  ];
  for (const [status, body, headers] of cases) {
    const response = await post(body, headers);
    expect([response.statusCode, body, headers]).toEqual([status, body, headers]);
    expect(await response.body.text()).toContain(status === 200 ? '"result"' : '"error"');
  }
  expect((await verb("PUT")).statusCode).toBe(405);
  expect(await ask("echo")).toHaveProperty("result");
});

test("the server gets the operator's environment without Teamgate's own variables", async () => {
  vi.stubEnv("TEAMGATE_TOKEN", "canary");
  vi.stubEnv("SERVER_SETTING", "kept");
  const { env } = (await (await open(await start(raw))).ask("about")).result;
  vi.unstubAllEnvs();
  expect([env.TEAMGATE_TOKEN, env.SERVER_SETTING]).toEqual([undefined, "kept"]);
});

test("the secrets in that environment reach neither a caller nor the log", async () => {
  const kept = { PROJECT_KEY: "my-project", USE_AUTH: "true", APP_CREDENTIALS: "/etc/app/key.json" };
  const secrets = { SERVER_TOKEN: "canary-token", DATABASE_URL: "db://me:canary%2Fword@host/a?api_key=canary-key" };
  for (const [name, value] of Object.entries({ ...kept, ...secrets })) vi.stubEnv(name, value);
  const logs = [];
  const { ask, post } = await open(await start(raw, { logger: pino({}, { write: (line) => logs.push(line) }) }));
  vi.unstubAllEnvs();
  const { env } = (await ask("about")).result;
  for (const [name, value] of Object.entries(kept)) expect(env[name]).toBe(value);
  expect([env.SERVER_TOKEN, env.DATABASE_URL]).toEqual(["[redacted]", "db://me:[redacted]@host/a?api_key=[redacted]"]);
  await post(rpc("complain"));
  await eventually(() => expect(logs.join()).toContain("Refused: [redacted]"));
});

test("sessions are capped, and DELETE or a refused handshake frees a place", async () => {
  const bridge = await start(raw, { limits: { maxSessions: 1 } });
  const { ask, verb, post } = await open(bridge);
  const { pid } = (await ask("about")).result;
  await post(rpc("hold", 5));
  const full = await send(bridge, rpc("initialize", 1));
  expect([full.statusCode, await full.body.text()]).toEqual([503, expect.stringContaining("limit of 1 processes")]);
  expect(isRunning(pid)).toBe(true);
  expect((await verb("DELETE")).statusCode).toBe(200);
  expect([isRunning(pid), (await post(rpc("echo", 3))).statusCode]).toEqual([false, 404]);

  const refused = await send(bridge, rpc("initialize", 1, ',"params":{"refuse":true}'));
  expect([refused.headers["mcp-session-id"], (await refused.body.json()).error.message]).toEqual([undefined, "no"]);
  await eventually(async () => expect((await send(bridge, rpc("initialize", 1))).statusCode).toBe(200));
});

test("at the cap, the session that has been idle longest makes room", async () => {
  const bridge = await start(raw, { limits: { maxSessions: 2 } });
  const [used, left] = [await open(bridge), await open(bridge)];
  const { pid } = (await left.ask("about")).result;
  // An edge keeps a stream open on every session that it knows, also after its client has gone.
  await left.verb("GET");
  await used.post(rpc("ignored"));
  expect(await (await open(bridge)).ask("echo")).toHaveProperty("result");
  expect([isRunning(pid), (await left.post(rpc("echo", 3))).statusCode]).toEqual([false, 404]);
  expect(await used.ask("echo")).toHaveProperty("result");
});

test.each([undefined, true])("with relayRoots %s, a server learns of roots only if that is set", async (relayRoots) => {
  const { post, ask } = await open(
    await start(raw, { relayRoots }),
    ',"params":{"capabilities":{"roots":{},"sampling":{}}}',
  );
  await post(rpc("notifications/roots/list_changed"));
  const seen = await events(await post(`[${rpc("pry")},${rpc("echo", 3)}]`));
  expect(seen.join().includes("roots/list")).toBe(relayRoots === true);
  const { lines } = (await ask("heard")).result;
  expect(lines[0].params.capabilities).toEqual({ sampling: {}, ...(relayRoots && { roots: {} }) });
  expect(lines.some(({ method }) => method === "notifications/roots/list_changed")).toBe(relayRoots === true);
  expect(lines.find(({ id }) => id === 9)?.error.code).toBe(relayRoots ? undefined : -32601);
});

test("an idle session expires, and one with an open stream does not", async () => {
  const bridge = await start(raw, { limits: { sessionIdleMs: 2000 } });
  const listening = await open(bridge);
  await listening.verb("GET");
  const idle = await open(bridge);
  const { pid } = (await idle.ask("about")).result;
  await eventually(() => expect(isRunning(pid)).toBe(false));
  expect((await idle.post(rpc("echo", 3))).statusCode).toBe(404);
  expect(await listening.ask("echo")).toHaveProperty("result");
});

test.each([
  ["die", "exited with code 3"],
  ["flood", "more than 200000 bytes"],
])("a server told to %s fails its own session's calls, and says why", async (method, why) => {
  const bridge = await start(raw, { limits: { maxMessageBytes: 200_000 } });
  const [doomed, other] = [await open(bridge), await open(bridge)];
  expect((await doomed.ask(method)).error.message).toContain(why);
  expect((await doomed.post(rpc("echo", 3))).statusCode).toBe(404);
  expect(await other.ask("echo")).toHaveProperty("result");
});

test("no process outlives its parent's death or the bridge, even one that ignores SIGTERM", async () => {
  const bridge = await start(raw);
  const [dying, staying] = [await open(bridge), await open(bridge)];
  const pids = [...(await dying.ask("stubborn")).result.pids, ...(await staying.ask("stubborn")).result.pids];
  expect(pids.filter(isRunning)).toEqual(pids);
  const held = await staying.post(rpc("hold", 9));
  const died = dying.ask("die");
  await eventually(() => expect(isRunning(pids[1])).toBe(false));
  expect((await died).error.message).toContain("exited with code 3");
  await bridge.close();
  await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
  expect(await events(held)).toEqual([expect.stringContaining("shutting down")]);
});

test("what cannot work stops the start, with the cause", async () => {
  const node = (script) => ({ command: process.execPath, args: ["-e", script] });
  await expect(start({ command: "no-such-command", args: [] })).rejects.toThrow(/"no-such-command".*no such command/);
  await expect(start({ command: import.meta.filename, args: [] })).rejects.toThrow("EACCES");
  await expect(start(node("process.exit(7)"))).rejects.toThrow("exited with code 7");
  const silent = node("process.stdin.resume()");
  await expect(start(silent, { limits: { startTimeoutMs: 50 } })).rejects.toThrow("did not answer initialize");
  await expect(start(raw, { token: new Secret("") })).rejects.toThrow("token");
  const port = Number(new URL((await start(raw)).url).port);
  await expect(start(raw, { port })).rejects.toThrow("the port is already in use");
});
