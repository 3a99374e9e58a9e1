import type { RpcNotification, RpcRequest } from "@teamgate/mcp";
import { Findings } from "../inspect/findings.ts";
import { inspectMessage } from "../inspect/messages.ts";
import type { Access } from "./gate.ts";
import type { Server } from "./view.ts";

/**
 * Inspects what a server sends outside any request, and hands it on, or nothing if it is blocked. It could be about any
 * tool, so the inspections of all apply. Without `findings`, what is found is in no record.
 */
export function inspectUnasked<Message extends RpcRequest | RpcNotification>(
  { agent, view }: Access,
  server: Server,
  message: Message,
  take: (message: Message | undefined) => void,
  findings?: () => Findings | undefined,
): void {
  const plan = server.inspections?.planFor("results", "unknown");
  if (!plan) {
    take(message);
    return;
  }
  const party = { agentId: agent.id, serverName: server.name, tools: "unknown" } as const;
  const kept = findings?.() ?? new Findings(view.digestArguments);
  const inspected = inspectMessage(plan, message, { ...party, findings: kept }, false);
  if (inspected instanceof Promise) inspected.then((it) => take(it.message)).catch(() => take(undefined));
  else take(inspected.message);
}
