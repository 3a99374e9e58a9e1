import { randomUUID } from "node:crypto";
import { connect } from "node:net";
import { Code, ConnectError } from "@connectrpc/connect";
import { mintToken } from "@teamgate/secret";
import { eventually } from "@teamgate/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { scriptedControl } from "./scripted-control.ts";

const fail = (code: Code) => () => Promise.reject(new ConnectError("No.", code));
const asked = ({ calls }) => calls.resolveViews.flatMap(({ lookups }) => lookups);
const tokensAsked = (control) => asked(control).filter(({ agentToken }) => agentToken).length;
/** Of routes alone, of tokens, and of catalogs. */
const lookUps = (control) => [
  asked(control).length - tokensAsked(control),
  tokensAsked(control),
  control.calls.getCatalog.length,
];

async function setUp(script?, options?) {
  const control = await scriptedControl(script);
  return { control, edge: await control.startEdge(options) };
}

test("callers share one look-up, warm calls make none, and a catalog outlives a write", async () => {
  const { control, edge } = await setUp();
  const view = control.holdBack("resolveTokens");
  const cold = Promise.all(Array.from({ length: 40 }, () => edge.call()));
  await view.reached;
  view.release();
  expect([...(await cold), await edge.call()]).toEqual(Array(41).fill("ok"));
  expect(lookUps(control)).toEqual([1, 1, 1]);
  expect(await edge.call({ token: control.addKey() })).toBe("ok");
  expect(lookUps(control)).toEqual([1, 2, 1]);
  await control.write({ allowed: false });
  expect(await edge.call()).toBe("denied_by_policy");
  // The other agent has just called, so its view came in the same request.
  expect([lookUps(control), control.calls.resolveViews.length]).toEqual([[1, 4, 1], 4]);
});

test.each(["resolveTokens", "getCatalog"])("a view is thrown away when a write overtakes %s", async (rpc) => {
  const { control, edge } = await setUp();
  const slow = control.holdBack(rpc);
  const early = edge.call();
  await slow.reached;
  await control.write({ allowed: false });
  const late = edge.call();
  slow.release();
  expect([await early, await late]).toEqual(["denied_by_policy", "denied_by_policy"]);
  expect(control.upstream.calls).toEqual([]);
});

test("a change outdates only the answers that rest on all of its ids", async () => {
  const { control, edge } = await setUp();
  const other = { token: control.addKey() };
  const both = async () => [await edge.call(), await edge.call(other)];
  await both();
  await control.write({}, [control.unitId, randomUUID()]);
  expect([await both(), lookUps(control)]).toEqual([
    ["ok", "ok"],
    [1, 2, 1],
  ]);
  await control.write({ allowed: false }, [control.agents.get(other.token), control.serverId]);
  expect([await both(), lookUps(control)]).toEqual([
    ["ok", "denied_by_policy"],
    [1, 3, 1],
  ]);
  control.agents.delete(control.token);
  await control.write({}, [control.token.slice(-8)]);
  expect(await edge.call()).toBe("token_invalid");
});

test("a late view is thrown away after a change that touches it, and kept after one that does not", async () => {
  const { control, edge } = await setUp();
  async function overtaken(change, ids) {
    const slow = control.holdBack("resolveTokens");
    const call = edge.call({ token: control.addKey() });
    await slow.reached;
    await control.write(change, ids);
    slow.release();
    const outcome = [await call, tokensAsked(control)];
    control.calls.resolveViews.length = 0;
    return outcome;
  }
  expect(await overtaken({}, [randomUUID()])).toEqual(["ok", 1]);
  expect(await overtaken({ allowed: false }, [control.serverId])).toEqual(["denied_by_policy", 2]);
});

test("a key's answer is thrown away when its revocation overtakes it", async () => {
  const { control, edge } = await setUp();
  const doomed = control.addKey(control.agents.get(control.token));
  const slow = control.holdBack("resolveTokens");
  const call = edge.call({ token: doomed });
  await slow.reached;
  control.agents.delete(doomed);
  await control.write();
  slow.release();
  expect([await call, await edge.call()]).toEqual(["token_invalid", "ok"]);
});

test("a call is decided again when access changes while its body arrives", async () => {
  const { control, edge } = await setUp();
  const { readable, writable } = new TransformStream();
  const writer = writable.getWriter();
  void writer.write(Buffer.from('{"jsonrpc":"2.0","id":1,'));
  const call = edge.call({ body: readable });
  await eventually(() => expect(control.calls.getCatalog).toHaveLength(1));
  expect(await edge.call()).toBe("ok");
  await control.write({ allowed: false });
  await writer.write(Buffer.from('"method":"tools/call","params":{"name":"s__echo"}}'));
  await writer.close();
  expect(await call).toBe("denied_by_policy");
});

test("a call is decided again when access changes during the upstream's handshake", async () => {
  const { control, edge } = await setUp();
  control.state.version = "2025-11-25";
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  control.hooks.upstream = ({ body }) => body?.includes('"initialize"') && (reached.resolve() ?? released.promise);
  const call = edge.call();
  await reached.promise;
  await control.write({ allowed: false });
  released.resolve();
  expect(await call).toBe("denied_by_policy");
  expect(control.upstream.calls).toEqual([]);
});

