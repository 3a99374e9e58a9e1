import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defaultEdgeLimits } from "../core/limits.ts";
import { ByteBudget } from "./byte-budget.ts";

const large = 16e6;

/** Opens requests until one is refused, and returns how many were taken. */
function fill(budget, org, agent, bytes = large) {
  for (let count = 0; ; count++) {
    const holding = budget.open(org, agent);
    if (!holding.take(bytes)) continue;
    holding.release();
    return count;
  }
}

test("an agent leaves room for its teammates, an org for other orgs, and large requests for small ones", () => {
  const budget = new ByteBudget(defaultEdgeLimits);
  expect(["a", "b", "c", "d"].map((agent) => fill(budget, "one", agent))).toEqual([5, 3, 1, 1]);
  for (let agent = 0; agent < 200; agent++) fill(budget, "one", `more-${agent}`, 1e6);
  expect(fill(budget, "two", "e")).toBe(1);
  expect(budget.open("one", "a").take(60_000)).toBeUndefined();
  expect(budget.open("one", "a").take(large)).toMatchObject({ reason: "edge_busy", status: 503 });
});

test("a request that is larger than its share is taken while the edge is nearly idle", () => {
  const budget = new ByteBudget({ ...defaultEdgeLimits, maxOpenBytes: 1e6 });
  budget.open("one", "a").take(500);
  expect(fill(budget, "one", "b")).toBe(1);
});

test("no order of requests passes the budget, and all is given back", async () => {
  const request = fc.tuple(fc.nat(20), fc.nat(3), fc.oneof(fc.nat(70_000), fc.nat(large)), fc.boolean());
  const holds = (requests) => {
    const budget = new ByteBudget(defaultEdgeLimits);
    const holdings = requests.map(([org, agent, bytes, gives]) => {
      const holding = budget.open(`${org}`, `${org}-${agent}`).keep();
      if (!holding.take(bytes) && gives) holding.give(bytes >> 1);
      holding.release();
      expect(budget.all.small + budget.all.large).toBeLessThanOrEqual(defaultEdgeLimits.maxOpenBytes);
      return holding;
    });
    for (const holding of holdings) holding.release();
    expect([budget.all.small, budget.all.large, budget.orgs.size, budget.agents.size]).toEqual([0, 0, 0, 0]);
  };
  await fc.assert(fc.property(fc.array(request, { minLength: 200, maxLength: 400 }), holds), { seed: 1, numRuns: 20 });
});
