import { ruleMatches, shadowOf } from "@teamgate/access";
import { refusal, type ToolPolicyService } from "@teamgate/api";
import { type AgentRow, getAgent, managedActiveAgent } from "../agents/agents.ts";
import { all, type Fragment, only } from "../database/database.ts";
import { loadModel } from "../entitlements/load-model.ts";
import { actorOf } from "../members/caller.ts";
import { admins, anyMember, managersOf, readableAgents, readableUnits } from "../members/roles.ts";
import { getUnit } from "../org/units.ts";
import { getServer } from "../registry/servers.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import type { Call } from "../rpc/session.ts";
import { actions, deleteRules, getRule, type RuleRow, ruleMessage, selectRules } from "./rules.ts";

type Scope = Pick<RuleRow, "unitId" | "agentId">;

function scopeOf({ scope }: { scope: { case?: string; value?: unknown } }): Scope {
  const id = (kind: string): string | null => (scope.case === kind ? String(scope.value) : null);
  return { unitId: id("unitId"), agentId: id("agentId") };
}

function inScope({ sql }: Call, { unitId, agentId }: Scope): Fragment {
  if (unitId) return sql`r.unit_id = ${unitId}`;
  return agentId ? sql`r.agent_id = ${agentId}` : sql`r.unit_id is null and r.agent_id is null`;
}

/** Checks that the caller is in charge of a scope, and returns its agent if it has one. */
async function ownedScope(call: Call, { unitId, agentId }: Scope): Promise<AgentRow | undefined> {
  if (agentId) return managedActiveAgent(call, { agentId });
  if (unitId) managersOf(call, await getUnit(call.sql, unitId));
  else admins(call);
  return undefined;
}

/** People see the rules that come down on their own units, and those of their own agents. */
function readableRules(call: Call): Fragment | undefined {
  const [units, agents] = [readableUnits(call, "lineage"), readableAgents(call)];
  const orgs = inScope(call, { unitId: null, agentId: null });
  return units && agents && call.sql`(${orgs}) or r.unit_id in (${units}) or r.agent_id in (${agents})`;
}

export const policyRpcs: Rpcs<typeof ToolPolicyService> = {
  setToolPolicy: write({
    async allow(call, request) {
      await getServer(call.sql, request.serverId);
      return ownedScope(call, scopeOf(request));
    },
    async run(call, request, agent) {
      const { sql, caller, record } = call;
      const { serverId, tool: pattern } = request;
      // A stray space would make a deny match nothing, and nobody would see why.
      if ([pattern, ...request.except].some((it) => it !== it.trim())) {
        throw refusal("invalid_request", "A pattern must not begin or end with white space. Use * to match some.");
      }
      const scope = scopeOf(request);
      const [before] = await sql<RuleRow[]>`
        ${selectRules(sql)} where r.server_id = ${serverId} and r.pattern = ${pattern} and ${inScope(call, scope)}`;
      const columns = {
        exceptions: request.except,
        action: actions.requiredName(request.action),
        setBy: actorOf(caller),
      };
      const saved = await (before
        ? sql<{ id: string }[]>`update rules set ${sql(columns)}, set_at = now() where id = ${before.id} returning id`
        : sql<{ id: string }[]>`insert into rules ${sql({ ...columns, ...scope, serverId, pattern })} returning id`);
      const rule = await getRule(sql, only(saved).id);
      record(before && ruleMessage(before), ruleMessage(rule));

      const unitIds = agent?.unitIds ?? (scope.unitId ? [scope.unitId] : []);
      const model = await loadModel(sql, { unitIds, serverIds: [serverId], agentIds: agent && [agent.id] });
      const denies = new Set(shadowOf(model, rule, unitIds).denies.map(({ id }) => id));
      return {
        policy: ruleMessage(rule),
        shadowedBy: model.facts.rules.filter(({ id }) => denies.has(id)).map(ruleMessage),
        matchedTools: model.server(serverId).tools.filter((tool) => ruleMatches(rule, tool)).length,
      };
    },
  }),

  getToolPolicy: read({
    async allow(call, { policyId }) {
      const { sql } = call;
      const rule = await getRule(sql, policyId);
      const [readable] =
        await sql`select 1 from rules r where ${all(sql, sql`r.id = ${rule.id}`, readableRules(call))}`;
      if (!readable) throw refusal("role_required", "This needs a member of a unit that the rule applies to.");
      return rule;
    },
    run: (_call, _request, rule) => ({ policy: ruleMessage(rule) }),
  }),

  listToolPolicies: read({
    allow: anyMember,
    async run(call, request) {
      const { sql } = call;
      const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const scope = scopeOf(request);
      if (scope.unitId) await getUnit(sql, scope.unitId);
      if (scope.agentId) await getAgent(sql, scope.agentId);
      const filter = all(
        sql,
        readableRules(call),
        server && sql`r.server_id = ${server.id}`,
        request.scope.case && inScope(call, scope),
      );
      const page = await listPage<RuleRow>(sql, request, "createdAt", sql`${selectRules(sql)} where ${filter}`);
      return { policies: page.rows.map(ruleMessage), nextPageToken: page.nextPageToken };
    },
  }),

  deleteToolPolicy: write({
    allow: async (call, { policyId }) => ownedScope(call, await getRule(call.sql, policyId)),
    async run(call, { policyId }) {
      await deleteRules(call, call.sql`r.id = ${policyId}`);
      return {};
    },
  }),
};
