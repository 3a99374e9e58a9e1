import { monitoredFor, type Ruling, ruleMatches, rulingFor, type ServerAccess, serverAccessOf } from "@teamgate/access";
import { GuardrailOrigin, type TeamViewService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { loadModel, type StoredModel } from "../../model/load-model.ts";
import type { Sql } from "../../platform/database/database.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import { readableTeam } from "../../store/roles/readable-team.ts";
import { type RuleRow, ruleMessage } from "../../store/rules/rules.ts";
import { getServer } from "../../store/servers/servers.ts";
import type { UnitRow } from "../../store/units/units.ts";
import { entitlementOf } from "./entitlement.ts";
import { withFlows } from "./flow-step.ts";
import { withInspections } from "./inspection-step.ts";
import { explainSteps } from "./steps.ts";

export const guardrailRpcs: SomeRpcs<typeof TeamViewService, "listTeamGuardrails" | "explainTeamAccess"> = {
  listTeamGuardrails: read({
    allow: readableTeam,
    async run({ sql }, request, unit) {
      const { model, access } = await loadAccess(sql, unit, request.serverId);
      const { levels, server } = access;
      const [after = ""] = pagePosition(request, anyText);
      const applying = new Set((access.trialLevels ?? levels).flatMap(({ rules }) => rules.map(({ id }) => id)));
      const rest = model.facts.rules
        .filter((rule) => applying.has(rule.id) && sortKeyOf(rule, unit) > after)
        .sort((a, b) => (sortKeyOf(a, unit) < sortKeyOf(b, unit) ? -1 : 1));
      const { rows, nextPageToken } = cutPage(request, rest, pageSize(request), (rule) => [sortKeyOf(rule, unit)]);

      // A server that does not reach the team shows it no tools.
      const tools = access.binding ? server.tools : [];
      const rulings = new Map(tools.map((tool) => [tool, rulingFor(levels, server, tool)]));
      const guardrails = rows.map((rule) => {
        const matched = tools.filter((tool) => ruleMatches(rule, server, tool));
        return {
          policy: ruleMessage(rule),
          origin: originOf(rule, unit),
          matchedTools: matched.length,
          effectiveTools: matched.filter((tool) =>
            rule.monitor
              ? monitoredFor(access, tool).some(({ id }) => id === rule.id)
              : takesEffect(rule, rulings.get(tool)),
          ).length,
        };
      });
      return { guardrails, nextPageToken };
    },
  }),

  explainTeamAccess: read({
    awaitsDiscovery: true,
    allow: readableTeam,
    async run({ sql }, { serverId, tool }, unit) {
      const { model, access } = await loadAccess(sql, unit, serverId);
      const entitlement = entitlementOf(await getOrg(sql), model, access, tool);
      return {
        explanation: await withInspections(sql, model, access, undefined, {
          unitId: unit.id,
          unitPath: unit.path,
          ...withFlows({ entitlement, steps: explainSteps(model, access, tool) }, access),
        }),
      };
    },
  }),
};

async function loadAccess(
  sql: Sql,
  unit: UnitRow,
  serverId: string,
): Promise<{ model: StoredModel; access: ServerAccess }> {
  const { id } = await getServer(sql, serverId);
  const model = await loadModel(sql, { unitIds: [unit.id], serverIds: [id], nearMisses: true });
  return { model, access: serverAccessOf(model, model.server(id), unit.id) };
}

function takesEffect(rule: RuleRow, ruling: Ruling | undefined): boolean {
  return rule.condition ? (ruling?.conditions.includes(rule) ?? false) : ruling?.rule?.action === rule.action;
}

function originOf({ unitId }: RuleRow, unit: UnitRow): GuardrailOrigin {
  if (unitId === null) return GuardrailOrigin.ORG;
  if (unitId === unit.id) return GuardrailOrigin.OWN;
  return unit.lineage.includes(unitId) ? GuardrailOrigin.ANCESTOR : GuardrailOrigin.LENDER;
}

/** Sorts by level and then by pattern. The id tells apart the rules of one pattern. */
function sortKeyOf(rule: RuleRow, unit: UnitRow): string {
  const depth = unit.lineage.indexOf(rule.unitId ?? "") + 1;
  return `${originOf(rule, unit)} ${String(depth).padStart(6, "0")} ${rule.pattern} ${rule.id}`;
}
