import type { Fault } from "../call.ts";
import { spendPatience } from "../patience.ts";

// What all the conditions of one call may take together. Work is counted and not timed, and the limit follows from the
// arguments alone, so that a call gets the same verdict from every edge and from `explain`.
const baseSteps = 1_000_000;
/** Enough for a few passes over the arguments, so that only work that grows faster than they do runs out. */
const stepsPerValue = 300;
const stepsPerCharacter = 2;
const maxSteps = 100_000_000;
/** The most memory, by estimate, for the arguments as values and for what conditions make of them. */
const maxMegabytes = 200;

/** Counts the work done for one call, and remembers why it was stopped. */
export class Meter {
  #limit = baseSteps;
  #spent = 0;
  #bytes = 0;
  /**
   * Why the meter stopped. It is never cleared, because CEL lets `false && error` be false, which would hide the fault.
   */
  fault: Fault | undefined;

  /** Notes that a key or a value of the arguments has been read, which costs nothing and raises the limit. */
  read(length: number): void {
    spendPatience(10 + length / 32);
    this.#limit = Math.min(this.#limit + stepsPerValue + stepsPerCharacter * length, maxSteps);
  }

  hold(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > maxMegabytes * 1e6) {
      this.stop("too_costly", `checking the arguments takes more than the limit of ${maxMegabytes} MB of memory`);
    }
  }

  spend(steps: number): void {
    spendPatience(steps);
    this.#spent += steps;
    if (this.fault || this.#spent > this.#limit) {
      this.stop("too_costly", `checking the arguments takes more than the limit of ${this.#limit} steps`);
    }
  }

  stop(kind: Fault["kind"], message: string): never {
    this.fault ??= { kind, message };
    throw new Error(this.fault.message);
  }
}
