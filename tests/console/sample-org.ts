// An org as a company might have it, for the tests of every page and for the README's picture.
import { AuthMode, CredentialMode, OrgRole, PolicyAction, UnitRole, Visibility } from "@teamgate/api";
import { connectClient, startUpstream } from "@teamgate/testkit";

const catalogs = {
  github: "create_issue create_pull_request delete_repository get_file_contents merge_pull_request search_code",
  grafana: "list_alerts query_metrics silence_alert",
  handbook: "get_page search_code",
  jira: "add_comment delete_project search_issues",
  pagerduty: "list_incidents",
  salesforce: "get_account",
};

/** For the servers that `register` starts. */
export function orgBuilder(admin) {
  const upstreams = [];
  return {
    unit: async (name, parentId?) => (await admin.orgs.createUnit({ name, parentId })).unit.id,
    async server(name, upstreamOptions, { approve = true, ...settings } = {}) {
      const upstream = await startUpstream({ era: "dual", json: true, ...upstreamOptions });
      upstreams.push(upstream);
      const { server } = await admin.servers.registerMCPServer({
        name,
        url: upstream.url,
        authMode: AuthMode.NONE,
        ...settings,
      });
      if (approve) await admin.servers.approveMCPServer({ serverId: server.id });
      return server.id;
    },
    async bind(serverId, unitId, settings = {}) {
      const { binding } = await admin.servers.createMCPServerBinding({ serverId, unitId, ...settings });
      await admin.servers.approveMCPServerBinding({ bindingId: binding.id });
    },
    close: () => Promise.all(upstreams.map((upstream) => upstream.close())),
  };
}

