import type { CallDetails } from "@teamgate/audit";
import type { RpcNotification, RpcRequest } from "@teamgate/mcp";
import type { TargetServer } from "../core/target.ts";
import { Findings } from "../inspect/findings.ts";
import { type InspectedMessage, inspectMessage } from "../inspect/messages.ts";
import { reasonOf } from "../inspect/refusals.ts";
import type { Access } from "./gate.ts";
import type { Server } from "./view.ts";

export interface FindingsRecorder {
  /** Gives what was found outside any call a record of its own. The reason is empty if the message went on. */
  recordFindings(access: Access, server: TargetServer, method: string, details: CallDetails, reason: string): void;
}

/**
 * Inspects what a server sends outside any request, and hands it on, or nothing if it is blocked. It could be about any
 * tool, so the inspections of all apply.
 */
export function inspectUnasked<Message extends RpcRequest | RpcNotification>(
  audit: FindingsRecorder,
  access: Access,
  server: Server,
  message: Message,
  take: (message: Message | undefined) => void,
): void {
  const plan = server.inspections?.planFor("results", "unknown");
  if (!plan) {
    take(message);
    return;
  }
  const findings = new Findings(access.view.digestArguments);
  const party = { findings, agentId: access.agent.id, serverName: server.name, tools: "unknown" } as const;
  const conclude = ({ message: inspected, stop }: InspectedMessage<Message>): void => {
    if (findings.details) audit.recordFindings(access, server, message.method, findings.details, reasonOf(stop));
    take(inspected);
  };
  const inspected = inspectMessage(plan, message, party, false);
  if (inspected instanceof Promise) inspected.then(conclude).catch(() => take(undefined));
  else conclude(inspected);
}
