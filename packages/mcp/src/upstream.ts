import type { Secret } from "@teamgate/secret";
import { type Dispatcher, interceptors } from "undici";
import { Exchange, type Outgoing, type Receiver, type ReplyLimits, type Send } from "./exchange.ts";
import { skipString } from "./json-scanner.ts";
import { printable, type UpstreamError } from "./upstream-error.ts";

export interface UpstreamOptions {
  readonly dispatcher: Dispatcher;
  readonly url: string;
  readonly credential?: { readonly name: string; readonly value: Secret };
  readonly limits: ReplyLimits;
}

const commonHeaders = ["user-agent", "teamgate", "accept-encoding", "identity"];
const headersByMethod = {
  POST: [...commonHeaders, "content-type", "application/json", "accept", "application/json, text/event-stream"],
  GET: [...commonHeaders, "accept", "text/event-stream"],
  DELETE: commonHeaders,
};
// Some servers compress although they were asked not to.
const decompress = interceptors.decompress({ skipErrorResponses: false });
// Anything shorter turns up in ordinary words.
const minRedactedLength = 8;

/** One MCP server, as reached with one credential. Redirects are never followed, and deadlines are the caller's. */
export class Upstream {
  readonly #send: Send;
  readonly #limits: ReplyLimits;
  readonly #secret: string | undefined;

  constructor({ dispatcher, url, credential, limits }: UpstreamOptions) {
    const { origin, pathname, search } = new URL(url);
    const path = pathname + search;
    const credentialHeader = credential ? [credential.name, credential.value.reveal()] : [];
    const dispatch = decompress((options, handler) => dispatcher.dispatch(options, handler));
    this.#limits = limits;
    this.#secret = credentialHeader[1]?.replace(/^(bearer|basic|token) +/i, "") || undefined;
    this.#send = ({ method, headers, body }, handler) => {
      const all = headersByMethod[method].concat(headers, credentialHeader);
      dispatch(
        { origin, path, method, headers: all, body, idempotent: false, headersTimeout: 0, bodyTimeout: 0 },
        handler,
      );
    };
  }

  /** The receiver may be told of a failure before this returns. */
  send(outgoing: Outgoing, receiver: Receiver): Exchange {
    const exchange = new Exchange(this.#send, outgoing, receiver, this.#limits);
    this.#send(outgoing, exchange);
    return exchange;
  }

  /** JSON text without the secret, however its strings escape it. */
  redact(json: string): string {
    const secret = this.#secret;
    if (!secret || secret.length < minRedactedLength) return json;
    let redacted = "";
    let copied = 0;
    for (let start = json.indexOf('"'); start >= 0; ) {
      const end = skipString(json, start);
      const value = JSON.parse(json.slice(start, end)) as string;
      if (value.includes(secret)) {
        redacted += json.slice(copied, start) + JSON.stringify(value.replaceAll(secret, "[redacted]"));
        copied = end;
      }
      start = json.indexOf('"', end);
    }
    return redacted + json.slice(copied);
  }

  /** The upstream's own words as one short line, without the secret. */
  quote(text: string): string {
    return printable(this.#secret ? text.replaceAll(this.#secret, "[redacted]") : text, 400);
  }

  /** One line for an operator. */
  explain(error: UpstreamError): string {
    return `The server ${error.message}${error.detail ? `: ${this.quote(error.detail)}` : "."}`;
  }
}
