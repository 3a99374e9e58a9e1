import { isRecorded } from "@teamgate/access";
import { type Kept, readLength, redactedStart } from "../inspect/payload.ts";
import { toolsOf } from "./steps/inspect.ts";
import type { CallState } from "./steps/state.ts";

/** Lists hold nothing but what a server offers. A task whose tool is not known may be that of any. */
export function recordsResult(call: CallState): boolean {
  const patterns = call.plan?.server.recordedResults;
  if (!patterns || call.incoming.request.method.endsWith("/list")) return false;
  const tools = toolsOf(call);
  return tools === "unknown" || isRecorded(patterns, tools);
}

/** What is kept of the answer that the agent gets. Without a text, that is the long result which it was streamed. */
export function keptResult(call: CallState, text: string | undefined): Kept | undefined {
  if (!recordsResult(call)) return undefined;
  const { view } = call.incoming.caller.access;
  const asksOutside = call.plan?.server.inspections?.planFor("results", toolsOf(call))?.asksOutside;
  if (asksOutside && !call.record.findingsIn(view).isCleared("results")) return undefined;
  if (text !== undefined)
    return redactedStart(Buffer.from(text.slice(0, readLength)), text.length <= readLength, view.servers);
  const start = call.attempt?.long?.start;
  return start && redactedStart(Buffer.concat(start.chunks), start.isWhole, view.servers);
}
