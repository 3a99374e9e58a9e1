import { refusal, type ToolPolicyService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { all } from "../../platform/database/database.ts";
import { getAgent } from "../../store/agents/agents.ts";
import { readMonitorReport } from "../../store/call-records/monitor-report.ts";
import { anyMember } from "../../store/roles/roles.ts";
import { getRule, type RuleRow, ruleMessage, selectRules } from "../../store/rules/rules.ts";
import { inScope, readableScopes, scopeOf } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import { getUnit } from "../../store/units/units.ts";
import { readableCalls } from "./call-records.ts";

const defaultReportDays = 7;

async function readableRule(tx: Transaction, { policyId }: { policyId: string }): Promise<RuleRow> {
  const { sql } = tx;
  const rule = await getRule(sql, policyId);
  const [readable] = await sql`select 1 from rules r where ${all(sql, sql`r.id = ${rule.id}`, readableScopes(tx))}`;
  if (!readable) throw refusal("role_required", "This needs a member of a unit that the rule applies to.");
  return rule;
}

export const policyRpcs: SomeRpcs<typeof ToolPolicyService, "getToolPolicy" | "listToolPolicies" | "getMonitorReport"> =
  {
    getToolPolicy: read({
      allow: readableRule,
      run: (_tx, _request, rule) => ({ policy: ruleMessage(rule) }),
    }),

    getMonitorReport: read({
      allow: async (tx, request) => ({ rule: await readableRule(tx, request), unitIds: await readableCalls(tx, "") }),
      run: ({ sql }, { days }, { rule, unitIds }) =>
        readMonitorReport(sql, rule.id, days || defaultReportDays, unitIds),
    }),

    listToolPolicies: read({
      allow: anyMember,
      async run(tx, request) {
        const { sql } = tx;
        const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
        const scope = scopeOf(request);
        if (scope.unitId) await getUnit(sql, scope.unitId);
        if (scope.agentId) await getAgent(sql, scope.agentId);
        const filter = all(
          sql,
          readableScopes(tx),
          server && sql`r.server_id = ${server.id} or r.server_id is null`,
          request.scope.case && inScope(sql, scope),
        );
        const page = await listPage<RuleRow>(sql, request, "createdAt", sql`${selectRules(sql)} where ${filter}`);
        return { policies: page.rows.map(ruleMessage), nextPageToken: page.nextPageToken };
      },
    }),
  };
