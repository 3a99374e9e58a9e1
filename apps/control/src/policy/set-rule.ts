import { create } from "@bufbuild/protobuf";
import { contradictory, ruleMatches, shadowOf } from "@teamgate/access";
import { ConditionError, checkCondition, type Read } from "@teamgate/access/conditions";
import {
  refusal,
  type SetToolPolicyRequest,
  type SetToolPolicyResponse,
  SetToolPolicyResponseSchema,
} from "@teamgate/api";
import type { AgentRow } from "../agents/agents.ts";
import { only, type Sql } from "../database/database.ts";
import { loadModel } from "../entitlements/load-model.ts";
import { actorOf } from "../members/caller.ts";
import { isAdmin } from "../members/roles.ts";
import { getServer } from "../registry/servers.ts";
import type { Call, WriteCall } from "../rpc/session.ts";
import {
  actions,
  annotationNames,
  checkPatterns,
  deleteRules,
  getRule,
  type RuleRow,
  ruleMessage,
  selectRules,
  serverIdsOf,
} from "./rules.ts";
import { inScope, ownedScope, type Scope, scopeOf } from "./scope.ts";
import { conditionWarnings, exceptionWarnings, twinWarnings } from "./warnings.ts";

/** What tells rules apart. A rule that differs in any of these stands beside the other, and does not replace it. */
export type RuleKey = Scope & Pick<RuleRow, "serverId" | "pattern" | "condition" | "annotations">;

export function ruleKeyOf(request: SetToolPolicyRequest): RuleKey {
  return {
    ...scopeOf(request),
    serverId: request.allServers ? null : request.serverId,
    pattern: request.tool,
    condition: request.condition.replaceAll("\r\n", "\n").trim(),
    annotations: [...new Set(request.annotations.map(annotationNames.requiredName))].sort(),
  };
}

async function findRule(sql: Sql, key: RuleKey): Promise<RuleRow | undefined> {
  const [rule] = await sql<RuleRow[]>`
    ${selectRules(sql)}
    where ${key.serverId ? sql`r.server_id = ${key.serverId}` : sql`r.server_id is null`} and ${inScope(sql, key)}
      and r.pattern = ${key.pattern} and r.condition = ${key.condition}
      and r.annotations = ${[...key.annotations]}::text[]`;
  return rule;
}

function enforcers(call: Call): void {
  if (!isAdmin(call)) throw refusal("role_required", "Only an admin sets, replaces or deletes an enforced rule.");
}

export async function allowDeleteRule(call: Call, rule: RuleRow): Promise<void> {
  await ownedScope(call, rule);
  if (rule.enforced) enforcers(call);
}

export interface RuleSubject {
  readonly agent: AgentRow | undefined;
  /** The rule that would be replaced. */
  readonly before: RuleRow | undefined;
  /** Another that the request names, to be deleted. */
  readonly retired?: RuleRow;
}

export async function allowSetRule(call: Call, request: SetToolPolicyRequest): Promise<RuleSubject> {
  const key = ruleKeyOf(request);
  if (key.serverId !== null) await getServer(call.sql, key.serverId);
  const agent = await ownedScope(call, key);
  const before = await findRule(call.sql, key);
  if (request.enforced || before?.enforced) enforcers(call);
  if (request.replacePolicyId === "") return { agent, before };
  const named = await getRule(call.sql, request.replacePolicyId);
  await allowDeleteRule(call, named);
  return { agent, before, retired: named.id === before?.id ? undefined : named };
}

function checkRule(request: SetToolPolicyRequest, key: RuleKey): void {
  checkPatterns(key.pattern, ...request.except);
  if (key.condition === "" && request.condition !== "") {
    throw refusal("invalid_request", "The condition is only white space. For a rule that always holds, leave it out.");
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
  call: WriteCall,
  request: SetToolPolicyRequest,
  { agent, before, retired }: RuleSubject,
): Promise<SetToolPolicyResponse> {
  const { sql, caller, record } = call;
  const key = ruleKeyOf(request);
  checkRule(request, key);
  const reads = readsOf(key.condition);
  if (retired) await deleteRules(call, sql`r.id = ${retired.id}`);
  const columns = {
    exceptions: request.except,
    action: actions.requiredName(request.action),
    enforced: request.enforced,
    setBy: actorOf(caller),
  };
  const saved = await (before
    ? sql<{ id: string }[]>`update rules set ${sql(columns)}, set_at = now() where id = ${before.id} returning id`
    : sql<{ id: string }[]>`insert into rules ${sql({ ...columns, ...key })} returning id`);
  const rule = await getRule(sql, only(saved).id);
  const replaced = before && ruleMessage(before);
  record(replaced, ruleMessage(rule));

  const unitIds = agent?.unitIds ?? (key.unitId ? [key.unitId] : []);
  const serverIds = await serverIdsOf(sql, [rule]);
  // Its twins, and what could shadow it. With all the rules, a file of many would take quadratic time.
  const onlyRules = sql`r.pattern = ${rule.pattern} or (r.action = 'deny' and ${rule.action !== "deny"})`;
  const model = await loadModel(sql, { unitIds, serverIds, agentIds: agent && [agent.id], onlyRules });
  const denies = new Set(shadowOf(model, rule, unitIds).denies.map(({ id }) => id));
  const matched = model.facts.servers.flatMap((server) =>
    server.tools.filter((tool) => ruleMatches(rule, server, tool)).map((tool) => ({ serverId: server.id, tool })),
  );
  return create(SetToolPolicyResponseSchema, {
    policy: ruleMessage(rule),
    replaced: retired ? ruleMessage(retired) : replaced,
    shadowedBy: model.facts.rules.filter(({ id }) => denies.has(id)).map(ruleMessage),
    matchedTools: matched.length,
    warnings: [
      ...exceptionWarnings(rule, model.facts.servers),
      ...(await conditionWarnings(sql, reads, matched)),
      ...(before || retired ? [] : twinWarnings(rule, model.facts.rules)),
    ],
  });
}
