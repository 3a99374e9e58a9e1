import { type Json, type RpcMessage, readMessage } from "@teamgate/mcp";
import type { Inspected, InspectionPlan, Occasion } from "./content/inspection-plan.ts";
import type { Stopper } from "./refusals.ts";

export type Party = Omit<Occasion, "part" | "handles">;

export type InspectedMessage<Message> =
  { readonly message: Message; readonly stop?: undefined } | { readonly message?: undefined; readonly stop: Stopper };

const none: readonly string[] = [];

/** The members that no client gets as the server wrote them, and the numbers without which it cannot read a message. */
function handlesOf(message: RpcMessage, sealsState: boolean): readonly string[] {
  if (message.kind === "response") {
    if (message.error) return ["code"];
    return sealsState && message.result?.get("resultType")?.string === "input_required" ? ["requestState"] : none;
  }
  if (message.method === "notifications/progress") return ["progressToken", "progress", "total"];
  return message.method === "notifications/cancelled" ? ["requestId"] : none;
}

/** Inspects what a whole message carries. `sealsState` says that no client gets the server's `requestState`. */
export function inspectMessage<Message extends RpcMessage>(
  plan: InspectionPlan,
  message: Message,
  { findings, agentId, serverName, tools }: Party,
  sealsState: boolean,
): InspectedMessage<Message> | Promise<InspectedMessage<Message>> {
  const part = message.kind !== "response" ? "params" : message.error ? "error" : "result";
  const given: Json | undefined = message.kind === "response" ? (message.error ?? message.result) : message.params;
  if (!given) return { message };
  const conclude = ({ json, stop }: Inspected): InspectedMessage<Message> => {
    if (stop) return { stop };
    return { message: json === given ? message : (readMessage(message.json.withValues({ [part]: json })) as Message) };
  };
  const handles = handlesOf(message, sealsState);
  const inspected = plan.inspect(given, { findings, agentId, serverName, tools, part, handles });
  return inspected instanceof Promise ? inspected.then(conclude) : conclude(inspected);
}
