import { lenderOf, type Source, winningBinding } from "./bindings.ts";
import { chooseIdentity, type Identity } from "./credentials.ts";
import type { Action, Agent, Binding, Rule, Server, Suspension, ToolShape } from "./facts.ts";
import { closingRule, deniesEveryName, guardrailLevels, type Level, rulingFor } from "./guardrails.ts";
import type { Model } from "./model.ts";
import { shapesOf } from "./overrides/shapes.ts";
import { stoppedBy, suspensionApplies } from "./suspensions.ts";

export type Reason =
  | "not_bound"
  | "not_in_allowlist"
  | "denied_by_policy"
  | "credential_missing"
  | "unknown_tool"
  | "override_outdated"
  | "suspended"
  | "approval_required";

export interface Decision {
  /** For a call that makes none of the conditions true. */
  readonly verdict: Action;
  /** Absent when allowed. */
  readonly reason?: Reason;
  readonly rule?: Rule;
  /** The rules that deny or hold a call depending on its arguments or the agent's marks. Absent if none, or if denied anyway. */
  readonly conditions?: readonly Rule[];
}

/** One caller's access to one server, in one acting unit: the part of a decision that is the same for every tool. */
export interface ServerAccess<S extends Server = Server> {
  readonly server: S;
  readonly unitId: string;
  readonly agentId: string | undefined;
  /** The winning binding. */
  readonly binding: Binding | undefined;
  /** How that binding comes to the unit. */
  readonly source: Source | undefined;
  readonly allowlist: "whole_server" | ReadonlySet<string>;
  readonly levels: readonly Level[];
  /** The levels as they would be with every monitored rule in force. Absent if no such rule applies. */
  readonly trialLevels?: readonly Level[];
  readonly identity: Identity | undefined;
  /** The tools that this identity's own discovery found. */
  readonly discovered: ReadonlySet<string>;
  /** Those that stop the caller's use of the server, or of some of its tools. */
  readonly suspensions: readonly Suspension[];
  /** By the server's own name, the tools that have an override. */
  readonly shapes: ReadonlyMap<string, ToolShape>;
}

/** The part of a `ServerAccess` that a verdict needs. Of the binding and the identity, only their presence counts. */
export interface Terms
  extends Pick<ServerAccess, "allowlist" | "levels" | "trialLevels" | "discovered" | "suspensions"> {
  readonly server: Pick<Server, "tools" | "annotations" | "dispatchers" | "toolLabels">;
  readonly binding: unknown;
  readonly identity: unknown;
  readonly shapes?: ServerAccess["shapes"];
}

/** Without an agent, it is the access of one that has no allowlist, rule or credential of its own. */
export function serverAccessOf<S extends Server>(
  model: Model,
  server: S,
  unitId: string,
  agent?: Agent,
): ServerAccess<S> {
  const winner = winningBinding(model, server, unitId);
  const identity = winner && chooseIdentity(model, server, winner.binding, agent?.id);
  const catalog = identity && model.catalog(server, identity.credentialId, agent?.id);
  const actsWithin = (id: string): boolean => model.lineage(unitId).includes(id);
  const usage = { agentId: agent?.id, serverId: server.id, actsWithin };
  const trial = model.hasMonitoredRules
    ? guardrailLevels(model, server, unitId, lenderOf(winner), agent?.id, true)
    : [];
  return {
    server,
    unitId,
    agentId: agent?.id,
    binding: winner?.binding,
    source: winner?.source,
    allowlist: allowlistFor(server, agent),
    levels: guardrailLevels(model, server, unitId, lenderOf(winner), agent?.id),
    trialLevels: trial.some(({ rules }) => rules.some(({ monitor }) => monitor)) ? trial : undefined,
    identity,
    discovered: catalog ? setOf(catalog.tools) : new Set(),
    shapes: shapesOf(model, server, unitId, lenderOf(winner), catalog?.digest),
    suspensions: model.facts.suspensions?.filter((it) => suspensionApplies(it, usage)) ?? [],
  };
}

const toolSets = new WeakMap<readonly string[], ReadonlySet<string>>();

function setOf(tools: readonly string[]): ReadonlySet<string> {
  if (!toolSets.has(tools)) toolSets.set(tools, new Set(tools));
  return toolSets.get(tools) as ReadonlySet<string>;
}

/** The access as it will be once every suspension is lifted. */
export function resumed<T extends Terms>(access: T): T {
  return { ...access, suspensions: [] };
}

function allowlistFor(server: Server, agent: Agent | undefined): ServerAccess["allowlist"] {
  if (!agent?.allowlist) return "whole_server";
  const tools = new Set<string>();
  for (const entry of agent.allowlist) {
    if (entry.serverId !== server.id) continue;
    if (entry.tool === null) return "whole_server";
    tools.add(entry.tool);
  }
  return tools;
}

export function inAllowlist(access: Terms, tool: string): boolean {
  return access.allowlist === "whole_server" || access.allowlist.has(tool);
}

/** The verdict for one tool. The first step that fails gives the reason. */
export function decideTool(access: Terms, tool: string): Decision {
  if (!access.binding) return { verdict: "deny", reason: "not_bound" };
  if (!inAllowlist(access, tool)) return { verdict: "deny", reason: "not_in_allowlist" };
  const { rule, conditions } = rulingFor(access.levels, access.server, tool);
  if (rule?.action === "deny") return { verdict: "deny", reason: "denied_by_policy", rule };
  if (!access.identity) return { verdict: "deny", reason: "credential_missing" };
  // Only another credential was shown this tool.
  if (!access.discovered.has(tool)) return { verdict: "deny", reason: "unknown_tool" };
  // The server would ignore the fixed argument, and run the call unbound.
  if (access.shapes?.get(tool)?.outdated) return { verdict: "deny", reason: "override_outdated" };
  if (stoppedBy(access.suspensions, tool)) return { verdict: "deny", reason: "suspended" };
  const decision: Decision =
    rule?.action === "require_approval"
      ? { verdict: "require_approval", reason: "approval_required", rule }
      : { verdict: "allow", rule };
  return conditions.length > 0 ? { ...decision, conditions } : decision;
}

/** Whether the caller could use anything that a discovery might find. If not, none is made in its name. */
export function mayDiscover({ identity, allowlist, levels }: ServerAccess): boolean {
  const deniesAll = (rule: Rule): boolean => deniesEveryName(rule) && rule.except.length === 0;
  const allowsSome = allowlist === "whole_server" || allowlist.size > 0;
  return identity !== undefined && allowsSome && !levels.some(({ rules }) => rules.some(deniesAll));
}

/** The verdict for a server's prompts and resources. */
export function decideContent(access: Terms): Decision {
  if (!access.binding) return { verdict: "deny", reason: "not_bound" };
  if (access.allowlist !== "whole_server") return { verdict: "deny", reason: "not_in_allowlist" };
  const rule = closingRule(access.levels);
  if (rule) return { verdict: "deny", reason: "denied_by_policy", rule };
  if (!access.identity) return { verdict: "deny", reason: "credential_missing" };
  return stoppedBy(access.suspensions) ? { verdict: "deny", reason: "suspended" } : { verdict: "allow" };
}

/**
 * The verdict for the MCP App that a tool's pinned definition names. The app is a resource, which an allowlist leaves
 * open along with the tool. Whatever else closes the server's resources closes it too.
 */
export function decideApp(access: Terms, tool: string): Decision {
  const decision = decideTool(access, tool);
  return decision.verdict === "deny" ? decision : decideContent({ ...access, allowlist: "whole_server" });
}
