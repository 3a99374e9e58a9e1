import type { ViewTool } from "@teamgate/api";
import { errorCodes, printable } from "@teamgate/mcp";
import type { Pass } from "./access/gate.ts";
import type { Member } from "./access/view.ts";

// The HTTP status and JSON-RPC code of each reason. Any other is about what the request names: 200 and -32602.
const shapes = new Map<string, readonly [status: number, code: number]>([
  ["host_not_allowed", [403, errorCodes.invalidRequest]],
  ["origin_not_allowed", [403, errorCodes.invalidRequest]],
  ["route_not_found", [404, errorCodes.invalidRequest]],
  ["route_forbidden", [403, errorCodes.invalidRequest]],
  ["route_conflict", [409, errorCodes.invalidRequest]],
  ["token_missing", [401, errorCodes.invalidRequest]],
  ["token_invalid", [401, errorCodes.invalidRequest]],
  ["agent_forbidden", [403, errorCodes.invalidRequest]],
  ["too_many_failures", [429, errorCodes.invalidRequest]],
  ["too_many_requests", [429, errorCodes.internalError]],
  ["too_many_calls", [429, errorCodes.internalError]],
  ["server_busy", [503, errorCodes.internalError]],
  ["breaker_open", [503, errorCodes.internalError]],
  ["http_method_not_allowed", [405, errorCodes.invalidRequest]],
  ["not_acceptable", [406, errorCodes.invalidRequest]],
  ["request_too_large", [413, errorCodes.invalidRequest]],
  ["unsupported_media_type", [415, errorCodes.invalidRequest]],
  ["session_not_found", [404, errorCodes.invalidRequest]],
  ["invalid_json", [400, errorCodes.parseError]],
  ["json_too_deep", [400, errorCodes.invalidRequest]],
  ["invalid_message", [400, errorCodes.invalidRequest]],
  ["ambiguous_key", [400, errorCodes.invalidRequest]],
  ["invalid_batch", [400, errorCodes.invalidRequest]],
  ["invalid_meta", [400, errorCodes.invalidParams]],
  ["header_mismatch", [400, errorCodes.headerMismatch]],
  ["missing_capability", [400, errorCodes.missingCapability]],
  ["unsupported_version", [400, errorCodes.unsupportedVersion]],
  ["unknown_method", [200, errorCodes.methodNotFound]],
  ["session_ended", [200, errorCodes.internalError]],
  ["budget_unavailable", [503, errorCodes.internalError]],
  ["budget_not_shared", [503, errorCodes.internalError]],
  ["input_failed", [200, errorCodes.internalError]],
  ["unavailable", [503, errorCodes.internalError]],
  ["audit_spool_full", [503, errorCodes.internalError]],
  ["audit_spool_unwritable", [503, errorCodes.internalError]],
  ["internal", [500, errorCodes.internalError]],
]);

/** What a request was found to be about. */
export interface Target {
  readonly member: Member;
  readonly tool?: ViewTool;
  /** As the upstream knows it. */
  readonly name?: string;
}

interface RefusalOptions {
  /** More fields for the error's `data`. */
  readonly data?: object;
  /** More fields for the log line, which the caller does not see. */
  readonly log?: object;
  readonly status?: number;
  /** For `Retry-After`. The default for a 429 or a 503 is one second. */
  readonly retryAfterMs?: number;
  /** It is given as a tool's result, for the model to act on, with its data under this key of `_meta`. */
  readonly asResult?: "teamgate/refusal" | "teamgate/heldCall";
  /** For the audit record. */
  readonly target?: Target;
  /** For the audit record, when the caller is known but was not let in. */
  readonly pass?: Pass;
}

/** Why a request gets an error from the edge. The message is for the caller, and says what to do. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly reason: string;
  readonly status: number;
  readonly code: number;
  readonly options: RefusalOptions;

  constructor(reason: string, message: string, options: RefusalOptions = {}) {
    super(message);
    const otherCode = reason.startsWith("upstream_") ? errorCodes.internalError : errorCodes.invalidParams;
    const [status, code] = shapes.get(reason) ?? [200, otherCode];
    this.reason = reason;
    this.status = options.status ?? status;
    this.code = code;
    this.options = options;
  }
}

/** The cause is for the log. */
export function unavailable(cause: string, target?: Target): Refusal {
  const message = "The gateway cannot serve this just now. Try again shortly.";
  return new Refusal("unavailable", message, { log: { cause }, target });
}

/** A caller's own text, to be shown in a message. */
export function quoted(text: string): string {
  return JSON.stringify(printable(text));
}
