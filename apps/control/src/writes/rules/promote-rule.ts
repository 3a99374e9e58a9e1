import type { MessageInitShape } from "@bufbuild/protobuf";
import { type PromoteToolPolicyRequest, type PromoteToolPolicyResponseSchema, refusal } from "@teamgate/api";
import { actorOf } from "../../kernel/caller.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { deleteRules, describeRule, getRule, lockOf, type RuleRow, ruleMessage } from "../../store/rules/rules.ts";
import { newLock } from "../../store/scopes/scope.ts";
import { isAsStrict, rulesInSlotOf, standTogether } from "./replacement.ts";
import { allowDeleteRule } from "./set-rule.ts";

interface Promotion {
  readonly rule: RuleRow;
  /** Those in force whose place it takes. */
  readonly retired: readonly RuleRow[];
}

/** Ending a trial takes the authority that deleting its rule would. */
export async function allowPromoteRule(tx: Transaction, { policyId }: PromoteToolPolicyRequest): Promise<Promotion> {
  const rule = await getRule(tx.sql, policyId);
  await allowDeleteRule(tx, rule);
  const wanted = { ...rule, monitor: false };
  const retired = (await rulesInSlotOf(tx.sql, wanted)).filter((it) => it.id !== rule.id && !standTogether(it, wanted));
  for (const other of retired) {
    await allowDeleteRule(tx, other);
    if (other.action === "allow" || isAsStrict(wanted, other)) continue;
    throw refusal(
      "confirmation_required",
      `This would replace the rule ${describeRule(other)}, which stops calls that the monitored one lets through. To loosen that rule, edit or delete it first. Its id is ${other.id}.`,
    );
  }
  return { rule, retired };
}

export async function promoteRule(
  tx: WriteTransaction,
  _request: PromoteToolPolicyRequest,
  { rule, retired }: Promotion,
): Promise<MessageInitShape<typeof PromoteToolPolicyResponseSchema>> {
  const { sql, caller, record } = tx;
  if (!rule.monitor) return { policy: ruleMessage(rule) };
  for (const { id } of retired) await deleteRules(tx, sql`r.id = ${id}`);
  const message = rule.message || (retired.find(({ action }) => action === rule.action)?.message ?? "");
  const columns = { monitor: false, message, setBy: actorOf(caller), ...(await newLock(tx, rule, lockOf(rule))) };
  await sql`update rules set ${sql(columns)}, set_at = now() where id = ${rule.id}`;
  const policy = ruleMessage(await getRule(sql, rule.id));
  record(ruleMessage(rule), policy);
  return { policy, replaced: retired.map(ruleMessage).at(-1) };
}
