import { AnnotationMatch, AuthMode, CredentialMode, PinBasis, PolicyAction, Verdict } from "@teamgate/api";
import { afterAll, beforeAll, expect, test } from "vitest";
import { bearer, fallback, ofAgent, outcome, startPlane, team } from "../../apps/control/test/harness.ts";
import { scriptedServer } from "../protocol/scripted-server.ts";

let plane;
beforeAll(async () => {
  plane = await startPlane();
});
afterAll(() => plane.close());

const tool = (name, description, more = "") =>
  `{"name":"${name}","description":"${description}","inputSchema":{"type":"object"}${more}}`;

/** A server that lists `offers[secret]`, or else `offers.all`: definitions as JSON text. Without either, it fails. */
function offering(offers) {
  const list = ({ headers, answer, response }) => {
    const tools = offers[headers.authorization?.replace("Bearer ", "")] ?? offers.all;
    return tools ? answer(`{"tools":[${tools}]}`) : response.writeHead(500).end();
  };
  return scriptedServer("modern", { tools: {}, methods: { "tools/list": list } });
}

/** An org with that server. `before` runs ahead of its approval. */
async function scene(offers, settings = {}, before = async (_it) => {}, host = plane) {
  const [org, upstream] = await Promise.all([host.newOrg(), offering(offers)]);
  const { server } = await org.servers.registerMCPServer({
    name: "s",
    url: upstream.url,
    authMode: AuthMode.NONE,
    ...settings,
  });
  const serverId = server.id;
  let teams = 0;
  const it = {
    org,
    serverId,
    refresh: () => org.servers.refreshMCPServerTools({ serverId }),
    /** Changes what is on offer, and discovers it. */
    offer: (more) => Object.assign(offers, more) && it.refresh(),
    changes: async () => (await org.pins.listDefinitionChanges({ serverId })).changes,
    pins: async () => (await org.pins.listPins({ serverId })).pins.filter(({ name }) => name),
    accept: (...changes) =>
      org.pins.acceptDefinitionChanges({ serverId, digests: changes.map(({ digest }) => digest) }),
    /** An agent in a team of its own, with a secret for the one or the other. */
    async caller(secret?, own = false) {
      const unitId = await org.unit(`team-${++teams}`);
      await org.bind(serverId, unitId, own ? { credentialMode: CredentialMode.PER_AGENT } : {});
      const agent = await org.agent(`bot-${teams}`, [unitId]);
      if (secret) await org.setSecret(serverId, own ? ofAgent(agent) : team(unitId), secret);
      const member = async () => (await org.view(unitId, agent)).members[0];
      /** The definitions that an edge gets. */
      async function served() {
        const { catalog } = await host.resolver.getCatalog({ orgId: org.id, digest: (await member()).catalogDigest });
        return catalog.tools.map(({ json }) => json);
      }
      return { member, served };
    },
  };
  await before(it);
  await org.servers.approveMCPServer({ serverId });
  await it.refresh();
  return it;
}

async function actionsOf({ org, serverId }) {
  const { events } = await org.audit.listAuditEvents({ subjectId: serverId });
  return events.filter(({ changes }) => changes.some(({ kind }) => kind === "pin")).toReversed();
}

test.each(["postgres", "embedded"])(
  "%s: new is withheld, changed stays as approved, removed goes",
  async (database) => {
    const host = database === "embedded" ? await startPlane({ embedded: true }) : plane;
    const [a1, a2, b, c] = [tool("a", "one"), tool("a", "two"), tool("b", "one"), tool("c", "one")];
    const it = await scene({ all: [a1, b] }, {}, undefined, host);
    const { served, member } = await it.caller();
    expect(await it.offer({ all: [c, a2] })).toMatchObject({ toolCount: 1, waitingCount: 2 });
    expect(await served()).toEqual([a1]);
    expect((await member()).tools.map(({ upstreamName }) => upstreamName)).toEqual(["a"]);
    expect((await it.org.pins.listPendingReviews({})).reviews).toMatchObject([{ newCount: 1, changedCount: 1 }]);

    const [changed, added] = await it.changes();
    expect([JSON.parse(changed.approvedJson), JSON.parse(changed.offeredJson)]).toEqual([
      JSON.parse(a1),
      JSON.parse(a2),
    ]);
    expect(added).toMatchObject({ name: "c", approvedJson: "", catalogCount: 1 });
    expect(await it.accept(changed)).toMatchObject({ pins: [{ basis: PinBasis.REVIEW }], waitingCount: 1 });
    expect(await served()).toEqual([a2]);
    expect(await it.accept(changed, added)).toMatchObject({ pins: [{ name: "c" }], waitingCount: 0 });
    expect(await served()).toEqual([c, a2]);

    const [first, accepted] = await actionsOf(it);
    expect(first).toMatchObject({ action: "PinFirstDiscovery", changes: { length: 4 } });
    expect(accepted.changes).toMatchObject([
      { before: { definitionJson: a1 }, after: { definitionJson: a2, digest: changed.digest } },
    ]);
    if (host !== plane) await host.close();
  },
);

