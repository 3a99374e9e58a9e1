import { create } from "@bufbuild/protobuf";
import { contradictory, defaultQuietSeconds, isDispatcher, ruleMatches, shadowOf } from "@teamgate/access";
import { ConditionError, checkCondition, type Read } from "@teamgate/access/conditions";
import {
  refusal,
  type SetToolPolicyRequest,
  type SetToolPolicyResponse,
  SetToolPolicyResponseSchema,
} from "@teamgate/api";
import { actorOf } from "../../kernel/caller.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { loadModel } from "../../model/load-model.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only } from "../../platform/database/database.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import { demandUnlocked, mayLoosen } from "../../store/roles/locks.ts";
import { isAdmin } from "../../store/roles/roles.ts";
import {
  actions,
  annotationNames,
  checkPatterns,
  deleteRules,
  describeRule,
  getRule,
  lockOf,
  type RuleRow,
  ruleMessage,
  serverIdsOf,
} from "../../store/rules/rules.ts";
import { newLock, ownedScope, scopeOf } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import { labelSet } from "../../store/servers/tool-labels.ts";
import {
  checkUnnamed,
  checkWaiver,
  isAlike,
  isAsStrict,
  type RuleKey,
  rulesInSlotOf,
  slotOf,
  standTogether,
  type WantedRule,
} from "./replacement.ts";
import { conditionWarnings, exceptionWarnings, twinWarnings } from "./warnings.ts";

function ruleKeyOf(request: SetToolPolicyRequest): RuleKey {
  return {
    ...scopeOf(request),
    serverId: request.allServers ? null : request.serverId,
    pattern: request.tool,
    condition: request.condition.replaceAll("\r\n", "\n").trim(),
    annotations: [...new Set(request.annotations.map(annotationNames.requiredName))].sort(),
    labels: labelSet(request.labels),
    after: labelSet(request.after).filter((label) => label !== "outbound"),
  };
}

export function wantedRule(request: SetToolPolicyRequest): WantedRule {
  const { except, enforced, monitor } = request;
  const mode = { monitor, message: request.message?.trim() };
  const quietSeconds = request.after.length > 0 ? request.quietSeconds || defaultQuietSeconds : 0;
  return {
    ...ruleKeyOf(request),
    ...mode,
    except,
    enforced,
    quietSeconds,
    action: actions.requiredName(request.action),
  };
}

function enforcers(tx: Transaction): void {
  if (!isAdmin(tx)) throw refusal("role_required", "Only an admin sets, replaces or deletes an enforced rule.");
}

function checkUnlocked(tx: Transaction, rule: RuleRow): void {
  demandUnlocked(tx, lockOf(rule), `loosen the rule ${describeRule(rule)}`);
}

export async function allowDeleteRule(tx: Transaction, rule: RuleRow): Promise<void> {
  await ownedScope(tx, rule);
  if (rule.enforced) enforcers(tx);
  checkUnlocked(tx, rule);
}

export interface RuleSubject {
  readonly agent: AgentRow | undefined;
  /** The rule that would be rewritten. */
  readonly before: RuleRow | undefined;
  /** Those that would be deleted. */
  readonly retired: readonly RuleRow[];
}

export async function allowSetRule(tx: Transaction, request: SetToolPolicyRequest): Promise<RuleSubject> {
  const { sql } = tx;
  const wanted = wantedRule(request);
  if (wanted.serverId !== null) await getServer(sql, wanted.serverId);
  const agent = await ownedScope(tx, wanted);
  const named = request.replacePolicyId === "" ? [] : [await getRule(sql, request.replacePolicyId)];
  for (const rule of named) await ownedScope(tx, rule);

  const replacesNoOther = request.beside || named.length > 0;
  const inSlot = await rulesInSlotOf(sql, wanted);
  const isInForce = inSlot.some(({ monitor, action }) => !monitor && action === wanted.action);
  const isPromoted = (rule: RuleRow): boolean =>
    rule.monitor &&
    rule.action === wanted.action &&
    !replacesNoOther &&
    mayLoosen(tx, lockOf(rule)) &&
    (!isInForce || isAlike({ ...rule, monitor: false }, wanted));
  const stays = (rule: RuleRow): boolean =>
    rule.monitor === wanted.monitor
      ? standTogether(rule, wanted) && (wanted.action === "deny" || replacesNoOther)
      : !isPromoted(rule);
  const unnamed = inSlot.filter((rule) => rule.id !== named[0]?.id && !stays(rule));
  const displaced = [...unnamed, ...named];
  const before = displaced.find((rule) => slotOf(rule) === slotOf(wanted));

  if ([wanted, ...displaced].some(({ enforced }) => enforced)) enforcers(tx);
  // A lock covers the rule's words and its mode too: they stand under the name of whoever set it.
  const onlyTightens = (rule: RuleRow): boolean =>
    isAsStrict(wanted, rule) && rule.monitor === wanted.monitor && (wanted.message ?? rule.message) === rule.message;
  for (const rule of displaced) if (rule !== before || !onlyTightens(rule)) checkUnlocked(tx, rule);
  if (!before || !isAlike(before, wanted)) await checkWaiver(tx, wanted);
  for (const rule of unnamed) await checkUnnamed(sql, rule, wanted, replacesNoOther);
  return { agent, before, retired: displaced.filter((rule) => rule !== before) };
}

