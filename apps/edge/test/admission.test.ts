import { request } from "node:http";
import { UpstreamError } from "@teamgate/mcp";
import { eventually } from "@teamgate/testkit";
import { pino } from "pino";
import { describe, expect, test } from "vitest";
import { Breakers, isOutage } from "../src/load/breakers.ts";
import { Seats } from "../src/load/seats.ts";
import { scriptedControl } from "./scripted-control.ts";

describe("a breaker", () => {
  const timeout = new UpstreamError("upstream_timeout", "");
  const call = { agentId: "a", identity: "key", subject: "read" };
  const others = [{ agentId: "b" }, { identity: "other" }, { subject: "write" }].map((it) => ({ ...call, ...it }));
  function after(failures, error = timeout) {
    const breakers = new Breakers({ breakerFailures: 3, breakerPauseMs: 100 }, pino({ level: "silent" }));
    for (const traits of failures) breakers.failed("s", traits, error, 0);
    return Object.assign((traits, now = 0, server = "s") => breakers.waitMs(server, traits, now), { breakers });
  }

  test("opens for the calls that have what its failures had in common", () => {
    expect(after([call, call])(call)).toBe(0);
    expect([call, ...others].map((it) => after([call, call, call])(it))).toEqual([100, 0, 0, 0]);
    expect(others.map((it) => after([call, call, others[0]])(it))).toEqual([100, 0, 0]);
    expect(others.map((it) => after(others)(it))).toEqual([100, 100, 100]);
  });

  test("opens for all callers of a server that takes no connection, and for no other server", () => {
    const wait = after([call, call, call], new UpstreamError("upstream_unreachable", ""));
    expect([...others.map((it) => wait(it)), wait(call, 0, "another")]).toEqual([100, 100, 100, 0]);
  });

  test("lets one probe through in each pause, from the agents in turn, until one is answered", () => {
    const wait = after(others);
    const [other] = others;
    expect([wait(call, 99), wait(call, 100), wait(other, 150)]).toEqual([1, 0, 50]);
    expect([wait(call, 200), wait(other, 200), wait(call, 250)]).toEqual([100, 0, 50]);
    wait.breakers.answered("s");
    wait.breakers.failed("s", call, timeout, 250);
    expect(wait(call, 250)).toBe(0);
  });

  test("takes neither a refused credential nor a server's own error for an outage", () => {
    const http = (status, reason = "upstream_http_error") => isOutage(new UpstreamError(reason, "", { status }));
    expect([http(401, "upstream_unauthorized"), http(403, "upstream_forbidden"), http(429), http(500)]).not.toContain(
      true,
    );
    expect([http(502), http(503), http(504), isOutage(timeout)]).not.toContain(false);
  });
});

test("free seats go to the waiting agents in turn", () => {
  const seats = new Seats({ maxCallsPerAgent: 3, maxCallsPerServer: 5 });
  const seated = [];
  const claim = (agentId) => ({ serverId: "s", agentId, onSeat: () => seated.push(agentId) });
  for (const agent of "xxxyy") seats.take(claim(agent));
  expect([..."xa"].map((agent) => seats.crowd(claim(agent)))).toEqual(["agent", "server"]);
  const full = [..."aaaaxbb"].map((agent) => seats.enqueue(claim(agent)) ?? "waits");
  expect(full.join()).toBe("waits,waits,waits,agent,waits,waits,server");
  for (const agent of "yyxxx") seats.leave(claim(agent));
  expect(seated.join("")).toBe("abxaa");
});

async function shed(response) {
  const { reason } = (await response.json()).error.data;
  return [response.status, reason, response.headers.get("retry-after")];
}

/** An edge whose upstream has one call, and answers nothing until it is released. */
async function withHungCall(limits) {
  const control = await scriptedControl();
  const edge = await control.startEdge({ limits });
  const { reached, release } = control.holdBack("upstream");
  const hung = edge.call();
  await reached;
  return { control, edge, hung, release };
}

test("a call that waits too long is refused unsent, and leaves no seat taken", async () => {
  const { control, edge, hung, release } = await withHungCall({ maxCallsPerServer: 1, queueTimeoutMs: 20 });
  expect(await shed(await edge.post({ token: control.addKey() }))).toEqual([503, "server_busy", "1"]);
  release();
  expect([await hung, await edge.call(), control.upstream.calls.length]).toEqual(["ok", "ok", 2]);
});

test("a call that waits is decided again when its turn comes", async () => {
  const { control, edge, release } = await withHungCall({ maxCallsPerAgent: 1, queueTimeoutMs: 100_000 });
  const both = [edge.call(), edge.call()];
  expect(await Promise.race(both)).toBe("too_many_calls");
  await control.write({ allowed: false });
  release();
  expect((await Promise.all(both)).sort()).toEqual(["denied_by_policy", "too_many_calls"]);
});

test("an agent's open requests are bounded, and other agents are served", async () => {
  const { control, edge, hung, release } = await withHungCall({ maxRequestsPerAgent: 1 });
  expect(await shed(await edge.post())).toEqual([429, "too_many_requests", "1"]);
  expect(await edge.call({ token: control.addKey() })).toBe("ok");
  release();
  await hung;
  await eventually(async () => expect(await edge.call()).toBe("ok"));
});

const callOf = (length) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "s__echo", pad: "x".repeat(length) } });

test.each(["waits", "has left"])("the bytes of a call whose client %s count against its agent", async (client) => {
  const control = await scriptedControl();
  const edge = await control.startEdge({ limits: { maxOpenBytesPerAgent: 10_000 } });
  const { reached, release } = control.holdBack("upstream");
  const headers = { authorization: `Bearer ${control.token}`, "content-type": "application/json" };
  const hung = request(edge.routeUrl, { method: "POST", headers, agent: false }).end(callOf(6000));
  hung.on("error", () => {}).on("response", (response) => response.resume());
  await reached;
  if (client === "has left") hung.destroy();
  const body = callOf(6000);
  expect([await edge.call(), await edge.call({ body, token: control.addKey() })]).toEqual(["ok", "ok"]);
  expect(await shed(await edge.post({ body }))).toEqual([429, "too_many_requests", "1"]);
  release();
  // Alone it may be larger, so this passes only once all of the others' bytes are given back.
  await eventually(async () => expect(await edge.call({ body: callOf(200_000) })).toBe("ok"));
});

test("an open breaker says when its next probe is", async () => {
  const control = await scriptedControl();
  const edge = await control.startEdge({ limits: { breakerFailures: 2, breakerPauseMs: 3_600_000 } });
  await control.upstream.close();
  expect([await edge.call(), await edge.call()]).toEqual(["upstream_unreachable", "upstream_unreachable"]);
  const refusal = await shed(await edge.post({ token: control.addKey() }));
  expect(refusal).toEqual([503, "breaker_open", expect.stringMatching(/^3\d{3}$/)]);
});
