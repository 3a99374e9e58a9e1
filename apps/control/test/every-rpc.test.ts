import { randomUUID } from "node:crypto";
import { OrgRole, PolicyAction, Transport } from "@teamgate/api";
import { mintToken } from "@teamgate/secret";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  isForEdges,
  isForOperators,
  isId,
  isRead,
  leavesOf,
  methods,
  requestFor,
  unfiltered,
  variants,
} from "./every-rpc-requests.ts";
import { startStage } from "./every-rpc-stage.ts";
import { offerMore, prepare } from "./every-rpc-world.ts";
import { bearer } from "./harness.ts";
import { furnishIdentity } from "./identity-world.ts";

// Who may make a call besides an admin. Whatever is not named here is for admins alone, or, if it reads, auditors too.
const words = (text) => text.trim().split(/\s*,\s*/);
const anyone = words(`WhoAmI, GetOrg, GetUnit, ListUnits, GetMCPServer, ListMCPServers, GetMCPProxyGroup,
  ListMCPProxyGroups, GetOrgVersion, ListDetectors`);
/** Lists that anyone may ask for, and that hold only what concerns the caller's own units. */
const filtered = words(
  "ListExposures, ListInspections, ListRecordings, ListToolOverrides, ListSuspensions, ListHeldCalls, ListBudgets, ListAgents, ListMCPServerBindings, ListMCPServerCredentials, ListToolPolicies",
);
const anyManager = words(
  "GetOrgFile, PlanOrgFile, ApplyOrgFile, ListMCPServerTools, ListMCPServerCatalogs, ListMCPServerOperations, GetMCPServerDocument, ListTrustedIssuers",
);
const unitMembers =
  words(`GetInspection, GetAgentMarks, GetToolOverride, GetCompactMode, GetAgent, ListAgentKeys, GetMCPServerBinding, GetToolPolicy, RegisterMCPServer, InspectRoute,
  GetTeamEntitlementMatrix, ExplainAccess, ListAgentOAuthClients, ListIssuerMappings, ListTeamServers,
  ListTeamGuardrails, GetEntitlementGrid, ExplainTeamAccess`);
const managers =
  words(`Suspend agentId, Suspend unitId, Resume, SetBudget unitId, SetBudget agentId, DeleteBudget, SetCompactMode,
  CreateUnit, CreateMCPServerBinding, UpdateMCPServerBinding, ApproveMCPServerBinding,
  RejectMCPServerBinding, RevokeMCPServerBinding, DeleteMCPServerBinding, SetMCPServerCredential unitId,
  SetMCPServerCredential agentId, DeleteMCPServerCredential unitId, DeleteMCPServerCredential agentId,
  SetToolPolicy unitId, SetToolPolicy agentId, DeleteToolPolicy, PromoteToolPolicy, ReadPayload, GetMonitorReport,
  RegisterAgent, UpdateAgent, SetAgentUnits,
  RemoveAgentFromUnit, SetAgentTools, CreateAgentKey, RevokeAgentKey, OffboardAgent, ListCallRecords,
  ListNewCallRecords, GetCallOverview,
  CreateAgentOAuthClient, RevokeAgentOAuthClient, CreateIssuerMapping, DeleteIssuerMapping, ConnectMCPServer,
  GetHeldCall, ApproveHeldCall, RejectHeldCall,
  SetInspection unitId, SetInspection agentId, DeleteInspection,
  ClearAgentMarks, SetToolOverride, DeleteToolOverride, PreviewWrite`);

const among =
  (...lists) =>
  ({ label }) =>
    lists.flat().some((entry) => `${label} `.startsWith(`${entry} `));
