import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import { isFlowRule, type Rule } from "@teamgate/access";
import {
  type AnnotationMatch,
  AnnotationMatchSchema,
  type PolicyAction,
  PolicyActionSchema,
  refusal,
  type ToolPolicy,
  ToolPolicySchema,
  type ViewCondition,
} from "@teamgate/api";
import { enumCodec, timestamp, verdicts } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { type Lock, type Lockable, lockColumns, lockMessage } from "../roles/locks.ts";
import { scopeNames } from "../scopes/scoped-rows.ts";
import { labelNames } from "../servers/tool-labels.ts";

export interface RuleRow
  extends Columns<
      "rules",
      | "id"
      | "serverId"
      | "unitId"
      | "agentId"
      | "pattern"
      | "condition"
      | "action"
      | "enforced"
      | "setBy"
      | "setAt"
      | "createdAt"
    >,
    Required<access.Rule>,
    Lockable {
  readonly except: Readonly<Columns<"rules">["exceptions"]>;
  /** Empty for a rule of all servers. */
  readonly serverName: string;
  readonly ownerName: string;
}

export const actions = enumCodec<access.Action, PolicyAction>(PolicyActionSchema);
export const annotationNames = enumCodec<access.Annotation, AnnotationMatch>(AnnotationMatchSchema);

/** The rule is `r`. */
export function selectRules(sql: Sql, rows: Fragment = sql`rules`): Fragment {
  return sql`
    select r.id, r.server_id, r.unit_id, r.agent_id, r.pattern, r.exceptions as "except", r.action, r.set_by, r.set_at,
      r.annotations, r.labels, r.after, r.quiet_seconds, r.condition, r.enforced, r.monitor, r.message, r.created_at,
      ${scopeNames(sql)}, ${lockColumns(sql)}
    from ${rows} r`;
}

/** Only what the access model knows of a rule. */
export function selectRuleFacts(sql: Sql, rows: Fragment): Fragment {
  return sql`
    select r.id, r.server_id, r.unit_id, r.agent_id, r.pattern, r.exceptions as "except", r.action, r.annotations,
      r.labels, r.after, r.quiet_seconds, r.condition, r.enforced, r.monitor, r.message
    from ${rows} r`;
}

export async function getRule(sql: Sql, id: string): Promise<RuleRow> {
  return found(await sql<RuleRow[]>`${selectRules(sql)} where r.id = ${id}`, "policy");
}

/** A rule's lock. An ordinary approval rule needs no authority, since an allow further down waives it anyway. */
export function lockOf({ action, enforced, after, authority, imposedOn }: RuleRow): Lock | undefined {
  if (action === "deny" || enforced || isFlowRule({ after })) return { authority, imposedOn };
  return action !== "allow" && imposedOn ? { authority: undefined, imposedOn } : undefined;
}

/** A stray space would make a rule or a budget match nothing, and nobody would see why. */
export function checkPatterns(...patterns: string[]): void {
  if (patterns.every((it) => it === it.trim())) return;
  throw refusal("invalid_request", "A pattern must not begin or end with white space. Use * to match some.");
}

/** The servers that rules or budgets are about today. */
export async function serverIdsOf(sql: Sql, rules: readonly Pick<RuleRow, "serverId">[]): Promise<string[]> {
  const named = rules.flatMap(({ serverId }) => serverId ?? []);
  return named.length === rules.length
    ? named
    : (await sql<Columns<"servers", "id">[]>`select id from servers`).map(({ id }) => id);
}

/** Deletes and records the rules that meet a condition. */
export async function deleteRules({ sql, record }: WriteTransaction, condition: Fragment): Promise<void> {
  const rows = await sql<RuleRow[]>`${selectRules(sql)} where ${condition}`;
  await sql`delete from rules where id = any(${rows.map(({ id }) => id)}::uuid[])`;
  for (const row of rows) record(ruleMessage(row), undefined);
}

export function ruleMessage(row: RuleRow): ToolPolicy {
  const { id, setBy, serverName, ownerName, condition, enforced } = row;
  return create(ToolPolicySchema, {
    id,
    setBy,
    serverName,
    ownerName,
    condition,
    enforced,
    serverId: row.serverId ?? "",
    allServers: row.serverId === null,
    annotations: row.annotations.map(annotationNames.value),
    labels: row.labels.map(labelNames.value),
    after: row.after.map(labelNames.value),
    quietSeconds: row.quietSeconds,
    monitor: row.monitor,
    message: row.message,
    tool: row.pattern,
    except: [...row.except],
    action: actions.value(row.action),
    unitId: row.unitId ?? "",
    agentId: row.agentId ?? "",
    setAt: timestamp(row.setAt),
    lock: lockMessage(lockOf(row)),
  });
}

/** A rule's condition, as views and entitlements have it. */
export function conditionMessage(rule: access.Rule): Omit<ViewCondition, "$typeName"> {
  return {
    policyId: rule.id,
    verdict: verdicts.value(rule.action),
    expression: rule.condition ?? "",
    after: rule.after?.map(labelNames.value) ?? [],
    quietSeconds: rule.quietSeconds ?? 0,
  };
}

/** Such as `deny * except read (unit sales)`, or `deny refund if args.amount > 500 (org)`. */
export function describeRule(rule: Rule & Partial<Pick<RuleRow, "ownerName">>): string {
  const scope = rule.unitId ? `unit ${rule.ownerName}` : rule.agentId ? `agent ${rule.ownerName}` : "org";
  const except = rule.except.length > 0 ? ` except ${rule.except.join(", ")}` : "";
  const traits = [...(rule.annotations ?? []), ...(rule.labels ?? [])];
  const annotations = traits.length > 0 ? ` that is ${traits.join(" and ")}` : "";
  const after = rule.after?.length ? ` after ${rule.after.join(" and ")}` : "";
  const condition = rule.condition ? ` if ${rule.condition.replace(/\s*\n\s*/g, " ")}` : "";
  const marks = [
    scope,
    rule.serverId === null && "all servers",
    rule.enforced && "enforced",
    rule.monitor && "monitored",
  ].filter(Boolean);
  return `${rule.action} ${rule.pattern}${except}${annotations}${after}${condition} (${marks.join(", ")})`;
}

/** For an explanation in which the rule decides. */
export function messageNotes({ message }: Rule): string[] {
  return message ? [`Its message: ${message}`] : [];
}
