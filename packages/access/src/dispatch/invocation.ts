// The verdict for one call with its arguments, whether or not its tool is a dispatcher.
import type { Json } from "@teamgate/mcp";
import { decideCall, type Fault, type Judge, type MetFlow } from "../call.ts";
import { type Decision, decideTool, type Reason, type Terms } from "../decision.ts";
import type { Rule } from "../facts.ts";
import { isExact } from "../pattern.ts";
import { toolsMeant } from "./names.ts";
import { type NamedCall, quotedName, readCalls, UnclearDispatch, WorkLimit } from "./read-calls.ts";

/** What one tool's own rules say of a call. */
export interface Part extends Decision {
  readonly tool: string;
  readonly args?: Json;
  /** The deciding rule has a condition, which was true or could not be evaluated. */
  readonly conditional?: boolean;
  readonly fault?: Fault;
  /** The flow rules that the call meets. An invocation has those of all its parts. */
  readonly flows?: readonly MetFlow<Rule>[];
}

export interface Invocation extends Omit<Part, "reason"> {
  readonly reason?: Reason | "unclear_dispatch" | "invalid_arguments";
  /** The called tool's decision, then those of the tools that it would run, up to the first that is denied. */
  readonly parts: readonly [Part, ...Part[]];
  /** For each call in a dispatcher's arguments, the tools that it may mean. */
  readonly inner: readonly (readonly string[])[];
}

export const maxInnerCalls = 100;
export const maxDispatchDepth = 4;

/** Whether a tool is known to run others, so that any name is taken for a tool's. */
export function isDispatcher({ dispatchers }: Terms["server"], tool: string): boolean {
  return dispatchers?.get(tool)?.some(({ presumed }) => !presumed) ?? false;
}

/** A tool's own verdict when a dispatcher names it. It needs no listing, since servers hide tools behind dispatchers. */
export function decideInner(terms: Terms, tool: string): Decision {
  return decideTool(terms.server.tools.includes(tool) ? terms : { ...terms, discovered: new Set([tool]) }, tool);
}

function judged(tool: string, args: Json | undefined, decision: Decision, judge: () => Judge): Part {
  if (!decision.conditions) return { ...decision, tool, args };
  const { verdict, rule, fault, flows } = decideCall(decision, judge());
  if (!rule) return { ...decision, tool, args, ...(flows && { flows }) };
  const reason = verdict === "deny" ? "denied_by_policy" : "approval_required";
  return { ...decision, tool, args, verdict, reason, rule, fault, conditional: true, ...(flows && { flows }) };
}

/**
 * The strictest decision. A tie goes to the later one, so that an inner tool's rule is named before the dispatcher's.
 */
function strictest<D extends Decision>(decisions: readonly [D, ...D[]]): D {
  const rank = ({ verdict, rule }: D): number =>
    verdict === "deny" ? 4 : verdict === "require_approval" ? (rule?.enforced ? 3 : 2) : Number(rule !== undefined);
  return decisions.reduce((best, next) => (rank(next) >= rank(best) ? next : best));
}

/**
 * The strictest of a tool's verdict and those of the tools that it is asked to run. `judgeOf` is asked only where a
 * rule has a condition, and its judges should share one limit.
 */
export function decideInvocation(
  terms: Terms,
  tool: string,
  args: Json | undefined,
  judgeOf: (args: Json | undefined) => Judge,
): Invocation {
  const parts: [Part, ...Part[]] = [judged(tool, args, decideTool(terms, tool), () => judgeOf(args))];
  const inner: string[][] = [];
  const workLimit = new WorkLimit();
  const isDenied = (): boolean => parts.at(-1)?.verdict === "deny";
  const judgeFor = ({ doubt, arguments: given }: NamedCall): Judge =>
    doubt ? () => ({ kind: "ambiguous", message: doubt }) : judgeOf(given);

  function follow(dispatcher: string, given: Json | undefined, depth: number): void {
    const shapes = terms.server.dispatchers?.get(dispatcher);
    if (!shapes || isDenied()) return;
    for (const call of readCalls(shapes, given, workLimit)) {
      const tools = toolsMeant(terms, call);
      if (tools.length === 0) continue;
      if (inner.length === maxInnerCalls) throw new UnclearDispatch(`it has more than ${maxInnerCalls} calls`);
      inner.push(tools);
      for (const name of tools) {
        parts.push(judged(name, call.arguments, decideInner(terms, name), () => judgeFor(call)));
        if (isDenied()) return;
        if (isDispatcher(terms.server, name) || depth === maxDispatchDepth) {
          throw new UnclearDispatch(`${quotedName(name)} runs other tools too`);
        }
        follow(name, call.arguments, depth + 1);
        if (isDenied()) return;
      }
    }
  }

  try {
    follow(tool, args, 1);
  } catch (error) {
    if (!(error instanceof UnclearDispatch)) throw error;
    const fault: Fault = { kind: "ambiguous", message: error.message };
    return { tool, verdict: "deny", reason: "unclear_dispatch", fault, parts, inner };
  }
  const flows = parts.flatMap((part) => part.flows ?? []);
  return { ...strictest(parts), ...(flows.length > 0 && { flows }), parts, inner };
}

export interface EffectiveDecision extends Decision {
  /** The dispatcher through which a tool is reached, if the server does not list that tool. */
  readonly through?: string;
}

/**
 * The most permissive verdict that a caller gets for a tool, directly or through a dispatcher. No dispatcher gives a
 * listed tool more than its own verdict.
 */
export function decideEffective(terms: Terms, tool: string): EffectiveDecision {
  const { server } = terms;
  if (!server.dispatchers?.size || server.tools.includes(tool)) return decideTool(terms, tool);
  const own = decideInner(terms, tool);
  const ways = [...server.dispatchers.keys()].flatMap((through): EffectiveDecision[] => {
    if (!isDispatcher(server, through)) return [];
    const outer = decideTool(terms, through);
    const { verdict, reason, rule } = outer.verdict === "deny" ? outer : strictest([outer, own]);
    const conditions = new Set<Rule>(verdict === "deny" ? [] : [outer, own].flatMap((it) => it.conditions ?? []));
    return [{ verdict, reason, rule, through, ...(conditions.size > 0 && { conditions: [...conditions] }) }];
  });
  const rank = ({ verdict, conditions }: EffectiveDecision): number =>
    2 * ["allow", "require_approval", "deny"].indexOf(verdict) + Number(conditions !== undefined);
  return ways.sort((a, b) => rank(a) - rank(b))[0] ?? decideTool(terms, tool);
}

/** The tools that a caller's terms name exactly, and that only a dispatcher could run. */
export function unlistedTools({ server, levels, allowlist, suspensions }: Terms): string[] {
  if (!server.dispatchers?.keys().some((tool) => isDispatcher(server, tool))) return [];
  const patterns = levels.flatMap(({ rules }) => rules.flatMap(({ pattern, except }) => [pattern, ...except]));
  const named = new Set([
    ...[...patterns, ...suspensions.flatMap(({ tool }) => tool ?? [])].filter(isExact),
    ...(allowlist === "whole_server" ? [] : allowlist),
  ]);
  return [...named.difference(new Set(server.tools))].sort();
}
