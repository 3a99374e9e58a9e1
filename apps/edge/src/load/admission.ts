import type { EventEmitter } from "node:events";
import type { Logger } from "pino";
import type { EdgeLimits } from "../limits.ts";
import { Refusal, type Target } from "../refusal.ts";
import { Breakers } from "./breakers.ts";
import { type Claim, Seats } from "./seats.ts";
import { Tally } from "./tally.ts";
import { type Gates, Ticket } from "./ticket.ts";

/** Keeps one hung server or one noisy agent from using up this edge. What is past a limit is refused unsent. */
export class Admission {
  readonly #gates: Gates;
  readonly #requests = new Tally();

  constructor(limits: EdgeLimits, logger: Logger) {
    this.#gates = { limits, seats: new Seats(limits), breakers: new Breakers(limits, logger) };
  }

  /** Counts an HTTP request, from before its body is read until its response closes. */
  countRequest(agentId: string, response: EventEmitter): void {
    const { maxRequestsPerAgent: limit } = this.#gates.limits;
    if (this.#requests.of(agentId) >= limit) {
      throw new Refusal("too_many_requests", `This agent has the limit of ${limit} requests and streams open.`);
    }
    this.#requests.add(agentId, 1);
    response.on("close", () => this.#requests.add(agentId, -1));
  }

  ticket(agentId: string, method: string, target: Target): Ticket {
    return new Ticket(this.#gates, agentId, method, target);
  }

  /** Sends a notification, whose connection takes a seat like a call's. With no seat free it is dropped. */
  notify(claim: Claim, send: () => Promise<void>): void {
    const { seats } = this.#gates;
    if (seats.crowd(claim)) return;
    seats.take(claim);
    void send().finally(() => seats.leave(claim));
  }
}
