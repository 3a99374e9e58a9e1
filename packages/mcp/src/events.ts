import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { ChunkScanner } from "./json-scanner.ts";

/** A message up to this size is read whole, which costs no more than passing it on in pieces. */
export const longMessageBytes = 64 * 1024;

export interface EventListener {
  onId(id: string): void;
  onRetry(ms: number): void;
  onMessage(data: string): void;
  onTooLarge(): void;
  /**
   * Offers the start of a long message. If the listener takes it, the rest goes to `onPiece` and no later event is
   * read.
   */
  onLongMessage(start: Buffer): boolean;
  onPiece(bytes: Buffer, last: boolean): void;
}

// Matches an unfinished last line that is the first `data` line of a message event.
const openData = /(?:^|\n\r?\n)(?:(?:id|retry|):.*\r?\n|event: ?message\r?\n)*data: ?(?=[^\r\n]*$)/;

function lineEnd(chunk: Buffer): number {
  const feed = chunk.indexOf(0x0a);
  const carriage = (feed < 0 ? chunk : chunk.subarray(0, feed)).indexOf(0x0d);
  return carriage < 0 ? feed : carriage;
}

/** Reads the `message` events of one event stream. */
export class EventReader {
  readonly #listener: EventListener;
  readonly #maxBytes: number;
  readonly #parser: EventSourceParser;
  #decoder = new StringDecoder();
  #state: "reading" | "passing" | "ending" | "ended" = "reading";
  /** The chunks since the last event ended. Undefined once the open event has been offered as a long message. */
  #recent: Buffer[] | undefined = [];
  #openBytes = 0;
  #sawEvent = false;
  /** Follows the long message, to tell a whole one from one that the stream's end has cut short. */
  readonly #long = new ChunkScanner();
  /** Present once the stream has ended. */
  #unfinished: string[] | undefined;

  constructor(listener: EventListener, maxBytes: number) {
    this.#listener = listener;
    this.#maxBytes = maxBytes;
    this.#parser = createParser({
      maxBufferSize: maxBytes,
      // An unfinished event may have been cut short, and must come again if the stream is resumed.
      onId: (id) => void (this.#unfinished ?? listener.onId(id)),
      onRetry: (ms) => void (this.#unfinished ?? listener.onRetry(ms)),
      onEvent: ({ event = "message", data }) => this.#take(event, data),
      onError: ({ type }) => void (type === "max-buffer-size-exceeded" && listener.onTooLarge()),
    });
  }

  feed(chunk: Buffer): void {
    if (this.#state === "passing") {
      this.#pass(chunk);
      return;
    }
    this.#sawEvent = false;
    this.#parser.feed(this.#decoder.write(chunk));
    if (this.#unfinished) return;
    if (this.#sawEvent) {
      this.#recent = [chunk];
      this.#openBytes = 0;
    } else if (this.#recent && this.#state === "reading") {
      this.#recent.push(chunk);
      this.#openBytes += chunk.length;
      if (this.#openBytes > longMessageBytes) this.#offer(Buffer.concat(this.#recent));
    }
  }

  /**
   * Ends the stream, and returns the data of a message that still lacked its blank line. A long one goes to `onPiece`
   * instead, if it is whole.
   */
  end(): string | undefined {
    this.#unfinished = [];
    this.feed(Buffer.from("\n\n"));
    return this.#unfinished[0];
  }

  #take(event: string, data: string): void {
    this.#sawEvent = true;
    if (this.#state === "ending") {
      this.#state = "ended";
      const last = Buffer.from(data);
      this.#long.skip(last);
      if (!this.#unfinished || this.#long.depth === 0) this.#listener.onPiece(last, true);
    } else if (data.length > this.#maxBytes) {
      this.#listener.onTooLarge();
    } else if (data !== "" && event === "message" && this.#state === "reading") {
      if (this.#unfinished) this.#unfinished.push(data);
      else this.#listener.onMessage(data);
    }
  }

  #offer(recent: Buffer): void {
    this.#recent = undefined;
    // The last line is nearly all of it, and only that line's start matters.
    const lastLine = Math.max(recent.lastIndexOf(0x0a), recent.lastIndexOf(0x0d)) + 1;
    const found = openData.exec(recent.toString("latin1", 0, lastLine + "data: ".length));
    const start = found && recent.subarray(found.index + found[0].length);
    if (!start || !this.#listener.onLongMessage(start)) return;
    this.#state = "passing";
    this.#long.skip(start);
  }

  #pass(chunk: Buffer): void {
    const end = lineEnd(chunk);
    const piece = end < 0 ? chunk : chunk.subarray(0, end);
    this.#long.skip(piece);
    this.#listener.onPiece(piece, false);
    if (end < 0) return;
    // The event may have more lines of data. The parser gathers them, after an empty one in place of the long one.
    this.#state = "ending";
    this.#decoder = new StringDecoder();
    this.#parser.reset();
    this.#parser.feed("data:");
    this.feed(chunk.subarray(end));
  }
}
