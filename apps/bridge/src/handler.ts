import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import type { Logger } from "pino";
import readBody from "raw-body";
import { type Names, refuseWebPages } from "./admit.ts";
import { type Caller, isDiscovery, ownerOf } from "./caller.ts";
import { withoutListChanged } from "./discovery.ts";
import type { BridgeLimits } from "./limits.ts";
import { errorCodes, errorResponse, isRequest, type Message, parseMessages, type Request } from "./message.ts";
import type { Pool } from "./pool.ts";
import { Refusal } from "./refusal.ts";
import type { Session } from "./session.ts";

const revisions = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
const json = { "content-type": "application/json" };
const refusalHeaders: Record<number, Record<string, string>> = {
  401: { "www-authenticate": 'Bearer realm="teamgate-bridge"' },
  405: { allow: "GET, POST, DELETE" },
};

export interface HandlerOptions {
  names: Names;
  /** Says whom a request to this path is from, or throws a `Refusal`. */
  admit(request: IncomingMessage, path: string): Caller | Promise<Caller>;
  pool: Pool;
  limits: BridgeLimits;
  logger: Logger;
}

/** The Streamable HTTP transport of the 2025 revisions. */
export function createHandler({ names, admit, pool, limits, logger }: HandlerOptions): RequestListener {
  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    refuseWebPages(request.headers, names);
    const caller = await admit(request, request.url?.split("?")[0] ?? "");
    if (response.destroyed) return;
    if (request.method === "GET") return sessionOf(caller, request).listen(response);
    if (request.method === "DELETE") {
      await sessionOf(caller, request).end("The client ended the session.");
      return void response.writeHead(200).end();
    }
    if (request.method !== "POST") throw new Refusal(405, "Use GET, POST or DELETE.");

    const messages = await readMessages(request, limits.maxRequestBytes);
    // Nothing would ever close a stream or a session opened for a client that has already gone.
    if (response.destroyed) return;
    const handshake = messages.filter(isRequest).find(({ method }) => method === "initialize");
    if (!handshake) return sessionOf(caller, request).post(messages, response);
    if (messages.length > 1) throw new Refusal(400, "Send initialize on its own.", errorCodes.invalidRequest);
    return initialize(caller, handshake, response);
  }

  function sessionOf(caller: Caller, { headers }: IncomingMessage): Session {
    const { "mcp-session-id": id, "mcp-protocol-version": version } = headers;
    // Neither refusal has a code of revision 2026-07-28, which is what makes its clients fall back to `initialize`.
    if (id === undefined) throw new Refusal(400, "Start with initialize, then send the Mcp-Session-Id it returns.");
    if (version !== undefined && !revisions.includes(String(version))) {
      throw new Refusal(400, `MCP-Protocol-Version must be one of ${revisions.join(", ")}.`);
    }
    const session = pool.sessions.get(String(id));
    if (session?.owner !== ownerOf(caller) || session.isEnded) {
      throw new Refusal(404, "The session has ended. Send initialize again.");
    }
    return session;
  }

  async function initialize(caller: Caller, request: Request, response: ServerResponse): Promise<void> {
    const session = await pool.open(caller, request);
    const endIfUnknown = (): void => {
      if (!response.hasHeader("mcp-session-id")) void session.end("The handshake was not completed.");
    };
    if (response.destroyed) return endIfUnknown();
    response.once("close", endIfUnknown);
    try {
      const reply = await session.initialize(request);
      if (reply.error === undefined) response.setHeader("mcp-session-id", session.id);
      response.writeHead(200, json).end(isDiscovery(caller) ? withoutListChanged(reply.text) : reply.text);
    } catch (error) {
      response.writeHead(502, json).end(errorResponse(request.id, errorCodes.internal, (error as Error).message));
    }
  }

  return (request, response) =>
    serve(request, response).catch((error: unknown) => {
      if (!(error instanceof Refusal)) logger.error({ err: error }, "a request failed");
      const { status, code, message, retryAfterS } =
        error instanceof Refusal ? error : new Refusal(500, "The bridge failed.");
      const headers = {
        ...json,
        ...refusalHeaders[status],
        ...(status === 503 && { "retry-after": String(retryAfterS) }),
      };
      request.resume();
      if (response.headersSent) response.destroy();
      else response.writeHead(status, headers).end(errorResponse("null", code, message));
    });
}

async function readMessages(request: IncomingMessage, limit: number): Promise<Message[]> {
  if (!/^application\/json\s*(;|$)/i.test(request.headers["content-type"] ?? "")) {
    throw new Refusal(415, "Send Content-Type: application/json.");
  }
  const body = await readBody(request, { limit, length: request.headers["content-length"] }).catch((error) => {
    if (error.status === 413) throw new Refusal(413, `A request may have at most ${limit} bytes.`);
    throw new Refusal(400, "The request's body was cut short.");
  });
  try {
    return parseMessages(new TextDecoder("utf-8", { fatal: true }).decode(body));
  } catch (error) {
    const code = error instanceof SyntaxError ? errorCodes.parse : errorCodes.invalidRequest;
    throw new Refusal(400, `The body is not JSON-RPC: ${(error as Error).message}.`, code);
  }
}
