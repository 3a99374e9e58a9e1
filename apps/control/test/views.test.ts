import { Admission, PolicyAction, RouteKind, RouteStatus, Verdict } from "@teamgate/api";
import { bindServer, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import * as models from "../src/model/load-model.ts";
import { ofAgent, startPlane } from "./harness.ts";

let plane;
let upstream;

beforeAll(async () => {
  [plane, upstream] = await Promise.all([
    startPlane(),
    startUpstream({ era: "dual", json: true, tools: ["read", "write", "drop"] }),
  ]);
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

async function teamWithServers() {
  const org = await plane.newOrg();
  const unitId = (await org.orgs.createUnit({ name: "eng" })).unit.id;
  const bind = (name) => bindServer(org, { name, url: upstream.url, unitId, secret: `${name}-secret` });
  const [git, wiki] = [await bind("git"), await bind("wiki")];
  const route = { kind: RouteKind.TEAM, id: unitId };
  const ask = (agents, knownDigests = []) =>
    plane.resolver.resolveViews({ lookups: agents.map(({ apiKey }) => ({ route, agentToken: apiKey })), knownDigests });
  const deny = (serverId, tool, scope?) =>
    org.policies.setToolPolicy({ serverId, tool, scope, action: PolicyAction.DENY });
  return { org, git, wiki, route, ask, deny, agent: (name) => org.agent(name, [unitId]) };
}

const counts = ({ sharedViews, members, surfaces }) => [sharedViews.length, members.length, surfaces.length];
const secretsIn = ({ members }) => members.flatMap(({ credential }) => credential?.value ?? []);

test("a teammate costs no loading and no part, and one with a rule only the tool that differs", async () => {
  const { git, ask, deny, agent } = await teamWithServers();
  const first = await ask([await agent("first")]);
  expect(counts(first)).toEqual([1, 2, 2]);
  const loads = vi.spyOn(models, "loadModel");
  onTestFinished(() => loads.mockRestore());

  const [plain, ruled] = [await agent("plain"), await agent("ruled")];
  await deny(git.serverId, "drop", ofAgent(ruled));
  loads.mockClear();
  const reply = await ask([plain, ruled], [first.sharedViews[0].digest]);
  expect(loads).not.toHaveBeenCalled();
  expect(counts(reply)).toEqual([0, 0, 1]);
  expect(reply.answers.map(({ ownServers }) => ownServers.length)).toEqual([0, 1]);
  expect(reply.surfaces[0]).toMatchObject({
    baseDigest: first.sharedViews[0].surfaceDigests[0],
    tools: [{ upstreamName: "drop", verdict: Verdict.DENY }],
  });
});

test("after a write, only the parts that it changed are sent", async () => {
  const { git, wiki, ask, deny, agent } = await teamWithServers();
  const bot = await agent("bot");
  const [{ digest, memberDigests, surfaceDigests }] = (await ask([bot])).sharedViews;
  const known = [digest, ...memberDigests, ...surfaceDigests];
  await deny(git.serverId, "drop");
  expect(counts(await ask([bot], known))).toEqual([1, 0, 1]);
  await wiki.setSecret("rotated");
  expect(secretsIn(await ask([bot], known))).toEqual(["Bearer rotated"]);
});

test("a team's secret stays out of the reply unless one of its callers may use it", async () => {
  const { org, git, ask, agent } = await teamWithServers();
  const [narrow, plain] = [await agent("narrow"), await agent("plain")];
  await org.agents.setAgentTools({ agentId: narrow.id, allowlist: { entries: [{ serverId: git.serverId }] } });
  expect(secretsIn(await ask([narrow, plain]))).toEqual(["Bearer git-secret", "Bearer wiki-secret"]);
  expect(secretsIn(await ask([narrow]))).toEqual(["Bearer git-secret"]);
  expect(counts(await ask([{ apiKey: "" }, { apiKey: "tga_unknown" }]))).toEqual([0, 0, 0]);
});

test("one request about two orgs keeps them apart", async () => {
  const [one, other] = [await teamWithServers(), await teamWithServers()];
  const { apiKey: agentToken } = await one.agent("bot");
  const unknown = { kind: RouteKind.GROUP, id: one.route.id };
  const lookups = [other.route, unknown, one.route].map((route) => ({ route, agentToken }));
  const { answers, routes, members } = await plane.resolver.resolveViews({ lookups });
  expect(answers.map(({ route, admission }) => [routes[route].orgId, routes[route].status, admission])).toEqual([
    [other.org.id, RouteStatus.OPEN, Admission.UNAUTHENTICATED],
    ["", RouteStatus.NOT_FOUND, Admission.UNSPECIFIED],
    [one.org.id, RouteStatus.OPEN, Admission.ADMITTED],
  ]);
  expect(members.map(({ serverId }) => serverId)).toEqual([one.git.serverId, one.wiki.serverId]);
});

test("the routes of a deleted org are not found, although they were compiled", async () => {
  const { org, ask, agent } = await teamWithServers();
  const bot = await agent("bot");
  expect((await ask([bot])).routes).toMatchObject([{ status: RouteStatus.OPEN }]);
  await plane.operator.orgs.deleteOrg({ orgId: org.id, confirmName: (await org.orgs.getOrg({})).org.name });
  expect((await ask([bot])).routes).toMatchObject([{ status: RouteStatus.NOT_FOUND }]);
});

test("a secret that takes the version of one that a failover lost has another digest", async () => {
  const { org, git, ask, agent } = await teamWithServers();
  const bot = await agent("bot");
  const [{ digest, memberDigests }] = (await ask([bot])).sharedViews;
  await plane.sql`update credentials set version = version - 1 where server_id = ${git.serverId}`;
  await plane.sql`update instance set epoch = gen_random_uuid()`;
  await git.setSecret("new-secret");
  await org.servers.refreshMCPServerTools({ serverId: git.serverId });
  expect(secretsIn(await ask([bot], [digest, ...memberDigests]))).toContain("Bearer new-secret");
});
