import { Severity } from "@teamgate/api";
import { describePath } from "@teamgate/wording";
import { type Exposed, findExposed } from "../../model/exposure.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import { pathOf } from "../review/exposure.ts";
import type { Check, Finding } from "./check.ts";

function findingOf(exposed: Exposed): Finding {
  // Until its tools are labelled, a path may well be none.
  const assumed = exposed.path.some((step) => step.assumed);
  return {
    kind: "exposed_agent",
    severity: assumed ? Severity.INFO : Severity.WARNING,
    subjectId: exposed.agent.id,
    message: `${exposed.agent.name} can ${describePath(pathOf(exposed))}, with no rule between.`,
    remedy: `${assumed ? "Label the tools with `teamgate label set`, or hold" : "Hold"} such calls with \`teamgate flow protect\`.`,
  };
}

export const exposedAgents: Check<AgentRow> = {
  // In an org with no labels nearly every agent is exposed, and listing them all would bury the other findings.
  subjects: (sql) => sql`
    select a.*, home.unit_id as home_id
    from agent_units home, lateral (${selectAgents(sql)} where a.id = home.agent_id offset 0) a
    where a.offboarded_at is null and home.unit_id = a.unit_ids[1]
      and exists (select from servers where tool_labels <> '[]')`,
  groupedBy: "homeId",
  examine: async (sql, agents) => (await findExposed(sql, agents)).map(findingOf),
};