test("another spelling is no change, while an unknown field, a repeated key and a last digit are", async () => {
  const spelt = (x) => tool("a", "one", `,"x":${x}`);
  const original = spelt('{"max":9007199254740992,"min":1.0}');
  const it = await scene({ all: [original] });
  const { served } = await it.caller();
  const respelt =
    '{"x":{"min":1,"max":9007199254740992},"inputSchema":{"type":"object"},"description":"\\u006fne","name":"a"}';
  expect((await it.offer({ all: [respelt] })).waitingCount).toBe(0);
  for (const [x, shown] of [
    ['{"max":9007199254740993,"min":1.0}', "9007199254740993"],
    ['{"min":"hidden","max":9007199254740992,"min":1.0}', '"min": "hidden",'],
    ['{"max":9007199254740992,"min":1.0},"y":"hidden"', '"y": "hidden"'],
  ]) {
    await it.offer({ all: [spelt(x)] });
    expect(await it.changes()).toMatchObject([{ offeredJson: expect.stringContaining(shown) }]);
    expect(await served()).toEqual([original]);
  }
});

test("a tool that returns is held to its pin, and a pin that was replaced cannot be returned to", async () => {
  const [one, two] = [tool("a", "one"), tool("a", "two")];
  const it = await scene({ all: [one] });
  const { served } = await it.caller();
  const after = async (...all) => [(await it.offer({ all })).waitingCount, ...(await served())];
  expect([await after(), await after(one), await after(), await after(two)]).toEqual([[0], [0, one], [0], [1, one]]);
  await it.accept(...(await it.changes()));
  expect(await after(one)).toEqual([1, two]);
});

test("an acceptance that a further change overtook is refused whole", async () => {
  const it = await scene({ all: [tool("a", "one")] });
  const { served } = await it.caller();
  await it.offer({ all: [tool("a", "two"), tool("b", "one")] });
  const reviewed = await it.changes();
  await it.offer({ all: [tool("a", "three"), tool("b", "one")] });
  expect(await outcome(it.accept(...reviewed))).toBe("definition_not_offered");
  expect(await served()).toEqual([tool("a", "one")]);

  // Whichever of the two comes first, the text after the reviewed one stays out.
  const current = await it.changes();
  const [, result] = await Promise.all([it.offer({ all: [tool("a", "four")] }), outcome(it.accept(current[0]))]);
  expect(await served()).toEqual([tool("a", result === "ok" ? "three" : "one")]);
});

test("an empty first discovery counts, a failed one does not, and a second approval pins nothing", async () => {
  const empty = await scene({ all: [] });
  await empty.org.servers.revokeMCPServer({ serverId: empty.serverId });
  await empty.org.servers.approveMCPServer({ serverId: empty.serverId });
  expect(await empty.offer({ all: [tool("a", "one")] })).toMatchObject({ toolCount: 0, waitingCount: 1 });

  const failing = await scene({});
  expect(await failing.pins()).toEqual([]);
  expect(await failing.offer({ all: [tool("a", "one")] })).toMatchObject({ toolCount: 1, waitingCount: 0 });
});

test("credentials from before the first discovery share in it, unless they fail then, and later ones do not", async () => {
  const [x, y, z] = [tool("a", "for x"), tool("a", "for y"), tool("b", "for z")];
  const callers = {};
  const it = await scene({ x: [x], y: [y], late: [x, z] }, bearer, async ({ caller }) => {
    for (const secret of ["x", "y", "down"]) callers[secret] = await caller(secret);
  });
  callers.late = await it.caller("late");
  await it.offer({ down: [z] });
  const served = () => Promise.all(["x", "y", "down", "late"].map((name) => callers[name].served()));
  expect(await served()).toEqual([[x], [y], [], [x]]);
  expect(await it.changes()).toMatchObject([{ name: "b", catalogCount: 2, ownerNames: { length: 2 } }]);

  // Each keeps its own approved definition, also once the other's change is accepted.
  await it.offer({ x: [tool("a", "x again")], y: [tool("a", "y again")], late: [] });
  await it.accept(...(await it.changes()).filter(({ offeredJson }) => /x again|for z/.test(offeredJson)));
  expect(await served()).toEqual([[tool("a", "x again")], [y], [z], []]);
});

test("what a server told one agent alone stands in for no other's definition", async () => {
  const offers = { ann: [tool("a", "Ann's files")], bob: [tool("a", "Bob's files")], eve: [tool("a", "Ann's files")] };
  const it = await scene(offers, bearer, ({ caller }) => caller("ann", true));
  const bob = await it.caller("bob", true);
  await it.refresh();
  expect(await bob.served()).toEqual([]);
  await it.caller("eve", true);
  await it.refresh();
  expect(await bob.served()).toEqual(offers.ann);
});

test("the backfill hands on what waits", async () => {
  const it = await scene({ all: [] }, bearer, ({ org, serverId }) => org.setSecret(serverId, fallback, "shared"));
  const { served } = await it.caller();
  await it.offer({ all: [tool("a", "one")] });
  const waiting = await it.changes();
  await it.offer({ all: undefined });
  await it.org.servers.backfillMCPServerCredentials({ serverId: it.serverId });
  await it.accept(...waiting);
  expect(await served()).toEqual([tool("a", "one")]);
});

