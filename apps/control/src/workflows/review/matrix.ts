import { serverAccessOf } from "@teamgate/access";
import { type EntitlementService, RouteKind, refusal } from "@teamgate/api";
import type { SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { findExposed } from "../../model/exposure.ts";
import { loadRoute } from "../../model/load-route.ts";
import { type AgentRow, getAgent, requireActive, selectAgents } from "../../store/agents/agents.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import { readableTeam } from "../../store/roles/readable-team.ts";
import { canRead } from "../../store/roles/roles.ts";
import { getServer } from "../../store/servers/servers.ts";
import { readDecisions } from "../discovery/first-use.ts";
import { entitlementOf } from "./entitlement.ts";
import { exposureMessage } from "./exposure.ts";
import { wantSamples } from "./samples.ts";

const maxAgents = 200;

export const matrixRpcs: SomeRpcs<typeof EntitlementService, "getTeamEntitlementMatrix"> = {
  getTeamEntitlementMatrix: readDecisions({
    allow: readableTeam,
    async run(tx, request, unit, want) {
      const { sql } = tx;
      const agent = request.agentId ? requireActive(await getAgent(sql, request.agentId)) : undefined;
      if (agent && !agent.unitIds.includes(unit.id)) {
        throw refusal("not_in_unit", `The agent is not directly in ${unit.path}, so that team's route refuses it.`);
      }
      const chosen = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const [afterServer = "", afterTool = ""] = pagePosition(request, anyText, anyText);
      const size = pageSize(request, 1000);
      const org = await getOrg(sql);
      const { model, gate } = await loadRoute(sql, { kind: RouteKind.TEAM, id: unit.id }, agent);

      const accesses = gate.servers
        .filter((server) => server.name >= afterServer && (!chosen || server.id === chosen.id))
        .map((server) => serverAccessOf(model, server, unit.id, agent));
      if (agent) for (const access of accesses) want(model, access, agent);
      else await wantSamples(sql, unit.id, accesses, want);

      const entries = accesses
        .values()
        .flatMap((access) => {
          const { server } = access;
          const tools = server.tools.values().filter((tool) => server.name > afterServer || tool > afterTool);
          return tools.map((tool) => entitlementOf(org, model, access, tool));
        })
        .take(size + 1)
        .toArray();
      const { rows, nextPageToken } = cutPage(request, entries, size, (entry) => [entry.serverName, entry.tool]);
      if (request.pageToken) return { entries: rows, nextPageToken };
      const agents = agent
        ? [agent]
        : await sql<AgentRow[]>`
            ${selectAgents(sql)} where a.id in (select agent_id from agent_units where unit_id = ${unit.id})
              and a.offboarded_at is null order by a.name limit ${maxAgents}`;
      const exposures = (await findExposed(sql, agents)).map((it) => exposureMessage(it, (own) => canRead(tx, own)));
      return { entries: rows, nextPageToken, exposures };
    },
  }),
};
