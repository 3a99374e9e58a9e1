import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Logger } from "pino";
import { EventStream } from "./event-stream.ts";
import type { BridgeLimits } from "./limits.ts";
import { errorCodes, errorResponse, isRequest, type Message, type Request } from "./message.ts";
import { messagesOf, type Peer } from "./peer.ts";
import { Refusal } from "./refusal.ts";
import { isAboutRoots, refuseRoots, withoutRoots } from "./roots.ts";

const maxBacklog = 100;
export const methodsThatAskBack = new Set(["tools/call", "prompts/get", "resources/read"]);
const sessionWideNotification = /^notifications\/.+\/(list_changed|updated)$/;

interface Call {
  request: Request;
  stream: EventStream;
}

export interface SessionOptions {
  /** Who may use the session. */
  readonly owner: string;
  readonly relaysRoots: boolean;
  /** Whether an open GET stream keeps the session from expiring. An edge holds one for as long as it knows a session. */
  readonly lastsWhileListening: boolean;
  readonly limits: BridgeLimits;
  readonly logger: Logger;
}

/** One client and its peer. No other client shares their ids, so messages pass unchanged and only need the right stream. */
export class Session {
  readonly id = randomUUID();
  readonly owner: string;
  /** Resolves once the session has ended and its server's process or connection has gone. */
  readonly closed: Promise<void>;

  readonly #peer: Peer;
  readonly #limits: BridgeLimits;
  readonly #logger: Logger;
  readonly #relaysRoots: boolean;
  readonly #lastsWhileListening: boolean;
  readonly #ending = Promise.withResolvers<void>();
  readonly #idleTimer: NodeJS.Timeout;
  /** Requests that wait for their response, oldest first. */
  readonly #calls = new Map<string, Call>();
  /** What the server said while the client had no stream open. */
  readonly #backlog: string[] = [];
  #handshake: { id: string; reply: PromiseWithResolvers<Message> } | undefined;
  #listener: EventStream | undefined;
  #isEnded = false;
  #failure: string | undefined;
  #usedAt: number | undefined;

  constructor(peer: Peer, { owner, relaysRoots, lastsWhileListening, limits, logger }: SessionOptions) {
    this.owner = owner;
    this.#lastsWhileListening = lastsWhileListening;
    this.#relaysRoots = relaysRoots;
    this.#peer = peer;
    this.#limits = limits;
    this.#logger = logger;
    this.closed = this.#ending.promise.then(() => peer.close(this.#failure));
    this.#idleTimer = setTimeout(() => this.#expire(), limits.sessionIdleMs);
    this.#pump().catch((error: Error) => this.#fail(error.message));
  }

  get isEnded(): boolean {
    return this.#isEnded;
  }

  /** When the session became idle, on the monotonic clock. Undefined during the handshake, or while a request is open. */
  get idleSince(): number | undefined {
    return this.#calls.size > 0 ? undefined : this.#usedAt;
  }

