import { contentMarks, givenLabels, labelsOf, suggestLabels } from "@teamgate/access";
import type { FlowService, ToolLabelService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, pagePosition, pageSize, uuidShape } from "../../kernel/paging.ts";
import { findExposed } from "../../model/exposure.ts";
import { loadModel } from "../../model/load-model.ts";
import { all, only } from "../../platform/database/database.ts";
import { type AgentRow, readableAgent, selectAgents } from "../../store/agents/agents.ts";
import { quietSecondsOf } from "../../store/flows/flow-rules.ts";
import { labelsMessage } from "../../store/flows/labels.ts";
import { loadMarks, markMessages, sourceMessage } from "../../store/flows/marks.ts";
import { adminsAndAuditors, anyMember, canRead, readableAgents } from "../../store/roles/roles.ts";
import { getServer } from "../../store/servers/servers.ts";
import { labelNames } from "../../store/servers/tool-labels.ts";
import { getUnit } from "../../store/units/units.ts";
import { exposureMessage } from "../../workflows/review/exposure.ts";

export const labelRpcs: SomeRpcs<typeof ToolLabelService, "listToolLabels"> = {
  listToolLabels: read({
    awaitsDiscovery: true,
    allow: adminsAndAuditors,
    async run({ sql }, { serverId }) {
      await getServer(sql, serverId);
      const server = (await loadModel(sql, { unitIds: [], serverIds: [serverId] })).server(serverId);
      return {
        patterns: server.toolLabels.map((entry) => labelsMessage(server, entry)),
        contentMarks: contentMarks(server).map(labelNames.value),
        tools: server.tools.map((tool) => ({
          tool,
          labels: labelsOf(server, tool).map(labelNames.value),
          reviewed: givenLabels(server, tool) !== undefined,
          suggested: suggestLabels(server, tool).map(labelNames.value),
        })),
      };
    },
  }),
};

export const flowRpcs: SomeRpcs<typeof FlowService, "getAgentMarks" | "listExposures"> = {
  getAgentMarks: read({
    allow: readableAgent,
    async run({ sql }, _request, { id }) {
      const { marks, markedBy } = await loadMarks(sql, id);
      const quiet = quietSecondsOf(sql, sql`${id}::uuid`, "min");
      const { watched } = only(await sql<{ watched: boolean }[]>`select ${quiet} is not null as watched`);
      return { marks: markMessages(marks), markedBy: markedBy.map(sourceMessage), watched };
    },
  }),

  listExposures: read({
    awaitsDiscovery: true,
    allow: anyMember,
    async run(tx, request) {
      const { sql } = tx;
      const unit = request.unitId ? await getUnit(sql, request.unitId) : undefined;
      const [name, id = ""] = pagePosition(request, anyText, uuidShape);
      const readable = readableAgents(tx);
      const filter = all(
        sql,
        sql`a.offboarded_at is null`,
        readable && sql`a.id in (${readable})`,
        unit &&
          sql`a.id in (select agent_id from agent_units join units u on u.id = unit_id where ${unit.id} = any(lineage))`,
        name !== undefined && sql`(a.name, a.id) > (${name}, ${id}::uuid)`,
      );
      const size = pageSize(request);
      const agents = await sql<
        AgentRow[]
      >`${selectAgents(sql)} where ${filter} order by a.name, a.id limit ${size + 1}`;
      const { rows, nextPageToken } = cutPage(request, agents, size, (agent) => [agent.name, agent.id]);
      const exposed = await findExposed(sql, rows);
      return { exposures: exposed.map((it) => exposureMessage(it, (unit) => canRead(tx, unit))), nextPageToken };
    },
  }),
};
