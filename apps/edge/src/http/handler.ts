import type { IncomingMessage, ServerResponse } from "node:http";
import { batched, isRequestId, type RpcRequest } from "@teamgate/mcp";
import { bearerToken } from "@teamgate/secret";
import { prepareRecord } from "../audit/recorded-arguments.ts";
import type { Caller } from "../clients/incoming.ts";
import { InFlight } from "../core/in-flight.ts";
import { Refusal } from "../core/refusal.ts";
import type { Holding } from "../load/byte-budget.ts";
import type { LoadLimiter } from "../load/limiter.ts";
import { takeMessage } from "../methods/messages.ts";
import { serveRequest } from "../methods/serve.ts";
import { openSessionStream } from "../methods/subscribe.ts";
import type { Session } from "../sessions/session.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { type Access, AgentForbidden, type Gate, routeNotFound } from "../views/gate.ts";
import type { Lease } from "../views/lease.ts";
import { parseRoute } from "../views/route.ts";
import { type BatchServices, serveBatch } from "./batch.ts";
import { readBody } from "./body.ts";
import { isModern, legacyCaller, modernCaller } from "./dialect.ts";
import { HttpReply } from "./http-reply.ts";
import { metadataPath, type Site, serverMetadataPath } from "./site.ts";
import { checkSize, strictMessage } from "./strict-message.ts";

interface HandlerServices extends BatchServices {
  readonly gate: Pick<Gate, "warm" | "admit" | "find">;
  readonly limiter: Pick<LoadLimiter, "countRequest">;
  readonly sessions: Pick<Sessions, "warm" | "find" | "end">;
  readonly lease: Pick<Lease, "settings">;
}

/** Takes HTTP requests as far as a message from an admitted caller. */
export class Handler {
  /** The replies that have not ended. */
  readonly open = new InFlight<HttpReply>();
  readonly #services: HandlerServices;
  readonly #site: Site;
  /** Handles requests at the end of the event loop's turn, by when a short request's body has arrived too. */
  readonly #handleSoon = batched((reply: HttpReply) => void this.#handle(reply));

  constructor(services: HandlerServices, site: Site) {
    this.#services = services;
    this.#site = site;
  }

  take(response: ServerResponse): void {
    this.#handleSoon(new HttpReply(response, this.open));
  }

