import { expect, onTestFinished, test, vi } from "vitest";
import { Lanes } from "./lanes.ts";

test("a late lease takes all its steps before the next long work", async () => {
  vi.useFakeTimers({ toFake: ["performance", "setTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const lanes = new Lanes(1);
  const order = [];
  async function run(lane, ms) {
    const turn = await lanes.enter({ lane, orgId: "org", locks: lane === "other" }, performance.now() + 60_000);
    order.push(lane);
    await new Promise((resolve) => setTimeout(resolve, ms));
    lanes.leave(turn);
  }
  const all = [run("other", 5000), run("other", 5000), run("lease", 1).then(() => run("lease", 1))];
  await vi.advanceTimersByTimeAsync(20_000);
  await Promise.all(all);
  expect(order).toEqual(["other", "lease", "lease", "other"]);
});

test("one org's reads leave room for another's, and all reads for a revocation and a lease", async () => {
  const lanes = new Lanes(10);
  const running = [];
  const asks = [
    ...Array(20).fill(["other", "a"]),
    ...Array(20).fill(["view", "b"]),
    ["revocation", "a"],
    ["lease", null],
  ];
  const all = asks.map(([lane, orgId]) =>
    lanes.enter({ lane, orgId, locks: false }, 0).then(
      () => running.push(`${lane} ${orgId}`),
      () => {},
    ),
  );
  await Promise.all(all);
  expect(running).toEqual([...Array(5).fill("other a"), ...Array(3).fill("view b"), "revocation a", "lease null"]);
});
