import {
  Client,
  type FetchLike,
  ProtocolError,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import type { Secret } from "@teamgate/secret";
import manifest from "../../../../package.json" with { type: "json" };
import { messageOf, systemCode } from "../terminal/errors.ts";
import { headline } from "../terminal/printable.ts";

/** A refusal by the edge, with the stable reason that it gave. */
export class EdgeRefusal extends Error {
  readonly reason: string | undefined;

  constructor(message: string, reason?: string) {
    super(message);
    this.reason = reason;
  }
}

const inspect = "An admin can see why with `teamgate route`.";

const statusAdvice: Readonly<Record<number, string>> = {
  401: "The key is unknown, revoked, expired or of another org. Make a new one with `teamgate agent key create AGENT`.",
  403: `The agent is not directly in this unit, or the route has no approved server for it. ${inspect}`,
  404: "There is no such route. Check the id, and that the URL is the edge's. `teamgate unit get UNIT` shows a team's URL.",
  409: `Two servers of this group have a tool of the same name. ${inspect}`,
  503: "The edge has lost its control plane, or is stopping. Try again shortly.",
};

/** Opens a session through the edge as any agent would, does some work in it, and ends it. */
export async function asAgent<Result>(
  url: string,
  key: Secret,
  work: (client: Client) => Promise<Result>,
  fetch?: FetchLike,
): Promise<Result> {
  const client = new Client({ name: "teamgate-cli", version: manifest.version }, { listMaxPages: 10_000 });
  const headers = { authorization: `Bearer ${key.reveal()}` };
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers }, fetch });
  try {
    await client.connect(transport);
    return await work(client);
  } catch (error) {
    throw explain(error, url);
  } finally {
    // A session that cannot be ended expires.
    await transport.terminateSession().catch(() => undefined);
    await client.close();
  }
}

function explain(error: unknown, url: string): Error {
  if (error instanceof SdkHttpError) {
    const advice = statusAdvice[error.status] ?? headline(edgeMessage(error.data.text));
    return new EdgeRefusal(`${url} answered HTTP ${error.status}. ${advice}`);
  }
  if (error instanceof ProtocolError) {
    const { reason, requestId } = (error.data ?? {}) as { reason?: unknown; requestId?: unknown };
    if (typeof reason !== "string") return new EdgeRefusal(`${error.message} (JSON-RPC error ${error.code})`);
    const next =
      reason === "unknown_tool"
        ? "`teamgate tools` lists what this agent may call."
        : `The edge logged it as request ${String(requestId)}.`;
    const why = error.code === -32602 ? " An admin can see why with `teamgate explain AGENT TOOL`." : "";
    return new EdgeRefusal(`${error.message} (${reason})\n${next}${why}`, reason);
  }
  const cause = systemCode(error) ?? messageOf(error);
  return new Error(`No MCP answer came from ${url} (${cause}). Check that an edge is running there.`);
}

function edgeMessage(body: unknown): string {
  try {
    return String(JSON.parse(String(body)).error.message);
  } catch {
    return String(body ?? "");
  }
}
