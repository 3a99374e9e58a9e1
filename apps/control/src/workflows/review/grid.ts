import { setImmediate } from "node:timers/promises";
import { type Decision, decideTool, type Reason, serverAccessOf } from "@teamgate/access";
import {
  type GetEntitlementGridRequest,
  type GridCell,
  GridCellSchema,
  RouteKind,
  type TeamViewService,
} from "@teamgate/api";
import { enumCodec } from "../../kernel/convert.ts";
import { type SomeRpcs, survey } from "../../kernel/declare.ts";
import { anyText, pagePosition, pageSize, pageToken } from "../../kernel/paging.ts";
import { isUndiscovered } from "../../model/agent-catalogs.ts";
import { loadModel, type StoredModel } from "../../model/load-model.ts";
import { loadRoute } from "../../model/load-route.ts";
import type { Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { readableTeam } from "../../store/roles/readable-team.ts";

const agentsPerPage = 250;
const cells = enumCodec<
  Exclude<Reason, "override_outdated"> | "allowed" | "undiscovered" | "conditional" | "conditional_approval",
  GridCell
>(GridCellSchema);

interface Column {
  readonly model: StoredModel;
  readonly agent?: AgentRow;
}

interface Row {
  readonly serverId: string;
  readonly serverName: string;
  readonly tool: string;
}

export const gridRpcs: SomeRpcs<typeof TeamViewService, "getEntitlementGrid"> = {
  getEntitlementGrid: survey({
    awaitsDiscovery: true,
    allow: readableTeam,
    async run({ read }, request) {
      const { columns, rows, nextPageToken } = await read(({ sql }) => loadPage(sql, request));
      const filled = rows.map((row) => ({ ...row, cells: new Uint8Array(columns.length) }));
      const byServer = Map.groupBy(filled, ({ serverId }) => serverId);
      for (const [index, { model, agent }] of columns.entries()) {
        for (const [serverId, ofServer] of byServer) {
          const access = serverAccessOf(model, model.server(serverId), request.unitId, agent);
          const untried = isUndiscovered(model, access);
          for (const row of ofServer) {
            row.cells[index] = cellOf(decideTool(access, row.tool), untried);
          }
        }
        // An edge may share this process, and its calls must not wait for a whole grid.
        await setImmediate();
      }
      return {
        columns: columns.map(({ agent }) => ({ agentId: agent?.id, agentName: agent?.name })),
        rows: filled,
        nextPageToken,
      };
    },
  }),
};

function cellOf({ verdict, reason, conditions }: Decision, untried: boolean): GridCell {
  if (conditions) return cells.value(verdict === "allow" ? "conditional" : "conditional_approval");
  if (reason === "override_outdated") return cells.value("denied_by_policy");
  return cells.value(untried && reason === "unknown_tool" ? "undiscovered" : (reason ?? "allowed"));
}

async function loadPage(
  sql: Sql,
  request: GetEntitlementGridRequest,
): Promise<{ columns: Column[]; rows: Row[]; nextPageToken: string }> {
  const { unitId } = request;
  const [afterAgent = "", afterServer = "", afterTool = ""] = pagePosition(request, anyText, anyText, anyText);
  const size = pageSize(request, 1000);
  const team = await loadRoute(sql, { kind: RouteKind.TEAM, id: unitId });
  const nextRows = team.gate.servers
    .values()
    .filter(({ name }) => name >= afterServer)
    .flatMap(({ id, name, tools }) =>
      tools
        .values()
        .filter((tool) => name > afterServer || tool > afterTool)
        .map((tool): Row => ({ serverId: id, serverName: name, tool })),
    )
    .take(size + 1)
    .toArray();
  // No two active agents have the same name.
  const nextAgents = await sql<AgentRow[]>`
    ${selectAgents(sql)}
    where a.offboarded_at is null and a.name > ${afterAgent}
      and a.id in (select agent_id from agent_units where unit_id = ${unitId})
    order by a.name limit ${agentsPerPage + 1}`;

  const [rows, agents] = [nextRows.slice(0, size), nextAgents.slice(0, agentsPerPage)];
  const model = await loadModel(sql, {
    unitIds: [unitId],
    serverIds: rows.map(({ serverId }) => serverId),
    agentIds: agents.map(({ id }) => id),
  });
  const lastRow = nextRows.length > size ? rows.at(-1) : undefined;
  const lastAgent = nextAgents.length > agentsPerPage ? agents.at(-1) : undefined;
  const next = lastRow ? [afterAgent, lastRow.serverName, lastRow.tool] : lastAgent && [lastAgent.name, "", ""];
  return {
    columns: [...(afterAgent === "" ? [{ model: team.model }] : []), ...agents.map((agent) => ({ model, agent }))],
    rows,
    nextPageToken: next ? pageToken(request, next) : "",
  };
}
