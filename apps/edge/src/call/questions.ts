import type { Json, RpcRequest } from "@teamgate/mcp";
import { heldMidway } from "../approvals/not-approved.ts";
import { Refusal } from "../core/refusal.ts";
import { needsApproval } from "../core/target.ts";
import type { Decision } from "../decisions/decide.ts";
import { Undecided } from "../decisions/judging.ts";
import type { Party } from "../inspect/messages.ts";
import { gatherInput } from "../questions/input.ts";
import { OpenQuestions } from "../questions/open-questions.ts";
import { ParkedCall, type Parker } from "../questions/parked-call.ts";
import { type Ask, type Questions, relayQuestion } from "../questions/questions.ts";
import { methodsWithInput, type RequestStates } from "../questions/request-state.ts";
import type { UpstreamSession } from "../sessions/upstream-session.ts";
import type { Access, Gate } from "../views/gate.ts";
import type { Outcome } from "./outcome.ts";
import { awaitVerdict, decideUnder, renewAccess } from "./steps/decide.ts";
import { type FlowServices, judgeAnswer } from "./steps/flow.ts";
import { partyOf, toolsOf } from "./steps/inspect.ts";
import type { CallState } from "./steps/state.ts";

export interface QuestionServices extends FlowServices {
  readonly gate: Gate;
  readonly questions: Questions;
  readonly parking: Parker;
  readonly states: RequestStates;
}

const maxInputRounds = 100;

/** Whether a request that a legacy server sends in this upstream session can reach the client through this call. */
export function canAskThrough({ incoming, attempt, plan }: CallState, from: UpstreamSession): boolean {
  const { caller, request, reply } = incoming;
  // Also while the upstream session is being opened: some servers ask for roots at once, and wait for them.
  if (reply.closed || attempt?.long || plan?.server.id !== from.serverId) return false;
  return caller.era === "modern" ? methodsWithInput.has(request.method) : reply.streams;
}

/** Puts a server's elicitation, sampling and roots requests to the client of one call, between any two eras. */
export class CallQuestions {
  readonly #services: QuestionServices;
  readonly #call: CallState;
  readonly #open: OpenQuestions;

  constructor(services: QuestionServices, call: CallState) {
    this.#services = services;
    this.#call = call;
    this.#open = new OpenQuestions(services.gate, {
      onChange: () => this.#failOnError(this.#authorize()),
      onAnswer: () => call.restartDeadline(),
    });
  }

  /** Whether the client has yet to answer any question. */
  get waiting(): boolean {
    return this.#open.size > 0;
  }

  withdraw(): void {
    this.#open.withdraw();
  }

  /** Asks the client what a legacy server's request asks, and posts the answer to the server. */
  relay(from: UpstreamSession, request: RpcRequest): void {
    const { gate } = this.#services;
    const { session, plan, finished, incoming } = this.#call;
    if (!session || !plan || finished) return;
    if (gate.isCurrent(incoming.caller.access)) {
      const asking = (): Party => partyOf(this.#call, toolsOf(this.#call));
      const relay = { session, upstreamSession: from, ask: this.#ask, asking, authorize: () => this.#authorize() };
      this.#failOnError(relayQuestion(gate, relay, request));
    } else {
      this.#failOnError(this.#authorize().then(() => this.relay(from, request)));
    }
  }

  /** Asks a legacy client what a modern server's `input_required` result asks. The next request carries the answers. */
  async gatherInput(result: Json): Promise<Outcome> {
    const call = this.#call;
    if (++call.rounds > maxInputRounds) {
      throw new Refusal("input_failed", `The server asked for input more than the limit of ${maxInputRounds} times.`);
    }
    await this.#authorize();
    if (call.finished) return { kind: "ended" };
    const { reply } = call.incoming;
    const ask = reply.streams && !reply.closed ? this.#ask : undefined;
    return { kind: "send", followUp: await gatherInput(call.incoming, result, ask) };
  }

  readonly #ask: Ask = (method, params) => {
    const { caller, reply } = this.#call.incoming;
    const question = caller.session
      ? this.#services.questions.ask(caller.session, reply, method, params)
      : this.#park().ask(method, params);
    return this.#open.add(question, caller.access);
  };

  /** A modern client cannot be asked during its request, so the call is parked until the client's retry. */
  #park(): ParkedCall {
    const { incoming } = this.#call;
    if (incoming.reply instanceof ParkedCall) return incoming.reply;
    const reply = new ParkedCall(this.#services.parking, this.#services.states, incoming);
    this.#call.incoming = { ...incoming, reply };
    return reply;
  }

  /** Decides the call again. A call that was sent may finish after a revocation, but nothing more is asked in it. */
  async #authorize(): Promise<Access> {
    const call = this.#call;
    const access = await renewAccess(this.#services.gate, call);
    let decision: Decision;
    try {
      decision = decideUnder(access.view, call);
    } catch (error) {
      if (!(error instanceof Undecided)) throw error;
      await awaitVerdict(error, call.incoming, () => true);
      return this.#authorize();
    }
    if (decision.tool?.flows) {
      await judgeAnswer(this.#services, call);
      decision = call.decision;
    }
    // The server already has the call, so it is too late to ask for an approval.
    if (needsApproval(decision) && !call.hold?.binds) throw heldMidway(decision);
    return access;
  }

  #failOnError(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.#call.receiver.fail(error));
  }
}
