import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Pipe, Reply } from "../clients/incoming.ts";
import type { InFlight } from "../core/in-flight.ts";
import type { Holding } from "../load/byte-budget.ts";

const streamHeaders = {
  "content-type": "text/event-stream",
  "cache-control": "no-store, no-transform",
  "x-accel-buffering": "no",
};
const stalledMs = 60_000;
const lineBreak = /\r\n?|\n/g;

const eventStart = "event: message\ndata: ";
const eventEnd = "\n\n";
// A retractable event gets its type last. Clients pass over any that is not a `message`, and some refuse two types.
const confirmation = "\nevent: message\n\n";
const retraction = "\nevent: retracted\n\n";

/** Puts JSON on one line, in place. A line break in JSON can only be white space. */
function onOneLine(json: Buffer): Buffer {
  for (const byte of [0x0a, 0x0d]) {
    for (let at = json.indexOf(byte); at >= 0; at = json.indexOf(byte, at)) json[at] = 0x20;
  }
  return json;
}

/** By connection, what is due at its end for the responses that were pipelined behind another. */
const pipelined = new WeakMap<Socket, Set<() => void>>();

/** Node.js 22 never closes a response whose connection ended while it was waiting behind another. */
function onceClosed(response: ServerResponse, listener: () => void): void {
  if (response.socket) return void response.on("close", listener);
  const { socket } = response.req;
  const due = pipelined.get(socket) ?? new Set();
  if (!pipelined.has(socket)) {
    pipelined.set(socket, due);
    socket.once("close", () => {
      for (const close of due) close();
    });
  }
  const close = (): void => void (due.delete(close) && listener());
  due.add(close);
  response.on("close", close);
}

/** Answers with plain JSON when the answer is all there is, and with an event stream once anything precedes it. */
export class HttpReply implements Reply {
  readonly streams: boolean;
  closed = false;
  /** Released when the response closes, which for a slow reader is long after the answer. */
  holding: Holding | undefined;
  onDrain?: () => void;
  onClose?: () => void;
  /** Gives the `WWW-Authenticate` header for a 401. */
  challenge?: () => string;
  readonly response: ServerResponse;
  readonly #takesJson: boolean;
  #mode: "undecided" | "stream" | "pipe" | "ended" = "undecided";
  #quiet = false;
  #retractable = false;

  /** Adds itself to `open`, and removes itself when the response ends. */
  constructor(response: ServerResponse, open: InFlight<HttpReply>) {
    const accept = response.req.headers.accept ?? "*/*";
    const takesAny = accept.includes("*/*");
    this.streams = takesAny || accept.includes("text/event-stream");
    this.#takesJson = takesAny || !this.streams || accept.includes("application/json");
    this.response = response;
    const leave = open.add(this);
    onceClosed(response, () => {
      leave();
      this.holding?.release();
      if (this.#mode === "ended") return;
      this.#mode = "ended";
      this.closed = true;
      this.onClose?.();
    });
  }

  get congested(): boolean {
    return this.#mode === "stream" ? this.response.writableNeedDrain : this.#mode === "pipe";
  }

  setHeader(name: string, value: string): void {
    if (this.#mode === "undecided") this.response.setHeader(name, value);
  }

  /** Tells the client now that the reply is an event stream, if it can be one. */
  startStream(): void {
    if (this.#mode === "undecided" && this.#becomeStream()) this.response.flushHeaders();
  }

  send(text: string): void {
    this.#quiet = false;
    if (this.#becomeStream()) this.response.write(eventStart + text.replace(lineBreak, "\ndata: ") + eventEnd);
  }

  /** Called at intervals. A reply that has been silent for a whole one gets a comment. */
  keepAlive(): void {
    // Until the request has been read and taken on, an HTTP status may still be needed.
    if (this.#quiet && this.onClose && !this.congested && this.#becomeStream()) this.response.write(":\n\n");
    this.#quiet = true;
  }

  pipe(retractable = false): Pipe | undefined {
    const { response } = this;
    if (this.#mode === "undecided" && this.#takesJson && !retractable) {
      this.#mode = "pipe";
      response.on("drain", () => this.onDrain?.()).writeHead(200, { "content-type": "application/json" });
      return { write: (bytes) => response.write(bytes), end: () => this.#endPipe() };
    }
    if (!this.#becomeStream()) return undefined;
    this.#mode = "pipe";
    this.#retractable = retractable;
    response.write(retractable ? "data: " : eventStart);
    return {
      write: (bytes) => response.write(onOneLine(bytes)),
      end: () => this.#endPipe(retractable ? confirmation : eventEnd),
    };
  }

  finish(text: string | undefined, status = 200): void {
    const response = this.response;
    if (this.#mode === "pipe" && this.#retractable && text !== undefined) {
      response.write(retraction);
      this.#mode = "stream";
    }
    if (status === 200 && (text === undefined || !this.#takesJson)) this.#becomeStream();
    if (this.#mode === "stream" && text !== undefined) this.send(text);
    const mode = this.#mode;
    this.#mode = "ended";
    if (mode === "undecided") this.#writeWhole(text, status);
    // Half an answer has gone out, and only a broken connection tells the client so.
    else if (mode === "pipe") response.destroy();
    else if (mode !== "ended") response.end();
    this.#limitStalling();
  }

  #endPipe(last?: string): void {
    if (this.#mode === "pipe") this.response.end(last);
    this.#mode = "ended";
    this.#limitStalling();
  }

  /** A client that has stopped reading must not keep the rest in memory for ever. */
  #limitStalling(): void {
    const { response } = this;
    if (response.writableLength > response.writableHighWaterMark) response.setTimeout(stalledMs);
  }

  /** Returns whether the reply is an event stream now. The headers leave with whatever is written first. */
  #becomeStream(): boolean {
    if (this.#mode === "undecided" && this.streams) {
      this.#mode = "stream";
      this.response.on("drain", () => this.onDrain?.());
      this.response.writeHead(200, streamHeaders);
    }
    return this.#mode === "stream";
  }

  #writeWhole(text: string | undefined, status: number): void {
    const response = this.response;
    if (text === undefined) {
      response.writeHead(status === 200 ? 204 : status).end();
      return;
    }
    if (status === 401 && this.challenge) response.setHeader("www-authenticate", this.challenge());
    if ((status === 429 || status === 503) && !response.hasHeader("retry-after"))
      response.setHeader("retry-after", "1");
    response
      .writeHead(status, { "content-type": "application/json", "content-length": Buffer.byteLength(text) })
      .end(text);
  }
}
