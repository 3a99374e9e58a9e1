import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { type Era, serveOnLoopback } from "@teamgate/testkit";
import { onTestFinished } from "vitest";

const json = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));

/** One request to a scripted server, and the ways to answer it. Results may be objects or JSON text. */
function exchange(era: Era, request, body: string, response: ServerResponse) {
  const message = body ? JSON.parse(body) : {};
  const stream = () =>
    response.headersSent || response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  const write = (data: string) => response.write(`data: ${data}\n\n`);
  const respond = (data: string, status = 200) =>
    response.headersSent
      ? response.end(`data: ${data}\n\n`)
      : response.writeHead(status, { "content-type": "application/json" }).end(data);
  const envelope = (rest: string) => `{"jsonrpc":"2.0","id":${JSON.stringify(message.id)},${rest}}`;
  return {
    body,
    message,
    response,
    stream,
    envelope,
    method: message.method ?? (body ? "response" : request.method),
    params: message.params ?? {},
    headers: request.headers,
    send(more: object) {
      stream();
      return write(JSON.stringify({ jsonrpc: "2.0", ...more }));
    },
    answer(result: object | string) {
      const complete = era === "modern" && typeof result === "object" ? { resultType: "complete", ...result } : result;
      respond(envelope(`"result":${json(complete)}`));
    },
    fail: (error: object, status?: number) => respond(envelope(`"error":${json(error)}`), status),
  };
}

export type Exchange = ReturnType<typeof exchange>;
type Handlers = Record<string, (exchange: Exchange) => unknown>;

export const say = (words: string) => ({ content: [{ type: "text", text: words }] });
export const ok = ({ answer }: Exchange) => answer(say("ok"));

interface Script {
  /** What each tool does. It can be changed later. */
  tools: Handlers;
  /** More of a tool's definition, by name. */
  definitions?: Record<string, object>;
  /** By JSON-RPC method, or "GET". These come before what the server would do by itself. */
  methods?: Handlers;
  capabilities?: object;
  /** The status for a session that it does not know. */
  expiredStatus?: number;
  /** A legacy server that gives out no session ids. */
  stateless?: boolean;
  tls?: { cert: Buffer; key: Buffer };
}

/** An MCP server of one era, written by hand so that it can misbehave. By default it lasts for one test. */
export async function scriptedServer(era: Era, script: Script, closeLater = onTestFinished) {
  const received: Exchange[] = [];
  const sessions = new Set<string>();
  const streams = new Set<Exchange>();
  const capabilities = { tools: { listChanged: true }, ...script.capabilities };
  const about = { capabilities, serverInfo: { name: "scripted", version: "1" }, instructions: "Be careful." };

  function hold(one: Exchange) {
    streams.add(one);
    one.response.on("close", () => streams.delete(one));
    one.stream();
  }

  const byItself: Handlers = {
    "server/discover": ({ answer }) => answer(era === "modern" ? { ...about, supportedVersions: ["2026-07-28"] } : {}),
    initialize({ answer, response, params }) {
      const id = randomUUID();
      sessions.add(id);
      if (!script.stateless) response.setHeader("mcp-session-id", id);
      answer({ ...about, protocolVersion: params.protocolVersion });
    },
    "tools/list": ({ answer }) =>
      answer({
        tools: Object.keys(script.tools).map((name) => ({
          name,
          inputSchema: { type: "object" },
          ...script.definitions?.[name],
        })),
      }),
    "tools/call": (one) => script.tools[one.params.name](one),
    "prompts/list": ({ answer }) => answer({ prompts: [{ name: "greet" }] }),
    "subscriptions/listen": hold,
    GET: hold,
    DELETE: ({ headers, response }) => sessions.delete(headers["mcp-session-id"]) && response.end(),
  };

  async function serve(request, response: ServerResponse) {
    const one = exchange(era, request, await text(request), response);
    received.push(one);
    if (
      era === "legacy" &&
      !script.stateless &&
      one.method !== "initialize" &&
      !sessions.has(one.headers["mcp-session-id"])
    ) {
      return response.writeHead(one.headers["mcp-session-id"] ? (script.expiredStatus ?? 404) : 400).end();
    }
    const handle = script.methods?.[one.method] ?? byItself[one.method];
    if (handle) return handle(one);
    return one.message.method && "id" in one.message ? one.answer({}) : response.writeHead(202).end();
  }

  const { url, close } = await serveOnLoopback(script.tls ? createTlsServer(script.tls, serve) : serve);
  closeLater(close);
  return {
    url: `${url}/mcp`,
    script,
    received,
    sessions,
    streams,
    close,
    got: (method: string) => received.filter((one) => one.method === method),
    /** Sends a message on each long-lived stream. */
    push(message: object) {
      for (const one of streams) one.send(message);
    },
  };
}

export const question = { message: "Go on?", requestedSchema: { type: "object", properties: {} } };

/** A server whose tool `ask` elicits in its own era's way, and then says what it was told. */
export async function askingServer(era: Era, { onStandingStream = false, params = question } = {}) {
  const waiting = new Map<string, Exchange>();
  const elicit = { method: "elicitation/create", params };
  const server = await scriptedServer(era, {
    tools: {
      other: ok,
      ask(one) {
        if (era === "legacy") {
          const id = randomUUID();
          waiting.set(id, one);
          return onStandingStream ? server.push({ id, ...elicit }) : one.send({ id, ...elicit });
        }
        const { inputResponses, requestState } = one.params;
        if (requestState === "upstream-state") return one.answer(say(inputResponses.sure.action));
        return one.answer({
          resultType: "input_required",
          inputRequests: { sure: elicit },
          requestState: "upstream-state",
        });
      },
    },
    methods: {
      response({ message, response }) {
        response.writeHead(202).end();
        waiting.get(message.id).answer(say(message.result?.action ?? "unanswered"));
      },
    },
  });
  return server;
}

/** The params with which a modern client accepts all that a result asks. */
export function accepting({ inputRequests, requestState }) {
  return {
    requestState,
    inputResponses: Object.fromEntries(Object.keys(inputRequests).map((key) => [key, { action: "accept" }])),
  };
}
