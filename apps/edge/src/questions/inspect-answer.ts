import type { InspectedTools } from "@teamgate/access";
import { errorCodes, Json, type RpcResponse } from "@teamgate/mcp";
import { Findings } from "../inspect/findings.ts";
import { describeFinding, reasonOf } from "../inspect/refusals.ts";
import type { Access } from "../views/gate.ts";
import type { FindingsRecorder } from "../views/unasked.ts";

type Answer = Partial<Pick<RpcResponse, "result" | "error">>;

/** The call in which a question was asked. Outside one, an answer could be about any tool, and is recorded by itself. */
export type Asking = (() => { readonly tools: InspectedTools; readonly findings: Findings }) | FindingsRecorder;

/** A client's answer as a legacy server may get it. In place of a blocked one, the server gets an error. */
export async function inspectAnswer(
  access: Access,
  serverId: string,
  method: string,
  answer: Answer,
  asking: Asking,
): Promise<Answer> {
  const { agent, view } = access;
  const server = view.servers.find(({ id }) => id === serverId);
  const given = answer.error ?? answer.result;
  if (!server?.inspections || !given) return answer;
  const { tools, findings } =
    typeof asking === "function"
      ? asking()
      : { tools: "unknown" as const, findings: new Findings(view.digestArguments) };
  const plan = server.inspections.planFor("arguments", tools);
  if (!plan) return answer;
  const part = answer.error ? "error" : "result";
  const occasion = { findings, tools, part, agentId: agent.id, serverName: server.name, handles: [] } as const;
  const { json, stop } = await plan.inspect(given, occasion);
  if (typeof asking !== "function" && findings.details)
    asking.recordFindings(access, server, method, findings.details, reasonOf(stop));
  if (!stop) return { [part]: json };
  const message = `The gateway withheld the client's answer. ${describeFinding(stop)}`;
  return { error: Json.parse(JSON.stringify({ code: errorCodes.internalError, message })) };
}
