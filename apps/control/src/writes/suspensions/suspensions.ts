import { exposedName, matchesPattern } from "@teamgate/access";
import { refusal, type SuspendRequest, type SuspensionService } from "@teamgate/api";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { all, type Fragment, only, type Sql } from "../../platform/database/database.ts";
import { getAgent, requireActive } from "../../store/agents/agents.ts";
import { contentsOf, unionOfTools } from "../../store/catalogs/catalogs.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import {
  type Authority,
  authorityOver,
  describeAuthority,
  hasAuthority,
  storedAuthority,
} from "../../store/roles/authority.ts";
import { manages } from "../../store/roles/roles.ts";
import { checkPatterns } from "../../store/rules/rules.ts";
import { readableScopes } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import {
  deleteSuspensions,
  getSuspension,
  type SuspensionRow,
  selectSuspensions,
  suspensionMessage,
} from "../../store/suspensions/suspensions.ts";
import { getUnit, getUnits } from "../../store/units/units.ts";
import { endHeldCalls } from "./end-held-calls.ts";

type Target = Pick<SuspensionRow, "agentId" | "unitId" | "serverId" | "tool">;

const maxRemaining = 100;

export const suspensionWrites: SomeRpcs<typeof SuspensionService, "suspend" | "resume"> = {
  suspend: write({
    revokes: true,
    changesAccess: "as recorded",
    allow: authorityToSuspend,
    async run(tx, request, authority) {
      const { sql, caller } = tx;
      const target = await withOwnToolName(sql, targetOf(request));
      // A request that is sent again must not leave a second suspension to resume.
      const [before] = await sql<SuspensionRow[]>`
        ${selectSuspensions(sql)}
        where ${sameTarget(sql, target)} and r.tool is not distinct from ${target.tool}
          and r.set_by ->> 'memberId' = ${caller.id} and r.authority = ${storedAuthority(authority)}::uuid[]`;
      const saved = await (before
        ? sql<
            Columns<"suspensions", "id">[]
          >`update suspensions set reason = ${request.reason} where id = ${before.id} returning id`
        : sql<Columns<"suspensions", "id">[]>`
            insert into suspensions (agent_id, unit_id, server_id, tool, reason, set_by, authority)
            values (${target.agentId}, ${target.unitId}, ${target.serverId}, ${target.tool}, ${request.reason},
              ${sql.json(actorOf(caller))}, ${storedAuthority(authority)}::uuid[])
            returning id`);
      const row = await getSuspension(sql, only(saved).id);
      const suspension = suspensionMessage(row);
      tx.record(before && suspensionMessage(before), suspension);
      return { suspension, endedHeldCalls: await endHeldCalls(tx, row), warnings: await warningsOf(sql, row) };
    },
  }),

  resume: write({
    changesAccess: "as recorded",
    async allow(tx, { suspensionId }) {
      const row = await getSuspension(tx.sql, suspensionId);
      const obstacle = await whyNotResumer(tx, row);
      if (obstacle) throw refusal("role_required", obstacle);
      return row;
    },
    async run(tx, _request, row) {
      const { sql } = tx;
      await deleteSuspensions(tx, sql`r.id = ${row.id}`);
      // The discoveries that were put off meanwhile.
      await sql`update catalogs set due_at = now() where stale and due_at between now() and now() + interval '1 day'`;
      const remaining = await sql<SuspensionRow[]>`
        ${selectSuspensions(sql)} where ${all(sql, readableScopes(tx), overlapping(sql, row))}
        order by r.created_at limit ${maxRemaining}`;
      return { suspension: suspensionMessage(row), remaining: remaining.map(suspensionMessage) };
    },
  }),
};

function targetOf({ target, tool }: SuspendRequest): Target {
  const id = (kind: string): string | null => (target.case === kind ? String(target.value) : null);
  if (tool && target.case !== "serverId") throw refusal("invalid_request", "A tool is suspended with its server's id.");
  checkPatterns(tool);
  return { agentId: id("agentId"), unitId: id("unitId"), serverId: id("serverId"), tool: tool || null };
}

