import type { Dispatcher } from "undici";
import { batched } from "./batched.ts";
import type { CookieJar } from "./cookies.ts";
import { type EventListener, EventReader, longMessageBytes } from "./events.ts";
import { Json, longTextLength } from "./json.ts";
import { JsonError, TooManyKeys } from "./json-scanner.ts";
import { type RpcMessage, type RpcNotification, type RpcRequest, type RpcResponse, readMessage } from "./message.ts";
import { locationOf, type ReplyHeaders } from "./reply-headers.ts";
import { echoes } from "./request-ids.ts";
import { inTurns, isTurnOver, longChunkBytes, nextTurn, type Steps } from "./turns.ts";
import {
  notTheAnswerError,
  type ReplyLimits,
  redirectError,
  statusError,
  tooLargeError,
  UpstreamError,
} from "./upstream-error.ts";

export interface Sink {
  /** Writes bytes, and returns whether the sink has room for more. */
  write(bytes: Buffer): boolean;
}

export interface Outgoing {
  readonly method: "POST" | "GET" | "DELETE";
  /** A flat list of header names and values. */
  readonly headers: readonly string[];
  /** A long body comes in parts, which are encoded as the server reads them and are never copied whole. */
  readonly body?: string | readonly string[];
  /** The `idKey` of the request in the body. The exchange is done when that is answered. */
  readonly id?: string;
  /** A legacy server may close the stream early, and expect to be asked for the rest. */
  readonly resumable?: boolean;
  /** The reply is a stream that stays open for as long as its session does. */
  readonly standing?: boolean;
  /** The cookies of the request's session, which the reply may change. */
  readonly cookies?: CookieJar;
  /** For a server that does not speak MCP: the request that goes out in this one's place, with its `headers`. */
  readonly standIn?: StandIn;
}

interface StandIn {
  readonly method: string;
  /** At the server's origin, with the query. */
  readonly path: string;
  readonly body: string | Buffer | undefined;
  /** Returns a handler that gives the exchange the response as an MCP server would have. */
  translate(exchange: Exchange, redirected: boolean): Dispatcher.DispatchHandler;
}

/** Gets exactly one of `onDone` and `onFail`, unless the exchange is aborted first. */
export interface Receiver {
  /** The request has a connection, and is about to be written. */
  onSend?(): void;
  onOpen?(sessionId: string | undefined): void;
  onMessage?(message: RpcRequest | RpcNotification): void;
  /**
   * Offers the start of a long message. If a sink is returned, that message is the answer, and all of it is written
   * there unparsed. A full sink pauses the exchange until `resume`, and one that throws `UpstreamError` fails it.
   */
  onLongReply?(start: Buffer): Sink | undefined;
  /**
   * Says how many bytes of a long message are in memory because no sink took it, and zero once they are passed on as
   * anything but the answer. Throwing `UpstreamError` fails the exchange.
   */
  onBuffer?(bytes: number): void;
  /** Does the long part of the work on a long message, which comes to `onMessage` or `onDone` straight afterwards. */
  prepare?(message: RpcMessage): Steps;
  /** The exchange has ended. `answer` is absent if none was awaited, or if it went to a sink. */
  onDone(answer?: RpcResponse): void;
  onFail(error: UpstreamError): void;
}

/** Sends a request to the server's URL, or to where a redirect within its origin leads. */
export type Send = (outgoing: Outgoing, handler: Exchange, target?: URL) => void;

const maxRedirects = 5;
const lingerMs = 1000;
const minRetryMs = 100;
const maxRetryMs = 30_000;
/** The most messages that a server may send in one array. */
const maxMessagesInArray = 1000;
const abandoned = new Error("The exchange was abandoned.");
const utf8 = new TextDecoder();

/**
 * One HTTP request to an upstream, and its reply as messages. The request goes out again only for a redirect, by which
 * the server says that it has not run it.
 */
export class Exchange implements Dispatcher.DispatchHandler {
  /** Called before the receiver hears of a 401. */
  onUnauthorized: (() => void) | undefined;
  readonly #send: Send;
  readonly #url: string;
  readonly #outgoing: Outgoing;
  readonly #receiver: Receiver;
  readonly #limits: ReplyLimits;
  #controller: Dispatcher.DispatchController | undefined;
  #settled = false;
  #resuming = false;
  #status = 0;
  #headers: ReplyHeaders = {};
  /** The request that is under way: `#outgoing`, or a GET for the rest of its stream. */
  #request: Outgoing;
  /** The URLs to which that request has been redirected. */
  #hops: string[] | undefined;
  /** Where the request goes once the body of a redirect has been read. */
  #target: URL | undefined;
  #chunks: Buffer[] = [];
  /** How much has come of the body, or of the next message of a stream. */
  #size = 0;
  #events: EventReader | undefined;
  #sink: Sink | undefined;
  #lastEventId = "";
  #retryMs = 1000;
  #timer: NodeJS.Timeout | undefined;
  /** Whether the receiver has paused the exchange. */
  #paused = false;
  /** Work that waits for its turn, in order. The reply is not read meanwhile. */
  #backlog: Promise<void> | undefined;
  /** How many texts are in the backlog. */
  #unread = 0;

