import { expect, test } from "vitest";
import { runSteps, steps } from "./pipeline.ts";

const [next, sent] = [{ kind: "next" }, { kind: "sent" }];
const wait = (kind = "wait") => ({ kind, until: Promise.resolve() });

test("the approval is claimed after every check, and just before the call is sent", () => {
  expect(steps.map(({ name }) => name)).toEqual([
    "decide",
    "inspect",
    "flow",
    "monitor",
    "approve",
    "queue",
    "charge",
    "record",
    "connect",
    "look",
    "claim",
    "send",
  ]);
});

test("a call that needs no wait is sent before the runner returns", () => {
  const ran = [];
  void runSteps([() => ran.push("check") && next, () => ran.push("send") && sent], {}, {});
  expect(ran).toEqual(["check", "send"]);
});

test("after a wait every check runs again, and nothing can run between the checks and the send", async () => {
  const ran = [];
  const results = [wait(), next];
  const check = () => {
    queueMicrotask(() => ran.push("other work"));
    return ran.push("check") && next;
  };
  await runSteps([check, () => results.shift(), () => ran.push("send") && sent], {}, {});
  expect(ran).toEqual(["check", "other work", "check", "send", "other work"]);
});

test("a call that ends while it waits is not sent", async () => {
  const call = { finished: false };
  const results = [{ kind: "wait", until: Promise.resolve().then(() => (call.finished = true)) }, sent];
  await runSteps([() => results.shift()], {}, call);
  expect(results).toEqual([sent]);
});

test("endless waits are refused, but those for an approval do not count", async () => {
  await expect(runSteps([() => wait()], {}, {})).rejects.toMatchObject({ reason: "unavailable" });
  const results = [...Array.from({ length: 100 }, () => wait("held")), sent];
  await runSteps([() => results.shift()], {}, {});
  expect(results).toEqual([]);
});
