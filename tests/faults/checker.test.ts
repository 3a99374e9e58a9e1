import { expect, test } from "vitest";
import { check } from "./checker.ts";
import { emptyHistory, scenarioNames } from "./history.ts";

const limits = { perAgent: 1, perServer: 1 };

/** The least that passes. Scenario n has the times from 100n, and its fault lasts from 20 to 60 past that. */
function goodHistory() {
  const history = emptyHistory(limits);
  for (const [index, scenario] of scenarioNames.entries()) {
    const span = (start, end = start + 1) => ({ start: index * 100 + start, end: index * 100 + end });
    function call(name, when, more = {}, arrival = more.outcome ? undefined : {}) {
      const id = `${scenario}/${name}`;
      const request = { id, requestId: id, scenario, role: "load", agent: "a", era: "legacy", outcome: "ok" };
      history.requests.push({ ...request, ...when, ...more });
      if (arrival) history.arrivals.push({ id, round: 1, secret: "old", ...when, ...arrival });
      history.records.push({
        requestId: id,
        id,
        allowed: !!arrival,
        reason: more.outcome,
        unfinished: name === "hung",
      });
    }
    const refuse = (outcome, status) => call(outcome, span(12), { role: "flood", outcome, status, retryAfter: "1" });
    history.faults.push({ scenario, ...span(20, 60) });
    history.writes.push({ scenario, ...span(70), acknowledged: true, creates: scenario });
    history.units.push(scenario);
    call("during", span(30));
    for (const edge of [0, 1, 2]) call(`edge-${edge}`, span(80), { role: "retry", edge });
    call("hung", span(10, 61), { role: "flood" });
    if (index > 3) call("queued", span(11, 63), { role: "flood" }, span(62));
    if (index < 4) {
      const [agent, rotated] = [`victim-${index}`, `rotated-${index}`];
      history.writes.push({ scenario, ...span(30, 40), acknowledged: true, revokes: { agent } });
      history.writes.push({
        scenario,
        ...span(30, 40),
        acknowledged: true,
        revokes: { agent: rotated, secret: "old" },
      });
      call("before", span(1), { agent });
      call("racing", span(39, 45), { agent });
      call("after", span(41), { agent, outcome: "token_invalid" });
      call("old", span(1), { agent: rotated });
      call("new", span(41), { agent: rotated }, { secret: "new" });
    }
    if (scenario === "across edges") {
      call("cancel", span(30), { role: "cancel", outcome: "no_answer" }, { cancelled: true });
      call("answer", span(30), { role: "answer" });
      history.arrivals.push({ ...history.arrivals.at(-1), round: 2 });
    }
    if (scenario === "Redis lost") call("handshake", span(61), { outcome: "session_not_found" });
    if (scenario === "hung server") for (const reason of ["server_busy", "breaker_open"]) refuse(reason, 503);
    if (scenario === "noisy agent") refuse("too_many_calls", 429);
    if (scenario === "spool full") refuse("audit_spool_full", 503);
  }
  return history;
}

const failed = (history) => check(history).flatMap(({ passed, claim }) => (passed ? [] : [claim]));
const edit = (list, id, change) => (history) =>
  Object.assign(
    history[list].find((it) => it.id === id),
    change,
  );
const drop = (list, matches) => (history) => {
  history[list] = history[list].filter((it) => !matches(it));
};
const fail = (scenario) => edit("requests", `${scenario}/during`, { outcome: "unavailable" });

test("a good history passes", () => expect(failed(goodHistory())).toEqual([]));

test("a run that exercised nothing passes nothing", () => {
  expect(check(emptyHistory(limits)).filter(({ passed }) => passed)).toEqual([]);
});

test.each([
  ["edge frozen", edit("requests", "edge frozen/racing", { start: 41 })],
  ["edge cut off", edit("arrivals", "edge cut off/new", { secret: "old" })],
  ["edge killed", drop("requests", ({ id }) => /killed\/(before|old)/.test(id))],
  ["control plane dead", drop("writes", ({ scenario, revokes }) => revokes && scenario === "control plane dies")],
  ["has a record", drop("records", ({ id }) => id === "spool full/during")],
  ["has a record", edit("records", "spool full/during", { allowed: false })],
  ["stored twice", ({ records }) => records.push(records[0])],
  ["kill -9", edit("records", "edge killed/hung", { unfinished: false })],
  ["full spool", edit("requests", "spool full/audit_spool_full", { status: 200 })],
  ["cancellation", edit("arrivals", "across edges/cancel", { cancelled: false })],
  ["An answer", edit("requests", "across edges/answer", { outcome: "invalid_state" })],
  ["rolling restart", fail("rolling restart")],
  ["all control planes", fail("control planes restart")],
  ["Postgres", edit("requests", "Postgres restarts/during", { end: 765 })],
  ["Redis", edit("requests", "Redis lost/handshake", { era: "modern" })],
  ["recovers", edit("requests", "Redis lost/edge-2", { outcome: "unavailable" })],
  ["recovers", drop("faults", ({ scenario }) => scenario === "edge frozen")],
  ["acknowledged write", ({ units }) => units.pop()],
  ["runs twice", ({ arrivals }) => arrivals.push(arrivals[0])],
  ["runs twice", drop("arrivals", ({ id }) => id === "spool full/during")],
  ["hung server's calls", edit("arrivals", "hung server/queued", { start: 930 })],
  ["server hangs", fail("hung server")],
  ["noisy agent's calls", edit("requests", "noisy agent/too_many_calls", { end: 1050 })],
  ["beside a noisy", fail("noisy agent")],
  ["busy server", edit("requests", "hung server/server_busy", { retryAfter: undefined })],
  ["429", drop("records", ({ reason }) => reason === "too_many_calls")],
  ["breaker", drop("requests", ({ outcome }) => outcome === "breaker_open")],
])("one flaw fails one claim: %s (%#)", (claim, spoil) => {
  const history = goodHistory();
  spoil(history);
  expect(failed(history)).toEqual([expect.stringContaining(claim)]);
});