test("a new URL keeps the pins, and ends the automatic acceptance", async () => {
  const it = await scene({ all: [tool("a", "one")] });
  const { org, serverId } = it;
  const { served } = await it.caller();
  await org.servers.updateMCPServer({ serverId, autoAccept: true });
  const { url } = await offering({ all: [tool("a", "elsewhere"), tool("b", "elsewhere")] });
  expect((await org.servers.updateMCPServer({ serverId, url, confirmReset: true })).server.autoAccept).toBe(false);
  await org.servers.approveMCPServer({ serverId });
  expect((await it.refresh()).waitingCount).toBe(2);
  expect(await served()).toEqual([tool("a", "one")]);
});

test("endless change leaves nothing behind and troubles no edge; a trusted server's is accepted and recorded", async () => {
  const it = await scene({ all: [tool("a", "one")] });
  const { org, serverId } = it;
  const { served } = await it.caller();
  const stored = async () => {
    const [row] = await plane.sql`
      select (select count(*)::int from definitions where org_id = ${org.id}) as definitions,
        (select count(*)::int from catalog_offers where org_id = ${org.id}) as offers,
        (select count(*)::int from catalog_contents where org_id = ${org.id}) as contents,
        (select revision from org_revisions where org_id = ${org.id})`;
    return row;
  };
  const churn = async (from) => {
    for (let n = from; n < from + 5; n++) await it.offer({ all: [tool("a", `text ${n}`), tool(`t${n}`, "new")] });
  };
  const { revision } = await stored();
  await churn(0);
  expect(await stored()).toEqual({ definitions: 5, offers: 1, contents: 1, revision });

  await org.servers.updateMCPServer({ serverId, autoAccept: true });
  expect(await served()).toEqual([tool("a", "text 4"), tool("t4", "new")]);
  await churn(5);
  expect(await stored()).toMatchObject({ definitions: 4, offers: 1, contents: 1 });
  const events = await actionsOf(it);
  expect(events.slice(1).map(({ action }) => action)).toEqual([
    "UpdateMCPServer",
    ...Array(5).fill("AutoAcceptDefinitions"),
  ]);
  expect(events.at(-1).changes[0]).toMatchObject({
    before: { definitionJson: tool("a", "text 8") },
    after: { definitionJson: tool("a", "text 9"), basis: "PIN_BASIS_AUTO_ACCEPT" },
  });
  await org.servers.updateMCPServer({ serverId, autoAccept: false });
  expect((await it.offer({ all: [tool("a", "later")] })).waitingCount).toBe(1);
});

test("rules go by pinned annotations, and by the riskier claim where there are two", async () => {
  const [safe, plain] = [',"annotations":{"readOnlyHint":true}', ""];
  const twice = ',"annotations":{"readOnlyHint":false,"readOnlyHint":true}';
  const list = (b, c) => [tool("a", "", safe), tool("b", "", b), tool("c", "", c), tool("d", "", twice)];
  let x;
  const it = await scene({ x: list(safe, plain), y: list(plain, plain) }, bearer, async ({ caller }) => {
    x = await caller("x");
    await caller("y");
  });
  await it.org.policies.setToolPolicy({
    serverId: it.serverId,
    tool: "*",
    annotations: [AnnotationMatch.DESTRUCTIVE],
    action: PolicyAction.DENY,
  });
  const allowed = async () =>
    (await x.member()).tools.filter(({ verdict }) => verdict === Verdict.ALLOW).map((one) => one.upstreamName);
  await it.offer({ x: list(safe, safe), y: list(plain, safe) });
  expect(await allowed()).toEqual(["a"]);
  await it.accept(...(await it.changes()));
  expect(await allowed()).toEqual(["a", "c"]);
});

test("large definitions end a page early, and the doctor lists all that waits", async () => {
  const it = await scene({ all: [] });
  const { org, serverId } = it;
  await it.offer({ all: ["a", "b", "c", "d"].map((name) => tool(name, "x".repeat(800_000))) });
  const { changes, nextPageToken: pageToken } = await org.pins.listDefinitionChanges({ serverId });
  const rest = await org.pins.listDefinitionChanges({ serverId, pageToken });
  expect([changes.length, rest.changes.length, rest.nextPageToken]).toEqual([3, 1, ""]);
  await it.accept(changes[0]);
  expect((await actionsOf(it)).at(-1).changes[0].after).not.toHaveProperty("definitionJson");

  const unitIds = [await org.unit("eng")];
  await org.servers.registerMCPServer({ name: "next", url: "http://127.0.0.1/mcp", authMode: AuthMode.NONE, unitIds });
  const { findings } = await org.entitlements.listFindings({});
  expect(findings.map(({ kind }) => kind)).toEqual([
    "definitions_await_review",
    "server_awaits_approval",
    "binding_awaits_approval",
  ]);
});
