import { edgeIndexes, type History, type Request, type Scenario, type Span, scenarioNames } from "./history.ts";

export interface Finding {
  /** How many cases put the claim to the test. */
  judged: number;
  violations: string[];
}

export interface Verdict extends Finding {
  promise: number;
  claim: string;
  /** A claim that nothing put to the test has not passed. */
  passed: boolean;
}

const shedStatuses = { too_many_calls: 429, server_busy: 503, breaker_open: 503, audit_spool_full: 503 };

const endOf = ({ end }: Span) => end ?? Number.POSITIVE_INFINITY;
const show = ({ id, scenario, outcome }: Request) => `${id} (${scenario}) ended with ${outcome}`;
const arrivalsById = ({ arrivals }: History) => Map.groupBy(arrivals, ({ id }) => id);

function each<Case>(cases: Case[], violation: (one: Case) => string | false | undefined): Finding {
  return { judged: cases.length, violations: cases.map(violation).filter(Boolean) as string[] };
}

function select({ requests }: History, scenario: Scenario, ...roles: Request["role"][]): Request[] {
  return requests.filter((request) => request.scenario === scenario && roles.includes(request.role));
}

/** No request that starts after a revocation has returned is served under the old state. */
export function revoked(history: History, scenario: Scenario): Finding {
  const arrivals = arrivalsById(history);
  const findings = history.writes
    .filter((write) => write.scenario === scenario && write.revokes && write.acknowledged)
    .map((write) => {
      const { agent, secret } = write.revokes;
      const servedAsBefore = ({ id }: Request) => arrivals.get(id)?.some((it) => !secret || it.secret === secret);
      const own = history.requests.filter((request) => request.agent === agent);
      const later = own.filter(({ start }) => start > endOf(write));
      const finding = each(later, (it) => servedAsBefore(it) && `${it.id} was served after its revocation`);
      // A refusal shows nothing unless the same call was served before.
      return own.some((it) => it.start < write.start && servedAsBefore(it)) ? finding : { ...finding, judged: 0 };
    });
  return {
    judged: findings.reduce((sum, { judged }) => sum + judged, 0),
    violations: findings.flatMap(({ violations }) => violations),
  };
}

function audited({ arrivals, records }: History): Finding {
  const allowed = new Set(records.filter(({ allowed }) => allowed).map(({ id }) => id));
  return each(arrivals, ({ id }) => !allowed.has(id) && `${id} reached its server, and has no record`);
}

function recordedOnce({ records }: History): Finding {
  const copies = [...Map.groupBy(records, ({ requestId }) => requestId)];
  return each(copies, ([requestId, { length }]) => length > 1 && `${requestId} has ${length} records`);
}

function survivesKill(history: History): Finding {
  const arrivals = arrivalsById(history);
  const unfinished = new Set(history.records.filter(({ unfinished }) => unfinished).map(({ id }) => id));
  const cutShort = select(history, "edge killed", "flood").filter(({ id }) => arrivals.has(id));
  return each(
    cutShort,
    ({ id }) => !unfinished.has(id) && `${id} ran when its edge was killed, and has no such record`,
  );
}

/** Each is refused unsent, with its status and `Retry-After`. Only a full spool may leave no record of its own. */
function shed(history: History, reason: keyof typeof shedStatuses): Finding {
  const arrivals = arrivalsById(history);
  const reasons = new Map(history.records.map((record) => [record.requestId, record.reason]));
  const refused = history.requests.filter(({ outcome }) => outcome === reason);
  return each(refused, ({ id, status, retryAfter, requestId }) => {
    if (arrivals.has(id)) return `${id} was refused, and yet reached its server`;
    if (status !== shedStatuses[reason] || !(Number(retryAfter) > 0)) return `${id} got ${status}, ${retryAfter}`;
    return reason !== "audit_spool_full" && reasons.get(requestId) !== reason && `${id} has no record of its refusal`;
  });
}

function cancelled(history: History): Finding {
  const arrivals = arrivalsById(history);
  const calls = history.requests.filter(({ role }) => role === "cancel");
  return each(calls, (it) => !(it.outcome === "no_answer" && arrivals.get(it.id)?.[0].cancelled) && show(it));
}

function answered({ requests }: History): Finding {
  const calls = requests.filter(({ role }) => role === "answer");
  return each(calls, (it) => it.outcome !== "ok" && show(it));
}

/** No request of the scenario fails. Only those served from start to end during the fault count as a test of it. */
function unharmed(history: History, scenario: Scenario, excused = (_: Request) => false): Finding {
  const faults = history.faults.filter((fault) => fault.scenario === scenario);
  const requests = select(history, scenario, "load", "probe");
  const during = requests.filter((it) => faults.some((fault) => fault.start < it.start && endOf(it) < endOf(fault)));
  const { violations } = each(requests, (it) => it.outcome !== "ok" && !excused(it) && show(it));
  return { judged: during.filter(({ outcome }) => outcome === "ok").length, violations };
}

