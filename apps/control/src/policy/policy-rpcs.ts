import { refusal, type ToolPolicyService } from "@teamgate/api";
import { getAgent } from "../agents/agents.ts";
import { all } from "../database/database.ts";
import { anyMember } from "../members/roles.ts";
import { getUnit } from "../org/units.ts";
import { getServer } from "../registry/servers.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import { deleteRules, getRule, type RuleRow, ruleMessage, selectRules } from "./rules.ts";
import { inScope, readableScopes, scopeOf } from "./scope.ts";
import { allowDeleteRule, allowSetRule, setRule } from "./set-rule.ts";

export const policyRpcs: Rpcs<typeof ToolPolicyService> = {
  setToolPolicy: write({ changesAccess: "as recorded", allow: allowSetRule, run: setRule }),

  getToolPolicy: read({
    async allow(call, { policyId }) {
      const { sql } = call;
      const rule = await getRule(sql, policyId);
      const [readable] =
        await sql`select 1 from rules r where ${all(sql, sql`r.id = ${rule.id}`, readableScopes(call))}`;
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
        readableScopes(call),
        server && sql`r.server_id = ${server.id} or r.server_id is null`,
        request.scope.case && inScope(sql, scope),
      );
      const page = await listPage<RuleRow>(sql, request, "createdAt", sql`${selectRules(sql)} where ${filter}`);
      return { policies: page.rows.map(ruleMessage), nextPageToken: page.nextPageToken };
    },
  }),

  deleteToolPolicy: write({
    changesAccess: "as recorded",
    allow: async (call, { policyId }) => allowDeleteRule(call, await getRule(call.sql, policyId)),
    async run(call, { policyId }) {
      await deleteRules(call, call.sql`r.id = ${policyId}`);
      return {};
    },
  }),
};
