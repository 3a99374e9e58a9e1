import { type Era, revisions } from "@teamgate/testkit";
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Request, Role } from "./history.ts";

/** What a client needs of the run. */
export interface World {
  /** The route's URL at an edge, or at the balancer. */
  urlAt(edge?: number): string;
  /** Gives the request its id, scenario and start, and puts it in the history. */
  begin(request: Pick<Request, "role" | "agent" | "era" | "server" | "edge">): Request;
}

export interface CallOptions {
  role: Role;
  edge?: number;
  server?: string;
  tool?: "work" | "wait" | "ask";
  padding?: string;
  /** Runs when the server has asked, and says which edge gets the answer. */
  onAsked?(): number | Promise<number>;
}

const capabilities = { elicitation: {} };
const hangMs = 120_000;

async function* messagesOf(response: Response) {
  if (response.headers.get("content-type") === "application/json") yield await response.json();
  else if (response.body) {
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
    for await (const { data } of events) yield JSON.parse(data);
  }
}

/** An agent that speaks MCP by hand, so that it never retries and each of its messages can go to a chosen edge. */
export class Client {
  readonly world: World;
  readonly agentId: string;
  readonly era: Era;
  readonly #token: string;
  session: string | undefined;

  constructor(world: World, agentId: string, token: string, era: Era) {
    this.world = world;
    this.agentId = agentId;
    this.era = era;
    this.#token = token;
  }

  /** Never rejects. */
  call(options: CallOptions): Promise<Request> {
    return this.start(options).done;
  }

  start(options: CallOptions): { id: string; done: Promise<Request> } {
    const { role, edge, server = "modern" } = options;
    const request = this.world.begin({ role, edge, server, agent: this.agentId, era: this.era });
    const done = this.#converse(request, options)
      .catch((error) => `broken: ${error.cause?.message ?? error.message}`)
      .then((outcome) => Object.assign(request, { outcome, end: performance.now() }));
    return { id: request.id, done };
  }

  async cancel(requestId: string, edge: number): Promise<void> {
    const response = await this.#send(edge, { method: "notifications/cancelled", params: { requestId } });
    const text = await response.text();
    if (response.status !== 202) throw new Error(`Edge ${edge} refused a cancellation: ${text}`);
  }

  /** The session's standing stream. */
  listen(edge: number): Promise<Response> {
    return this.#send(edge, undefined);
  }

  #send(edge: number | undefined, message: object | undefined, more = {}): Promise<Response> {
    const headers = {
      authorization: `Bearer ${this.#token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": revisions[this.era],
      ...(this.session && { "mcp-session-id": this.session }),
      ...more,
    };
    const post = message && { method: "POST", body: JSON.stringify({ jsonrpc: "2.0", ...message }) };
    return fetch(this.world.urlAt(edge), { ...post, headers, signal: AbortSignal.timeout(hangMs) });
  }

  async #converse(request: Request, { tool = "work", padding, onAsked }: CallOptions): Promise<string> {
    const { id, edge, server } = request;
    if (this.era === "legacy" && !this.session) {
      const params = { protocolVersion: revisions.legacy, capabilities, clientInfo: { name: "faults", version: "1" } };
      const greeting = await this.#send(edge, { id, method: "initialize", params });
      const { error } = await greeting.json();
      if (error) return error.data.reason;
      this.session = greeting.headers.get("mcp-session-id");
    }
    const name = `${server}__${tool}`;
    const modern = this.era === "modern";
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": revisions.modern,
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    };
    const post = (at: number | undefined, more = {}) => {
      const params = { name, arguments: { id, padding }, ...(modern && { _meta }), ...more };
      return this.#send(
        at,
        { id, method: "tools/call", params },
        modern && { "mcp-method": "tools/call", "mcp-name": name },
      );
    };
    const accepted = { action: "accept", content: { word: id } };

    const read = async (response: Response): Promise<string> => {
      request.status = response.status;
      request.retryAfter = response.headers.get("retry-after") ?? undefined;
      for await (const { id: askedId, method, result, error } of messagesOf(response)) {
        if (method === "elicitation/create") {
          const taken = await this.#send(await onAsked?.(), { id: askedId, result: accepted });
          if (taken.status !== 202) return read(taken);
        } else if (result?.resultType === "input_required") {
          const inputResponses = Object.fromEntries(Object.keys(result.inputRequests).map((key) => [key, accepted]));
          return read(await post(await onAsked?.(), { inputResponses, requestState: result.requestState }));
        } else if (result) {
          return result.content[0].text === id ? "ok" : "wrong_answer";
        } else if (error) {
          request.requestId = error.data?.requestId;
          if (error.data?.reason === "session_not_found") this.session = undefined;
          return error.data?.reason ?? error.message;
        }
      }
      return "no_answer";
    };
    return read(await post(edge));
  }
}
