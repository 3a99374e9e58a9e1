import type { InspectedTools } from "@teamgate/access";
import { errorCodes, Json, type RpcResponse } from "@teamgate/mcp";
import { Findings } from "../inspect/findings.ts";
import { describeFinding } from "../inspect/refusals.ts";
import type { Access } from "../views/gate.ts";

type Answer = Partial<Pick<RpcResponse, "result" | "error">>;

/** The call in which a question was asked. Outside one, an answer could be about any tool, and has no record. */
export interface Asking {
  readonly tools: InspectedTools;
  readonly findings: Findings;
}

/** A client's answer as a legacy server may get it. In place of a blocked one, the server gets an error. */
export async function inspectAnswer(
  { agent, view }: Access,
  serverId: string,
  answer: Answer,
  asking?: () => Asking,
): Promise<Answer> {
  const server = view.servers.find(({ id }) => id === serverId);
  const given = answer.error ?? answer.result;
  if (!server?.inspections || !given) return answer;
  const { tools, findings } = asking?.() ?? { tools: "unknown", findings: new Findings(view.digestArguments) };
  const plan = server.inspections.planFor("arguments", tools);
  if (!plan) return answer;
  const part = answer.error ? "error" : "result";
  const occasion = { findings, tools, part, agentId: agent.id, serverName: server.name, handles: [] } as const;
  const { json, stop } = await plan.inspect(given, occasion);
  if (!stop) return { [part]: json };
  const message = `The gateway withheld the client's answer. ${describeFinding(stop)}`;
  return { error: Json.parse(JSON.stringify({ code: errorCodes.internalError, message })) };
}
