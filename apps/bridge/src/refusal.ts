import { errorCodes } from "./message.ts";

/** Ends an HTTP request with this status and a JSON-RPC error. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: number;
  /** With the status 503: when to try again. */
  readonly retryAfterS: number;

  constructor(status: number, message: string, code: number = errorCodes.transport, retryAfterS = 10) {
    super(message);
    this.status = status;
    this.code = code;
    this.retryAfterS = retryAfterS;
  }
}
