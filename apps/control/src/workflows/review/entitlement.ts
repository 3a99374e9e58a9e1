import { create } from "@bufbuild/protobuf";
import {
  decideEffective,
  exposedName,
  isDispatcher,
  labelsOf,
  monitoredFor,
  type Rule,
  type ServerAccess,
} from "@teamgate/access";
import { type Entitlement, EntitlementSchema } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import { rungs, sources, verdicts } from "../../kernel/convert.ts";
import { isUndiscovered } from "../../model/agent-catalogs.ts";
import { decisionForCall } from "../../model/explain-call.ts";
import type { StoredModel } from "../../model/load-model.ts";
import type { OrgRow } from "../../store/orgs/orgs.ts";
import { conditionMessage, describeRule } from "../../store/rules/rules.ts";
import { labelNames } from "../../store/servers/tool-labels.ts";

function summarized(rule: Rule): ReturnType<typeof conditionMessage> & { policySummary: string } {
  return { ...conditionMessage(rule), policySummary: describeRule(rule) };
}

/** One tool's entry in an access review. With `args`, the verdict is that of a call with those arguments. */
export function entitlementOf(
  org: OrgRow,
  model: StoredModel,
  access: ServerAccess,
  tool: string,
  args?: Json,
): Entitlement {
  const { server, binding, source, identity } = access;
  // As in `listToolCallers`, a review errs towards showing access.
  const assumed = isUndiscovered(model, access) && server.tools.includes(tool);
  const terms = assumed ? { ...access, discovered: new Set(server.tools) } : access;
  const { through, conditions, ...reach } = decideEffective(terms, tool);
  const { verdict, reason, rule } = args ? decisionForCall(terms, tool, args) : reach;
  const shape = access.shapes.get(tool);
  return create(EntitlementSchema, {
    serverId: server.id,
    serverName: server.name,
    tool,
    exposedName: exposedName(server.name, shape?.name || tool, org.maxToolNameLength),
    fixedArgumentsJson: shape?.fixed,
    verdict: verdicts.value(verdict),
    reason,
    identityRung: identity && rungs.value(identity.rung),
    delegated: identity && server.delegated,
    undiscovered: assumed && verdict !== "deny",
    bindingId: binding?.id,
    bindingSource: source && sources.value(source),
    bindingUnitPath: binding && model.unit(binding.unitId).path,
    policyId: rule?.id,
    policySummary: rule && describeRule(rule),
    policyMessage: rule?.message,
    monitored: monitoredFor(terms, tool).map(summarized),
    dispatcher: isDispatcher(server, tool),
    through,
    labels: labelsOf(server, tool).map(labelNames.value),
    conditional: conditions !== undefined,
    conditions: conditions?.map(summarized),
  });
}
