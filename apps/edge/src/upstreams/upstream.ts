import type { Exchange, Json, Receiver, UpstreamError } from "@teamgate/mcp";
import type { Incoming } from "../clients/incoming.ts";
import type { Session } from "../sessions/session.ts";
import type { UpstreamSession } from "../sessions/upstream-session.ts";
import type { Plan } from "../translation/plan.ts";
import type { FollowUp, Round, Sent } from "../translation/request.ts";
import type { Principal } from "../views/principal.ts";
import type { UsableServer } from "../views/view.ts";

/** One kind of server. The pipeline knows servers only through this and `Connection`. */
export interface Upstream {
  /** Says, without waiting, whether a request can go out now. After a `wait`, the call is decided and asks again. */
  connect(call: UpstreamCall, plan: Plan): Readiness;
}

export type Readiness =
  | { readonly kind: "ready"; readonly connection: Connection }
  | { readonly kind: "wait"; readonly until: Promise<unknown> };

/** What an upstream may know of the call that it serves. */
export interface UpstreamCall {
  readonly incoming: Incoming;
  readonly session: Session | undefined;
  readonly retries: { hasNewToken(server: UsableServer): boolean };
  /** Makes the call one of a session's, for a caller who named none. */
  join(session: Session): void;
}

/** The way that one request takes to its server. What comes back must pass the server's `Exit`. */
export interface Connection {
  /** Present where the server can send requests and notifications of its own in a session. */
  readonly upstreamSession?: UpstreamSession;
  /** Present where an answer stands for an HTTP error, which says as much of the server as a failure would. */
  readonly httpError?: UpstreamError;
  /** Turns the client's request into the server's. */
  translate(incoming: Incoming, round: Round): Sent;
  /** Sends the request in this synchronous step. The receiver may be told of a failure before this returns. */
  send(sent: Sent, receiver: Receiver): Exchange;
  /** Says what a result is. Throws `UpstreamError` for one that the server may not send. */
  classify(result: Json): ResultKind;
  /** Whether this JSON-RPC error shows that the catalog, from which the request was made, is out of date. */
  showsOutdatedCatalog(error: Json): boolean;
  /** Drops this connection if the failure shows that the server has forgotten it, and so has not run the request. */
  dropIfExpired?(error: UpstreamError): Promise<boolean>;
  /** Tells the server that nobody waits for the answer, where closing the exchange does not. Never rejects. */
  cancel?(principal: Principal, sent: Sent, followUp: FollowUp): Promise<void> | undefined;
}

export type ResultKind =
  | { readonly kind: "complete" }
  | { readonly kind: "input_required" }
  | { readonly kind: "task"; readonly taskId: Json };
