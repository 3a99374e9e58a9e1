// The thread on which slow verdicts are worked out, with the same functions as the quick ones.
import { parentPort } from "node:worker_threads";
import {
  decideInvocation,
  type FinalArguments,
  finalArguments,
  type Invocation,
  type Terms,
  type Trial,
  tryMonitored,
} from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import { emptyObject, Json } from "@teamgate/mcp";
import { type Judged, judgeCall, judges, loadConditions } from "../views/conditions.ts";

export interface Job {
  readonly tool: ViewTool;
  /** Present for a dispatcher. */
  readonly terms: Terms | undefined;
  readonly argumentsText: string | undefined;
  /** Asks for what the monitored rules in `terms` would do. */
  readonly monitored?: true;
  /** Asks for a dispatcher's final arguments, in place of a verdict. */
  readonly fixes?: true;
}

export type FinalText = Omit<FinalArguments, "args"> & { readonly text: string | undefined };

async function judge({
  tool,
  terms,
  argumentsText,
  fixes,
  monitored,
}: Job): Promise<Judged | Invocation | FinalText | Trial[]> {
  await loadConditions([tool], terms);
  const args = argumentsText === undefined ? undefined : Json.parse(argumentsText);
  if (!terms) return judgeCall(tool, emptyObject.withValues({ arguments: args }));
  if (fixes) {
    const { args: final, ...rest } = finalArguments(terms, tool.upstreamName, args);
    return { ...rest, text: rest.fixed ? final?.text : undefined };
  }
  if (monitored) return tryMonitored(terms, tool.upstreamName, args, judges);
  const invocation = decideInvocation(terms, tool.upstreamName, args, judges());
  // The arguments would be copied back for nothing.
  for (const part of [invocation, ...invocation.parts]) Reflect.deleteProperty(part, "args");
  return invocation;
}

parentPort?.on("message", async (job: Job) => parentPort?.postMessage(await judge(job)));
