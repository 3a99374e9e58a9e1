import { Verdict } from "@teamgate/api";
import type { Logger } from "pino";
import type { EdgeReason } from "../core/reasons.ts";
import { Refusal } from "../core/refusal.ts";
import type { Decision } from "../decisions/decide.ts";
import type { Lease } from "../views/lease.ts";
import type { CountedBudget } from "../views/view.ts";
import type { Counters } from "./counters.ts";

/** Undoes a charge. It never fails: what cannot be given back leaves the count with its window. */
export type Refund = () => void;

function describeWait(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return seconds === 1 ? "1 second" : `${seconds} seconds`;
  return seconds < 7200 ? `${Math.ceil(seconds / 60)} minutes` : `${Math.ceil(seconds / 3600)} hours`;
}

function exhausted(
  { server, tool }: Decision,
  { id: budgetId, summary }: CountedBudget,
  retryAfterMs: number,
): Refusal {
  const retryAt = new Date(Math.ceil((Date.now() + retryAfterMs) / 1000) * 1000).toISOString().replace(".000", "");
  const message = `This call has not run: it is over the limit of ${summary}. Try again in ${describeWait(retryAfterMs)}, at ${retryAt}. An earlier try is refused too.`;
  return new Refusal("budget_exhausted", message, {
    data: { budgetId, retryAfterMs },
    log: { server: server.name, budgetId },
    // The record names the budget where it would name a rule.
    target: { server, tool: tool && { ...tool, verdict: Verdict.DENY, policyId: budgetId } },
    asResult: "teamgate/refusal",
    retryAfterMs,
  });
}

function uncounted(reason: EdgeReason, why: string, { server, name }: Decision, cause?: string): Refusal {
  const message = `This call has not run: a budget limits it, and ${why}`;
  return new Refusal(reason, message, { log: { server: server.name, cause }, target: { server, name } });
}

/** Counts calls against their budgets, in the one store that the control plane lets count. */
export class Budgets {
  readonly #counters: Counters;
  readonly #lease: Lease;
  readonly #logger: Logger;

  constructor(counters: Counters, lease: Lease, logger: Logger) {
    this.#counters = counters;
    this.#lease = lease;
    this.#logger = logger;
  }

  /** Takes one call from all of the budgets, or rejects with a `Refusal` and takes from none. */
  async charge(orgId: string, budgets: readonly CountedBudget[], decision: Decision): Promise<Refund> {
    const counters = this.#counters;
    const unreachable = (cause: string): Refusal =>
      uncounted("budget_unavailable", "the gateway cannot count it just now. Try again shortly.", decision, cause);
    if (counters.storeId === "") throw unreachable("Redis has not run a script yet");
    if (counters.storeId !== this.#lease.countsIn) {
      const why = "this edge does not share its counts with the others. Every edge needs the same --redis-url.";
      throw uncounted("budget_not_shared", why, decision);
    }
    const taken = await counters.take(orgId, budgets).catch(({ message }: Error) => {
      throw unreachable(message);
    });
    if ("full" in taken) throw exhausted(decision, budgets[taken.full] as CountedBudget, taken.waitMs);
    return () =>
      void counters.giveBack(orgId, budgets, taken.takenAt).catch(({ message: cause }: Error) => {
        this.#logger.warn({ cause }, "a budget counts a call that was not sent");
      });
  }
}