function checkRule(request: SetToolPolicyRequest, key: RuleKey): void {
  checkPatterns(key.pattern, ...request.except);
  if (key.condition === "" && request.condition !== "") {
    throw refusal("invalid_request", "The condition is only white space. For a rule that always holds, leave it out.");
  }
  // Joiners are a part of the spelling of some languages, and of emoji.
  const words = request.message?.replace(/(?<=\P{ASCII})[\u200c\u200d](?=\P{ASCII})/gu, "") ?? "";
  if (/(?!\ufe0f)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]|\ufe0f{2}/u.test(words)) {
    throw refusal(
      "invalid_request",
      "The message has invisible characters, which a model would read and a person not.",
    );
  }
  if (contradictory(key.annotations)) {
    throw refusal(
      "invalid_request",
      `No tool is ${key.annotations.join(" and ")}. A rule matches the tools that have all of its annotations: for either, write two rules.`,
    );
  }
}

function readsOf(condition: string): Read[] {
  try {
    return condition === "" ? [] : checkCondition(condition);
  } catch (error) {
    if (!(error instanceof ConditionError)) throw error;
    throw refusal("invalid_request", `The condition is refused. ${error.message}`);
  }
}

export async function setRule(
  tx: WriteTransaction,
  request: SetToolPolicyRequest,
  { agent, before, retired }: RuleSubject,
): Promise<SetToolPolicyResponse> {
  const { sql, caller, record } = tx;
  const key = ruleKeyOf(request);
  checkRule(request, key);
  const reads = readsOf(key.condition);
  for (const { id } of retired) await deleteRules(tx, sql`r.id = ${id}`);
  const lock = before && lockOf(before);
  const onlyRepeats = before && !mayLoosen(tx, lock) && isAlike(before, wantedRule(request));
  const columns = {
    exceptions: request.except,
    action: actions.requiredName(request.action),
    enforced: request.enforced,
    quietSeconds: wantedRule(request).quietSeconds,
    monitor: request.monitor,
    message: wantedRule(request).message ?? (before ?? retired.at(-1))?.message ?? "",
    setBy: onlyRepeats ? before.setBy : actorOf(caller),
    ...(await newLock(tx, key, lock)),
  };
  const saved = await (before
    ? sql<
        Columns<"rules", "id">[]
      >`update rules set ${sql(columns)}, set_at = ${onlyRepeats ? sql`set_at` : sql`now()`} where id = ${before.id} returning id`
    : sql<Columns<"rules", "id">[]>`insert into rules ${sql({ ...columns, ...key })} returning id`);
  const rule = await getRule(sql, only(saved).id);
  const replaced = before && ruleMessage(before);
  record(replaced, ruleMessage(rule));

  const unitIds = agent?.unitIds ?? (key.unitId ? [key.unitId] : []);
  const serverIds = await serverIdsOf(sql, [rule]);
  // Only the rules with the same pattern, and the denies that could shadow it, are loaded. Loading all would make a
  // large org file take quadratic time.
  const onlyRules = sql`r.pattern = ${rule.pattern} or (r.action = 'deny' and ${rule.action !== "deny"})`;
  const model = await loadModel(sql, { unitIds, serverIds, agentIds: agent && [agent.id], onlyRules });
  const denies = new Set(shadowOf(model, rule, unitIds).denies.map(({ id }) => id));
  const matched = model.facts.servers.flatMap((server) =>
    server.tools.filter((tool) => ruleMatches(rule, server, tool)).map((tool) => ({ serverId: server.id, tool })),
  );
  return create(SetToolPolicyResponseSchema, {
    policy: ruleMessage(rule),
    replaced: retired.map(ruleMessage).at(-1) ?? replaced,
    shadowedBy: model.facts.rules.filter(({ id }) => denies.has(id)).map(ruleMessage),
    matchedTools: matched.length,
    dispatchers: model.facts.servers.flatMap((server) => server.tools.filter((tool) => isDispatcher(server, tool))),
    warnings: [
      ...exceptionWarnings(rule, model.facts.servers),
      ...(await conditionWarnings(sql, reads, matched)),
      ...(before || retired.length > 0 ? [] : twinWarnings(rule, model.facts.rules)),
    ],
  });
}
