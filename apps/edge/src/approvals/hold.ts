import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { ConnectError } from "@connectrpc/connect";
import { type HeldCall, HeldCallStatus, type PresentedCallSchema, reasonOf } from "@teamgate/api";
import type { RpcRequest } from "@teamgate/mcp";
import type { Logger } from "pino";
import type { Incoming } from "../clients/incoming.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { Refusal, unavailable } from "../core/refusal.ts";
import { needsApproval } from "../core/target.ts";
import type { Decision } from "../decisions/decide.ts";
import { type Approval, invalidState } from "../questions/request-state.ts";
import type { Gate } from "../views/gate.ts";
import { asApproved } from "./as-approved.ts";
import type { Holds } from "./holds.ts";
import { callerLeft, heldMidway, NotApproved } from "./not-approved.ts";
import { HoldProgress } from "./progress.ts";

export interface HoldServices {
  readonly holds: Holds;
  readonly gate: Pick<Gate, "isCurrent" | "watch">;
  readonly limits: Pick<EdgeLimits, "holdWaitMs" | "callTimeoutMs">;
  readonly logger: Logger;
}

/** The most that an RPC to the control plane carries. Its limit for arguments is lower, and is the one callers meet. */
const maxPresentedBytes = 2 * 1024 * 1024;
const outdatedPauseMs = 100;
const maxOutdated = 30;

/** What an approval is bound to, besides the agent and its own arguments, which cannot change within a request. */
function termsOf({ server, name, tool }: Decision): string {
  return `${server.id} ${server.actingUnitId} ${server.identity} ${name} ${tool?.final?.fixed}`;
}

/**
 * One request's way from a verdict of `require_approval` to the right to be sent. It first waits for the approval, and
 * claims it only as the last step, so that whatever refuses the request in between spends nothing.
 */
export class Hold {
  readonly progress = new HoldProgress();
  readonly #services: HoldServices;
  readonly #incoming: Incoming;
  readonly #previous: Approval | undefined;
  readonly #waitUntil: number;
  /** The terms of the decision that `#heldCall` is about. */
  #terms = "";
  #heldCall: HeldCall | undefined;
  /** Set before the claim is sent, since a claim may succeed although its reply is lost. */
  #claim: Approval | undefined;
  #claiming: Promise<unknown> | undefined;
  #stage: "free" | "waiting" | "approved" | "claimed" | "sent" = "free";
  #outdated = 0;
  #ended = false;

  /** `previous` is the approval of the call's round before this one, if there was one. */
  constructor(services: HoldServices, incoming: Incoming, previous?: Approval) {
    const { holdWaitMs, callTimeoutMs } = services.limits;
    this.#services = services;
    this.#incoming = incoming;
    this.#previous = previous;
    // A call that never left must be told so, before its own deadline says that it may have run.
    this.#waitUntil = performance.now() + Math.min(holdWaitMs, callTimeoutMs / 2);
  }

  /**
   * Whether the request is bound to an approval. It is not if the rule that held it went away before it was approved.
   */
  get binds(): boolean {
    return this.#stage !== "free";
  }

  /** The claimed approval, for the state that a client carries to the next round. */
  get approval(): Approval | undefined {
    return this.#claim;
  }

