// All that the control plane works out from a call's arguments. It may run on another thread, so what goes in and comes
// out is plain data. Ask through `verdictOf`.
import {
  type Decision,
  decideCall,
  decideEffective,
  decideInvocation,
  decideTool,
  finalArguments,
  type Invocation,
  type Judge,
  type Rule,
  resumed,
  ruleMatches,
  type Terms,
} from "@teamgate/access";
import { judgeOf, judgesOf } from "@teamgate/access/conditions";
import { Json, jsonObject } from "@teamgate/mcp";

interface Call {
  readonly terms: Terms;
  readonly tool: string;
}

function decideFinal(terms: Terms, tool: string, given: Json): Invocation {
  const { args, refusal: unfixable } = finalArguments(terms, tool, given);
  const own = decideTool(terms, tool);
  if (unfixable && own.verdict !== "deny") {
    const fault = { kind: "ambiguous", message: unfixable.message } as const;
    return { tool, verdict: "deny", reason: unfixable.reason, fault, parts: [{ ...own, tool }], inner: [] };
  }
  const invocation = decideInvocation(terms, tool, args, judgesOf());
  for (const part of [invocation, ...invocation.parts]) Reflect.deleteProperty(part, "args");
  return invocation;
}

/** An unlisted tool is called through its dispatcher. */
function invocation({ terms, tool }: Call, args: Json): Invocation {
  const { through = "" } = decideEffective(terms, tool);
  const shape = terms.server.dispatchers?.get(through)?.find(({ presumed }) => !presumed);
  if (!shape) return decideFinal(terms, tool, args);
  const { callsKey, nameKey, argumentsKey } = shape;
  const name = { [nameKey]: JSON.stringify(tool) };
  const call = argumentsKey ? jsonObject({ ...name, [argumentsKey]: args.text }) : args.with(name);
  const wrapped = callsKey ? jsonObject({ [callsKey]: `[${call}]` }) : call;
  return decideFinal(terms, through, Json.parse(wrapped));
}

/** The verdict of a tool's own conditions, and the answer of each that was tried. */
function conditions(
  decision: Decision,
  args: Json,
): { readonly decided: ReturnType<typeof decideCall<Rule>>; readonly answers: ReturnType<Judge>[] } {
  const answers: ReturnType<Judge>[] = [];
  const judge = judgeOf(args);
  const decided = decideCall(decision, (condition) => {
    const answer = judge(condition);
    answers.push(answer);
    return answer;
  });
  return { decided, answers };
}

/**
 * Whether an enforced rule holds the call. Every matching rule counts, not only the deciding one, and so do the rules
 * of a dispatcher's inner tools.
 */
function enforced({ terms, tool }: Call, args: Json): boolean {
  const rules = terms.levels.flatMap((level) => level.rules).filter((rule) => rule.enforced);
  return decideInvocation(resumed(terms), tool, args, judgesOf()).parts.some((part) => {
    const judge = judgeOf(part.args);
    return rules
      .filter((rule) => ruleMatches(rule, terms.server, part.tool))
      .some(({ condition }) => !condition || judge(condition) !== false);
  });
}

const verdicts = { invocation, conditions, enforced };

export type Verdicts = typeof verdicts;

export interface Job<Name extends keyof Verdicts = keyof Verdicts> {
  readonly name: Name;
  readonly given: Parameters<Verdicts[Name]>[0];
  readonly argumentsText: string;
}

/** In an object, so that every answer differs from none. */
export function answer({ name, given }: Job, args: Json): { readonly value: unknown } {
  return { value: verdicts[name](given as never, args) };
}