const roles = {
  "a member with no role": { has: () => ({}), may: among(anyone, filtered) },
  "a manager of another unit": {
    has: (world) => ({ manages: [world.otherUnitId] }),
    may: among(anyone, filtered, anyManager),
  },
  "a member of the unit": {
    has: ({ values }) => ({ memberOf: [values.unitId] }),
    may: among(anyone, filtered, unitMembers),
  },
  "a manager above the unit": {
    has: ({ values }) => ({ manages: [values.parentId] }),
    may: among(anyone, filtered, anyManager, unitMembers, managers),
  },
  "an auditor": {
    has: () => ({ orgRole: OrgRole.AUDITOR }),
    may: ({ method }) =>
      method.name === "ReadPayload" || (isRead(method) && !isForOperators(method) && method.name !== "PreviewWrite"),
  },
  "an admin who is no operator": {
    has: () => ({ orgRole: OrgRole.ADMIN }),
    may: ({ method }) => !isForOperators(method),
  },
};

let stage;
let world;
let foreign;
let badTokens;
const tokens = {};

beforeAll(async () => {
  stage = await startStage();
  [world, foreign] = [await stage.newWorld(), await stage.newWorld()];
  const { org } = world;
  for (const place of [world, foreign]) await prepare({ name: "RevokeConsent" }, place, stage.plane);
  for (const place of [world, foreign]) await prepare({ name: "GetHeldCall" }, place, stage.plane);
  for (const place of [world, foreign]) await prepare({ name: "Resume" }, place, stage.plane);
  for (const [role, { has }] of Object.entries(roles)) tokens[role] = (await org.member(role, has(world))).token;

  const [revoked, expired, deleted] = await Promise.all(
    ["revoked", "expired", "deleted"].map((name) => org.member(name, { orgRole: OrgRole.ADMIN })),
  );
  const edge = await stage.plane.operator.instance.createEdgeToken({ name: "revoked" });
  // Each works once first, so that a cache of good tokens would show.
  for (const member of [revoked, expired, deleted]) await member.members.whoAmI({});
  await stage.plane.as(edge.token).resolver.resolveViews({});
  await org.members.revokeMemberToken({ tokenId: revoked.tokenId });
  await org.members.deleteMember({ memberId: deleted.id });
  await stage.plane.sql`update member_tokens set expires_at = now() where id = ${expired.tokenId}`;
  await stage.plane.operator.instance.revokeEdgeToken({ edgeTokenId: edge.edgeToken.id });
  const unknown = ["member", "edge"].map((kind) => mintToken(kind).reveal());
  badTokens = [world.agent.apiKey, revoked.token, expired.token, deleted.token, edge.token, "nonsense", ...unknown];
});
afterAll(() => stage.close());

/** Makes a call, and returns its reply with the events that it added to the log of the caller's org. */
async function audited(method, token, request, { org }) {
  const { sql, adminToken } = stage.plane;
  const orgId = token === adminToken ? sql`(select home from instance)` : org.id;
  const [head] = await sql`select max(arrival) as arrival from audit_events where org_id = ${orgId}`;
  const reply = await stage.call(method, token, request);
  const events = await sql`
    select action, outcome, reason, member_name as actor from audit_events
    where org_id = ${orgId} and arrival > ${head.arrival} and action <> 'PinFirstDiscovery'`;
  return { ...reply, events: [...events] };
}

test("the lists above name only calls that exist", () => {
  const entries = [anyone, filtered, anyManager, unitMembers, managers].flat();
  expect(entries.filter((entry) => !variants.some(among([entry])))).toEqual([]);
});

