import { PolicyAction, ToolLabel } from "@teamgate/api";
import { startEdgeProcess } from "@teamgate/testkit/system";
import { afterAll } from "vitest";
import { startGateway } from "../protocol/gateway.ts";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

export const { PRIVATE, UNTRUSTED, OUTBOUND } = ToolLabel;
export const { ALLOW, DENY, REQUIRE_APPROVAL } = PolicyAction;
export const flowRule = { allServers: true, tool: "*", labels: [OUTBOUND], after: [PRIVATE, UNTRUSTED] };
const usual = { "*": [], file: [PRIVATE], page: [UNTRUSTED], post: [OUTBOUND], all: [PRIVATE, UNTRUSTED, OUTBOUND] };

/** A gateway with a second edge that shares nothing with the first but the control plane. */
export async function startFleet(...args: string[]) {
  const gateway = await startGateway(...args);
  const { system } = gateway;
  const { admin } = system;
  const startEdge = () => startEdgeProcess(system, ["--hold-wait-ms", "1"]);
  const second = await startEdge();
  afterAll(second.kill);

  /** A team under a flow rule, with a client of its agent at each edge. */
  async function stage({ era = "modern", upstream, script = {}, labels = {}, rule = {}, capabilities = {} } = {}) {
    const tools = { file: ok, page: ok, post: ok, all: ok, ...script.tools };
    const server = upstream ?? (await scriptedServer(era, { ...script, tools }));
    const team = await gateway.team({ a: server });
    const { a } = team.servers;
    for (const [tool, given] of Object.entries({ ...usual, ...labels })) {
      await admin.labels.setToolLabels({ serverId: a.serverId, tool, labels: given });
    }
    const setRule = (fields) =>
      admin.policies.setToolPolicy({ ...flowRule, action: REQUIRE_APPROVAL, scope: team.scope, ...fields });
    const policy = rule && (await setRule(rule)).policy;
    const at = (edgeUrl: string, url = team.url) =>
      rawClient(edgeUrl + new URL(url).pathname, team.token, era, { capabilities });
    const [one, two] = [await at(system.edgeUrl), await at(second.edgeUrl)];
    const call = async (client, tool, args = {}) => reasonIn(await client.call(a.tool(tool), { arguments: args }));
    const marks = async () => (await admin.flows.getAgentMarks(team)).marks.map(({ label }) => label);
    const ran = (tool) => server.got("tools/call").filter(({ params }) => params.name === tool).length;
    return { team, a, server, policy, setRule, at, one, two, call, marks, ran };
  }
  return { gateway, system, admin, second, startEdge, stage };
}
