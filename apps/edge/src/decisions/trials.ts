// What monitored guardrails would do to a call. Nothing here throws, so none of them can change how a call ends.
import { setTimeout as sleep } from "node:timers/promises";
import {
  monitoredFor,
  monitoredRulesOver,
  type Rule,
  type Terms,
  type Trial,
  tryMonitored,
  withinSteps,
} from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import type { MonitoredVerdict } from "@teamgate/audit";
import { type Json, longTextLength } from "@teamgate/mcp";
import { judges } from "../views/conditions.ts";
import { judgeOnThread } from "./judge-thread.ts";

/** The longest that monitored guardrails hold up a call. */
export const maxTrialMs = 3000;
/** Past about ten milliseconds of work, it goes to the thread. */
const quickSteps = 100_000;

export interface Tried extends Omit<MonitoredVerdict, "policyId"> {
  readonly rule: Rule;
}

function tried({ rule, verdict, fault }: Trial): Tried {
  return { rule, verdict, fault: fault?.kind };
}

/** Without the arguments, only a rule that has no condition and is about the tool itself is sure. */
function untried(terms: Terms, { upstreamName, dispatches }: ViewTool): Tried[] {
  return (dispatches ? monitoredRulesOver : monitoredFor)(terms, upstreamName).map((rule) => ({
    rule,
    verdict: rule.action === "deny" ? "deny" : "require_approval",
    fault: rule.condition || dispatches ? "untried" : undefined,
  }));
}

async function tryOnThread(orgId: string, terms: Terms, tool: ViewTool, args: Json | undefined): Promise<Tried[]> {
  const over = new AbortController();
  const job = { tool, terms, argumentsText: args?.text, monitored: true } as const;
  const trials = await Promise.race([
    judgeOnThread(orgId, job, () => !over.signal.aborted),
    sleep(maxTrialMs, undefined, over),
  ]).catch(() => undefined);
  over.abort();
  return trials ? (trials as Trial[]).map(tried) : untried(terms, tool);
}

export function tryCall(
  orgId: string,
  terms: Terms,
  tool: ViewTool,
  args: Json | undefined,
): Tried[] | Promise<Tried[]> {
  const rules = monitoredRulesOver(terms, tool.upstreamName);
  if (rules.length === 0) return [];
  const readsArguments = tool.dispatches || tool.conditions.length > 0 || rules.some(({ condition }) => condition);
  if (readsArguments && args && args.text.length > longTextLength) return tryOnThread(orgId, terms, tool, args);
  try {
    const trials = withinSteps(quickSteps, () => tryMonitored(terms, tool.upstreamName, args, judges));
    return trials?.map(tried) ?? tryOnThread(orgId, terms, tool, args);
  } catch {
    return untried(terms, tool);
  }
}
