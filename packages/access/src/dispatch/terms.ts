// A dispatcher can name any tool, so its verdicts cannot be listed in advance. An edge gets the caller's terms, and
// decides with the same code as the control plane.
import type { Terms } from "../decision.ts";
import type { DispatchShape, Rule, Suspension, ToolHints, ToolLabels, ToolShape } from "../facts.ts";
import type { Level } from "../guardrails.ts";

interface SerializedTerms {
  readonly tools: readonly string[];
  readonly annotations: readonly [string, ToolHints][];
  readonly dispatchers: readonly [string, readonly DispatchShape[]][];
  readonly toolLabels?: readonly ToolLabels[];
  readonly allowlist: readonly string[] | null;
  readonly levels: Terms["levels"];
  readonly trialLevels?: Terms["levels"];
  readonly discovered: readonly string[];
  readonly suspensions: readonly Suspension[];
  readonly shapes?: readonly [string, ToolShape][];
}

/**
 * Requires every field of `T` and no other, so that a new field cannot be forgotten here and a database row's labels
 * are not sent.
 */
type AllFields<T> = { [Key in keyof Required<T>]: T[Key] };

function ruleFields(rule: Rule): AllFields<Omit<Rule, "message">> {
  const { id, serverId, unitId, agentId, pattern, except, annotations, condition, action, enforced } = rule;
  const { labels, after, quietSeconds, monitor } = rule;
  const flow = { labels, after, quietSeconds };
  return { id, serverId, unitId, agentId, pattern, except, annotations, condition, action, enforced, monitor, ...flow };
}

function suspensionFields({ id, agentId, unitId, serverId, tool }: Suspension): AllFields<Suspension> {
  return { id, agentId, unitId, serverId, tool };
}

/** Serialises a caller's terms as JSON. The caller must have a binding and an upstream identity. */
export function writeTerms({ server, allowlist, levels, trialLevels, discovered, suspensions, shapes }: Terms): string {
  const levelFields = ({ rules, lender }: Level): Level => ({ rules: rules.map(ruleFields), lender });
  return JSON.stringify({
    tools: server.tools,
    annotations: [...(server.annotations ?? [])],
    toolLabels: server.toolLabels,
    dispatchers: [...(server.dispatchers ?? [])],
    allowlist: allowlist === "whole_server" ? null : [...allowlist],
    levels: levels.map(levelFields),
    trialLevels: trialLevels?.map(levelFields),
    discovered: [...discovered],
    suspensions: suspensions.map(suspensionFields),
    shapes: shapes?.size ? [...shapes] : undefined,
  } satisfies SerializedTerms);
}

export function readTerms(text: string): Terms {
  const {
    tools,
    annotations,
    toolLabels,
    dispatchers,
    allowlist,
    levels,
    trialLevels,
    discovered,
    suspensions,
    shapes,
  }: SerializedTerms = JSON.parse(text);
  return {
    server: { tools, toolLabels, annotations: new Map(annotations), dispatchers: new Map(dispatchers) },
    binding: true,
    identity: true,
    allowlist: allowlist ? new Set(allowlist) : "whole_server",
    levels,
    trialLevels,
    discovered: new Set(discovered),
    suspensions,
    shapes: shapes && new Map(shapes),
  };
}