export async function buildSampleOrg(system) {
  const { admin } = system;
  const build = orgBuilder(admin);
  await admin.orgs.updateOrg({ name: "Acme Corp" });
  const [eng, sales] = [await build.unit("engineering"), await build.unit("sales")];
  const [platform, sre] = [await build.unit("platform", eng), await build.unit("sre", eng)];
  await build.unit("payments", platform);

  async function person(name, orgRole, units = []) {
    const { member } = await admin.members.createMember({ name, orgRole, units });
    return { id: member.id, ...system.as((await admin.members.createMemberToken({ memberId: member.id })).token) };
  }
  const people = {
    admin: await person("org-admin", OrgRole.ADMIN),
    auditor: await person("security-auditor", OrgRole.AUDITOR),
    manager: await person("platform-lead", OrgRole.NONE, [{ unitId: platform, role: UnitRole.MANAGER }]),
    member: await person("platform-developer", OrgRole.NONE, [{ unitId: platform, role: UnitRole.MEMBER }]),
  };

  const server = (name, description, settings = {}) =>
    build.server(name, { tools: catalogs[name].split(" ") }, { description, authMode: AuthMode.BEARER, ...settings });
  const github = await server("github", "Repositories, issues and pull requests");
  const grafana = await server("grafana", "Dashboards and alerts");
  const handbook = await server("handbook", "The company handbook", { authMode: AuthMode.NONE });
  const jira = await server("jira", "Tickets");
  const pagerduty = await server("pagerduty", "Incidents and on-call");
  await server("salesforce", "Accounts", { approve: false, unitIds: [sales] });
  await build.bind(github, eng);
  await build.bind(grafana, sre, { visibility: Visibility.SHARED_SIBLINGS });
  await build.bind(handbook, sales);
  await build.bind(jira, platform, { credentialMode: CredentialMode.PER_AGENT, requirePerAgent: true });
  await people.member.servers.createMCPServerBinding({ serverId: pagerduty, unitId: platform });

  const agent = async (name, entries?) =>
    admin.agents.registerAgent({ name, unitIds: [platform], allowlist: entries && { entries } });
  const agents = [
    await agent("claude-code"),
    await agent(
      "code-review",
      ["get_file_contents", "search_code"].map((tool) => ({ serverId: github, tool })),
    ),
    await agent("on-call", [{ serverId: grafana }, { serverId: jira }]),
    await agent("release-bot"),
    await agent("triage-bot"),
  ];
  const [unit, ofAgent] = [
    (value) => ({ case: "unitId", value }),
    ({ agent }) => ({ case: "agentId", value: agent.id }),
  ];
  const secret = { case: "bearerToken", value: "sample-secret" };
  for (const [serverId, scope] of [
    [github, unit(eng)],
    [grafana, unit(sre)],
    [jira, ofAgent(agents[0])],
    [jira, ofAgent(agents[2])],
  ]) {
    await admin.servers.setMCPServerCredential({ serverId, scope, secret });
  }
  const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
  for (const [by, serverId, tool, action, scope] of [
    [people.admin, github, "delete_*", DENY],
    [people.admin, jira, "delete_*", DENY],
    [people.admin, grafana, "silence_alert", REQUIRE_APPROVAL, unit(sre)],
    [people.manager, github, "merge_pull_request", REQUIRE_APPROVAL, unit(platform)],
    [people.manager, github, "merge_pull_request", ALLOW, ofAgent(agents[3])],
    [people.manager, github, "*_pull_request", DENY, ofAgent(agents[4])],
  ]) {
    await by.policies.setToolPolicy({ serverId, tool, action, scope });
  }
  const { group } = await admin.groups.createMCPProxyGroup({ name: "research", serverIds: [github, handbook] });
  await admin.groups.createMCPProxyGroup({ name: "operations", serverIds: [grafana, jira] });
  for (const serverId of [github, grafana, handbook, jira]) await admin.servers.refreshMCPServerTools({ serverId });

  /** Calls tools as the first agent. Refusals are part of the picture. */
  async function call(...names) {
    const client = await connectClient(`${system.edgeUrl}/mcp/team/${platform}`, agents[0].apiKey);
    for (const name of names) await client.callTool({ name }).catch(() => {});
    await client.close();
  }
  await call(
    "github__search_code",
    "github__search_code",
    "grafana__query_metrics",
    "github__delete_repository",
    "jira__add_comment",
  );

  /** Calls a tool that needs approval. */
  async function merge(args) {
    const client = await connectClient(`${system.edgeUrl}/mcp/team/${platform}`, agents[0].apiKey);
    return client.callTool({ name: "github__merge_pull_request", arguments: args }).finally(() => client.close());
  }
  const held = await merge({
    repository: "acme/billing",
    pullNumber: 4127,
    method: "squash",
    title: "Retry\u200b payouts",
  });
  const { heldCallId } = held._meta["teamgate/heldCall"];

  await admin.inspections.setDetector({ name: "projects", words: ["bluebird", "night owl"] });
  await admin.inspections.setInspection({ detectors: ["secrets", "projects"], direction: 2, action: 2 });
  await admin.budgets.setBudget({ calls: 600, windowSeconds: 60, perAgent: true });
  const ofPlatform = { case: "unitId", value: platform };
  await admin.budgets.setBudget({
    scope: ofPlatform,
    serverId: github,
    tool: "create_*",
    calls: 50,
    windowSeconds: 3600,
  });

  const agentIds = agents.map(({ agent }) => agent.id);
  const paths = pathsOf({
    platform,
    github,
    jira,
    agentIds,
    groupId: group.id,
    managerId: people.manager.id,
    heldCallId,
  });
  return { ...build, people, paths, merge, ids: { sales, grafana } };
}

function pathsOf({ platform, github, jira, agentIds, groupId, managerId, heldCallId }) {
  const team = `/teams/${platform}`;
  return {
    overview: "/",
    teams: "/teams",
    team,
    guardrails: `${team}?server=${github}`,
    binding: `${team}?server=${jira}&tab=Binding`,
    credential: `${team}?server=${github}&tab=Credential`,
    explanation: `${team}?of=${github}&explain=merge_pull_request&for=${agentIds[4]}`,
    registry: "/servers",
    server: `/servers/${github}`,
    "server-bindings": `/servers/${github}?tab=Bindings`,
    "server-guardrails": `/servers/${github}?tab=Guardrails`,
    "server-credentials": `/servers/${jira}?tab=Credentials`,
    approvals: "/approvals",
    "held-calls": "/held-calls",
    "held-call": `/held-calls/${heldCallId}`,
    webhook: "/held-calls?tab=Webhook",
    agents: "/agents",
    agent: `/agents/${agentIds[3]}`,
    wizard: `/agents/new?team=${platform}`,
    budgets: "/budgets",
    inspections: "/inspections",
    groups: "/groups",
    group: `/groups/${groupId}`,
    members: "/members",
    member: `/members/${managerId}`,
    calls: "/audit",
    changes: "/audit?tab=Changes",
  };
}

export const pageNames = Object.keys(pathsOf({ agentIds: [] }));
