import type { ServerResponse } from "node:http";

const keepAliveMs = 15_000;

/** An SSE response to a client. */
export class EventStream {
  /** How many responses are still to come on it. */
  awaited = 0;

  readonly #response: ServerResponse;
  #release: (() => void) | undefined;

  constructor(response: ServerResponse, onClose: () => void) {
    this.#response = response;
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "cache-control": "no-store",
      "x-accel-buffering": "no",
    });
    response.flushHeaders();
    // Comments keep proxies from closing a silent stream, and bring a vanished client to light.
    const timer = setInterval(() => this.#isOpen && response.write(":\n\n"), keepAliveMs);
    response.on("drain", () => this.#release?.());
    response.once("close", () => {
      clearInterval(timer);
      this.#release?.();
      onClose();
    });
  }

  get #isOpen(): boolean {
    return !this.#response.writableEnded && !this.#response.destroyed;
  }

  /** Resolves when there is room for more, so a slow client slows its own server and nothing piles up. */
  async send(text: string): Promise<void> {
    if (!this.#isOpen || this.#response.write(`event: message\ndata: ${text}\n\n`)) return;
    this.#release?.();
    await new Promise<void>((resolve) => {
      this.#release = resolve;
    });
  }

  /** Whoever waits for room goes on, so a client that stopped reading holds up nothing once its stream is over. */
  end(): void {
    this.#response.end();
    this.#release?.();
  }
}
