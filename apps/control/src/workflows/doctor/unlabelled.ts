import { Severity } from "@teamgate/api";
import { findExposed } from "../../model/exposure.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import type { Check } from "./check.ts";

/** With no labels nearly any agent that has a tool is exposed, so the first few tell. */
const maxExamined = 200;
const maxNamed = 3;

/** One note for an org without labels, in place of a finding for each of its agents. */
export const unlabelledTools: Check = {
  subjects: (sql) => sql`select id from orgs where not exists (select from servers where tool_labels <> '[]')`,
  async examine(sql, orgs) {
    const agents = await sql<AgentRow[]>`
      ${selectAgents(sql)}
      where a.id in (select id from agents where offboarded_at is null order by name limit ${maxExamined})
      order by a.name`;
    const exposed = (await findExposed(sql, agents)).map(({ agent }) => agent.name);
    if (exposed.length === 0) return [];
    const names = `${exposed.slice(0, maxNamed).join(", ")}${exposed.length > maxNamed ? " and others" : ""}`;
    return orgs.map(({ id }) => ({
      kind: "tools_unlabelled",
      severity: Severity.INFO,
      subjectId: id,
      message: `No tool is labelled yet. Going by the tools' hints, ${names} could read private data and untrusted text, and then send data out.`,
      remedy: "See who with `teamgate flow exposure`. Then use `teamgate label set` and `teamgate flow protect`.",
    }));
  },
};
