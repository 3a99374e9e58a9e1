// Rules and budgets have no names. What tells one from another is what their own RPCs go by.
import { isDeepStrictEqual } from "node:util";
import { create } from "@bufbuild/protobuf";
import { SetToolPolicyRequestSchema } from "@teamgate/api";
import { describePath, type Path } from "@teamgate/org-file";
import type { BudgetSettings } from "../budgets/budgets.ts";
import { actions, annotationNames } from "../policy/rules.ts";
import { type RuleKey, ruleKeyOf } from "../policy/set-rule.ts";
import { type Draft, requestScope } from "./draft.ts";
import { problem } from "./problems.ts";
import { steps } from "./steps.ts";

/** Finds the stored row for each entry's key, and refuses a key that comes twice. */
function matcher<Key, Row extends Key & { id: string }>(
  draft: Draft,
  rows: readonly Row[],
  partsOf: (key: Key) => unknown[],
): (key: Key, at: Path) => Row | undefined {
  const stored = new Map(rows.map((row) => [JSON.stringify(partsOf(row)), row]));
  const seen = new Map<string, Path>();
  return (key, at) => {
    const text = JSON.stringify(partsOf(key));
    const first = seen.get(text);
    if (first) throw problem(at, `It would replace ${describePath(first)}, which is about the same calls. Keep one.`);
    seen.set(text, at);
    return draft.claim(stored.get(text));
  };
}

const matchesNothing =
  "It matches no tool that has been discovered. A rule has one pattern, without the server's prefix.";

export async function syncRules(draft: Draft): Promise<void> {
  const approved = draft.stored.servers.filter(({ id, status }) => status === "approved" && !draft.reset.has(id));
  const discoverable = new Set(approved.map(({ id }) => id));
  const find = matcher(draft, draft.stored.rules, (key: RuleKey) => [
    key.serverId,
    key.unitId,
    key.agentId,
    key.pattern,
    key.condition,
    key.annotations,
  ]);
  for (const [index, spec] of (draft.file.rules ?? []).entries()) {
    const at = ["rules", index];
    const { tool, condition, action, except = [], enforced = false } = spec;
    const allServers = spec.server === "*";
    const request = create(SetToolPolicyRequestSchema, {
      tool,
      except,
      condition,
      enforced,
      allServers,
      serverId: allServers ? "" : draft.idOf("server", spec.server, [...at, "server"]),
      scope: requestScope(draft.scopeOf(spec, at)),
      annotations: spec.annotations?.map(annotationNames.value),
      action: actions.value(action),
    });
    const before = find(ruleKeyOf(request), at);
    const alike = before?.action === action && before.enforced === enforced && isDeepStrictEqual(before.except, except);
    if (alike) continue;
    const { matchedTools, shadowedBy = [], warnings } = await draft.perform(at, steps.setToolPolicy, request);
    const hasTools = allServers ? discoverable.size > 0 : discoverable.has(request.serverId);
    if (hasTools && !matchedTools) draft.warn(at, [matchesNothing]);
    if (shadowedBy.length > 0) draft.warn(at, ["A deny wins over it for some or all of its tools."]);
    draft.warn(at, warnings);
  }
}

export async function syncBudgets(draft: Draft): Promise<void> {
  const find = matcher(draft, draft.stored.budgets, (key: Omit<BudgetSettings, "calls">) => [
    key.serverId,
    key.unitId,
    key.agentId,
    key.pattern,
    key.windowSeconds,
    key.perAgent,
  ]);
  for (const [index, spec] of (draft.file.budgets ?? []).entries()) {
    const at = ["budgets", index];
    const { tool = "*", calls, window_seconds: windowSeconds } = spec;
    const scope = draft.scopeOf(spec, at);
    const serverId = spec.server === undefined ? null : draft.idOf("server", spec.server, [...at, "server"]);
    const perAgent = spec.per_agent === true && scope.agentId === null;
    if (find({ ...scope, serverId, pattern: tool, windowSeconds, perAgent }, at)?.calls === calls) continue;
    const request = { scope: requestScope(scope), serverId: serverId ?? "", tool, calls, windowSeconds, perAgent };
    draft.warn(at, (await draft.perform(at, steps.setBudget, request)).warnings);
  }
}
