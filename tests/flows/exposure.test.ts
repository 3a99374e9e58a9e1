import { PolicyAction, pages, Severity } from "@teamgate/api";
import { expect, test } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";
import { flowRule, OUTBOUND, PRIVATE, REQUIRE_APPROVAL, UNTRUSTED } from "./stage.ts";

const gateway = await startGateway();
const { admin } = gateway.system;

async function stage(labels, script = {}) {
  const team = await gateway.team({
    a: await scriptedServer("modern", { tools: { file: ok, page: ok, post: ok }, ...script }),
  });
  const { serverId, name } = team.servers.a;
  for (const [tool, given] of Object.entries(labels))
    await admin.labels.setToolLabels({ serverId, tool, labels: given });
  const paths = async () =>
    (await admin.flows.listExposures({ unitId: team.scope.value })).exposures.map(({ path }) =>
      path.map((it) => it.tool),
    );
  return { team, serverId, name, paths };
}
const preview = async (name, value) => (await admin.previews.previewWrite({ write: { case: name, value } })).impact;

test("an unlabelled tool counts as the worst that its hints allow", async () => {
  const definitions = {
    file: { annotations: { openWorldHint: false } },
    page: { annotations: { readOnlyHint: true } },
  };
  const { serverId } = await stage({}, { definitions });
  const all = [PRIVATE, UNTRUSTED, OUTBOUND];
  expect((await admin.labels.listToolLabels({ serverId })).tools).toMatchObject([
    { tool: "file", labels: [PRIVATE, UNTRUSTED], reviewed: false },
    { tool: "page", labels: all, suggested: [UNTRUSTED, OUTBOUND] },
    { tool: "post", labels: all, suggested: [OUTBOUND] },
  ]);
});

test("a server's resources are a source until * is labelled", async () => {
  const { serverId, paths } = await stage(
    { file: [], page: [], post: [OUTBOUND] },
    { capabilities: { resources: {} } },
  );
  expect(await paths()).toEqual([["", "", "post"]]);
  await admin.labels.setToolLabels({ serverId, tool: "*" });
  expect(await paths()).toEqual([]);
});

test("where * is outbound, a server's resources are a way out until a rule covers all its tools", async () => {
  const labels = { "*": [OUTBOUND], file: [PRIVATE], page: [UNTRUSTED], post: [] };
  const { team, paths } = await stage(labels, { capabilities: { resources: {} } });
  const rule = { ...flowRule, action: REQUIRE_APPROVAL, scope: team.scope };
  await admin.policies.setToolPolicy({ ...rule, tool: "post" });
  expect(await paths()).toEqual([["file", "page", ""]]);
  await admin.policies.setToolPolicy(rule);
  expect(await paths()).toEqual([]);
});

test("the matrix, doctor and previews show a path, and a rule closes it", async () => {
  const { team, serverId, name, paths } = await stage({ file: [PRIVATE], page: [], post: [OUTBOUND] });
  expect(await paths()).toEqual([]);
  const opening = { serverId, tool: "page", labels: [UNTRUSTED] };
  const sentence = expect.stringContaining(`untrusted text with page on ${name}, and send data out with post`);
  expect(await preview("setLabels", opening)).toMatchObject({ widens: true, loosenings: [], newPaths: [sentence] });

  await admin.labels.setToolLabels(opening);
  expect(await paths()).toEqual([["file", "page", "post"]]);
  const matrix = await admin.entitlements.getTeamEntitlementMatrix({ unitId: team.scope.value });
  expect(matrix.exposures).toMatchObject([{ agentId: team.agentId, openTools: 1 }]);
  const { findings } = await admin.entitlements.listFindings({});
  expect(findings.find(({ subjectId }) => subjectId === team.agentId)).toMatchObject({
    severity: Severity.WARNING,
    message: sentence,
  });

  const rule = { ...flowRule, action: REQUIRE_APPROVAL, scope: team.scope };
  expect(await preview("setPolicy", rule)).toMatchObject({ widens: false, newPaths: [] });
  const { policy } = await admin.policies.setToolPolicy(rule);
  expect(await paths()).toEqual([]);
  const { explanation } = await admin.teamViews.explainTeamAccess({ unitId: team.scope.value, serverId, tool: "post" });
  expect(explanation.steps.find(({ step }) => step === "flow").notes.join()).toContain("after private and untrusted");
  expect(await preview("deletePolicy", { policyId: policy.id })).toMatchObject({ widens: true, newPaths: [sentence] });
  expect(await preview("setPolicy", { ...rule, quietSeconds: 5, replacePolicyId: policy.id })).toMatchObject({
    widens: true,
  });
  await admin.policies.setToolPolicy({ ...rule, monitor: true, replacePolicyId: policy.id });
  expect(await paths()).toHaveLength(1);
});

