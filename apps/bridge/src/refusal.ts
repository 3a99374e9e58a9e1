import { errorCodes } from "./message.ts";

/** Ends an HTTP request with this status and a JSON-RPC error. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: number;

  constructor(status: number, message: string, code: number = errorCodes.transport) {
    super(message);
    this.status = status;
    this.code = code;
  }
}
