import { decideTool, standingOf } from "@teamgate/access";
import type { EntitlementService } from "@teamgate/api";
import { type AgentRow, selectAgents } from "../agents/agents.ts";
import { adminsAndAuditors } from "../members/roles.ts";
import { agentsNear } from "../registry/bindings.ts";
import { getServer } from "../registry/servers.ts";
import { rungs } from "../rpc/convert.ts";
import { read, type SomeRpcs } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import { loadModel } from "./load-model.ts";

export const callerRpcs: SomeRpcs<typeof EntitlementService, "listToolCallers"> = {
  listToolCallers: read({
    awaitsDiscovery: true,
    allow: adminsAndAuditors,
    async run({ sql }, request) {
      const { id } = await getServer(sql, request.serverId);
      const near = agentsNear(sql, sql`b.server_id = ${id} and b.status = 'approved'`);
      const query = sql`${selectAgents(sql)} where a.offboarded_at is null and a.id in (${near})`;
      const { rows: agents, nextPageToken } = await listPage<AgentRow>(sql, request, "name", query);
      const model = await loadModel(sql, {
        unitIds: agents.flatMap(({ unitIds }) => unitIds),
        serverIds: [id],
        agentIds: agents.map((agent) => agent.id),
      });
      const server = model.server(id);
      const tools = request.tool ? [request.tool] : server.tools;

      const callers = agents.flatMap((agent) =>
        agent.unitIds.flatMap((unitId) => {
          const standing = standingOf(model, server, unitId, agent);
          const { allow, require_approval } = Object.groupBy(tools, (tool) => decideTool(standing, tool).verdict);
          if (!standing.identity || !(allow || require_approval)) return [];
          return {
            agentId: agent.id,
            agentName: agent.name,
            unitId,
            unitPath: model.unit(unitId).path,
            identityRung: rungs.value(standing.identity.rung),
            bindingId: standing.grant?.binding.id,
            allowedTools: allow,
            approvalTools: require_approval,
          };
        }),
      );
      return { callers, nextPageToken };
    },
  }),
};
