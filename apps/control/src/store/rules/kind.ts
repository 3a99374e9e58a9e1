import * as api from "@teamgate/api";
import { defineKind } from "../../kernel/kinds.ts";
import { orgRules, type Reach, reachOfScoped } from "../../kernel/reach.ts";
import { touchScoped } from "../../kernel/touches.ts";
import { describeHolders } from "../roles/authority.ts";
import { scopesInFile } from "../scopes/scope.ts";
import { describeOwner } from "../specs/specs.ts";
import { getRule, lockOf, type RuleRow, ruleMessage, selectRules } from "./rules.ts";
import { ruleSpec } from "./spec.ts";

export const ruleKind = defineKind({
  name: "policy",
  schema: api.ToolPolicySchema,
  reach: ({ states }) => states.flatMap(reachOfRule),
  touch: ({ states }, touches) =>
    touchScoped({ states: states.map((it) => (it.after.length > 0 ? { ...it, unitId: "" } : it)) }, touches),
  loosens: (before, after) =>
    before?.monitor
      ? []
      : [...demotion(before, after), ...lostEnforcement(before, after), ...shorterQuiet(before, after)],
  etag: {
    name: "rule",
    ignored: ["serverName", "ownerName", "summary"],
    current: async (sql, id) => ruleMessage(await getRule(sql, id)),
  },
  file: {
    key: "rules",
    label: "rule",
    defaults: { condition: "", enforced: false, lock: "admins" },
    load: (tx) => tx.sql<RuleRow[]>`
      ${selectRules(tx.sql)} where ${scopesInFile(tx)}
      order by server_name, r.agent_id is not null, owner_name, r.pattern collate "C", r.annotations,
        r.labels, r.after, r.condition collate "C", r.monitor`,
    describe(rule, names) {
      const {
        server,
        unit,
        agent,
        tool,
        annotations = [],
        labels = [],
        after,
        condition,
        monitor,
        ...fields
      } = ruleSpec(rule, names);
      const traits = [...annotations, ...labels].join(", ");
      const narrowing = `${traits && ` (${traits})`}${after ? ` after ${after.join(" and ")}` : ""}${condition && ` if ${condition}`}`;
      return [
        `${tool}${narrowing} on ${server === "*" ? "every server" : server} for ${describeOwner({ unit, agent })}${monitor ? ", monitored" : ""}`,
        { ...fields, monitor, lock: describeHolders(lockOf(rule)?.authority, names) },
      ];
    },
  },
});

function demotion(before?: api.ToolPolicy, after?: api.ToolPolicy): string[] {
  if (!before || !after?.monitor) return [];
  const [server, owner] = [before.serverName || "all servers", before.ownerName || "the org"];
  return [`The rule for ${before.tool} on ${server} is only monitored for ${owner}, and stops no call any more.`];
}

function reachOfRule(rule: api.ToolPolicy): Reach {
  // A flow rule has its agents marked on every route, so a unit's reaches the views of their other units too.
  if (rule.after.length > 0) return reachOfScoped({ states: [{ ...rule, unitId: "", serverId: "" }] });
  return rule.serverId || rule.unitId || rule.agentId ? reachOfScoped({ states: [rule] }) : [[orgRules]];
}

/** A rule that is no longer enforced in full could be waived at a lower level, even if none does so yet. */
function lostEnforcement(before?: api.ToolPolicy, after?: api.ToolPolicy): string[] {
  if (!before?.enforced) return [];
  const stillFirm =
    (after?.enforced || after?.action === api.PolicyAction.DENY) &&
    after.except.every((pattern) => before.except.includes(pattern)) &&
    after.annotations.every((annotation) => before.annotations.includes(annotation)) &&
    after.labels.every((label) => before.labels.includes(label)) &&
    after.after.every((mark) => before.after.includes(mark)) &&
    ["", before.condition].includes(after.condition);
  if (stillFirm) return [];
  const [server, owner] = [before.serverName || "all servers", before.ownerName || "the org"];
  return [`Approval of ${before.tool} on ${server} is no longer enforced in full for ${owner}.`];
}

function shorterQuiet(before?: api.ToolPolicy, after?: api.ToolPolicy): string[] {
  if (!before || !after || after.quietSeconds >= before.quietSeconds) return [];
  const owner = before.ownerName || "the org";
  return [`For a flow rule of ${owner}, marks lapse after ${after.quietSeconds} s, not ${before.quietSeconds} s.`];
}