describe.each(variants.map((variant) => [variant.label, variant]))("%s", (_, variant) => {
  const { method } = variant;

  test("succeeds for the weakest role that may call it, and is audited if it writes", async () => {
    const writes = !isRead(method) && !isForEdges(method);
    const place = writes ? await stage.scratchWorld() : world;
    await prepare(method, place, stage.plane);
    const weakest = writes && Object.values(roles).find(({ may }) => may(variant));
    const token = weakest
      ? (await place.org.member("weakest", weakest.has(place))).token
      : stage.tokenFor(method, place);
    if (method.name === "ApplyOrgFile") {
      const proposal = { orgJson: place.values.orgJson, prune: true };
      place.values.planDigest = (await stage.plane.as(token).orgFile.planOrgFile({ proposal })).plan.digest;
    }
    const { reason, text, events } = await audited(method, token, requestFor(variant, place), place);
    expect(reason, text).toBe("ok");
    expect(events).toMatchObject(writes ? [{ action: method.name, outcome: "done" }] : []);
  });

  test("refuses no token, an agent's key, the wrong kind, and revoked, expired and unknown tokens", () =>
    stage.changingNothing(async () => {
      const request = requestFor(variant, world);
      expect((await stage.call(method, undefined, request)).reason).toBe("token_missing");
      for (const token of [...badTokens, isForEdges(method) ? stage.plane.adminToken : stage.plane.edgeToken]) {
        expect((await stage.call(method, token, request)).reason).toBe("token_invalid");
      }
    }));

  if (isForEdges(method)) return;

  test("refuses each role that is too weak, and audits that", () =>
    stage.changingNothing(async () => {
      for (const [role, { may }] of Object.entries(roles)) {
        if (may(variant) && !isRead(method)) continue;
        const { reason, events } = await audited(method, tokens[role], requestFor(variant, world), world);
        expect.soft(reason, role).toBe(may(variant) ? "ok" : "role_required");
        const refusal = { action: method.name, outcome: "refused", reason, actor: role };
        expect(events, role).toMatchObject(reason === "ok" ? [] : [refusal]);
      }
    }));

  if (isForOperators(method)) return;

  test("answers another org's id exactly as it does an unknown one", () =>
    stage.changingNothing(async () => {
      const theirs = leavesOf(method.input, requestFor(variant, foreign));
      for (const [n, { field, put }] of leavesOf(method.input, requestFor(variant, world)).entries()) {
        if (!isId(field)) continue;
        const unknown = await stage.call(method, world.org.token, put(randomUUID()));
        const { events, ...reply } = await audited(method, world.org.token, put(theirs[n].value), world);
        expect(reply, field.name).toEqual(unknown);
        if (!method.name.startsWith("List")) expect(reply.reason, field.name).toBe("not_found");
        if (!isRead(method)) expect(events).toMatchObject([{ outcome: "refused", reason: "not_found" }]);

        const weak = (id) => stage.call(method, tokens["a member with no role"], put(id));
        expect(await weak(theirs[n].value), field.name).toEqual(await weak(randomUUID()));
      }
    }));
});

const listsOf = (method) => method.output.fields.filter(({ fieldKind }) => fieldKind === "list");
const firstVariant = (method) => variants.find((variant) => variant.method === method);
const wholeList = (method, place) => unfiltered(method, requestFor(firstVariant(method), place));

test("no read that an outsider may make names the unit's things, and none names another org's", async () => {
  const own = ["agentId", "bindingId", "policyId", "budgetId", "inspectionId", "overrideId", "keyId", "tokenId"].map(
    (name) => world.values[name],
  );
  for (const method of methods.filter((it) => isRead(it) && !isForEdges(it) && !isForOperators(it))) {
    const named = async (token, ids) => {
      const { text } = await stage.call(method, token, wholeList(method, world));
      return ids.filter((id) => text.includes(id));
    };
    expect(
      await named(world.org.token, [foreign.org.id, foreign.otherUnitId, foreign.secondUnitId]),
      method.name,
    ).toEqual([]);
    for (const role of ["a member with no role", "a manager of another unit"]) {
      expect.soft(await named(tokens[role], own), `${method.name} for ${role}`).toEqual([]);
    }
  }
});