  /** Authenticates, reads and hands on one request. It never rejects: every failure becomes the reply. */
  async #handle(reply: HttpReply): Promise<void> {
    const { gate, limiter, limits, methods, messages, refuser } = this.#services;
    const { response } = reply;
    const request = response.req;
    const { headers, url = "" } = request;
    const route = parseRoute(url);
    let access: Access | undefined;
    let id: string | undefined;
    let asked: RpcRequest | undefined;
    let reading: Holding | undefined;
    try {
      this.#site.check(headers);
      if (headers.origin !== undefined && this.#allowOrigin(request, reply)) return;
      if (!route) return await this.#serveMetadata(request, reply);
      const token = bearerToken(headers.authorization);
      // Bound, and not an arrow function, for the reason that `Call.start` gives.
      reply.challenge = this.#site.challenge.bind(this.#site, headers, route);
      access = (token && gate.warm(route, token)) || (await gate.admit(route, token, this.#site.addressOf(request)));
      if (reply.closed) return;
      reply.holding = limiter.countRequest(access.agent);
      if (request.method !== "POST") return await this.#serveSession(request, access, reply);

      // A long body is still worked on if its client leaves.
      reading = reply.holding.keep();
      const body = readBody(request, limits, reply.holding);
      // A warm call has nothing to wait for, and even an `await` of a plain value allocates promises.
      const json = body instanceof Promise ? await body : body;
      if (!json) return;
      if (json.isArray)
        return await serveBatch(
          this.#services,
          legacyCaller(access, headers, await this.#session(request, access)),
          json,
          reply,
        );
      checkSize(json);
      // An error about a response must not look like the answer to a request with that id.
      const idJson = json.get("method") && json.get("id");
      id = isRequestId(idJson) ? idJson.text : undefined;
      const message = strictMessage(json);
      if (message.kind !== "request") {
        if (!isModern(headers, message))
          await takeMessage(messages, legacyCaller(access, headers, await this.#session(request, access)), message);
        return reply.finish(undefined, 202);
      }
      asked = message;
      const preparing = prepareRecord(access.view, message);
      if (preparing) await preparing;
      const caller = this.#caller(request, access, message);
      void serveRequest(methods, {
        caller: caller instanceof Promise ? await caller : caller,
        request: message,
        reply,
      });
    } catch (error) {
      const requester = access ?? (error instanceof AgentForbidden ? error.principal : undefined);
      if (requester) refuser.refuseCaller(requester, reply, id, error, asked);
      else refuser.refuseUnrecorded(reply, id, error, { route: route?.path, address: this.#site.addressOf(request) });
    } finally {
      reading?.release();
    }
  }

  /** Returns whether the request was a preflight, which is now answered. */
  #allowOrigin({ headers, method }: IncomingMessage, reply: HttpReply): boolean {
    reply.setHeader("access-control-allow-origin", headers.origin ?? "");
    reply.setHeader("access-control-expose-headers", "mcp-session-id, www-authenticate, retry-after");
    reply.setHeader("vary", "origin");
    if (method !== "OPTIONS") return false;
    reply.setHeader("access-control-allow-methods", "GET, POST, DELETE");
    reply.setHeader("access-control-allow-headers", headers["access-control-request-headers"] ?? "");
    reply.finish(undefined, 204);
    return true;
  }

  async #serveMetadata(request: IncomingMessage, reply: HttpReply): Promise<void> {
    const { url = "", method, headers } = request;
    if (url.startsWith(serverMetadataPath)) {
      reply.setHeader("location", this.#services.lease.settings.authorizationServer + serverMetadataPath);
      return reply.finish(undefined, 307);
    }
    const route = url.startsWith(metadataPath) ? parseRoute(url.slice(metadataPath.length)) : undefined;
    if (!route) throw routeNotFound();
    await this.#services.gate.find(route, this.#site.addressOf(request));
    if (method !== "GET" && method !== "HEAD") throw notAllowed(reply, "GET, HEAD", "The metadata can only be read.");
    reply.finish(this.#site.metadata(headers, route, this.#services.lease.settings.authorizationServer));
  }

  #caller(request: IncomingMessage, access: Access, message: RpcRequest): Caller | Promise<Caller> {
    const { headers } = request;
    if (isModern(headers, message)) return modernCaller(access, headers, message);
    if (message.method === "initialize") return legacyCaller(access, {}, undefined);
    const session = this.#session(request, access);
    if (session instanceof Promise) return session.then((found) => legacyCaller(access, headers, found));
    return legacyCaller(access, headers, session);
  }

  #session({ headers }: IncomingMessage, access: Access): Session | Promise<Session> | undefined {
    const id = headers["mcp-session-id"];
    const { sessions } = this.#services;
    return typeof id === "string"
      ? (sessions.warm(access, id) ?? sessions.find(access, id, headers["mcp-protocol-version"]))
      : undefined;
  }

  async #serveSession(request: IncomingMessage, access: Access, reply: HttpReply): Promise<void> {
    const { method, headers } = request;
    const session = method === "GET" || method === "DELETE" ? await this.#session(request, access) : undefined;
    if (!session) throw notAllowed(reply, "POST", "Send MCP messages with POST. GET and DELETE need a session.");
    const caller = legacyCaller(access, headers, session);
    if (method === "DELETE") {
      await this.#services.sessions.end(access, session);
      reply.finish(undefined, 204);
    } else if (reply.streams) {
      const stream = await openSessionStream(this.#services.methods, caller, session, reply);
      reply.startStream();
      stream.open();
    } else {
      throw new Refusal("not_acceptable", "A GET must accept text/event-stream.");
    }
  }
}

function notAllowed(reply: HttpReply, allowed: string, message: string): Refusal {
  reply.setHeader("allow", allowed);
  return new Refusal("http_method_not_allowed", message);
}
