import { expect, test } from "vitest";
import { createMachine, startProbe } from "./file-bridge.ts";

const machine = await createMachine();
const asks = { elicitation: {} };

/** Starts a call that stays open, and resolves once the server has it. */
async function holding({ call }) {
  const started = Promise.withResolvers();
  const outcome = call("hold", {}, { onprogress: started.resolve }).catch((error) => error.message);
  await started.promise;
  return { outcome };
}

test.each([
  ["agent", [0, 0, 2, 3]],
  ["session", [0, 1, 2, 3]],
  ["credential", [0, 0, 0, 3]],
])("with the isolation %s, these callers share a process", async (isolation, expected) => {
  const { ticketFor, connect, report } = await startProbe(machine, { isolation });
  expect((await report()).processes).toBe(0);
  const seen = [];
  for (const ticket of [ticketFor("a"), ticketFor("a"), ticketFor("b"), ticketFor("c", "another-credential")]) {
    seen.push(await (await connect(ticket)).call("whoami"));
  }
  expect(seen.map((it) => seen.findIndex(({ instance }) => instance === it.instance))).toEqual(expected);
  expect(seen.map(({ greetings }) => greetings)).toEqual([1, 1, 1, 1]);
});

test("sessions on one process keep their own ids, progress and questions", async () => {
  const { ticketFor, connect } = await startProbe(machine);
  const [one, two] = [await connect(ticketFor("a"), asks), await connect(ticketFor("a"), asks)];
  // Both clients count their ids and progress tokens from the same number.
  const held = [await holding(one), await holding(two)];
  expect(await one.call("release")).toBe(2);
  expect(await Promise.all(held.map(({ outcome }) => outcome))).toEqual(["released", "released"]);

  one.client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
  two.client.setRequestHandler("elicitation/create", () => ({ action: "cancel" }));
  expect([await one.call("ask"), await two.call("ask")]).toEqual([{ action: "decline" }, { action: "cancel" }]);

  const instance = await one.instance();
  await one.transport.terminateSession();
  expect(await two.instance()).toBe(instance);
});

test("a process that agents share asks none of them, and outlives the access of one", async () => {
  const { ticketFor, connect, revoke, report } = await startProbe(machine, { isolation: "credential" });
  const tickets = [ticketFor("a"), ticketFor("b")];
  const [one, two] = [await connect(tickets[0], asks), await connect(tickets[1], asks)];
  expect(await one.call("ask")).toMatchObject({ code: -32601 });
  const [instance, { outcome }] = [await two.instance(), await holding(one)];
  revoke(tickets[0]);
  expect(await outcome).toContain("access changed");
  expect(await two.instance()).toBe(instance);
  revoke(tickets[1]);
  await expect.poll(report).toMatchObject({ processes: 0 });
});

test("only a good ticket is admitted, and only to its own entry and sessions", async () => {
  const { url, ticketFor, connect, report } = await startProbe(machine);
  const { transport } = await connect(ticketFor("a"));
  const post = async (ticket, path = "probe") => {
    const headers = { "content-type": "application/json", "mcp-session-id": transport.sessionId };
    if (ticket) headers["teamgate-ticket"] = ticket;
    const body = '{"jsonrpc":"2.0","id":9,"method":"ping"}';
    return (await fetch(`${url}/mcp/${path}`, { method: "POST", headers, body })).status;
  };
  expect([await post(), await post(`a.${"x".repeat(43)}`), await post(ticketFor("a"), "other")]).toEqual([
    401, 401, 401,
  ]);
  expect([await post(ticketFor("b")), await post(ticketFor("a"))]).toEqual([404, 200]);
  expect((await report()).processes).toBe(1);
});

test("abandoned clients lock nobody out, and a busy process is kept", async () => {
  const { ticketFor, connect } = await startProbe(machine, { isolation: "session", limits: { maxSessions: 2 } });
  const busy = await connect(ticketFor("a"));
  await holding(busy);
  for (const _ of [1, 2, 3]) await (await connect(ticketFor("b"))).instance();
  await holding(await connect(ticketFor("b")));
  await expect(connect(ticketFor("c"))).rejects.toThrow("limit of 2 processes");
  expect(await busy.call("release")).toBe(1);
});

test("discoveries take turns at the limit, and a call waits for them", async () => {
  const { ticketFor, connect } = await startProbe(machine, { limits: { maxSessions: 1 } });
  async function use(agentId) {
    const { client, transport } = await connect(ticketFor(agentId));
    const { tools } = await client.listTools();
    if (!agentId) await transport.terminateSession();
    return tools[0].name;
  }
  expect(await Promise.all([use(""), use(""), use("")])).toEqual(Array(3).fill("whoami"));
  const { transport } = await connect(ticketFor(""));
  const call = use("a");
  await transport.terminateSession();
  expect(await call).toBe("whoami");
});

test("an idle process ends, although a stream is open", async () => {
  const { ticketFor, connect, report } = await startProbe(machine, { limits: { sessionIdleMs: 300 } });
  await connect(ticketFor("a"));
  await expect.poll(report).toMatchObject({ processes: 0, failure: undefined });
});

test("a crash is reported without the secret, and only its own agent waits for the restart", async () => {
  const { ticketFor, connect, plane, logs } = await startProbe(machine);
  const ticket = ticketFor("a");
  const crash = () => connect(ticket).then(({ call }) => call("crash"));
  await expect(crash()).rejects.toThrow("exited with code 3");
  await expect
    .poll(() => plane.report.failure?.lines.toSorted())
    .toEqual(["Refused: [redacted]", "[debug] [redacted]"]);
  await expect.poll(() => crash().catch((error) => error.message)).toContain("keeps failing");
  expect((await (await connect(ticketFor("b"))).call("whoami")).env.API_TOKEN).toBe("[redacted]");
  expect(logs.join()).not.toContain("canary");
});

test("no process keeps its secrets once the control plane has been away for a lease", async () => {
  const { ticketFor, connect, plane, change } = await startProbe(machine);
  const { outcome } = await holding(await connect(ticketFor("a")));
  plane.leaseMs = 200;
  change();
  await new Promise(setImmediate);
  plane.isAway = true;
  change();
  expect(await outcome).toContain("lost the control plane");
});