describe("paging", () => {
  const paged = methods.filter(({ input }) => input.field.pageToken);

  test("every read that returns a list is paged, unless a limit on one thing bounds the list", () => {
    const unpaged = methods.filter((method) => isRead(method) && listsOf(method).length > 0 && !paged.includes(method));
    expect(unpaged.map(({ name }) => name).sort()).toEqual([
      "ExplainAccess",
      "GetAgentMarks",
      "GetCallOverview",
      "GetMCPProxyGroup",
      "GetMarks",
      "GetMonitorReport",
      "ListNewCallRecords",
      "ListToolLabels",
    ]);
  });

  test("paging by one gives what one page gives", async () => {
    const place = await stage.newWorld();
    const { org, values } = place;
    await org.agent("second", [values.unitId]);
    await org.agents.createAgentKey({ agentId: values.agentId });
    await org.members.createMemberToken({ memberId: values.memberId });
    await org.groups.createMCPProxyGroup({ name: "empty" });
    await org.policies.setToolPolicy({ serverId: values.serverId, tool: "*", action: PolicyAction.ALLOW });
    await org.budgets.setBudget({ calls: 1, windowSeconds: 1 });
    await org.recordings.setRecording({ direction: 2 });
    await org.inspections.setInspection({ detectors: ["emails"], direction: 1, action: 1 });
    await org.inspections.setDetector({ name: "other", words: ["word"] });
    await org.overrides.setToolOverride({ serverId: values.serverId, tool: "other", description: "Shaped" });
    for (const tool of ["x", "y"])
      await org.suspensions.suspend({ target: { case: "serverId", value: values.serverId }, tool, reason: "why" });
    await org.bind(await org.server("keyless", values.url, bearer), values.unitId);
    const changing = await org.server("changing", values.url, bearer);
    await org.bind(changing, values.unitId);
    for (const serverId of [changing, values.serverId]) await offerMore(org, { ...values, serverId });
    await prepare({ name: "GetHeldCall" }, place, stage.plane);
    await furnishIdentity(org, { ...values, secret: "other", subject: "other" });
    await org.identity.createIssuerMapping(values);
    for (const _ of [1, 2]) await prepare({ name: "RevokeConsent" }, place, stage.plane);
    for (const _ of [1, 2]) await stage.plane.operator.instance.rotateSigningKey({ immediately: false });
    await prepare({ name: "RotateRootKey" }, place, stage.plane);
    await stage.plane.operator.instance.rotateRootKey(values);
    const openapi = { document: "openapi: 3.1.0\npaths: {/: {get: {}, put: {}}}" };
    const restId = await org.server("rest", values.url, { transport: Transport.OPENAPI, openapi });

    for (const method of paged) {
      const own = { ListMCPServerOperations: { serverId: restId }, ListUnits: { unitIds: [] } }[method.name];
      const leased = method.name === "ListEdges" ? [randomUUID(), randomUUID()] : [];
      for (const edgeId of leased) await stage.plane.resolver.sync({ edgeId, url: values.url });
      // The matrix's exposures come whole, with its first page, and units have summaries only on request.
      const { jsonName } = listsOf(method).at(["GetTeamEntitlementMatrix", "ListUnits"].includes(method.name) ? 0 : -1);
      const fetchPage = async (paging) =>
        (await stage.call(method, stage.tokenFor(method, place), { ...wholeList(method, place), ...own, ...paging }))
          .body;
      async function readBothWays() {
        const whole = await fetchPage({ pageSize: 1000 });
        expect(whole[jsonName]?.length ?? 0, method.name).toBeGreaterThan(1);
        const entries = [];
        for (let page = { nextPageToken: "" }; page.nextPageToken !== undefined && entries.length <= 1000; ) {
          page = await fetchPage({ pageSize: 1, pageToken: page.nextPageToken });
          expect(page[jsonName]?.length ?? 0, method.name).toBeLessThan(2);
          entries.push(...(page[jsonName] ?? []));
        }
        expect(entries, method.name).toEqual(whole[jsonName]);
      }
      // A timed checkpoint or a discovery can add to a list between two reads.
      await readBothWays().catch(readBothWays).catch(readBothWays);
      for (const edgeId of leased) await stage.plane.resolver.releaseLease({ edgeId });
    }
  });
});
