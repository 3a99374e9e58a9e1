import { decideEffective, serverAccessOf, unlistedTools } from "@teamgate/access";
import type { EntitlementService } from "@teamgate/api";
import { rungs } from "../../kernel/convert.ts";
import type { SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, pagePosition, pageSize, uuidShape } from "../../kernel/paging.ts";
import { isUndiscovered } from "../../model/agent-catalogs.ts";
import { loadModel } from "../../model/load-model.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { agentsNear } from "../../store/bindings/bindings.ts";
import { adminsAndAuditors } from "../../store/roles/roles.ts";
import { getServer } from "../../store/servers/servers.ts";
import { readDecisions } from "../discovery/first-use.ts";

export const callerRpcs: SomeRpcs<typeof EntitlementService, "listToolCallers"> = {
  listToolCallers: readDecisions({
    allow: adminsAndAuditors,
    async run({ sql }, request, _subject, want) {
      const { id } = await getServer(sql, request.serverId);
      const near = agentsNear(sql, sql`b.server_id = ${id} and b.status = 'approved'`);
      const query = sql`${selectAgents(sql)} where a.offboarded_at is null and a.id in (${near})`;
      const [lastName, lastId, lastIndex] = pagePosition(request, anyText, uuidShape, /^\d{1,3}$/);
      const size = pageSize(request);
      const from =
        lastName === undefined || lastId === undefined ? sql`true` : sql`(name, id) >= (${lastName}, ${lastId}::uuid)`;
      // An entry is an agent in one of its units, so a page may end within an agent, and the next begins with it.
      const agents = await sql<
        AgentRow[]
      >`select * from (${query}) listed where ${from} order by name, id limit ${size + 2}`;
      const entries = agents
        .flatMap((agent) => agent.unitIds.map((unitId, index) => ({ agent, unitId, index })))
        .filter(({ agent, index }) => agent.id !== lastId || index > Number(lastIndex));
      const { rows, nextPageToken } = cutPage(request, entries, size, ({ agent, index }) => [
        agent.name,
        agent.id,
        String(index),
      ]);
      const model = await loadModel(sql, {
        unitIds: agents.flatMap(({ unitIds }) => unitIds),
        serverIds: [id],
        agentIds: agents.map((agent) => agent.id),
      });
      const server = model.server(id);

      const callers = rows.flatMap(({ agent, unitId }) => {
        const access = serverAccessOf(model, server, unitId, agent);
        if (!access.identity) return [];
        want(model, access, agent);
        const tools = request.tool ? [request.tool] : [...server.tools, ...unlistedTools(access)];
        // A review must not miss an agent only because its first discovery is still to come.
        const undiscovered = isUndiscovered(model, access);
        const assumed = undiscovered ? { ...access, discovered: new Set([...server.tools, ...tools]) } : access;
        const decisions = new Map(tools.map((tool) => [tool, decideEffective(assumed, tool)]));
        const { allow, require_approval } = Object.groupBy(tools, (tool) => decisions.get(tool)?.verdict ?? "deny");
        const suspendedTools = tools.filter((tool) => decisions.get(tool)?.reason === "suspended");
        if (!(allow || require_approval || suspendedTools.length > 0 || (undiscovered && tools.length === 0)))
          return [];
        return {
          agentId: agent.id,
          agentName: agent.name,
          unitId,
          unitPath: model.unit(unitId).path,
          identityRung: rungs.value(access.identity.rung),
          bindingId: access.binding?.id,
          allowedTools: allow,
          approvalTools: require_approval,
          conditionalTools: tools.filter((tool) => decisions.get(tool)?.conditions),
          suspendedTools,
          through: [
            ...new Set(
              [...(allow ?? []), ...(require_approval ?? [])].flatMap((tool) => decisions.get(tool)?.through ?? []),
            ),
          ],
          delegated: server.delegated,
          undiscovered,
        };
      });
      return { callers, nextPageToken };
    },
  }),
};
