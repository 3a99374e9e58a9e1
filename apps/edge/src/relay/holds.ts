import { Json, readMessage } from "@teamgate/mcp";
import { type Incoming, type Reply, refuseRequest } from "../incoming.ts";
import { maxTimerMs } from "../limits.ts";
import { Refusal, refuse } from "../refusal.ts";
import type { PeerMessages } from "../sessions/peers.ts";
import type { SessionServices } from "../sessions/session.ts";
import type { Hold } from "./hold.ts";
import { invalidState } from "./request-state.ts";

const holderGraceMs = 5000;

/** The held calls that are waiting for a retry on this edge, and the way to those on other edges. */
export class Holds {
  readonly #services: SessionServices;
  readonly #parked = new Map<string, { hold: Hold; agentId: string; expiry: NodeJS.Timeout }>();
  readonly #countByAgent = new Map<string, number>();
  /** Retries that came to this edge for a call held elsewhere, and the other way round. Both by ticket. */
  readonly #passedOn = new Map<string, (message: PeerMessages["reply"]) => void>();
  readonly #takenOver = new Map<string, Reply>();

  constructor(services: SessionServices) {
    this.#services = services;
    services.peers.on("retry", (message) => this.#takeOver(message));
    services.peers.on("reply", (message) => this.#passedOn.get(message.ticket)?.(message));
    services.peers.on("hangUp", ({ ticket }) => this.#takenOver.get(ticket)?.onClose?.());
  }

  /** The held calls whose client has no request open on this edge. */
  get size(): number {
    return this.#parked.size + this.#takenOver.size;
  }

  /** Returns an address that is good for one retry, or nothing if the agent has too many held calls. */
  park(agentId: string, hold: Hold): string | undefined {
    const { peers, limits, logger } = this.#services;
    const count = this.#countByAgent.get(agentId) ?? 0;
    if (count >= limits.maxHeldCallsPerAgent) {
      logger.warn({ agentId, reason: "too_many_held_calls", limit: limits.maxHeldCallsPerAgent }, "input refused");
      return undefined;
    }
    const address = peers.newAddress();
    const expiry = setTimeout(() => this.#take(address)?.abandon(), limits.inputTimeoutMs).unref();
    this.#parked.set(address, { hold, agentId, expiry });
    this.#countByAgent.set(agentId, count + 1);
    return address;
  }

  /** The retry must already be authorized, and its state opened. */
  async retry(address: string, incoming: Incoming): Promise<void> {
    const hold = this.#take(address);
    if (hold) hold.retry(incoming.request, incoming.reply, incoming.caller.grant);
    else await this.#passOn(address, incoming);
  }

  close(): void {
    for (const address of this.#parked.keys()) this.#take(address)?.abandon();
  }

  #take(address: string): Hold | undefined {
    const parked = this.#parked.get(address);
    if (!parked) return undefined;
    this.#parked.delete(address);
    clearTimeout(parked.expiry);
    const count = (this.#countByAgent.get(parked.agentId) ?? 1) - 1;
    if (count > 0) this.#countByAgent.set(parked.agentId, count);
    else this.#countByAgent.delete(parked.agentId);
    return parked.hold;
  }

  async #passOn(hold: string, incoming: Incoming): Promise<void> {
    const { peers, limits } = this.#services;
    const { request, reply } = incoming;
    const ticket = peers.newAddress();
    const forget = (): void => {
      clearTimeout(silence);
      this.#passedOn.delete(ticket);
    };
    // The holder keeps the call's deadline. This one is for a holder that has died.
    const giveUp = (): void => {
      forget();
      refuseRequest(
        incoming,
        new Refusal("input_failed", "The edge that held this call is gone. It may or may not have run."),
      );
    };
    const silence = setTimeout(giveUp, Math.min(limits.callTimeoutMs + holderGraceMs, maxTimerMs)).unref();
    this.#passedOn.set(ticket, ({ text, status }) => {
      silence.refresh();
      if (status !== undefined) {
        forget();
        reply.finish(text, status);
      } else if (text && !reply.congested) reply.send(text);
    });
    reply.onClose = () => {
      forget();
      void peers.send(hold, "hangUp", { ticket });
    };
    if (await peers.send(hold, "retry", { hold, ticket, text: request.json.text })) return;
    forget();
    throw invalidState();
  }

  #takeOver({ hold: address, ticket, text }: PeerMessages["retry"]): void {
    const { peers, logger } = this.#services;
    const request = readMessage(Json.parse(text));
    if (request?.kind !== "request") return;
    const reply: Reply = {
      ...{ streams: true, congested: false, closed: false },
      send: (message) => void peers.send(ticket, "reply", { ticket, text: message, status: undefined }),
      finish: (message, status = 200) => {
        this.#takenOver.delete(ticket);
        void peers.send(ticket, "reply", { ticket, text: message, status });
      },
    };
    this.#takenOver.set(ticket, reply);
    const hold = this.#take(address);
    if (hold) hold.retry(request, reply);
    else refuse(logger, reply, request.id.text, invalidState(), { method: request.method });
  }
}
