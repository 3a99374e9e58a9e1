import { actingUnit, exposedName, serverAccessOf } from "@teamgate/access";
import { type EntitlementService, type ExplainAccessRequest, refusal } from "@teamgate/api";
import type { SomeRpcs } from "../../kernel/declare.ts";
import { parseExampleArguments } from "../../model/explain-call.ts";
import { loadModel } from "../../model/load-model.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import { readableAgent, requireActive } from "../../store/agents/agents.ts";
import { contentsOf, unionOfTools } from "../../store/catalogs/catalogs.ts";
import { loadMarks } from "../../store/flows/marks.ts";
import { getOrg, type OrgRow } from "../../store/orgs/orgs.ts";
import { readableTeam } from "../../store/roles/readable-team.ts";
import { canRead } from "../../store/roles/roles.ts";
import { getServer } from "../../store/servers/servers.ts";
import { readDecisions } from "../discovery/first-use.ts";
import { entitlementOf } from "./entitlement.ts";
import { withFlows } from "./flow-step.ts";
import { withInspections } from "./inspection-step.ts";
import { recordingSteps } from "./recording-step.ts";
import { explainSteps } from "./steps.ts";

export const explainRpcs: SomeRpcs<typeof EntitlementService, "explainAccess"> = {
  explainAccess: readDecisions({
    async allow(tx, request) {
      const agent = await readableAgent(tx, request);
      if (request.unitId) await readableTeam(tx, request);
      return requireActive(agent);
    },
    async run(tx, request, agent, want) {
      const { sql } = tx;
      if (request.unitId && !agent.unitIds.includes(request.unitId)) {
        throw refusal("not_in_unit", `${agent.name} is not directly in that unit, so that team's route refuses it.`);
      }
      const args = parseExampleArguments(request.argumentsJson);
      const org = await getOrg(sql);
      const { serverId, tool: given } = await findTool(sql, org, request);
      const query = { unitIds: agent.unitIds, serverIds: [serverId], agentIds: [agent.id], nearMisses: true };
      const model = await loadModel(sql, query);
      const server = model.server(serverId);
      const marks = await loadMarks(sql, agent.id);
      const acting = actingUnit(model, server, agent);
      const explanations = (request.unitId ? [request.unitId] : agent.unitIds)
        .map((unitId) => model.unit(unitId))
        .filter((unit) => canRead(tx, unit))
        .map(async (unit) => {
          const access = serverAccessOf(model, server, unit.id, agent);
          want(model, access, agent);
          const isMeant = (name: string): boolean =>
            name === given || exposedName(server.name, name, org.maxToolNameLength) === request.tool;
          const [tool = given] = [...access.shapes].find(([, { name }]) => name && isMeant(name)) ?? [];
          const entitlement = entitlementOf(org, model, access, tool, args);
          const steps = [
            ...explainSteps(model, access, tool, args),
            ...(await recordingSteps(sql, model, access, tool)),
          ];
          return withInspections(sql, model, access, args, {
            unitId: unit.id,
            unitPath: unit.path,
            actingUnit: unit.id === acting,
            ...withFlows({ entitlement, steps }, access, args, marks),
          });
        });
      return { explanations: await Promise.all(explanations) };
    },
  }),
};

/** Takes an exposed name, or a bare one that only one server has. A tool never discovered is explained too. */
async function findTool(
  sql: Sql,
  org: OrgRow,
  request: ExplainAccessRequest,
): Promise<{ serverId: string; tool: string }> {
  if (request.serverId) return { serverId: (await getServer(sql, request.serverId)).id, tool: request.tool };

  const [, prefix = "", rest = ""] = /^([^_]+)__(.+)$/s.exec(request.tool) ?? [];
  const [named] = await sql<Columns<"servers", "id">[]>`select id from servers where name = ${prefix}`;
  if (named) {
    const tools = unionOfTools(await contentsOf(sql, [named.id]));
    const tool = tools.find((name) => exposedName(prefix, name, org.maxToolNameLength) === request.tool);
    return { serverId: named.id, tool: tool ?? rest };
  }
  const owners = await sql<Columns<"servers", "id" | "name">[]>`
    select id, name from servers
    where id in (select server_id from catalog_contents where ${request.tool} = any(tools)) order by name limit 10`;
  const [owner] = owners;
  if (owner && owners.length === 1) return { serverId: owner.id, tool: request.tool };
  if (!owner)
    throw refusal("not_found", "No server has such a tool. Name it as agents see it, like github__get_issue.");
  const names = owners.map(({ name }) => name).join(", ");
  throw refusal("invalid_request", `Several servers have that tool (${names}). Put SERVER__ in front of it.`);
}
