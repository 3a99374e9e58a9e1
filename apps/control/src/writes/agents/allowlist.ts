import { type Agent, actingUnit, type Model, type Server, wasGranted } from "@teamgate/access";
import { type Allowlist, refusal } from "@teamgate/api";
import { loadModel } from "../../model/load-model.ts";
import { insertMany, type Sql } from "../../platform/database/database.ts";
import { getServers } from "../../store/servers/servers.ts";

/**
 * Whether the agent would regain the server if it were approved again. An edit of the allowlist may keep such a server.
 */
function isKept(model: Model, server: Server, agent: Agent): boolean {
  return (
    agent.allowlist?.some(({ serverId }) => serverId === server.id) ??
    agent.unitIds.some((unitId) => wasGranted(model, server, unitId))
  );
}

interface Replacement {
  readonly agent: Agent;
  readonly allowlist: Allowlist | undefined;
}

/** Replaces agents' allowlists. Adding a server that none of an agent's units has is refused. */
export async function setAllowlists(sql: Sql, replacements: readonly Replacement[]): Promise<void> {
  if (replacements.length === 0) return;
  const entries = replacements.flatMap(({ agent, allowlist }) => {
    const distinct = new Map(allowlist?.entries.map((entry) => [`${entry.serverId}/${entry.tool ?? ""}`, entry]));
    return [...distinct.values()].map(({ serverId, tool = null }, index) => ({ agent, serverId, tool, index }));
  });
  const serverIds = [...new Set(entries.map(({ serverId }) => serverId))];
  if (serverIds.length > 0) {
    await getServers(sql, serverIds);
    const model = await loadModel(sql, { unitIds: replacements.flatMap(({ agent }) => agent.unitIds), serverIds });
    const byServer = Map.groupBy(entries, ({ serverId }) => serverId.toLowerCase());
    const outside = model.facts.servers.find((server) =>
      new Set(byServer.get(server.id)?.map(({ agent }) => agent))
        .values()
        .some((agent) => actingUnit(model, server, agent) === undefined && !isKept(model, server, agent)),
    );
    if (outside) {
      throw refusal(
        "not_bound",
        `None of the agent's units has the server ${outside.name}, and an allowlist can only narrow. Get the server and a binding of it approved first.`,
      );
    }
  }
  const ids = replacements.map(({ agent }) => agent.id);
  const listedIds = replacements.flatMap(({ agent, allowlist }) => (allowlist ? agent.id : []));
  await sql`update agents set has_allowlist = (id = any(${listedIds}::uuid[])) where id = any(${ids}::uuid[])`;
  await sql`delete from allowlist_entries where agent_id = any(${ids}::uuid[])`;
  await insertMany(
    sql,
    sql`
      insert into allowlist_entries (agent_id, server_id, tool, position)
      select * from unnest(
        ${entries.map(({ agent }) => agent.id)}::uuid[], ${entries.map(({ serverId }) => serverId)}::uuid[],
        ${entries.map(({ tool }) => tool)}::text[], ${entries.map(({ index }) => index + 1)}::int[]
      )`,
  );
}