  constructor(send: Send, outgoing: Outgoing, receiver: Receiver, limits: ReplyLimits, url: string) {
    this.#send = send;
    this.#url = url;
    this.#request = outgoing;
    this.#outgoing = outgoing;
    this.#receiver = receiver;
    this.#limits = limits;
  }

  /** The event id from which the stream can be resumed. Empty if it cannot be. */
  get lastEventId(): string {
    return this.#lastEventId;
  }

  /** Abandons the exchange. A request that is still waiting for a connection is not sent. */
  abort(): void {
    this.#settled = true;
    this.#chunks = [];
    clearTimeout(this.#timer);
    this.#controller?.abort(abandoned);
  }

  pause(): void {
    this.#paused = true;
    this.#controller?.pause();
  }

  resume(): void {
    this.#paused = false;
    if (!this.#backlog) this.#controller?.resume();
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    // A compressed reply brings a second controller for the same request.
    const isNew = this.#controller === undefined;
    this.#controller = controller;
    if (this.#settled) controller.abort(abandoned);
    else if (isNew) this.#receiver.onSend?.();
  }

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: ReplyHeaders): void {
    if (status < 200) return;
    this.#controller = controller;
    this.#status = status;
    if (headers["set-cookie"]) this.#outgoing.cookies?.take(headers["set-cookie"]);
    if (status >= 300 && status < 400) {
      this.#takeRedirect(headers);
      return;
    }
    const type = String(headers["content-type"]).toLowerCase();
    const isJson = type.startsWith("application/json");
    const isStream = type.startsWith("text/event-stream");
    if (this.#resuming && (status >= 300 || !isStream)) {
      // This status says nothing of the request itself, which may have run.
      this.#fail(this.#unanswered());
    } else if (status >= 300) {
      if (status === 401) this.onUnauthorized?.();
      this.#headers = headers;
      if (!isJson) this.#fail(statusError(status, headers));
    } else if (isStream || isJson || this.#outgoing.id === undefined) {
      if (isStream) this.#readEvents();
      const sessionId = headers["mcp-session-id"];
      this.#receiver.onOpen?.(typeof sessionId === "string" ? sessionId : undefined);
    } else {
      const what = type.startsWith("text/html") ? "an HTML page" : "neither JSON nor an event stream";
      this.#fail(new UpstreamError("upstream_bad_reply", `answered HTTP ${status} with ${what}`));
    }
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (this.#settled || this.#target) return;
    // A socket hands over megabytes in one pass of the event loop, and some text is slow to inspect.
    const rests = chunk.length > longChunkBytes && isTurnOver();
    if (this.#events) this.#feed(this.#events, chunk);
    else if (this.#sink) this.#pour(chunk);
    else this.#collect(chunk);
    if (rests && !this.#settled) this.#later(nextTurn);
  }

  onResponseEnd(): void {
    this.#controller = undefined;
    clearTimeout(this.#timer);
    if (this.#settled) return;
    if (this.#backlog) {
      this.#later(() => this.#end());
    } else {
      this.#end();
    }
  }

  #end(): void {
    if (this.#target) {
      this.#follow(this.#target);
    } else if (this.#status >= 300) {
      const response = this.#parse(this.#body()).find((message) => message.kind === "response");
      this.#fail(statusError(this.#status, this.#headers, response?.error && response));
    } else if (this.#outgoing.id === undefined || (this.#sink && !this.#events)) {
      this.#done();
    } else if (this.#events) {
      this.#resumeOrFail();
    } else {
      Exchange.#readSoon(this);
    }
  }

  onResponseError(_controller: Dispatcher.DispatchController | null, error: Error): void {
    const wasSent = this.#controller !== undefined;
    this.#controller = undefined;
    clearTimeout(this.#timer);
    if (this.#settled) return;
    const { code } = error as NodeJS.ErrnoException;
    // An AggregateError, from trying several addresses, has only a code.
    const detail =
      code === "ERR_SSL_WRONG_VERSION_NUMBER"
        ? "that port does not speak TLS, so its URL may begin with http://"
        : error.message || code;
    if (this.#target) this.#follow(this.#target);
    else if (this.#events && this.#backlog) this.#later(() => this.#resumeOrFail(detail));
    else if (this.#events) this.#resumeOrFail(detail);
    else if (wasSent || this.#resuming) this.#fail(this.#unanswered(detail));
    else this.#fail(new UpstreamError("upstream_unreachable", "could not be reached", { detail }));
  }

  static readonly #readSoon = batched((exchange: Exchange) => exchange.#readAnswer());

  /** The credential goes with the request, so it never leaves the origin that an admin approved. */
  #takeRedirect(headers: ReplyHeaders): void {
    this.#hops ??= [];
    const status = this.#status;
    const target = locationOf(headers, this.#hops.at(-1) ?? this.#url);
    const keepsRequest = status === 307 || status === 308 || (this.#request.method === "GET" && status <= 303);
    const own = new URL(this.#url);
    let why: string | undefined;
    if (!target) why = "that names no URL";
    else if (target.protocol !== own.protocol || target.host !== own.host) why = "to another origin";
    // After a 302 or a 303 the request may have run.
    else if (!keepsRequest) why = "that does not keep the request";
    else if (this.#hops.length >= maxRedirects || [own.href, ...this.#hops].includes(target.href)) why = "in a loop";
    else this.#target = target;
    if (why) this.#fail(this.#resuming ? this.#unanswered() : redirectError(status, target, why));
  }

  #follow(target: URL): void {
    this.#target = undefined;
    this.#hops?.push(target.href);
    this.#send(this.#request, this, target);
  }

  #readAnswer(): void {
    try {
      if (!this.#settled) this.#receive(this.#body());
    } catch (error) {
      // undici catches what its own callbacks throw, but here it would end the process.
      this.#fail(this.#unanswered((error as Error).message));
    }
    if (this.#backlog) this.#later(() => this.#fail(notTheAnswerError()));
    else if (!this.#settled) this.#fail(notTheAnswerError());
  }

  /** Does work after all that is waiting already, unless the exchange has ended by then. */
  #later(work: () => void | Promise<void>): void {
    this.#controller?.pause();
    const backlog = (this.#backlog ?? Promise.resolve())
      .then(() => (this.#settled ? undefined : work()))
      .catch((error: Error) => this.#fail(error instanceof UpstreamError ? error : this.#unanswered(error.message)))
      .then(() => {
        if (this.#backlog !== backlog) return;
        this.#backlog = undefined;
        if (!this.#paused) this.#controller?.resume();
      });
    this.#backlog = backlog;
  }

  #feed(events: EventReader, chunk: Buffer): void {
    this.#size += chunk.length;
    events.feed(chunk);
    if (this.#size > longMessageBytes && !this.#sink) this.#hold(this.#size);
  }

  #hold(bytes: number): void {
    try {
      if (!this.#settled) this.#receiver.onBuffer?.(bytes);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      this.#fail(error);
    }
  }

  #collect(chunk: Buffer): void {
    const wasShort = this.#size <= longMessageBytes;
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size > longMessageBytes && this.#status >= 300) {
      this.#fail(statusError(this.#status, this.#headers));
    } else if (this.#size > longMessageBytes && wasShort && this.#offer(Buffer.concat(this.#chunks))) {
      this.#chunks = [];
    } else if (this.#size > this.#limits.maxBufferedReplyBytes) {
      this.#fail(tooLargeError(this.#limits));
    } else if (this.#size > longMessageBytes) {
      this.#hold(this.#size);
    }
  }

  #offer(start: Buffer): boolean {
    // A long message must not overtake one that waits for its turn.
    this.#sink = this.#settled || this.#unread > 0 ? undefined : this.#receiver.onLongReply?.(start);
    this.#pour(start);
    return this.#sink !== undefined;
  }

  #pour(bytes: Buffer): void {
    try {
      if (!this.#settled && this.#sink?.write(bytes) === false) this.pause();
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      this.#fail(error);
    }
  }

  #body(): string {
    const chunks = this.#chunks;
    this.#chunks = [];
    return utf8.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
  }

  #readEvents(): void {
    const listener: EventListener = {
      onId: (id) => {
        this.#lastEventId = /^[ -~]{1,1024}$/.test(id) ? id : "";
      },
      onRetry: (ms) => {
        this.#retryMs = Math.min(Math.max(ms, minRetryMs), maxRetryMs);
      },
      onMessage: (data) => {
        this.#size = 0;
        this.#receive(data);
      },
      onTooLarge: () => this.#fail(tooLargeError(this.#limits)),
      onLongMessage: (start) => this.#offer(start),
      onPiece: (bytes, last) => {
        this.#pour(bytes);
        if (last && !this.#settled) this.#done();
      },
    };
    this.#events = new EventReader(listener, this.#limits.maxBufferedReplyBytes);
  }

  /** The messages in a text. Revision 2025-03-26 lets a server send several in an array. */
  #parse(text: string): RpcMessage[] {
    try {
      const json = Json.parse(text, this.#limits.maxJsonDepth);
      if (json.isArray) return [...json.items()].flatMap((item) => readMessage(item) ?? []);
      const message = readMessage(json);
      return message ? [message] : [];
    } catch (error) {
      return this.#unreadable(error);
    }
  }

  *#parseInSteps(text: string): Steps<RpcMessage[]> {
    const { maxJsonDepth } = this.#limits;
    try {
      const json = yield* Json.parseInSteps(text, maxJsonDepth);
      const texts: string[] = [];
      yield* json.eachItem((item) => texts.push(item.text) <= maxMessagesInArray);
      if (texts.length > maxMessagesInArray) {
        const message = `sent more than the limit of ${maxMessagesInArray} messages in one array`;
        throw new UpstreamError("upstream_reply_too_large", message);
      }
      const values = json.isArray ? [] : [json];
      for (const item of texts) values.push(yield* Json.parseInSteps(item, maxJsonDepth));
      return values.flatMap((value) => readMessage(value) ?? []);
    } catch (error) {
      return this.#unreadable(error);
    }
  }

  /** A text that is not JSON holds no message. One that is past a limit fails the exchange. */
  #unreadable(error: unknown): RpcMessage[] {
    if (!(error instanceof JsonError)) throw error;
    if (error.tooDeep) {
      const message = `sent JSON nested deeper than the limit of ${this.#limits.maxJsonDepth} levels`;
      this.#fail(new UpstreamError("upstream_bad_reply", message));
    } else if (error instanceof TooManyKeys) {
      this.#fail(new UpstreamError("upstream_bad_reply", `sent a message in which ${error.message}`));
    }
    return [];
  }

  #receive(text: string, onlyAnswer = false): void {
    if (text.length > longTextLength || this.#unread > 0) {
      this.#unread++;
      this.#later(() => inTurns(this.#receiveInSteps(text, onlyAnswer)));
    } else {
      for (const message of this.#parse(text)) this.#deliver(message, onlyAnswer);
    }
  }

  *#receiveInSteps(text: string, onlyAnswer: boolean): Steps {
    for (const message of yield* this.#parseInSteps(text)) {
      if (this.#receiver.prepare && !this.#settled) yield* this.#receiver.prepare(message);
      this.#deliver(message, onlyAnswer);
      yield;
    }
    if (--this.#unread === 0) this.#hold(0);
  }

  #deliver(message: RpcMessage, onlyAnswer: boolean): void {
    if (this.#settled) return;
    if (message.kind !== "response") {
      if (!onlyAnswer) this.#receiver.onMessage?.(message);
    } else if (message.id ? echoes(message.id, this.#outgoing.id) : message.error) {
      this.#done(message);
    }
  }

  #resumeOrFail(detail?: string): void {
    // Some servers close the stream before the blank line that ends the answer's event.
    const unfinished = this.#events?.end();
    if (unfinished) this.#receive(unfinished, true);
    if (this.#unread > 0) this.#later(() => this.#askForRest(detail));
    else if (!this.#settled) this.#askForRest(detail);
  }

  #askForRest(detail?: string): void {
    if (!this.#outgoing.resumable || this.#lastEventId === "" || this.#sink) {
      this.#fail(this.#unanswered(detail));
      return;
    }
    this.#resuming = true;
    this.#events = undefined;
    const headers = [...this.#outgoing.headers, "last-event-id", this.#lastEventId];
    this.#request = { method: "GET", headers, cookies: this.#outgoing.cookies };
    this.#hops = undefined;
    this.#timer = setTimeout(() => this.#send(this.#request, this), this.#retryMs);
  }

  #unanswered(detail?: string): UpstreamError {
    const message = "closed the connection before it had answered, so the request may or may not have run";
    return new UpstreamError("upstream_disconnected", message, { detail });
  }

  #done(answer?: RpcResponse): void {
    this.#settled = true;
    if (this.#controller) {
      // A stream that ends by itself leaves a connection that can be used again.
      this.#timer = setTimeout(() => this.abort(), lingerMs).unref();
      this.resume();
    }
    this.#receiver.onDone(answer);
  }

  #fail(error: UpstreamError): void {
    if (this.#settled) return;
    this.abort();
    this.#receiver.onFail(error);
  }
}
