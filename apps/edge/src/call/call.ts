import type { Stop } from "@teamgate/api";
import {
  idKey,
  type Receiver,
  type RpcNotification,
  type RpcRequest,
  type RpcResponse,
  type Sink,
  timeoutError,
  UpstreamError,
} from "@teamgate/mcp";
import { callerLeft } from "../approvals/not-approved.ts";
import type { AuditTrail } from "../audit/trail.ts";
import type { Incoming } from "../clients/incoming.ts";
import type { Refuser } from "../clients/refuser.ts";
import type { InFlight } from "../core/in-flight.ts";
import type { EdgeLimits } from "../core/limits.ts";
import type { Marker } from "../decisions/marks/marker.ts";
import { isStopped, suspended } from "../decisions/stops.ts";
import type { Holding } from "../load/byte-budget.ts";
import type { SessionCall } from "../sessions/session.ts";
import { isSameUpstreamSession, type UpstreamSession } from "../sessions/upstream-session.ts";
import { LongResult } from "../translation/long-result.ts";
import { type AnswerServices, endLongResult, takeError, takeFailure, takeResult, upstreamRefusal } from "./answers.ts";
import { type MessageServices, notifyClient, takeServerMessage } from "./messages.ts";
import type { Outcome } from "./outcome.ts";
import { runSteps, type StepServices, steps } from "./pipeline.ts";
import { CallQuestions, canAskThrough, type QuestionServices } from "./questions.ts";
import { CallReads } from "./reads.ts";
import { keptResult, recordsResult } from "./recorded-result.ts";
import { type CallOptions, CallState } from "./steps/state.ts";
import { usageOf } from "./tasks.ts";

interface LifecycleServices {
  readonly marker: Marker;
  readonly audit: Pick<AuditTrail, "newRecord">;
  readonly refuser: Pick<Refuser, "refuseRequest">;
  readonly limits: EdgeLimits;
}

export type CallServices = LifecycleServices & StepServices & AnswerServices & QuestionServices & MessageServices;

/** A reply that is read whole is in memory as the server sent it, and as the client gets it. */
const copiesOfBufferedReply = 2;

/** The life of one call: it starts the pipeline, acts on each outcome, and gives back what the call held at its end. */
export class Call implements Receiver, SessionCall {
  readonly requestKey: string;
  readonly #services: CallServices;
  readonly #state: CallState;
  readonly #leaveRunning: () => void;
  /** Keeps the request counted for as long as the call runs, which may be longer than its client stays. */
  #holding: Holding | undefined;
  #bufferedBytes = 0;
  #questions: CallQuestions | undefined;
  #callReads: CallReads | undefined;

