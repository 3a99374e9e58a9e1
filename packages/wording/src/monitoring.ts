import { type GetMonitorReportResponse, type MonitoredVerdict, Verdict } from "@teamgate/api";
import { count } from "./count.ts";

export function describeMonitorReport({ calls, unanswered, days, partial }: GetMonitorReportResponse): string {
  const stopped = `It would have stopped ${partial ? "at least " : ""}${count(calls, "call")} in the last ${count(days, "day")}.`;
  return unanswered > 0 ? `${stopped} For ${unanswered} of them its condition had no answer.` : stopped;
}

/** For a call's line in a list. It is empty if no monitored guardrail would have stopped the call. */
export function wouldHaveBeen(monitored: readonly MonitoredVerdict[]): string {
  if (monitored.length === 0) return "";
  return `would be ${monitored.some(({ verdict }) => verdict === Verdict.DENY) ? "denied" : "held"}`;
}

export function describeMonitored(it: MonitoredVerdict): string {
  return `${wouldHaveBeen([it])} by ${it.policyId}${it.fault && ` (no answer: ${it.fault})`}`;
}
