// The ways for data to leave that a change opens. They span servers, so comparing one server at a time misses them.

import { isMessage } from "@bufbuild/protobuf";
import { ToolLabelsSchema } from "@teamgate/api";
import { describePath } from "@teamgate/wording";
import type { Recorded } from "../../kernel/kinds.ts";
import { type Exposed, loadExposure } from "../../model/exposure.ts";
import type { Sql } from "../../platform/database/database.ts";
import { type AgentRow, selectAgents } from "../../store/agents/agents.ts";
import type { UnitRow } from "../../store/units/units.ts";
import { exposureMessage } from "../review/exposure.ts";
import { agentsOf, type ImpactScope, uuids } from "./scope.ts";

/** Examples suffice where a tool is gained or a rule is lost, which widens by itself. `unseenPaths` covers the rest. */
const maxExamples = 200;

export interface Exposures {
  readonly agents: readonly AgentRow[];
  readonly of: (agent: AgentRow) => Exposed | undefined;
}

/** Of one agent of each kind that the change bears on or, for the state before, of the same agents as after it. */
export async function loadExposures(sql: Sql, scope: ImpactScope, after?: Exposures): Promise<Exposures> {
  const active = sql`${selectAgents(sql)} where a.offboarded_at is null`;
  const named = sql`id = any(${uuids(sql, scope.agentIds)})`;
  // An agent with a rule or a credential of its own stands for no other.
  const hasOwn = sql`id in (select agent_id from rules) or id in (select agent_id from credentials)`;
  const agents = await (after
    ? sql<AgentRow[]>`${active} and a.id = any(${uuids(
        sql,
        after.agents.map(({ id }) => id),
      )})`
    : sql<AgentRow[]>`
        select * from (
          select distinct on (unit_ids, allowlist::text, named_id, own_id) * from (
            select *, case when ${named} then id end as named_id, case when ${hasOwn} then id end as own_id
            from (${active} and a.id in (${agentsOf(sql, scope, scope.unitIds)})) involved
          ) keyed order by unit_ids, allowlist::text, named_id, own_id, name
        ) kinds order by named_id is null, own_id is not null, name limit ${maxExamples}`);
  return { agents, of: await loadExposure(sql, agents) };
}

export function newPaths(before: Exposures, after: Exposures): Exposed[] {
  const former = new Map(before.agents.map((agent) => [agent.id, agent]));
  return after.agents.flatMap((agent) => {
    const [old, now] = [former.get(agent.id), after.of(agent)];
    const open = new Set(
      old &&
        before
          .of(old)
          ?.exits()
          .map(({ serverId, tool }) => `${serverId} ${tool}`),
    );
    const exit = now?.exits().find(({ serverId, tool }) => !open.has(`${serverId} ${tool}`));
    return now && exit ? { ...now, path: [now.path[0], now.path[1], exit] as const } : [];
  });
}

function mayAddLabel({ before, after }: Recorded): boolean {
  const had = isMessage(before, ToolLabelsSchema) ? before.labels : undefined;
  // Without its entry, a tool may count as the worst.
  return isMessage(after, ToolLabelsSchema) ? after.labels.some((label) => !had?.includes(label)) : had !== undefined;
}

/** A new label changes no verdict, so a path that it opens beyond the examples would show nowhere else. */
export function unseenPaths(recorded: readonly Recorded[], after: Exposures): string[] {
  return after.agents.length === maxExamples && recorded.some(mayAddLabel)
    ? [`The new labels may open a path for data beyond the ${maxExamples} kinds of agent that were compared.`]
    : [];
}

export function describeNewPath(exposed: Exposed, mayRead: (unit: UnitRow) => boolean): string {
  const who = exposed.path.some(({ unit }) => mayRead(unit)) ? exposed.agent.name : "An agent of another team";
  return `${who} could ${describePath(exposureMessage(exposed, mayRead).path)}, with no rule between.`;
}
