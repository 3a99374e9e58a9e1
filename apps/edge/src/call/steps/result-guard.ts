import {
  inTurns,
  type Receiver,
  type RpcMessage,
  type RpcNotification,
  type RpcRequest,
  type RpcResponse,
  type Sink,
  type Steps,
  UpstreamError,
} from "@teamgate/mcp";
import type { InspectionPlan } from "../../inspect/content/inspection-plan.ts";
import type { Pass } from "../../inspect/content/pass.ts";
import { type InspectedMessage, inspectMessage, type Party } from "../../inspect/messages.ts";
import { type Stopper, stopped } from "../../inspect/refusals.ts";
import { partyOf, toolsOf } from "./inspect.ts";
import type { Attempt, CallState } from "./state.ts";

/** Past this much of messages that wait to be inspected, notifications are dropped. */
const maxWaitingLength = 1024 * 1024;

/** Who hears the server's replies to an attempt: the call itself, unless an inspection covers its results. */
export function receiverFor(call: CallState, attempt: Attempt): Receiver {
  const { inspections } = attempt.plan.server;
  if (!inspections) return call.receiver;
  const tools = toolsOf(call);
  const plan = inspections.planFor("results", tools);
  return plan ? new ResultGuard(call, attempt, plan, partyOf(call, tools)) : call.receiver;
}

/** Stands before a call, which gets each of the server's messages only once it is inspected, and in their order. */
class ResultGuard implements Receiver, Sink {
  readonly #call: CallState;
  readonly #attempt: Attempt;
  readonly #plan: InspectionPlan;
  readonly #party: Party;
  #long: { readonly pass: Pass; readonly sink: Sink; countedBytes: number } | undefined;
  #backlog: Promise<void> | undefined;
  #waitingLength = 0;

  constructor(call: CallState, attempt: Attempt, plan: InspectionPlan, party: Party) {
    this.#call = call;
    this.#attempt = attempt;
    this.#plan = plan;
    this.#party = party;
  }

  onMessage(message: RpcRequest | RpcNotification): void {
    if (message.kind === "notification" && this.#waitingLength > maxWaitingLength) return;
    this.#take(message, (it) => this.#call.receiver.onMessage?.(it));
  }

  onLongReply(start: Buffer): Sink | undefined {
    const pass = this.#backlog ? undefined : this.#plan.stream(this.#party.findings);
    if (!pass) return undefined;
    this.#attempt.mayBeBlocked = this.#plan.blocks;
    const sink = this.#call.receiver.onLongReply?.(start);
    this.#long = sink && { pass, sink, countedBytes: 0 };
    return sink && this;
  }

  onBuffer(bytes: number): void {
    this.#call.receiver.onBuffer?.(bytes);
  }

  write(chunk: Buffer): boolean {
    if (!this.#plan.isSlow) return this.#scan(chunk);
    // The exchange is paused meanwhile. If the client is behind, its catching up resumes it.
    const scanning = (this.#backlog ?? Promise.resolve()).then(() => inTurns(this.#scanInSteps(chunk)));
    this.#await(
      scanning.then((hasRoom) => void (hasRoom && this.#attempt.exchange?.resume())),
      chunk.length,
    );
    return false;
  }

  *#scanInSteps(chunk: Buffer): Steps<boolean> {
    const { sliceLength } = this.#plan;
    let hasRoom = true;
    for (let at = 0; at < chunk.length; at += sliceLength) {
      hasRoom = this.#scan(chunk.subarray(at, at + sliceLength));
      yield;
    }
    return hasRoom;
  }

  #scan(chunk: Buffer): boolean {
    const long = this.#long;
    if (!long || this.#call.finished) return true;
    const hasRoom = this.#pour(long.pass.write(chunk));
    const more = long.pass.heldBytes - long.countedBytes;
    if (more > 0) {
      this.#count(more);
      long.countedBytes += more;
    }
    return hasRoom;
  }

  onDone(answer?: RpcResponse): void {
    const { receiver } = this.#call;
    if (answer) {
      this.#attempt.exchange = undefined;
      this.#take(answer, (it) => receiver.onDone(it));
    } else if (this.#backlog) {
      this.#await(
        this.#backlog.then(() => this.#endLong()),
        0,
      );
    } else {
      this.#endLong();
    }
  }

  #endLong(): void {
    const { receiver } = this.#call;
    try {
      if (this.#long && !this.#call.finished) this.#pour(this.#long.pass.end());
    } catch (error) {
      receiver.fail(error);
    }
    if (!this.#call.finished) receiver.onDone();
  }

  onFail(error: UpstreamError): void {
    const { receiver } = this.#call;
    const { reason, message, status, response, retryAfterMs, scope } = error;
    if (!response) {
      receiver.onFail(error);
      return;
    }
    this.#take(response, (it) =>
      receiver.onFail(
        it === response ? error : new UpstreamError(reason, message, { status, response: it, retryAfterMs, scope }),
      ),
    );
  }

  #pour(pieces: readonly Buffer[]): boolean {
    const long = this.#long;
    if (long?.pass.stop) this.#block(long.pass.stop);
    if (!long || long.pass.stop || pieces.length === 0) return true;
    return long.sink.write(pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces));
  }

  #take<Message extends RpcMessage>(message: Message, deliver: (message: Message) => void): void {
    const { length } = message.json.text;
    const inspect = (): InspectedMessage<Message> | Promise<InspectedMessage<Message>> =>
      inspectMessage(this.#plan, message, this.#party, this.#attempt.plan.mode.upstream === "modern");
    const conclude = ({ message: inspected, stop }: InspectedMessage<Message>): void => {
      if (this.#call.finished || this.#call.attempt !== this.#attempt) return;
      if (inspected) deliver(inspected);
      // A call can do without a notification, but not without its answer or the answer to a question.
      else if (stop && message.kind !== "notification") this.#block(stop);
    };
    try {
      const inspected = this.#backlog?.then(() => (this.#call.finished ? undefined : inspect())) ?? inspect();
      if (inspected instanceof Promise)
        this.#await(
          inspected.then((it) => it && conclude(it)),
          length,
        );
      else conclude(inspected);
    } catch (error) {
      this.#call.receiver.fail(error);
    }
  }

  /** Makes later messages wait for this work, and counts its text as held until it is done. */
  #await(work: Promise<void>, length: number): void {
    const backlog: Promise<void> = work
      .catch((error: unknown) => this.#call.receiver.fail(error))
      .then(() => {
        this.#waitingLength -= length;
        if (!this.#call.finished) this.#call.incoming.reply.holding?.give(length);
        if (this.#backlog === backlog) this.#backlog = undefined;
      });
    this.#backlog = backlog;
    this.#waitingLength += length;
    this.#count(length);
  }

  #count(bytes: number): void {
    if (!this.#call.incoming.reply.holding?.take(bytes)) return;
    throw new UpstreamError("upstream_reply_too_large", "sent a reply for which the gateway has no memory just now");
  }

  #block(stop: Stopper): void {
    this.#call.seat?.answered();
    this.#call.receiver.fail(stopped("results", stop, this.#attempt.plan));
  }
}
