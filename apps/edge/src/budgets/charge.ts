import { counterOf } from "@teamgate/access";
import { Verdict } from "@teamgate/api";
import { Refusal } from "../core/refusal.ts";
import type { Decision } from "../decisions/decide.ts";
import type { CountedBudget, View } from "../views/view.ts";
import type { Budgets, Refund } from "./budgets.ts";

/** A dispatcher's batch has a budget once for each call that it counts. It gets all of them, or none. */
function chargeAll(
  store: Budgets,
  orgId: string,
  budgets: readonly CountedBudget[],
  decision: Decision,
): Promise<Refund> {
  if (!decision.tool?.innerTools) return store.charge(orgId, budgets, decision);
  return chargeInRounds(store, orgId, [...Map.groupBy(budgets, ({ counter }) => counter).values()], decision);
}

async function chargeInRounds(
  store: Budgets,
  orgId: string,
  uses: CountedBudget[][],
  decision: Decision,
): Promise<Refund> {
  const [tooSmall] = uses.find((alike) => alike.length > (alike[0]?.calls ?? 0)) ?? [];
  if (tooSmall) throw overBudget(decision, tooSmall);
  const refunds: Refund[] = [];
  const refundAll = (): void => {
    for (const refund of refunds) refund();
  };
  try {
    for (let round = 0; uses.some((alike) => round < alike.length); round++) {
      const budgets = uses.flatMap((alike) => alike[round] ?? []);
      refunds.push(await store.charge(orgId, budgets, decision));
    }
  } catch (error) {
    refundAll();
    throw error;
  }
  return refundAll;
}

/** The refusal of a batch that is larger than a budget, which no wait would make room for. */
function overBudget({ server, tool }: Decision, { id: budgetId, summary }: CountedBudget): Refusal {
  const message = `This batch has not run: it has more calls than the limit of ${summary}. Send fewer at once.`;
  return new Refusal("budget_exhausted", message, {
    data: { budgetId },
    log: { server: server.name, budgetId },
    target: { server, tool: tool && { ...tool, verdict: Verdict.DENY, policyId: budgetId } },
    asResult: "teamgate/refusal",
  });
}

function ownCount(budget: CountedBudget, agentId: string): CountedBudget {
  return budget.perAgent ? { ...budget, counter: counterOf(budget, agentId) } : budget;
}

/** What one call has taken from its budgets. It goes back unless the call is sent. */
export class Charge {
  /** The counters that have been charged. */
  #terms = "";
  #refund: Refund | undefined;
  #ended = false;

  /** Charges the decision's budgets in place of any others. Returns nothing if they are charged already. */
  pay(
    store: Budgets,
    { basis, countedAs }: Pick<View, "basis" | "countedAs">,
    decision: Decision,
  ): Promise<void> | undefined {
    const budgets =
      decision.tool?.budgets.map((index) => ownCount(decision.server.budgets[index] as CountedBudget, countedAs)) ?? [];
    const terms = budgets.map(({ counter }) => counter).join();
    if (terms === this.#terms) return undefined;
    this.giveBack();
    if (budgets.length === 0) return undefined;
    return chargeAll(store, basis.orgId, budgets, decision).then((refund) => {
      this.#terms = terms;
      this.#refund = refund;
      if (this.#ended) this.giveBack();
    });
  }

  /** Gives the charge back, even one that is still on its way, for a call that ends without having been sent. */
  cancel(): void {
    this.#ended = true;
    this.giveBack();
  }

  giveBack(): void {
    this.#refund?.();
    this.#refund = undefined;
    this.#terms = "";
  }
}
