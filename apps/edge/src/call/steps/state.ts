import type { Marks, Terms } from "@teamgate/access";
import type { Exchange, Receiver, RpcRequest } from "@teamgate/mcp";
import type { Hold } from "../../approvals/hold.ts";
import type { CallRecord } from "../../audit/call-record.ts";
import type { Charge } from "../../budgets/charge.ts";
import type { Incoming } from "../../clients/incoming.ts";
import type { Decision, Subject } from "../../decisions/decide.ts";
import type { Look } from "../../decisions/marks/marker.ts";
import type { Tried } from "../../decisions/trials.ts";
import type { Inspected, InspectionPlan } from "../../inspect/content/inspection-plan.ts";
import type { Holding } from "../../load/byte-budget.ts";
import type { Seat } from "../../load/seat.ts";
import type { Approval } from "../../questions/request-state.ts";
import type { Session, SessionCall } from "../../sessions/session.ts";
import type { LongResult } from "../../translation/long-result.ts";
import type { Plan } from "../../translation/plan.ts";
import type { FollowUp, Sent } from "../../translation/request.ts";
import { Retries } from "../../upstreams/retries.ts";
import type { Connection, UpstreamCall } from "../../upstreams/upstream.ts";
import type { View } from "../../views/view.ts";

export interface CallOptions extends Subject {
  /** What the first request carries from an earlier round, which a modern client has retried. */
  readonly followUp?: FollowUp;
  /** The approval that the earlier round ran under. */
  readonly approval?: Approval;
  /** What the reply is counted in, for a call that the edge makes to answer another request. */
  readonly holding?: Holding;
  /** In place of the edge's `callTimeoutMs`. */
  readonly timeoutMs?: number;
}

/** One request to the server. A call makes several when the server needs input, or a request has to be sent again. */
export interface Attempt {
  readonly plan: Plan;
  readonly connection: Connection;
  readonly followUp: FollowUp;
  readonly sent: Sent;
  /** Present while the server may still be working on the request. */
  exchange?: Exchange;
  long?: LongResult;
  /** An inspection may stop its long result half-way. */
  mayBeBlocked?: boolean;
}

/** What the latest inspection of a call's request was made from, and what came of it. */
export interface InspectedRequest {
  readonly plan: InspectionPlan;
  readonly source: RpcRequest;
  readonly fixed: string | undefined;
  readonly answers: string | undefined;
  readonly found: Inspected;
  /** With its redactions. */
  readonly request: RpcRequest;
  /** Present once it has been given to the call. */
  decision?: Decision;
}

/** What monitored guardrails would do, with the terms and the arguments that this was worked out from. */
export interface TriedCall {
  readonly terms: Terms;
  readonly argumentsText: string | undefined;
  readonly trials: readonly Tried[];
  /** The agent's, where a flow rule is among them. Null if they could not be read. */
  marks?: Marks | null;
}

/** What one call knows and has taken so far. Steps fill it in, and `Call` gives back what it holds at the end. */
export class CallState implements UpstreamCall {
  /** Replaced when an approval fixes the request's text, and when a question parks the call. */
  incoming: Incoming;
  readonly options: CallOptions;
  readonly record: CallRecord;
  /** Hears from the server, and stands for the call in its session. */
  readonly receiver: Receiver & SessionCall;
  readonly retries = new Retries();
  /** The latest decision, with the view and the request that it was made from. */
  decided: { readonly decision: Decision; readonly view: View; readonly request: RpcRequest } | undefined;
  inspected: InspectedRequest | undefined;
  /** How often the pipeline has started. */
  passes = 0;
  /** The agent's marks as last read, and the pass for which they are fresh. */
  look: (Look & { readonly pass: number }) | undefined;
  /** See `callDigestOf`. */
  digest: string | undefined;
  tried: TriedCall | undefined;
  hold: Hold | undefined;
  seat: Seat | undefined;
  charge: Charge | undefined;
  /** The plan and the connection for the next attempt. */
  plan: Plan | undefined;
  connection: Connection | undefined;
  followUp: FollowUp = {};
  /** The latest attempt. Absent until the call has been sent. */
  attempt: Attempt | undefined;
  /** How many answers of the server have called for a further request. */
  rounds = 0;
  session: Session | undefined;
  /** Whether no other running call of the session has this request's id. */
  ownsId = true;
  finished = false;
  readonly #deadline: NodeJS.Timeout;
  #leaveSession: (() => void) | undefined;

  constructor(
    incoming: Incoming,
    options: CallOptions,
    record: CallRecord,
    receiver: Receiver & SessionCall,
    deadline: NodeJS.Timeout,
  ) {
    this.incoming = incoming;
    this.options = options;
    this.record = record;
    this.receiver = receiver;
    this.#deadline = deadline;
  }

  /** The latest decision, for the steps that come after `decide`. */
  get decision(): Decision {
    if (!this.decided) throw new Error("A step ran before the call was decided.");
    return this.decided.decision;
  }

  /** The request with its redactions, as the server and the record get it. */
  get outgoing(): Incoming {
    return this.inspected ? { ...this.incoming, request: this.inspected.request } : this.incoming;
  }

  /** The latest attempt, for whatever the server sends. */
  get answering(): Attempt {
    if (!this.attempt) throw new Error("A server answered a call that was never sent.");
    return this.attempt;
  }

  join(session: Session): void {
    if (this.finished) return;
    this.session = session;
    this.ownsId = session.implicit || !session.findCall(this.receiver.requestKey);
    this.#leaveSession = session.calls.add(this.receiver);
  }

  /** Gives the call its whole time limit again. */
  restartDeadline(): void {
    if (!this.finished) this.#deadline.refresh();
  }

  /** After this no step runs. */
  finish(): void {
    this.finished = true;
    clearTimeout(this.#deadline);
    this.hold?.end();
    this.#leaveSession?.();
  }
}
