import { decideCall, type Fault, type Judge, type Terms } from "@teamgate/access";
import { Verdict, type ViewTool } from "@teamgate/api";
import type { Json } from "@teamgate/mcp";
import type { CalledTool } from "../core/target.ts";
import { actionOf, ruleOf } from "./view-rules.ts";

/** A tool with the verdict that its conditions give one call, and the rule that gave it. */
export interface Judged {
  readonly tool: CalledTool;
  readonly fault?: Fault;
}

let library: typeof import("@teamgate/access/conditions") | undefined;

/** Loads the CEL library if a view needs it, so that an edge that meets no condition never does. */
export async function loadConditions(tools: readonly ViewTool[], terms: Terms | undefined): Promise<void> {
  if (library) return;
  const inTerms = terms?.trialLevels || terms?.levels.some(({ rules }) => rules.some(({ condition }) => condition));
  if (inTerms || tools.some(({ conditions }) => conditions.some(({ expression }) => expression))) {
    library = await import("@teamgate/access/conditions");
  }
}

function loaded(): NonNullable<typeof library> {
  if (!library) throw new Error("A view with conditions was built without the library that tries them.");
  return library;
}

/** Makes the judges of one dispatcher call's inner tools. They share one limit on the cost of conditions. */
export function judges(): (args: Json | undefined) => Judge {
  let judgeOf: ((args: Json | undefined) => Judge) | undefined;
  return (args) => {
    // A flow rule may have no condition, and then the library is not loaded.
    let judge: Judge | undefined;
    return (condition) => {
      judgeOf ??= loaded().judgesOf();
      judge ??= judgeOf(args);
      return judge(condition);
    };
  };
}

function judge(listed: ViewTool, params: Json): Judged {
  const { verdict, rule, fault, flows } = decideCall(
    { verdict: actionOf(listed.verdict), conditions: listed.conditions.map(ruleOf) },
    judges()(params.get("arguments")),
  );
  const tool = flows ? { ...listed, flows } : listed;
  if (!rule) return { tool };
  const outcome =
    verdict === "deny"
      ? { verdict: Verdict.DENY, reason: "denied_by_policy" }
      : { verdict: Verdict.REQUIRE_APPROVAL, reason: "approval_required" };
  return { tool: { ...tool, ...outcome, policyId: rule.id }, fault };
}

// A call is decided again after every wait, and the answer stays the same for as long as the tool's entry does.
const judged = new WeakMap<Json, { readonly under: ViewTool; readonly result: Judged }>();

export function judgeCall(tool: ViewTool, params: Json): Judged {
  const known = judged.get(params);
  if (known?.under === tool) return known.result;
  const result = judge(tool, params);
  judged.set(params, { under: tool, result });
  return result;
}