const needsHandshake = ({ era, outcome }: Request) => era === "legacy" && outcome === "session_not_found";

function recovers({ faults, requests, writes }: History): Finding {
  const missing = scenarioNames.filter((name) => !faults.some(({ scenario }) => scenario === name));
  const { judged, violations } = each(faults, (fault) => {
    const after = (it: Request | History["writes"][0]) => it.scenario === fault.scenario && it.start > endOf(fault);
    const serves = (edge: number) => requests.some((it) => after(it) && it.edge === edge && it.outcome === "ok");
    const whole = edgeIndexes.every(serves) && writes.some((it) => after(it) && it.acknowledged);
    return !whole && `the fleet did not recover from "${fault.scenario}"`;
  });
  return { judged, violations: [...violations, ...missing.map((name) => `"${name}" did not run`)] };
}

function writesKept({ writes, units }: History): Finding {
  const kept = new Set(units);
  const acknowledged = writes.filter((write) => write.creates && write.acknowledged);
  return each(acknowledged, ({ creates }) => !kept.has(creates) && `the unit ${creates} was acknowledged, and is gone`);
}

function ranOnce(history: History): Finding {
  const arrivals = arrivalsById(history);
  return each(history.requests, ({ id, outcome }) => {
    const rounds = (arrivals.get(id) ?? []).map(({ round }) => round);
    if (new Set(rounds).size < rounds.length) return `${id} ran twice`;
    return outcome === "wrong_answer" || (outcome === "ok" && rounds.length === 0) ? `${id} got a false answer` : false;
  });
}

function mostAtOnce(spans: Span[]): number {
  return Math.max(0, ...spans.map(({ start }) => spans.filter((it) => it.start <= start && start < endOf(it)).length));
}

/** A flood has no more calls at its server than the limit, and no more than as many again wait at the edge. */
function bounded(history: History, scenario: Scenario, limit: number): Finding {
  const arrivals = arrivalsById(history);
  const flood = select(history, scenario, "flood");
  const running = mostAtOnce(flood.flatMap(({ id }) => arrivals.get(id) ?? []));
  const faults = history.faults.filter((fault) => fault.scenario === scenario);
  const openAt = (at: number) => flood.filter((it) => it.start < at && at < endOf(it)).length;
  const open = Math.max(0, ...faults.map(({ start }) => openAt(start)));
  const violations = [
    running > limit && `${running} calls ran at once, past the limit of ${limit}`,
    open > 2 * limit && `${open} calls were open at once, past twice the limit of ${limit}`,
  ].filter(Boolean) as string[];
  return { judged: running >= limit && flood.length > 2 * limit ? flood.length : 0, violations };
}

const claims: [promise: number, claim: string, check: (history: History) => Finding][] = [
  [1, "Revoked, with an edge frozen", (it) => revoked(it, "edge frozen")],
  [1, "Revoked, with an edge cut off", (it) => revoked(it, "edge cut off")],
  [1, "Revoked, with an edge killed", (it) => revoked(it, "edge killed")],
  [1, "Revoked, with a control plane dead before its reply", (it) => revoked(it, "control plane dies")],
  [2, "Each call that reached a server has a record", audited],
  [2, "No record is stored twice", recordedOnce],
  [2, "Calls cut short by kill -9 have records", survivesKill],
  [2, "A full spool refuses calls and says why", (it) => shed(it, "audit_spool_full")],
  [3, "A cancellation works through another edge", cancelled],
  [3, "An answer works through another edge", answered],
  [3, "A rolling restart fails no request", (it) => unharmed(it, "rolling restart")],
  [4, "Restarting all control planes fails no call", (it) => unharmed(it, "control planes restart")],
  [4, "Restarting Postgres fails no call", (it) => unharmed(it, "Postgres restarts")],
  [4, "Losing Redis costs only handshakes", (it) => unharmed(it, "Redis lost", needsHandshake)],
  [4, "The fleet recovers from each fault", recovers],
  [5, "No acknowledged write is lost", writesKept],
  [5, "No call runs twice", ranOnce],
  [6, "A hung server's calls are bounded", (it) => bounded(it, "hung server", it.limits.perServer)],
  [6, "Others are served while a server hangs", (it) => unharmed(it, "hung server")],
  [6, "A noisy agent's calls are bounded", (it) => bounded(it, "noisy agent", it.limits.perAgent)],
  [6, "Others are served beside a noisy agent", (it) => unharmed(it, "noisy agent")],
  [6, "A busy server sheds with 503", (it) => shed(it, "server_busy")],
  [6, "A noisy agent is shed with 429", (it) => shed(it, "too_many_calls")],
  [6, "An open breaker sheds with 503", (it) => shed(it, "breaker_open")],
];

export function check(history: History): Verdict[] {
  return claims.map(([promise, claim, judge]) => {
    const { judged, violations } = judge(history);
    return { promise, claim, judged, violations, passed: judged > 0 && violations.length === 0 };
  });
}