  /** The call adds itself to `running`, and removes itself when it ends. */
  constructor(services: CallServices, running: InFlight<Call>, incoming: Incoming, options: CallOptions) {
    const timeoutMs = options.timeoutMs ?? services.limits.callTimeoutMs;
    const deadline = setTimeout(() => {
      // The time that a person takes to answer has a limit of its own.
      if (this.#questions?.waiting) deadline.refresh();
      else this.fail(timeoutError(`the limit of ${timeoutMs} ms`));
    }, timeoutMs);
    this.requestKey = idKey(incoming.request.id);
    this.#services = services;
    this.#state = new CallState(incoming, options, services.audit.newRecord(incoming), this, deadline);
    this.#leaveRunning = running.add(this);
    this.#holding = incoming.reply.holding?.keep();
  }

  start(): void {
    const state = this.#state;
    const { incoming, options } = state;
    // V8 allocates an arrow function that is assigned to a property as old, and it then keeps the whole call alive.
    // Where pretenuring is on, as in `teamgate up`, arrows measured 6 kB promoted for each call instead of 0.3 kB.
    incoming.reply.onDrain = this.#resume.bind(this);
    incoming.reply.onClose = this.#loseClient.bind(this);
    if (options.approval) state.hold = this.#services.newHold(incoming, options.approval);
    if (incoming.caller.session) state.join(incoming.caller.session);
    this.#follow({ kind: "send", followUp: options.followUp ?? state.followUp });
  }

  /** Made on first use, since few calls ask anything. */
  get questions(): CallQuestions {
    this.#questions ??= new CallQuestions(this.#services, this.#state);
    return this.#questions;
  }

  /** Present only for an agent under a flow rule. */
  get #reads(): CallReads | undefined {
    if (this.#callReads || this.#state.incoming.caller.access.view.quietSeconds === 0) return this.#callReads;
    this.#callReads = new CallReads(this.#services.marker, this.#state);
    return this.#callReads;
  }

  onMessage(message: RpcRequest | RpcNotification): void {
    const reads = this.#reads;
    if (reads) reads.message(message, () => takeServerMessage(this.#services, this.#state, message));
    else takeServerMessage(this.#services, this.#state, message);
  }

  onLongReply(start: Buffer): Sink | undefined {
    const reads = this.#reads;
    if (reads?.isBehind) return undefined;
    const { incoming, answering } = this.#state;
    answering.long = LongResult.open(incoming, answering, start, this.#services.limits, this);
    if (recordsResult(this.#state)) answering.long?.keepStart();
    return answering.long && reads ? reads.sink(answering.long) : answering.long;
  }

  /** An answer's bytes stay counted until the client has read them. */
  onBuffer(bytes: number): void {
    const more = copiesOfBufferedReply * (bytes - this.#bufferedBytes);
    if (more < 0) this.#holding?.give(-more);
    else if (this.#holding?.take(more)) {
      throw new UpstreamError("upstream_reply_too_large", "sent a reply for which the gateway has no memory just now");
    }
    this.#bufferedBytes = bytes;
  }

  onDone(response?: RpcResponse): void {
    this.#state.answering.exchange = undefined;
    const reads = this.#reads;
    if (reads) reads.answer(response, this.#takeAnswer.bind(this, response));
    else this.#takeAnswer(response);
  }

  #takeAnswer(response: RpcResponse | undefined): void {
    const state = this.#state;
    try {
      if (response?.error) this.#follow(takeError(this.#services, state, response.error, response));
      else if (response?.result) this.#follow(takeResult(this.#services, state, response.result, this));
      else this.#follow(endLongResult(state));
    } catch (error) {
      this.fail(error);
    }
  }

  onFail(error: UpstreamError): void {
    const take = (): void => this.#follow(takeFailure(this.#services, this.#state, error));
    const reads = this.#reads;
    if (reads) reads.failure(error.response, take);
    else take();
  }

  notify(from: UpstreamSession, notification: RpcNotification): boolean {
    const { attempt, incoming } = this.#state;
    if (!isSameUpstreamSession(attempt?.connection.upstreamSession, from) || incoming.reply.congested) return false;
    let taken = true;
    const take = (): void => {
      taken = notifyClient(this.#state, notification);
    };
    const reads = this.#reads;
    if (reads) reads.unsolicited(notification, take);
    else take();
    return taken;
  }

  canAsk(from: UpstreamSession): boolean {
    return canAskThrough(this.#state, from);
  }

  ask(from: UpstreamSession, request: RpcRequest): void {
    const reads = this.#reads;
    if (reads) reads.unsolicited(request, () => this.questions.relay(from, request));
    else this.questions.relay(from, request);
  }

  cancel(): void {
    const { finished, attempt, hold, charge, decided, record, outgoing } = this.#state;
    // A call has no record yet while it waits for an approval or a budget.
    if (!finished && !attempt && (hold || charge)) {
      record.refuse(outgoing.caller.access, outgoing.request, callerLeft(decided?.decision));
    }
    record.end("cancelled");
    if (!finished) this.#abandon(() => this.#state.incoming.reply.finish(undefined));
  }

  /** Ends the call if a suspension stops it. A call that has no decision yet will get one from a new view. */
  stop(stops: readonly Stop[]): void {
    const state = this.#state;
    const { caller, request } = state.incoming;
    const usage = usageOf(state);
    if (!usage || request.method === "tasks/cancel" || !isStopped(stops, caller.access, usage)) return;
    this.fail(suspended(state.decision, state.attempt !== undefined));
  }

  fail(error: unknown): void {
    const state = this.#state;
    if (state.finished) return;
    const { reporter, refuser } = this.#services;
    const server = state.plan?.server;
    let refusal = error;
    if (server && error instanceof UpstreamError) {
      this.#noteFailure(error);
      // A server that has moved to another era since its discovery answers with one of these.
      if ([400, 404, 405].includes(error.status ?? 0)) reporter.report(state.incoming.caller.access, server);
      refusal = upstreamRefusal(server, error);
    }
    this.#abandon(() => refuser.refuseRequest(state.outgoing, refusal, state.record));
  }

  /** Acts on an outcome. This is the only way into the pipeline, for the first request and for every later one. */
  #follow(outcome: Outcome | Promise<Outcome>): void {
    if (outcome instanceof Promise) {
      this.#failOnError(outcome.then((settled) => this.#follow(settled)));
    } else if (outcome.kind === "send") {
      this.#state.followUp = outcome.followUp;
      this.#failOnError(runSteps(steps, this.#services, this.#state));
    } else if (outcome.kind === "answer" && !this.#state.finished) {
      const { seat, record, incoming, connection } = this.#state;
      this.#release();
      if (connection?.httpError) this.#noteFailure(connection.httpError);
      else seat?.answered();
      seat?.leave();
      record.result = keptResult(this.#state, outcome.text);
      record.end(outcome.error ? "error" : "ok", outcome.error);
      incoming.reply.finish(outcome.text, outcome.status);
    }
  }

  /** Tells the breaker of a failure, and the control plane of any scopes that it asks for. */
  #noteFailure(error: UpstreamError): void {
    const { seat, plan, incoming } = this.#state;
    seat?.failed(error);
    if (plan && error.scope)
      this.#services.reporter.reportScopes(incoming.caller.access, plan.server, plan.server.exit.scopes(error));
  }

  #failOnError(work: Promise<void>): void {
    work.catch((error: unknown) => this.fail(error));
  }

  /** The client has caught up, so the server's reply is read again. */
  #resume(): void {
    const { attempt } = this.#state;
    if (attempt?.long) this.#state.restartDeadline();
    if (this.#callReads?.drained() ?? true) attempt?.exchange?.resume();
  }

  /** In the legacy era a lost connection is not a cancellation, so the call runs on. */
  #loseClient(): void {
    const { incoming, attempt } = this.#state;
    if (incoming.caller.era === "modern" || attempt?.long) this.cancel();
    else this.#resume();
  }

  /** Ends the call without its answer, and lets the server know that nobody is waiting. */
  #abandon(endReply: () => void): void {
    const { attempt, charge, seat, incoming } = this.#state;
    const exchange = attempt?.exchange;
    this.#release();
    if (!attempt) charge?.cancel();
    this.#questions?.withdraw();
    endReply();
    const telling = exchange && attempt.connection.cancel?.(incoming.caller.access, attempt.sent, attempt.followUp);
    // The cancellation takes a connection too, so it keeps the call's seat.
    if (telling) void telling.then(() => seat?.leave());
    else seat?.leave();
    exchange?.abort();
  }

  #release(): void {
    this.#state.finish();
    this.#leaveRunning();
    this.#callReads?.close();
    this.#holding?.release();
    this.#holding = undefined;
  }
}
