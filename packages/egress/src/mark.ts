import { createHmac } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Agent, type Dispatcher } from "undici";

const header = "teamgate-loop";

/**
 * Keeps an instance from reaching its own listeners in other processes. Addresses cannot do that: a load balancer
 * hides them, and may share its own with real servers. So each request says whose it is, as in RFC 8586.
 */
export class Mark {
  value: string | undefined;

  set(instanceKey: Uint8Array): void {
    this.value = createHmac("sha256", instanceKey).update(header).digest("hex").slice(0, 16);
  }

  turnAway({ headers }: IncomingMessage, response: ServerResponse): boolean {
    // Until this process knows its own mark, it refuses every marked request.
    if (!headers[header]?.includes(this.value ?? "")) return false;
    response.writeHead(508, { "content-type": "text/plain" }).end("Teamgate does not answer its own requests.\n");
    return true;
  }
}

export class MarkingAgent extends Agent {
  readonly #mark: Mark;

  constructor(mark: Mark, options: Agent.Options) {
    super(options);
    this.#mark = mark;
  }

  /** Takes headers as a flat list or as an object. */
  override dispatch(options: Agent.DispatchOptions, handler: Dispatcher.DispatchHandler): boolean {
    const { value } = this.#mark;
    if (value === undefined) return super.dispatch(options, handler);
    const given = options.headers as string[] | Record<string, string> | undefined;
    const headers = Array.isArray(given) ? given.concat(header, value) : { ...given, [header]: value };
    return super.dispatch({ ...options, headers }, handler);
  }
}