test("another epoch drops everything, though its revision is lower", async () => {
  const { control, edge } = await setUp();
  await control.write({ revision: 50n });
  expect(await edge.call()).toBe("ok");
  await control.write({ epoch: "restored", revision: 2n, allowed: false });
  expect(await edge.call()).toBe("denied_by_policy");
});

test("cached routes ride out an outage, but not past the lease, and recover by themselves", async () => {
  const { control, edge } = await setUp({ leaseMs: 3000 });
  expect(await edge.call()).toBe("ok");
  const syncs = control.calls.sync.length;
  control.hooks.sync = control.hooks.resolveTokens = fail(Code.Unavailable);
  await eventually(() => expect(control.calls.sync.length).toBeGreaterThan(syncs));
  expect([await edge.call(), await edge.call({ token: control.addKey() })]).toEqual(["ok", "unavailable"]);
  await eventually(async () => expect(await edge.call()).toBe("unavailable"));
  const refused = await edge.post();
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  delete control.hooks.sync;
  await eventually(async () => expect(await edge.call()).toBe("ok"));
});

test.each([
  ["wall", Date],
  ["monotonic", performance],
])("the lease counts from before the sync was sent, by the %s clock alone too", async (_name, clock) => {
  const { control, edge } = await setUp({ leaseMs: 600_000 });
  expect(await edge.call()).toBe("ok");
  const now = clock.now.bind(clock);
  const spy = vi.spyOn(clock, "now").mockImplementation(() => now() + 600_001);
  onTestFinished(() => spy.mockRestore());
  // The poll that was sent before the jump is answered, and the next one is not.
  control.hooks.sync = () => {
    control.hooks.sync = fail(Code.Unavailable);
  };
  await control.write();
  expect(await edge.call()).toBe("unavailable");
});

