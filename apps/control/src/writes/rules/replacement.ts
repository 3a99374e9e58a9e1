// Which rules a write takes the place of, and whether it may. Nothing is lost that the request does not speak of.

import { isDeepStrictEqual } from "node:util";
import { isExact, matchesPattern } from "@teamgate/access";
import { refusal } from "@teamgate/api";
import type { Transaction } from "../../kernel/transaction.ts";
import { loadModel } from "../../model/load-model.ts";
import type { Sql } from "../../platform/database/database.ts";
import { demandUnlocked } from "../../store/roles/locks.ts";
import { describeRule, lockOf, type RuleRow, selectRules, serverIdsOf } from "../../store/rules/rules.ts";
import { inScope, type Scope } from "../../store/scopes/scope.ts";

/** A rule's slot. It holds one rule, or a deny together with an approval rule, and as many again that are monitored. */
export type RuleKey = Scope & Pick<RuleRow, "serverId" | "pattern" | "condition" | "annotations" | "labels" | "after">;

export type WantedRule = RuleKey &
  Pick<RuleRow, "action" | "except" | "enforced" | "quietSeconds" | "monitor"> & {
    /** Undefined keeps the stored one. */
    readonly message?: string;
  };

export function slotOf(key: RuleKey): string {
  const { serverId, unitId, agentId, pattern, condition, annotations, labels, after } = key;
  return JSON.stringify([serverId, unitId, agentId, pattern, condition, annotations, labels, after]);
}

/** The stored rules in a wanted rule's slot. The one with the same action comes first. */
export function rulesInSlotOf(sql: Sql, wanted: WantedRule): Promise<RuleRow[]> {
  return sql<RuleRow[]>`
    ${selectRules(sql)}
    where ${wanted.serverId ? sql`r.server_id = ${wanted.serverId}` : sql`r.server_id is null`} and ${inScope(sql, wanted)}
      and r.pattern = ${wanted.pattern} and r.condition = ${wanted.condition}
      and r.annotations = ${[...wanted.annotations]}::text[]
      and r.labels = ${[...wanted.labels]}::text[] and r.after = ${[...wanted.after]}::text[]
    order by r.monitor <> ${wanted.monitor}, r.action <> ${wanted.action}, r.action`;
}

export function standTogether(a: WantedRule, b: WantedRule): boolean {
  return a.monitor !== b.monitor || (a.action !== b.action && a.action !== "allow" && b.action !== "allow");
}

/** The exceptions of a rule that reach past all of another's. Only a star can match a star, so this holds for every name. */
function exceptionsBeyond(rule: WantedRule, other: WantedRule): string[] {
  return rule.except.filter((own) => !other.except.some((pattern) => matchesPattern(pattern, own)));
}

/** Whether a rule does all that another does, wherever the two stand. */
export function isAsStrict(rule: WantedRule, other: WantedRule): boolean {
  return (
    rule.action === other.action &&
    (rule.enforced || !other.enforced) &&
    (other.monitor || !rule.monitor) &&
    (rule.serverId === null || rule.serverId === other.serverId) &&
    matchesPattern(rule.pattern, other.pattern) &&
    exceptionsBeyond(rule, other).length === 0 &&
    rule.annotations.every((annotation) => other.annotations.includes(annotation)) &&
    rule.labels.every((label) => other.labels.includes(label)) &&
    rule.after.every((mark) => other.after.includes(mark)) &&
    (rule.after.length === 0 || rule.quietSeconds >= other.quietSeconds) &&
    ["", other.condition].includes(rule.condition)
  );
}

/** Whether writing `other` would leave a rule as it is. */
export function isAlike(rule: WantedRule, other: WantedRule): boolean {
  return (
    rule.action === other.action &&
    rule.enforced === other.enforced &&
    rule.monitor === other.monitor &&
    (other.message ?? rule.message) === rule.message &&
    rule.quietSeconds === other.quietSeconds &&
    isDeepStrictEqual(rule.except, other.except)
  );
}

/** Whether a write would drop exceptions of a rule. Correcting one that matches no tool does not count. */
async function dropsExceptions(sql: Sql, rule: RuleRow, wanted: WantedRule): Promise<boolean> {
  const dropped = exceptionsBeyond(rule, wanted);
  if (dropped.length === 0 || wanted.except.length === 0) return dropped.length > 0;
  const { servers } = (await loadModel(sql, { unitIds: [], serverIds: await serverIdsOf(sql, [rule]) })).facts;
  // A dispatcher runs tools that no list shows.
  if (servers.some(({ dispatchers }) => dispatchers?.size)) return true;
  const known = servers.flatMap(({ tools }) => tools);
  return known.length === 0 || dropped.some((pattern) => known.some((tool) => matchesPattern(pattern, tool)));
}

/** Refuses to overwrite a rule that the request does not name, unless it says all that changes. */
export async function checkUnnamed(
  sql: Sql,
  rule: RuleRow,
  wanted: WantedRule,
  replacesNoOther: boolean,
): Promise<void> {
  const loss =
    ((await dropsExceptions(sql, rule, wanted)) && "drop exceptions of") ||
    (rule.enforced && !wanted.enforced && "drop the enforcement of") ||
    (wanted.quietSeconds < rule.quietSeconds && "shorten the quiet time of") ||
    (replacesNoOther && !isAlike(rule, wanted) && "overwrite");
  if (!loss) return;
  throw refusal(
    "confirmation_required",
    `This would ${loss} the rule ${describeRule(rule)}. To change that rule, edit it in the console, or name it as the one to replace (--replace ${rule.id}).`,
  );
}

/** Within a level an exact name beats a pattern, so an allow would lift an approval rule without touching it. */
export async function checkWaiver(tx: Transaction, wanted: WantedRule): Promise<void> {
  const { sql, caller } = tx;
  if (wanted.action !== "allow" || !isExact(wanted.pattern) || !wanted.agentId || wanted.agentId !== caller.agentId) {
    return;
  }
  const holds = await sql<RuleRow[]>`
    ${selectRules(sql)} where r.agent_id = ${wanted.agentId} and r.action = 'require_approval' and not r.enforced
      and r.after = '{}' and not r.monitor`;
  for (const hold of holds) {
    const waived =
      !isExact(hold.pattern) &&
      (hold.serverId === null || wanted.serverId === null || hold.serverId === wanted.serverId) &&
      matchesPattern(hold.pattern, wanted.pattern) &&
      !hold.except.some((pattern) => matchesPattern(pattern, wanted.pattern));
    if (waived) demandUnlocked(tx, lockOf(hold), `waive the rule ${describeRule(hold)}`);
  }
}
