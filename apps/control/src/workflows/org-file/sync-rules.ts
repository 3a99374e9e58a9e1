// Rules and budgets have no names. What tells one from another is what their own RPCs go by.

import { setImmediate as nextTurn } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { type SetToolPolicyRequest, SetToolPolicyRequestSchema } from "@teamgate/api";
import { describePath, type Path, type RuleSpec } from "@teamgate/org-file";
import { inSlices } from "../../kernel/slices.ts";
import type { BudgetSettings } from "../../store/budgets/budgets.ts";
import { actions, annotationNames, type RuleRow } from "../../store/rules/rules.ts";
import { labelNames } from "../../store/servers/tool-labels.ts";
import { isAlike, slotOf, standTogether, type WantedRule } from "../../writes/rules/replacement.ts";
import { wantedRule } from "../../writes/rules/set-rule.ts";
import { type Draft, requestScope } from "./draft.ts";
import { problem } from "./problems.ts";
import { steps } from "./steps.ts";

function repeated(at: Path, first: Path): Error {
  return problem(at, `It would replace ${describePath(first)}, which is about the same calls. Keep one.`);
}

/** Finds the stored row for each entry's key, and refuses a key that comes twice. */
export function matcher<Key, Row extends Key & { id: string }>(
  draft: Draft,
  rows: readonly Row[],
  partsOf: (key: Key) => unknown[],
): (key: Key, at: Path) => Row | undefined {
  const stored = new Map(rows.map((row) => [JSON.stringify(partsOf(row)), row]));
  const seen = new Map<string, Path>();
  return (key, at) => {
    const text = JSON.stringify(partsOf(key));
    const first = seen.get(text);
    if (first) throw repeated(at, first);
    seen.set(text, at);
    return draft.claim(stored.get(text));
  };
}

const onlyUnlisted = "It matches no listed tool, and so binds only what a dispatcher is asked to run.";
const matchesNothing =
  "It matches no tool that has been discovered. A rule has one pattern, without the server's prefix.";

interface RuleEntry {
  readonly at: Path;
  readonly request: SetToolPolicyRequest;
  readonly wanted: WantedRule;
}

function ruleEntry(draft: Draft, spec: RuleSpec, at: Path): RuleEntry {
  const { tool, condition, except, enforced, monitor, message = "" } = spec;
  const allServers = spec.server === "*";
  const request = create(SetToolPolicyRequestSchema, {
    tool,
    except,
    condition,
    enforced,
    monitor,
    message,
    allServers,
    beside: true,
    serverId: allServers ? "" : draft.idOf("server", spec.server, [...at, "server"]),
    scope: requestScope(draft.scopeOf(spec, at)),
    annotations: spec.annotations?.map(annotationNames.value),
    labels: spec.labels?.map(labelNames.value),
    after: spec.after?.map(labelNames.value),
    quietSeconds: spec.quiet_seconds,
    action: actions.value(spec.action),
  });
  return { at, request, wanted: wantedRule(request) };
}

/**
 * Finds the stored rule that an entry describes, among those in its slot. `peers` are all of the file's entries for
 * that slot.
 */
async function claimRule(
  draft: Draft,
  { at, wanted }: RuleEntry,
  peers: readonly RuleEntry[],
  stored: readonly RuleRow[],
): Promise<RuleRow | undefined> {
  const isSame = (a: WantedRule, b: WantedRule): boolean => a.action === b.action && a.monitor === b.monitor;
  const same = stored.find((rule) => isSame(rule, wanted));
  if (same) return draft.claim(same);
  const free = stored.filter((rule) => draft.unlisted.has(rule.id) && !peers.some((it) => isSame(it.wanted, rule)));
  const twin = free.find(({ action }) => action === wanted.action);
  if (twin && wanted.monitor && !draft.prune) {
    const message = "The rule is in force, and monitoring it instead lifts it. Add --prune to accept that.";
    throw problem([...at, "monitor"], message, "confirmation_required");
  }
  // A promotion still takes the place of an allow.
  const allow = twin?.monitor && free.find(({ action }) => action === "allow");
  if (allow) await draft.perform(at, steps.deleteToolPolicy, { policyId: draft.claim(allow).id });
  if (twin) return draft.claim(twin);
  const [changed, second] = free
    .filter(({ monitor }) => monitor === wanted.monitor)
    .filter(({ enforced }) => !(enforced && wanted.action === "deny"));
  if (second) {
    const message = "It takes the place of both a deny and an approval rule. Add --prune to accept that.";
    if (!draft.prune) throw problem(at, message, "confirmation_required");
    await draft.perform(at, steps.deleteToolPolicy, { policyId: draft.claim(second).id });
  }
  return draft.claim(changed);
}

export async function syncRules(draft: Draft): Promise<void> {
  const approved = draft.stored.servers.filter(({ id, status }) => status === "approved" && !draft.reset.has(id));
  const discoverable = new Set(approved.map(({ id }) => id));
  const entries: ReturnType<typeof ruleEntry>[] = [];
  await inSlices((draft.file.rules ?? []).entries(), undefined, ([index, spec]) =>
    entries.push(ruleEntry(draft, spec, ["rules", index])),
  );
  const listed = Map.groupBy(entries, ({ wanted }) => slotOf(wanted));
  const stored = Map.groupBy(draft.stored.rules, slotOf);
  for (const [index, entry] of entries.entries()) {
    // An entry that changes nothing waits for nothing, so other requests would get no turn.
    if (index % 2000 === 0) await nextTurn();
    const { at, request, wanted } = entry;
    const peers = listed.get(slotOf(wanted)) ?? [];
    const first = peers.slice(0, peers.indexOf(entry)).find((it) => !standTogether(it.wanted, wanted));
    if (first) throw repeated(at, first.at);
    const before = await claimRule(draft, entry, peers, stored.get(slotOf(wanted)) ?? []);
    if (before && isAlike(before, wanted)) continue;
    // The plan shows what the entry changes, and is what gets applied. That names the rule.
    const named = { ...request, replacePolicyId: before?.id ?? "" };
    const {
      matchedTools,
      dispatchers,
      shadowedBy = [],
      warnings,
    } = await draft.perform(at, steps.setToolPolicy, named);
    const hasTools = request.allServers ? discoverable.size > 0 : discoverable.has(request.serverId);
    if (hasTools && !matchedTools) draft.warn(at, [dispatchers?.length ? onlyUnlisted : matchesNothing]);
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