test("an edge whose token is refused does not start, or stops serving at once", async () => {
  const { control, edge } = await setUp({ leaseMs: 600_000 });
  expect(await edge.call()).toBe("ok");
  control.hooks.sync = fail(Code.Unauthenticated);
  await expect(control.startEdge()).rejects.toThrow(/refused this edge's token.*--edge-token-file/);
  control.wake();
  await eventually(async () => expect(await edge.call()).toBe("unavailable"));
});

test("a shutdown lets a running call finish, and then releases the lease", async () => {
  const edgeId = randomUUID();
  const { control, edge } = await setUp({}, { edgeId });
  const slow = control.holdBack("upstream");
  const call = edge.call();
  await slow.reached;
  const closed = edge.close();
  await expect(edge.post()).rejects.toThrow("fetch failed");
  expect(control.calls.releaseLease).toEqual([]);
  slow.release();
  expect(await call).toBe("ok");
  await closed;
  expect(control.calls.releaseLease).toMatchObject([{ edgeId }]);
});

test("a catalog that has gone means an outdated view, which is asked for again", async () => {
  const { control, edge } = await setUp();
  control.hooks.getCatalog = () => (control.calls.getCatalog.length < 3 ? fail(Code.NotFound)() : undefined);
  expect(await edge.call()).toBe("ok");
  expect(tokensAsked(control)).toBe(3);
});

test("a request waits for a first discovery, but not for ever", async () => {
  const { control, edge } = await setUp();
  control.state.discovered = false;
  expect(await edge.call()).toBe("unknown_tool");
  await control.write();
  const waiting = edge.call();
  await eventually(() => expect(tokensAsked(control)).toBe(2));
  await control.write({ discovered: true });
  expect(await waiting).toBe("ok");
});

test("unknown ids and bad tokens are cached and throttled, and known callers get through all the same", async () => {
  const { control, edge } = await setUp({}, { limits: { maxFailedLookupsPerSecond: 1 } });
  expect(await edge.call()).toBe("ok");
  const [id, token] = [randomUUID(), mintToken("agent").reveal()];
  for (let again = 0; again < 3; again++) {
    expect([await edge.call({ id, token }), await edge.call({ token }), await edge.call({ token: "junk" })]).toEqual([
      "route_not_found",
      "token_invalid",
      "token_invalid",
    ]);
  }
  expect(lookUps(control).slice(0, 2)).toEqual([2, 2]);

  const guesses = await Promise.all(
    Array.from({ length: 100 }, (_, n) =>
      edge.call(n % 2 ? { id: randomUUID(), token } : { token: mintToken("agent").reveal() }),
    ),
  );
  const throttled = guesses.filter((reason) => reason === "too_many_failures").length;
  expect(throttled).toBeGreaterThan(50);
  expect(asked(control).length).toBe(104 - throttled);
  await control.write();
  expect([await edge.call(), await edge.call({ id: randomUUID() })]).toEqual(["ok", "route_not_found"]);
});

test("a flood costs the control plane one question at a time, and the good key in it is found", async () => {
  const { control, edge } = await setUp({}, { limits: { maxFailedLookupsPerSecond: 1 } });
  const guess = () => edge.call({ token: mintToken("agent").reveal() });
  await Promise.all(Array.from({ length: 40 }, guess));
  const [resolved, screened] = [asked(control).length, control.calls.screenLookups.length];
  const slow = control.holdBack("screenLookups");
  const calls = [...Array.from({ length: 200 }, guess), edge.call({ token: control.addKey() })];
  await slow.reached;
  await fetch(`${edge.url}/readyz`);
  expect(control.calls.screenLookups).toHaveLength(screened + 1);
  slow.release();
  expect((await Promise.all(calls)).at(-1)).toBe("ok");
  const { screenLookups } = control.calls;
  expect(asked(control).length - resolved + screenLookups.length - screened).toBeLessThan(50);
});

test("the view cache is bounded", async () => {
  const { control, edge } = await setUp({}, { limits: { maxCachedViews: 2 } });
  for (const token of [control.token, control.addKey(), control.addKey(), control.token])
    expect(await edge.call({ token })).toBe("ok");
  expect(tokensAsked(control)).toBe(4);
});

test("a port in use and a bad limit are clear errors", async () => {
  const { control, edge } = await setUp();
  await expect(control.startEdge({ port: Number(new URL(edge.url).port) })).rejects.toThrow(
    "the port is already in use",
  );
  await expect(control.startEdge({ limits: { callTimeoutMs: 2 ** 31 } })).rejects.toThrow("callTimeoutMs must be");
});

test("the poll after a failed one is not held, so what is left of the lease cannot run out meanwhile", async () => {
  const { control } = await setUp();
  let failedAt: number | undefined;
  control.hooks.sync = () => {
    if (failedAt !== undefined) return;
    failedAt = control.calls.sync.length;
    throw new ConnectError("Away.", Code.Unavailable);
  };
  await control.write();
  await eventually(() => expect(control.calls.sync.length).toBeGreaterThan(failedAt + 1));
  const polls = control.calls.sync.slice(failedAt - 1, failedAt + 2);
  expect(polls.map(({ mayHold }) => mayHold)).toEqual([true, false, true]);
});

test("a crowd of new callers is looked up in a few requests, one at a time", async () => {
  const { control, edge } = await setUp();
  const tokens = Array.from({ length: 100 }, () => control.addKey());
  for (const token of tokens) await edge.call({ token });
  await control.write();
  const before = control.calls.resolveViews.length;
  expect(await Promise.all(tokens.map((token) => edge.call({ token })))).toEqual(tokens.map(() => "ok"));
  const sizes = control.calls.resolveViews.slice(before).map(({ lookups }) => lookups.length);
  expect(Math.max(...sizes)).toBeGreaterThan(8);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(tokens.length);
});

test("an edge does not start with a control plane that is too old for it", async () => {
  const control = await scriptedControl();
  control.state.features = [];
  await expect(control.startEdge()).rejects.toThrow("The control plane does not know shared_views. Upgrade it");
});

test("a client that pipelines requests and leaves holds nothing afterwards", async () => {
  const { control, edge } = await setUp(undefined, { limits: { maxRequestsPerAgent: 3 } });
  expect(await edge.call()).toBe("ok");
  const released = Promise.withResolvers();
  let sent = 0;
  control.hooks.upstream = () => ++sent && released.promise;
  const { port, pathname, host } = new URL(edge.routeUrl);
  const body = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"s__echo"}}';
  const headers = `host: ${host}\r\nauthorization: Bearer ${control.token}\r\ncontent-type: application/json`;
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(`POST ${pathname} HTTP/1.1\r\n${headers}\r\ncontent-length: ${body.length}\r\n\r\n${body}`.repeat(3));
  await eventually(() => expect(sent).toBe(3));
  socket.destroy();
  await edge.call();
  released.resolve();
  control.hooks.upstream = () => new Promise((resolve) => setTimeout(resolve, 100));
  await eventually(async () =>
    expect(await Promise.all([edge.call(), edge.call(), edge.call()])).toEqual(["ok", "ok", "ok"]),
  );
});

test("a token that waits for its issuer's keys holds up no other issuer's", async () => {
  const { control, edge } = await setUp();
  function tokenOf(iss: string) {
    const token = `e30.${Buffer.from(JSON.stringify({ iss })).toString("base64url")}.signature`;
    control.agents.set(token, randomUUID());
    return { token };
  }
  const waiting = [];
  for (const issuer of ["a", "b", "c", "d", "e"]) {
    const slow = control.holdBack("resolveTokens");
    onTestFinished(slow.release);
    waiting.push({ slow, call: edge.call(tokenOf(issuer)) });
    await eventually(() => expect(tokensAsked(control)).toBe(waiting.length));
  }
  expect(await edge.call(tokenOf("healthy"))).toBe("ok");
  for (const { slow } of waiting) slow.release();
  expect(await Promise.all(waiting.map(({ call }) => call))).toEqual(Array(5).fill("ok"));
});