/** In an incident, the name at hand is often the one that agents see. It must stop the tool too. */
async function withOwnToolName(sql: Sql, target: Target): Promise<Target> {
  const { serverId, tool } = target;
  if (serverId === null || tool === null) return target;
  const [{ name }, org, contents] = await Promise.all([
    getServer(sql, serverId),
    getOrg(sql),
    contentsOf(sql, [serverId]),
  ]);
  const tools = unionOfTools(contents);
  if (tools.some((own) => matchesPattern(tool, own))) return target;
  // In an emergency, people give the name that they saw an agent use.
  const renamed = await sql<{ tool: string; name: string }[]>`
    select distinct tool, name from tool_overrides where server_id = ${serverId} and name <> ''`;
  const meant = renamed.filter((it) => [it.name, exposedName(name, it.name, org.maxToolNameLength)].includes(tool));
  if (meant.length > 1) {
    throw refusal("invalid_request", "Overrides give that name to several tools. Use the server's own name for one.");
  }
  if (meant[0]) return { ...target, tool: meant[0].tool };
  if (!tool.startsWith(`${name}__`)) return target;
  const own = tools.find((it) => exposedName(name, it, org.maxToolNameLength) === tool);
  return { ...target, tool: own ?? (tool.slice(name.length + 2) || tool) };
}

/** A server is every team's, so it takes an admin, as the org does. */
async function authorityToSuspend(tx: Transaction, { target }: SuspendRequest): Promise<Authority> {
  const { sql } = tx;
  if (target.case === "unitId") return authorityOver(tx, [await getUnit(sql, target.value)]);
  if (target.case === "serverId") await getServer(sql, target.value);
  if (target.case !== "agentId") return authorityOver(tx, []);
  const agent = await getAgent(sql, target.value);
  const authority = authorityOver(tx, await getUnits(sql, agent.unitIds));
  requireActive(agent);
  return authority;
}

export async function whyNotResumer(tx: Transaction, row: SuspensionRow): Promise<string | undefined> {
  if (!hasAuthority(tx, row.authority)) {
    return `${row.setBy.name} made this suspension, so only ${describeAuthority(row.authority)} can resume.`;
  }
  const agent = row.agentId ? await getAgent(tx.sql, row.agentId) : undefined;
  // It may have been moved out of the suspender's reach since.
  const units = await getUnits(tx.sql, agent?.unitIds ?? (row.unitId ? [row.unitId] : []));
  const foreign = units.find(({ lineage }) => !manages(tx, lineage));
  if (foreign) return `Resuming this needs a manager of the unit ${foreign.path} too, or an admin.`;
  const own = agent?.memberId === tx.caller.id;
  return own && row.setBy.memberId !== tx.caller.id ? "Someone else must resume your own agent." : undefined;
}

function sameTarget(sql: Sql, { agentId, unitId, serverId }: Target): Fragment {
  return sql`coalesce(r.agent_id, r.unit_id, r.server_id) is not distinct from ${agentId ?? unitId ?? serverId}::uuid`;
}

/**
 * The condition for the suspensions that overlap a target: the org's, its own, and those of the units that it lies in.
 * All overlap the org.
 */
function overlapping(sql: Sql, target: Target): Fragment | undefined {
  const { agentId, unitId, serverId } = target;
  if (!agentId && !unitId && !serverId) return undefined;
  return sql`
    coalesce(r.agent_id, r.unit_id, r.server_id) is null or ${sameTarget(sql, target)} or r.unit_id in (
      select unnest(lineage) from units
      where id = ${unitId} or id in (select unit_id from agent_units where agent_id = ${agentId})
    )`;
}

async function warningsOf(sql: Sql, { serverId, serverName, tool }: SuspensionRow): Promise<string[]> {
  if (serverId === null || tool === null) return [];
  if (unionOfTools(await contentsOf(sql, [serverId])).some((name) => matchesPattern(tool, name))) return [];
  return [`${serverName} lists no tool that matches ${tool}. Check its spelling.`];
}