  /** The server's response to `initialize`. It rejects, and the session ends, when none comes. */
  async initialize(request: Request): Promise<Message> {
    const { id, text } = this.#relaysRoots ? request : withoutRoots(request);
    const { startTimeoutMs } = this.#limits;
    const timer = setTimeout(() => this.#fail(`did not answer initialize within ${startTimeoutMs} ms`), startTimeoutMs);
    this.#handshake = { id, reply: Promise.withResolvers() };
    this.#peer.send(text).catch((error: Error) => this.#fail(error.message));
    try {
      return await this.#handshake.reply.promise;
    } finally {
      clearTimeout(timer);
      this.#handshake = undefined;
      this.#touch();
    }
  }

  /** Passes a POST's messages on one by one, because few stdio servers take a batch. */
  async post(messages: Message[], response: ServerResponse): Promise<void> {
    this.#touch();
    const requests = messages.filter(isRequest);
    if (requests.length > 0) this.#awaitResponses(requests, response);
    for (const message of messages) {
      // A cancelled request gets no response, so its stream would stay open for ever.
      if (message.cancels) void this.#finish(message.cancels);
      if (!this.#relaysRoots && isAboutRoots(message) && !isRequest(message)) continue;
      try {
        await this.#peer.send(message.text);
      } catch (error) {
        const why = `The bridged server ${(error as Error).message}.`;
        if (requests.length === 0) throw new Refusal(502, why, errorCodes.internal);
        if (isRequest(message)) void this.#finish(message.id, errorResponse(message.id, errorCodes.internal, why));
      }
    }
    if (requests.length === 0) response.writeHead(202).end();
  }

  /** Opens the GET stream. It replaces an earlier one, whose client may have gone unnoticed. */
  listen(response: ServerResponse): void {
    this.#listener?.end();
    const stream = this.#openStream(response, () => {
      if (this.#listener === stream) this.#listener = undefined;
    });
    this.#listener = stream;
  }

  /** Fails every waiting request with this message, and stops the server. */
  end(why: string): Promise<void> {
    this.#isEnded = true;
    clearTimeout(this.#idleTimer);
    this.#handshake?.reply.reject(new Error(why));
    for (const id of this.#calls.keys()) void this.#finish(id, errorResponse(id, errorCodes.internal, why));
    this.#listener?.end();
    this.#ending.resolve();
    return this.closed;
  }

  #fail(what: string): void {
    if (this.#isEnded) return;
    this.#failure = what;
    void this.end(`The bridged server ${what}.`);
  }

  #touch(): void {
    this.#usedAt = performance.now();
    this.#idleTimer.refresh();
  }

  #expire(): void {
    if (this.idleSince === undefined || (this.#listener && this.#lastsWhileListening)) this.#idleTimer.refresh();
    else void this.end("The session expired.");
  }

  #awaitResponses(requests: Request[], response: ServerResponse): void {
    const ids = new Set(requests.map(({ id }) => id));
    if (ids.size < requests.length || requests.some(({ id }) => this.#calls.has(id))) {
      throw new Refusal(400, "A request with this id is still open. Give each its own.", errorCodes.invalidRequest);
    }
    // A disconnect is not a cancellation: the server goes on, and its response is dropped.
    const stream = this.#openStream(response, () => {
      for (const id of ids) if (this.#calls.get(id)?.stream === stream) this.#calls.delete(id);
    });
    stream.awaited = requests.length;
    for (const request of requests) this.#calls.set(request.id, { request, stream });
  }

  #openStream(response: ServerResponse, onClose: () => void): EventStream {
    const stream = new EventStream(response, () => {
      onClose();
      if (!this.#isEnded) this.#touch();
    });
    for (const text of this.#backlog.splice(0)) void stream.send(text);
    return stream;
  }

  async #finish(id: string, response?: string): Promise<void> {
    const stream = this.#calls.get(id)?.stream;
    if (!stream) return;
    this.#calls.delete(id);
    const sent = response && stream.send(response);
    if (--stream.awaited === 0) stream.end();
    await sent;
  }

  async #pump(): Promise<void> {
    for await (const message of messagesOf(this.#peer)) await this.#deliver(message);
  }

  async #deliver(message: Message): Promise<void> {
    if (message.method === undefined) {
      if (message.id === undefined) this.#logger.warn({ error: message.error }, "the server sent an error with no id");
      else if (message.id === this.#handshake?.id) this.#handshake.reply.resolve(message);
      else await this.#finish(message.id, message.text);
    } else if (!this.#relaysRoots && isAboutRoots(message) && isRequest(message)) {
      this.#peer.send(refuseRoots(message)).catch((error: Error) => this.#fail(error.message));
    } else if (message.method === "notifications/progress") {
      const call = this.#calls.values().find(({ request }) => request.progressToken === message.progressToken);
      // Progress on a task outlives the request that started it.
      await (call?.stream ?? this.#listener)?.send(message.text);
    } else {
      const stream = this.#streamFor(message.method);
      if (stream) await stream.send(message.text);
      else if (this.#backlog.push(message.text) > maxBacklog) this.#backlog.shift();
    }
  }

  /**
   * Picks the stream for a server's message. The old transports do not say which request it belongs to, so the newest
   * call is the best guess.
   */
  #streamFor(method: string): EventStream | undefined {
    const calls = [...this.#calls.values()];
    const cause = sessionWideNotification.test(method)
      ? undefined
      : calls.findLast(({ request }) => methodsThatAskBack.has(request.method));
    return cause?.stream ?? this.#listener ?? calls.at(-1)?.stream;
  }
}
