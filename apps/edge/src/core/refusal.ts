import type { CallDetails } from "@teamgate/audit";
import { printable } from "@teamgate/mcp";
import { type EdgeReason, edgeReasons } from "./reasons.ts";
import type { Target } from "./target.ts";

interface RefusalOptions {
  /** More fields for the error's `data`. */
  readonly data?: object;
  /** More fields for the log line, which the caller does not see. */
  readonly log?: object;
  readonly status?: number;
  /** The wait that `Retry-After` names. The default for a 429 or a 503 is one second. */
  readonly retryAfterMs?: number;
  /** Gives the refusal as a tool's result, for the model to act on, with its data under this key of `_meta`. */
  readonly asResult?: "teamgate/refusal" | "teamgate/heldCall";
  /** What the refused request was about, for the audit record. */
  readonly target?: Target;
  /** More for the audit record of a request that has none yet. */
  readonly details?: CallDetails;
}

const byGuardrail: readonly EdgeReason[] = [
  "denied_by_policy",
  "approval_required",
  "approval_pending",
  "approval_rejected",
];

function guardrailMessage(reason: EdgeReason, target: Target | undefined): string | undefined {
  const messages = target?.server.messages;
  return messages && byGuardrail.includes(reason) ? messages[target.tool?.policyId ?? ""] : undefined;
}

/** Why a request gets an error from the edge. The message is for the caller, and says what to do. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly reason: EdgeReason;
  readonly status: number;
  readonly code: number;
  readonly options: RefusalOptions;

  constructor(reason: EdgeReason, message: string, options: RefusalOptions = {}) {
    const said = guardrailMessage(reason, options.target);
    super(said ? `${message}\nThe guardrail says: ${said}` : message);
    const [status, code] = edgeReasons[reason];
    this.reason = reason;
    this.status = options.status ?? status;
    this.code = code;
    this.options = said ? { ...options, data: { ...options.data, guardrailMessage: said } } : options;
  }
}

/** The refusal for a passing failure. The cause goes to the log, and not to the caller. */
export function unavailable(cause: string, target?: Target): Refusal {
  const message = "The gateway cannot serve this just now. Try again shortly.";
  return new Refusal("unavailable", message, { log: { cause }, target });
}

/** Makes a caller's own text safe to show in a message. */
export function quoted(text: string): string {
  return JSON.stringify(printable(text));
}