test("an org file has labels and flow rules, and can assert that no path exists", async () => {
  const { team, name } = await stage({ post: [OUTBOUND] });
  const exported = async () => JSON.parse((await admin.orgFile.getOrgFile({})).orgJson);
  const unit = (await admin.orgs.getUnit({ unitId: team.scope.value })).unit.path;
  const { credential, ...binding } = (await exported()).servers[name].bindings[unit];
  const server = { ...(await exported()).servers[name], bindings: { [unit]: binding } };
  expect(server.labels).toEqual({ post: ["outbound"] });
  const labels = { "*": ["private", "untrusted"], "po*": ["outbound"] };
  const file = { version: 1, servers: { [name]: { ...server, labels } }, assert_no_exposure: [{ unit }] };
  async function apply(content) {
    const proposal = { orgJson: JSON.stringify(content) };
    const { plan } = await admin.orgFile.planOrgFile({ proposal });
    await admin.orgFile.applyOrgFile({ proposal, planDigest: plan.digest });
    return plan;
  }
  await expect(apply(file)).rejects.toThrow(/assert_no_exposure.*does not hold/);

  const rule = {
    server: "*",
    unit,
    tool: "*",
    labels: ["outbound"],
    after: ["private", "untrusted"],
    quiet_seconds: 600,
    action: "deny",
  };
  await apply({ ...file, rules: [rule] });
  expect((await exported()).servers[name].labels).toEqual(labels);
  expect((await exported()).rules).toContainEqual(rule);
  expect((await apply({ ...file, rules: [rule] })).changes).toEqual([]);
});

test("doctor names each exposed agent once at any page size, whatever sets an agent apart from its team", async () => {
  const open = await stage({ file: [PRIVATE], page: [UNTRUSTED], post: [OUTBOUND] });
  const harmless = await stage({ "*": [] });
  const [inOpen, inHarmless] = [open, harmless].map(({ team }) => team.scope.value);
  const register = async (name, unitIds, allowlist) =>
    (await admin.agents.registerAgent({ name, unitIds, allowlist })).agent.id;
  const deny = (value, serverId) =>
    admin.policies.setToolPolicy({
      serverId,
      tool: "post",
      action: PolicyAction.DENY,
      scope: { case: "agentId", value },
    });
  const [first, second] = [
    await register("first", [inOpen, inHarmless]),
    await register("second", [inHarmless, inOpen]),
  ];
  const [deniedHere, deniedElsewhere] = [await register("here", [inOpen]), await register("elsewhere", [inOpen])];
  await deny(deniedHere, open.serverId);
  await deny(deniedElsewhere, harmless.serverId);
  const listed = await register("listed", [inOpen], { entries: [{ serverId: open.serverId, tool: "file" }] });
  const exposed = [open.team.agentId, first, second, deniedElsewhere];
  const ours = [...exposed, harmless.team.agentId, deniedHere, listed];

  for (const pageSize of [1, 3, 1000]) {
    const found = [];
    for await (const { findings } of pages((pageToken) => admin.entitlements.listFindings({ pageSize, pageToken }))) {
      found.push(...findings.flatMap(({ kind, subjectId }) => (kind === "exposed_agent" ? subjectId : [])));
    }
    expect(found.filter((id) => ours.includes(id)).sort()).toEqual(exposed.toSorted());
  }
});

// Last, since its agents would crowd the examples of any later preview.
test("a label that opens a path widens, also behind an agent with its own rule or many kinds of agent", async () => {
  const { team, serverId } = await stage({ file: [PRIVATE], page: [], post: [OUTBOUND] });
  const opening = { serverId, tool: "page", labels: [UNTRUSTED] };
  const unitIds = [team.scope.value];
  const { agent } = await admin.agents.registerAgent({ name: "a-ruled", unitIds });
  const scope = { case: "agentId", value: agent.id };
  await admin.policies.setToolPolicy({ ...flowRule, action: REQUIRE_APPROVAL, scope });
  expect(await preview("setLabels", opening)).toMatchObject({ widens: true, newPaths: [expect.any(String)] });

  for (let n = 0; n < 200; n++) {
    await admin.agents.registerAgent({
      name: `a-${n}`,
      unitIds,
      allowlist: { entries: [{ serverId, tool: `t${n}` }] },
    });
  }
  expect(await preview("setLabels", opening)).toMatchObject({ widens: true });
  expect(await preview("setLabels", { ...opening, labels: [] })).toMatchObject({ widens: false });
});
