import type { Logger } from "pino";
import type { EdgeLimits } from "../core/limits.ts";
import type { Target } from "../core/target.ts";
import type { Agent } from "../views/principal.ts";
import { Breakers } from "./breakers.ts";
import { ByteBudget, type Holding } from "./byte-budget.ts";
import { type Capacity, Seat } from "./seat.ts";
import { type SeatHolder, Seats } from "./seats.ts";

/** Keeps one hung server or one noisy agent from using up this edge. What is past a limit is refused unsent. */
export class LoadLimiter {
  readonly #capacity: Capacity;
  readonly #bytes: ByteBudget;

  constructor(limits: EdgeLimits, logger: Logger) {
    this.#bytes = new ByteBudget(limits);
    this.#capacity = { limits, seats: new Seats(limits), breakers: new Breakers(limits, logger) };
  }

  /** Counts an HTTP request and its bytes, from before its body is read. */
  countRequest({ id, basis }: Agent): Holding {
    return this.#bytes.open(basis.orgId, id);
  }

  /** A seat for one call, which it has yet to take. */
  newSeat(agentId: string, method: string, target: Target): Seat {
    return new Seat(this.#capacity, agentId, method, target);
  }

  /** Sends a notification, whose connection takes a seat like a call's. With no seat free it is dropped. */
  notify(holder: SeatHolder, send: () => Promise<void>): void {
    const { seats } = this.#capacity;
    if (seats.crowd(holder)) return;
    seats.take(holder);
    void send().finally(() => seats.leave(holder));
  }
}
