import { randomBytes, randomUUID } from "node:crypto";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { HeldCallStatus, OrgRole, PolicyAction, UnitRole } from "@teamgate/api";
import { dumpDatabase, eventually, serveOnLoopback, startUpstream } from "@teamgate/testkit";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { addRootKey } from "../src/index.ts";
import { outcome, startPlane } from "./harness.ts";
import { presentedCall, signingSecret } from "./held-world.ts";

const { PENDING, APPROVED, USED, EXPIRED } = HeldCallStatus;
const newTicket = () => randomBytes(16).toString("hex");
let plane;
let upstream;

beforeAll(async () => {
  const settings = { maxHeldCallsPerAgent: 3, webhookRetryMs: 20, heldCallRetentionMs: 300 };
  [plane, upstream] = await Promise.all([startPlane(settings), startUpstream({ era: "dual", tools: ["read"] })]);
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

async function setUp() {
  const org = await plane.newOrg();
  const parentId = await org.unit("finance");
  const [unitId, serverId] = [await org.unit("payables", parentId), await org.server("ledger", upstream.url)];
  await org.bind(serverId, unitId);
  const agent = await org.agent("bot", [unitId]);
  const present = await presentedCall(org, plane.resolver, { unitId, serverId, agent });
  const hold = async (args?) => (await plane.resolver.holdCall({ call: present(args) })).heldCall;
  return {
    org,
    parentId,
    unitId,
    serverId,
    agent,
    hold,
    get: ({ id }, by = org) => by.heldCalls.getHeldCall({ heldCallId: id }),
    approve: ({ id }, by = org) => outcome(by.heldCalls.approveHeldCall({ heldCallId: id })),
    reject: ({ id }, by = org) => outcome(by.heldCalls.rejectHeldCall({ heldCallId: id, note: "canary-note" })),
    async claim({ id }, more = {}, args?) {
      const claim = { heldCallId: id, ticket: newTicket(), ...more };
      const reply = await plane.resolver.claimHeldCall({ call: present(args), claim, requestId: randomUUID() });
      return reply.approvedArguments !== "";
    },
    release: ({ id }, more) => plane.resolver.releaseHeldCall({ orgId: org.id, claim: { heldCallId: id, ...more } }),
  };
}

test("of racing holds one is made, and of racing claims and a rejection one wins", async () => {
  const { hold, approve, reject, claim } = await setUp();
  const [held, ...same] = await Promise.all([1, 2, 3, 4].map(() => hold()));
  expect(same.map(({ id }) => id)).toEqual([held.id, held.id, held.id]);
  expect(await claim(held)).toBe(false);
  await approve(held);
  const wins = await Promise.all([claim(held), claim(held), reject(held).then((it) => it === "ok"), claim(held)]);
  expect(wins.filter(Boolean)).toHaveLength(1);
  expect(await approve(held)).toBe("held_call_closed");
});

test("a claim can be repeated or given back by its own ticket alone, and decides afresh", async () => {
  const { org, serverId, hold, get, approve, claim, release } = await setUp();
  const [held, ticket, second] = [await hold(), newTicket(), newTicket()];
  await approve(held);
  expect(await claim(held, {}, '{"other":1}')).toBe(false);
  expect([await claim(held, { ticket }), await claim(held, { ticket })]).toEqual([true, true]);
  await release(held, { ticket: newTicket() });
  expect(await claim(held, { ticket: second, previousTicket: ticket })).toBe(true);
  await release(held, { ticket });
  await release(held, { ticket: second, previousTicket: ticket });
  expect((await get(held)).heldCall.status).toBe(USED);
  await release(held, { ticket });
  expect((await get(held)).heldCall.status).toBe(APPROVED);

  await org.policies.setToolPolicy({ serverId, tool: "read", action: PolicyAction.DENY });
  expect(await claim(held)).toBe(false);
});

test("the caller never decides, an auditor sees no arguments, and an approval ends with its giver's role", async () => {
  const { org, parentId, unitId, agent, hold, get, approve, reject, claim } = await setUp();
  const [caller, auditor, above, colleague] = await Promise.all([
    org.member("caller", { orgRole: OrgRole.ADMIN, manages: [unitId] }),
    org.member("auditor", { orgRole: OrgRole.AUDITOR }),
    org.member("above", { manages: [parentId] }),
    org.member("colleague", { memberOf: [unitId] }),
  ]);
  const args = '{"to":"me"}';
  const held = await hold(args);
  await org.write((sql) => sql`update agents set personal = true, member_id = ${caller.id} where id = ${agent.id}`);
  expect(await get(held, caller)).toMatchObject({
    arguments: args,
    cannotDecide: expect.stringContaining("You made"),
  });
  expect([await approve(held, caller), await reject(held, caller)]).toEqual(["self_approval", "self_approval"]);
  expect(await get(held, auditor)).toMatchObject({ arguments: "", readableArguments: "" });
  expect((await colleague.heldCalls.listHeldCalls({})).heldCalls).toEqual([]);
  expect((await above.heldCalls.listHeldCalls({ unitId: parentId, status: PENDING })).heldCalls).toHaveLength(1);

  expect(await approve(held, above)).toBe("ok");
  const [event] = (await org.audit.listAuditEvents({ pageSize: 1 })).events;
  expect(event).toMatchObject({
    action: "ApproveHeldCall",
    actor: { name: "above" },
    changes: [{ kind: "held_call", id: held.id }],
  });
  expect((await get(held)).heldCall.status).toBe(APPROVED);
  const place = { memberId: above.id, unitId: parentId };
  await org.members.removeMemberFromUnit(place);
  expect((await get(held)).heldCall.status).toBe(EXPIRED);

  // Once the call is held anew, the role's return does not make two approvals of it.
  const anew = await hold(args);
  await approve(anew);
  await org.members.setMemberUnitRole({ ...place, role: UnitRole.MANAGER });
  expect([await claim(anew, {}, args), await claim(held, {}, args)]).toEqual([true, false]);
});

test("an agent has a limit of pending calls, and expired ones are of no use and then deleted", async () => {
  const { org, hold, get, approve, claim } = await setUp();
  const calls = [await hold(), await hold('{"n":1}'), await hold('{"n":2}')];
  expect(await outcome(hold('{"n":3}'))).toBe("too_many_held_calls");
  expect((await hold()).id).toBe(calls[0].id);
  await approve(calls[0]);
  const last = await hold('{"n":3}');

  await org.write((sql) => sql`update held_calls set expires_at = now() where id <> ${last.id}`);
  expect(await claim(calls[0])).toBe(false);
  expect(await approve(calls[1])).toMatch(/held_call_closed|not_found/);
  await eventually(async () => expect(await outcome(get(calls[0]))).toBe("not_found"));
  expect((await org.heldCalls.listHeldCalls({})).heldCalls).toMatchObject([{ id: last.id, status: PENDING }]);
});

async function receiver(statusFor) {
  const got = [];
  const { url, close } = await serveOnLoopback(async (request, response) => {
    const body = await text(request);
    got.push({ body, headers: request.headers });
    response.writeHead(statusFor(got.length), { location: "/elsewhere" }).end();
  });
  onTestFinished(close);
  const verified = () => got.map(({ body, headers }) => new Webhook(signingSecret).verify(body, headers));
  return { got, verified, url: `${url}/hook` };
}

describe("the webhook", () => {
  test("is signed, is retried under one id, and holds neither arguments nor notes", async () => {
    const { org, hold, reject } = await setUp();
    const { url, got, verified } = await receiver((n) => [500, 307][n - 1] ?? 204);
    const set = await org.heldCalls.setWebhook({ url, signingSecret });
    const held = await hold('{"to":"canary-payee"}');
    await eventually(() => expect(got).toHaveLength(3));
    await reject(held);
    await eventually(async () => expect([got.length, (await org.heldCalls.getWebhook({})).queued]).toEqual([4, 0]));

    const data = {
      id: held.id,
      url: held.url,
      tool: "read",
      agent: { name: "bot" },
      unit: { path: "finance/payables" },
    };
    const pending = { type: "held_call.pending", data };
    expect(verified()).toMatchObject([pending, pending, pending, { type: "held_call.rejected", data }]);
    expect(new Set(got.map(({ headers }) => headers["webhook-id"])).size).toBe(2);
    expect(JSON.stringify(got)).not.toContain("canary");

    const seen = JSON.stringify(set, (_, it) => (typeof it === "bigint" ? 0 : it)) + plane.logs.join();
    const key = signingSecret.slice(6);
    for (const form of [key, Buffer.from(key).toString("hex")]) {
      expect(seen + (await dumpDatabase(plane.databaseUrl))).not.toContain(form);
    }
  });

  test("gives an event up after its last attempt, and stops at a 410 until it is set again", async () => {
    const { org, hold } = await setUp();
    let status = 503;
    const { url, got } = await receiver(() => status);
    const state = () => org.heldCalls.getWebhook({});
    await org.heldCalls.setWebhook({ url, signingSecret });
    await org.write((sql) => sql`insert into webhook_events (body, attempts, due_at) values ('{}', 8, 'infinity')`);
    await org.heldCalls.setWebhook({ url });
    await eventually(async () =>
      expect(await state()).toMatchObject({ queued: 0, failure: "The receiver answered HTTP 503." }),
    );
    status = 410;
    await hold();
    await eventually(async () => expect((await state()).webhook.stopped).toBe(true));
    await hold('{"n":1}');
    expect([got.length, (await state()).queued]).toEqual([2, 0]);
    expect((await org.heldCalls.setWebhook({ url })).webhook).toMatchObject({ stopped: false, secretVersion: 1 });
  });

  test("does not wait for the end of a receiver's reply", async () => {
    const { url, close } = await serveOnLoopback((_, response) => response.writeHead(200).flushHeaders());
    onTestFinished(close);
    const org = await plane.newOrg();
    await org.heldCalls.setWebhook({ url, signingSecret });
    // Without its deadline, a send that waited would never return.
    const deadlines = vi.spyOn(AbortSignal, "timeout").mockImplementation(() => new AbortController().signal);
    onTestFinished(() => deadlines.mockRestore());
    expect((await org.heldCalls.testWebhook({})).failure).toBe("");
  });

  test("goes through the egress guard, which keeps it from the control plane itself", async () => {
    const org = await plane.newOrg();
    await org.heldCalls.setWebhook({ url: plane.url, signingSecret });
    expect((await org.heldCalls.testWebhook({})).failure).toMatch(/cannot be reached.*Teamgate/);
  });
});

test("a call is held, announced and claimed across a change of root key", async () => {
  const { org, hold, approve, claim } = await setUp();
  const { url, verified } = await receiver(() => 200);
  await org.heldCalls.setWebhook({ url, signingSecret });
  const held = await hold();
  const fingerprint = await addRootKey(join(plane.dataDir, "root.key"));
  await plane.operator.instance.rotateRootKey({ fingerprint });
  await approve(held);
  expect([await claim(held), await claim(held)]).toEqual([true, false]);
  expect((await org.heldCalls.listHeldCalls({})).heldCalls).toMatchObject([{ status: USED }]);
  await eventually(() =>
    expect(verified().map(({ type }) => type)).toEqual(["held_call.pending", "held_call.approved"]),
  );
});

// Last, since it starts an epoch for all orgs.
test("no approval outlasts a restore or a failover, which may have forgotten its use", async () => {
  const { hold, get, approve, claim } = await setUp();
  const held = await hold();
  await approve(held);
  await plane.sql`update instance set lineage = 'another server'`;
  expect(await claim(held)).toBe(false);
  await plane.sql`update instance set lineage = database_lineage(), epoch = gen_random_uuid()`;
  expect(await claim(held)).toBe(false);
  expect((await get(held)).heldCall.status).toBe(EXPIRED);
});

test("conditions that take millions of steps are decided, in an explanation and for a held call", async () => {
  const { org, serverId, agent, hold, get, approve } = await setUp();
  const rule = { serverId, tool: "read", condition: "args.a.exists(n, n > 0)" };
  const textOf = (last) => `{"a":[${"0,".repeat(50_000)}${last}]}`;
  const [clean, marked] = [await hold(textOf(0)), await hold(textOf(1))];
  await org.policies.setToolPolicy({ ...rule, action: PolicyAction.DENY });
  const explain = async (argumentsJson) => {
    const question = { agentId: agent.id, serverId, tool: "read", argumentsJson };
    const [{ entitlement, steps }] = (await org.entitlements.explainAccess(question)).explanations;
    return [entitlement.reason, steps.at(-1).notes[0].split(":")[0]];
  };
  expect(await explain(textOf(0))).toEqual(["", "False"]);
  expect(await explain(textOf(1))).toEqual(["denied_by_policy", "True"]);
  expect((await get(marked)).obstacle).toContain("A guardrail now denies");
  expect([await approve(clean), await approve(marked)]).toEqual(["ok", "held_call_outdated"]);
});