  /**
   * Returns the wait for a manager's decision, or nothing if the request may go on towards its claim. `midway` says
   * that the server has had an earlier round of this call.
   */
  wait(decision: Decision, midway: boolean): Promise<void> | undefined {
    const terms = termsOf(decision);
    if (terms !== this.#terms) {
      if (this.#stage === "sent") throw heldMidway(decision);
      this.#startOver();
      this.#terms = terms;
    }
    if (this.#stage !== "free" && this.#stage !== "waiting") return undefined;
    // The arguments stay bound to the approval, even where others would need none.
    if (this.#previous) this.#stage = "approved";
    else this.#stage = needsApproval(decision) ? "waiting" : "free";
    if (this.#stage !== "waiting") return undefined;
    if (midway) throw heldMidway(decision);
    return this.#ask(decision, () => this.#awaitDecision(decision));
  }

  /**
   * Claims the approval, and resolves to the request as approved. Once claimed, it returns nothing and counts as sent.
   */
  claim(decision: Decision, requestId: string): Promise<RpcRequest> | undefined {
    if (this.#stage === "claimed") this.#stage = "sent";
    if (this.#stage !== "approved") return undefined;
    let { request } = this.#incoming;
    const claiming = this.#ask(decision, async () => {
      const approved = await this.#take(decision, requestId);
      if (approved) request = asApproved(request, approved, this.#previous !== undefined);
    });
    this.#claiming = claiming.catch(() => {});
    return claiming.then(() => request);
  }

  /** No connection to the server came about, so the approval is still good. */
  markUnsent(): void {
    if (this.#stage === "sent") this.#stage = "claimed";
  }

  end(): void {
    this.#ended = true;
    if (this.#stage !== "sent") this.#giveBack();
  }

  async #awaitDecision(decision: Decision): Promise<void> {
    const { caller, reply } = this.#incoming;
    const { holds, gate } = this.#services;
    if (!this.#heldCall) {
      const request = { call: this.#presented(decision), policyId: decision.tool?.policyId };
      this.#heldCall = (await holds.resolver.holdCall(request)).heldCall;
    }
    while (this.#heldCall?.status === HeldCallStatus.PENDING && !this.#ended && !reply.closed && !holds.stopping) {
      const leftMs = this.#waitUntil - performance.now();
      if (leftMs <= 0) break;
      this.progress.report(this.#incoming, this.#heldCall.url);
      this.#heldCall = await this.#poll(this.#heldCall, decision, leftMs);
      // The held call may have expired because its agent was offboarded. If not, the next pass asks for a new one.
      if (this.#heldCall?.status === HeldCallStatus.EXPIRED) return this.#startOver();
      if (!gate.isCurrent(caller.access) && this.#heldCall?.status === HeldCallStatus.PENDING) return;
    }
    if (!this.#heldCall) return this.#awaitNewView();
    if (this.#heldCall.status !== HeldCallStatus.APPROVED) throw new NotApproved(this.#heldCall, decision);
    this.#stage = "approved";
  }

  /** Waits a moment for a decision, and returns the held call. Returns `known` early if the caller's access changes. */
  async #poll(known: HeldCall, decision: Decision, leftMs: number): Promise<HeldCall | undefined> {
    const { caller } = this.#incoming;
    const { orgId } = caller.access.agent.basis;
    const { promise: outdated, resolve } = Promise.withResolvers<HeldCall>();
    const stopWatching = this.#services.gate.watch(
      orgId,
      () => void (this.#services.gate.isCurrent(caller.access) || resolve(known)),
    );
    try {
      return await Promise.race([this.#services.holds.poll(orgId, known.id, leftMs), outdated]);
    } catch (error) {
      // The held call outlasts an outage of the control plane, so its link serves the agent better than an error.
      throw error instanceof ConnectError ? new NotApproved(known, decision) : error;
    } finally {
      stopWatching();
    }
  }

  /** Claims the approval. Returns the approved arguments, or nothing if access has changed. */
  async #take(decision: Decision, requestId: string): Promise<string | undefined> {
    const { reply } = this.#incoming;
    if (reply.closed) throw callerLeft(decision);
    const heldCallId = this.#previous?.heldCallId ?? this.#heldCall?.id ?? "";
    this.#claim = { heldCallId, ticket: randomBytes(16).toString("hex") };
    const claim = { ...this.#claim, previousTicket: this.#previous?.ticket };
    const request = { call: this.#presented(decision), claim, requestId };
    const { approvedArguments, heldCall } = await this.#services.holds.resolver.claimHeldCall(request);
    if (approvedArguments && reply.closed) throw callerLeft(decision);
    if (approvedArguments) {
      this.#stage = "claimed";
      return approvedArguments;
    }
    this.#claim = undefined;
    if (this.#previous) throw invalidState();
    if (heldCall) throw new NotApproved(heldCall, decision);
    this.#startOver();
    await this.#awaitNewView();
    return undefined;
  }

  /** Pauses, because the control plane knows of a change that is still on its way to this edge. */
  async #awaitNewView(): Promise<void> {
    if (++this.#outdated > maxOutdated) throw unavailable("the view of a held call stayed outdated");
    await sleep(outdatedPauseMs);
  }

  #startOver(): void {
    this.#giveBack();
    this.#stage = "free";
    this.#heldCall = undefined;
  }

  #giveBack(): void {
    if (!this.#claim) return;
    const { caller } = this.#incoming;
    const claim = { ...this.#claim, previousTicket: this.#previous?.ticket };
    this.#claim = undefined;
    // The release waits for the claim's answer, which it could otherwise overtake.
    this.#claiming
      ?.then(() => this.#services.holds.resolver.releaseHeldCall({ orgId: caller.access.agent.basis.orgId, claim }))
      .catch(({ message: cause }: Error) =>
        this.#services.logger.warn(
          { heldCallId: claim.heldCallId, cause },
          "an approval is spent, although its call was not sent",
        ),
      );
  }

  #presented({ server, name, tool }: Decision): MessageInitShape<typeof PresentedCallSchema> {
    const { caller, request } = this.#incoming;
    const { route, agent } = caller.access;
    const text = (tool?.final?.args ?? request.params.get("arguments"))?.text ?? "null";
    return {
      route,
      agentToken: agent.token.reveal(),
      serverId: server.id,
      unitId: server.actingUnitId,
      upstreamIdentity: server.identity,
      tool: name,
      arguments: Buffer.from(text === "null" ? "{}" : text).subarray(0, maxPresentedBytes),
    };
  }

  async #ask(target: Decision, work: () => Promise<void>): Promise<void> {
    const { caller } = this.#incoming;
    await this.#services.holds.counting(caller.access.agent.id, target, work).catch((error: unknown) => {
      if (!(error instanceof ConnectError)) throw error;
      const reason = reasonOf(error);
      if (reason !== "unreviewable_arguments" && reason !== "too_many_held_calls")
        throw unavailable(error.message, target);
      throw new Refusal(reason, error.rawMessage, { target, asResult: "teamgate/refusal" });
    });
  }
}
