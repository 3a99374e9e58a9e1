import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import { type Agent, AgentSchema, refusal } from "@teamgate/api";
import type { Fragment, Sql } from "../database/database.ts";
import { managersOf, readersOf } from "../members/roles.ts";
import { getUnits } from "../org/units.ts";
import { timestamp } from "../rpc/convert.ts";
import { found } from "../rpc/failures.ts";
import type { Call } from "../rpc/session.ts";

export interface AgentRow extends access.Agent {
  readonly name: string;
  readonly createdAt: Date;
  readonly offboardedAt: Date | null;
}

export function selectAgents(sql: Sql): Fragment {
  return sql`
    select a.id, a.name, a.created_at, a.offboarded_at,
      array(select unit_id from agent_units where agent_id = a.id order by position) as unit_ids,
      case when a.has_allowlist then array(
        select json_build_object('serverId', server_id, 'tool', tool) from allowlist_entries
        where agent_id = a.id order by position
      ) end as allowlist
    from agents a`;
}

export async function getAgent(sql: Sql, id: string): Promise<AgentRow> {
  return found(await sql<AgentRow[]>`${selectAgents(sql)} where a.id = ${id}`, "agent");
}

export async function setAgentUnits(sql: Sql, agentId: string, unitIds: readonly string[]): Promise<void> {
  await sql`delete from agent_units where agent_id = ${agentId}`;
  await sql`
    insert into agent_units (agent_id, unit_id, position)
    select ${agentId}, * from unnest(${[...unitIds]}::uuid[]) with ordinality`;
}

export function requireActive(agent: AgentRow): AgentRow {
  if (agent.offboardedAt) throw refusal("agent_offboarded", `${agent.name} was offboarded. Register a new agent.`);
  return agent;
}

/** Whoever holds an agent's key can act in all its units, so changing the agent takes a manager of every one. */
export async function managedAgent(call: Call, { agentId }: { agentId: string }): Promise<AgentRow> {
  const agent = await getAgent(call.sql, agentId);
  managersOf(call, ...(await getUnits(call.sql, agent.unitIds)));
  return agent;
}

export async function managedActiveAgent(call: Call, request: { agentId: string }): Promise<AgentRow> {
  return requireActive(await managedAgent(call, request));
}

export async function readableAgent(call: Call, { agentId }: { agentId: string }): Promise<AgentRow> {
  const agent = await getAgent(call.sql, agentId);
  readersOf(call, ...(await getUnits(call.sql, agent.unitIds)));
  return agent;
}

export function agentMessage(row: AgentRow): Agent {
  const entries = row.allowlist?.map(({ serverId, tool }) => ({ serverId, tool: tool ?? undefined }));
  return create(AgentSchema, {
    id: row.id,
    name: row.name,
    unitIds: [...row.unitIds],
    allowlist: entries && { entries },
    createdAt: timestamp(row.createdAt),
    offboardedAt: timestamp(row.offboardedAt),
  });
}
