import {
  type Action,
  type Decision,
  decideContent,
  decideEffective,
  decideTool,
  isFlowRule,
  type Rule,
  type ServerAccess,
} from "@teamgate/access";

export type AccessLevel = "denied" | "held" | "conditional" | "allowed";

/** How far a caller gets with a tool. */
export interface ToolAccess {
  readonly level: AccessLevel;
  /** Why it is denied. */
  readonly reason: string;
  /** The conditions that deny a call, and those that hold one. */
  readonly denies: readonly string[];
  readonly holds: readonly string[];
}

function denied(reason: string): ToolAccess {
  return { level: "denied", reason, denies: [], holds: [] };
}

/**
 * Without a tool, it is about prompts and resources. `unchecked` are dispatchers that this side takes for ordinary
 * tools, so that any tool is reachable through them with the dispatcher's own verdict.
 */
export function toolAccessOf(
  access: ServerAccess | undefined,
  tool?: string,
  unchecked: readonly string[] = [],
): ToolAccess {
  if (!access) return denied("not_bound");
  if (tool === undefined) return accessBy(decideContent(access));
  return unchecked
    .map((dispatcher) => accessBy(decideTool(access, dispatcher)))
    .reduce((best, next) => (goesFurther(best, next) ? next : best), accessBy(decideEffective(access, tool)));
}

function textOf(rule: Rule): string {
  return `${isFlowRule(rule) ? `after ${rule.after}: ` : ""}${rule.condition ?? ""}`;
}

function accessBy({ verdict, reason, conditions = [] }: Decision): ToolAccess {
  if (verdict === "deny") return denied(reason ?? "");
  const thatDo = (action: Action): string[] =>
    conditions.flatMap((rule) => (rule.action === action ? textOf(rule) : []));
  const level = verdict === "require_approval" ? "held" : conditions.length > 0 ? "conditional" : "allowed";
  return { level, reason: "", denies: thatDo("deny"), holds: thatDo("require_approval") };
}

/**
 * Whether some call may get further with the second than with the first. Conditions are compared as text, so a
 * rewritten one both widens and narrows.
 */
export function goesFurther(from: ToolAccess, to: ToolAccess): boolean {
  if (to.level === "denied") return false;
  if (from.level === "denied" || from.denies.some((it) => !to.denies.includes(it))) return true;
  if (to.level === "held") return false;
  return from.level === "held" || from.holds.some((it) => !to.holds.includes(it) && !to.denies.includes(it));
}
