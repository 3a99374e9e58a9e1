import { type Dispatcher, interceptors } from "undici";
import type { ReplyHeaders } from "./reply-headers.ts";

type Controller = Dispatcher.DispatchController;
type Handler = Dispatcher.DispatchHandler;

const decompress = interceptors.decompress({ skipErrorResponses: false });

/** The handler that undici's interceptor would put in front of this one. */
function decompressing(handler: Handler): Handler {
  let outer = handler;
  decompress((_options, given) => {
    outer = given;
    return true;
  })({ path: "/", method: "GET" }, handler);
  return outer;
}

/**
 * Decompresses a reply, as some servers compress although they were asked not to. undici's interceptor costs each
 * request a kilobyte, so it is set up only once a reply names an encoding.
 */
export class Decompressor implements Handler {
  #handler: Handler;

  /** The handler hears of the request's start again if the controller changes. */
  constructor(handler: Handler) {
    this.#handler = handler;
  }

  onRequestStart(controller: Controller, context: unknown): void {
    this.#handler.onRequestStart?.(controller, context);
  }

  onResponseStart(controller: Controller, status: number, headers: ReplyHeaders): void {
    if (status >= 200 && headers["content-encoding"]) {
      this.#handler = decompressing(this.#handler);
      this.onRequestStart(controller, null);
    }
    this.#handler.onResponseStart?.(controller, status, headers);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    this.#handler.onResponseData?.(controller, chunk);
  }

  onResponseEnd(controller: Controller, trailers: ReplyHeaders): void {
    this.#handler.onResponseEnd?.(controller, trailers);
  }

  onResponseError(controller: Controller, error: Error): void {
    this.#handler.onResponseError?.(controller, error);
  }
}
