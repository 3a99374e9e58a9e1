import { Readable } from "node:stream";
import type { Secret } from "@teamgate/secret";
import type { Dispatcher } from "undici";
import { Decompressor } from "./decompress.ts";
import { Exchange, type Outgoing, type Receiver, type Send } from "./exchange.ts";
import { slicesOf } from "./turns.ts";
import type { ReplyLimits } from "./upstream-error.ts";

/** The header that presents the gateway to a server. Its value is read anew for each request. */
export interface UpstreamCredential {
  readonly name: string;
  readonly value: Secret;
  /** Called when the server answers 401 to a POST that carried this value. */
  refuse?(value: Secret): void;
}

export interface UpstreamOptions {
  readonly dispatcher: Dispatcher;
  readonly url: string;
  readonly credential?: UpstreamCredential;
  readonly limits: ReplyLimits;
}

const commonHeaders = ["user-agent", "teamgate", "accept-encoding", "identity"];
const headersByMethod = {
  POST: [...commonHeaders, "content-type", "application/json", "accept", "application/json, text/event-stream"],
  GET: [...commonHeaders, "accept", "text/event-stream"],
  DELETE: commonHeaders,
};

function byteLengthOf(parts: readonly string[]): number {
  return parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
}

function* encode(parts: readonly string[]): Generator<Buffer> {
  for (const part of parts) for (const slice of slicesOf(part)) yield Buffer.from(slice);
}

/**
 * One MCP server, as reached with one credential. Redirects are followed within its origin. Deadlines are the caller's, and so is
 * redacting what comes back.
 */
export class UpstreamClient {
  readonly #send: Send;
  readonly #url: string;
  readonly #limits: ReplyLimits;
  #presented: Secret | undefined;
  #header: string[] = [];

  constructor({ dispatcher, url, credential, limits }: UpstreamOptions) {
    const { origin, pathname, search } = new URL(url);
    const path = pathname + search;
    // Streams get their own connection pool: undici has one for each spelling of an origin, and looks through all of a
    // pool's connections for each request.
    const streamOrigin = `${origin}/`;
    this.#url = url;
    this.#limits = limits;
    this.#send = ({ method, headers, body, standing, cookies, standIn }, handler, target) => {
      const value = credential && this.#present(credential);
      if (value && credential.refuse && method === "POST")
        handler.onUnauthorized = credential.refuse.bind(credential, value);
      const all = (standIn ? commonHeaders : headersByMethod[method]).concat(headers, this.#header);
      cookies?.addTo(all);
      if (typeof body === "object") all.push("content-length", String(byteLengthOf(body)));
      const reader = standIn?.translate(handler, target !== undefined) ?? handler;
      dispatcher.dispatch(
        {
          origin: standing ? streamOrigin : origin,
          path: target ? target.pathname + target.search : (standIn?.path ?? path),
          method: standIn?.method ?? method,
          headers: all,
          body: typeof body === "object" ? Readable.from(encode(body), { objectMode: false }) : (body ?? standIn?.body),
          idempotent: false,
          blocking: false,
          headersTimeout: 0,
          bodyTimeout: 0,
        },
        // The answer to a HEAD names the encoding of a body that it does not have.
        standIn?.method === "HEAD" ? reader : new Decompressor(reader),
      );
    };
  }

  /** Sends a request. The receiver may be told of a failure before this returns. */
  send(outgoing: Outgoing, receiver: Receiver): Exchange {
    const exchange = new Exchange(this.#send, outgoing, receiver, this.#limits, this.#url);
    this.#send(outgoing, exchange);
    return exchange;
  }

  #present({ name, value }: UpstreamCredential): Secret {
    if (value === this.#presented) return value;
    this.#presented = value;
    this.#header = [name, value.reveal()];
    return value;
  }
}
