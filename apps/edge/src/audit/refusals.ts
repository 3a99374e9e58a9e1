import { type CallDetails, type Decided, spoolEnd, spoolStart } from "@teamgate/audit";
import type { Spool } from "./spool.ts";

/** From this share of the spool on, each agent has a quota of refusals. */
const rationedFrom = 0.25;
/** From this share on, refusals are only counted. The rest of the spool is kept for allowed calls. */
const closedFrom = 0.5;
const quota = 100;

const outcomeOf = (reason: string): "refused" | "ok" => (reason ? "refused" : "ok");

interface Fold {
  readonly first: Decided;
  readonly reason: string;
  count: number;
}

/**
 * Writes refusals, which cost their caller nothing and so must not be able to fill the spool. Those that find no room
 * are counted, and later written as one record for each agent, unit and reason. Findings outside any call cost their
 * server as little, and go the same way: without a reason if their message went on.
 */
export class Refusals {
  readonly #spool: Spool;
  readonly #spent = new Map<string, number>();
  readonly #folds = new Map<string, Fold>();

  constructor(spool: Spool) {
    this.#spool = spool;
  }

  /** Writes at once, so that a caller who has seen a request id can rely on its record. */
  add(decided: Decided, reason: string, durationUs: number, details?: CallDetails): void {
    const { agentId, unitId } = decided;
    if (this.#hasRoom(agentId)) {
      this.#spool.end(
        spoolStart(decided),
        spoolEnd({ outcome: outcomeOf(reason), reason, durationUs, count: 1, details }),
      );
      this.#spool.flush();
      return;
    }
    const key = `${agentId} ${unitId} ${reason}`;
    const fold = this.#folds.get(key);
    if (fold) fold.count++;
    // The record is copied, since a slice of a request's text keeps all of it in memory.
    else this.#folds.set(key, { first: structuredClone(decided), reason, count: 1 });
  }

  writeFolds(last = false): void {
    for (const [key, { first, reason, count }] of this.#folds) {
      if (!last && this.#spool.fullness >= closedFrom) return;
      const end = spoolEnd({ outcome: outcomeOf(reason), reason, durationUs: null, count });
      this.#spool.end(spoolStart(first), end);
      this.#folds.delete(key);
    }
  }

  #hasRoom(agentId: string): boolean {
    const { fullness } = this.#spool;
    if (fullness < rationedFrom) {
      this.#spent.clear();
      return true;
    }
    const spent = this.#spent.get(agentId) ?? 0;
    this.#spent.set(agentId, spent + 1);
    return fullness < closedFrom && spent < quota;
  }
}
