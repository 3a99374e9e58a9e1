import { mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { until } from "@teamgate/testkit";
import { clientsFor, teamgatePreloading } from "@teamgate/testkit/system";
import { check, revoked, type Verdict } from "./checker.ts";
import { createFleet, leases, limits } from "./fleet.ts";
import { emptyHistory, type Scenario, scenarioNames } from "./history.ts";
import { type Load, startLoad } from "./load.ts";
import { outages } from "./scenarios/outages.ts";
import { overload } from "./scenarios/overload.ts";
import type { Scene } from "./scenarios/play.ts";
import { cutOff, revocation } from "./scenarios/revocation.ts";
import { sessions } from "./scenarios/sessions.ts";
import { type Stage, setStage } from "./stage.ts";
import { runTrial } from "./trial.ts";
import { trials } from "./trials/index.ts";

const usage = `Usage: ./dev faults [--short] [--seed TEXT] [--trial TEXT]

  --short      Each fault once, under a light load. Without it, three times, under a heavier one
  --seed TEXT  Decides the load, and which edge each fault hits. Default: 1
  --trial TEXT Only the trials under a memory cap whose claim has this text`;

let options: { short?: boolean; seed: string; trial?: string };
try {
  options = parseArgs({
    options: { short: { type: "boolean" }, trial: { type: "string" }, seed: { type: "string", default: "1" } },
  }).values;
} catch (error) {
  console.error(`${error.message}\n\n${usage}`);
  process.exit(2);
}
const { short, seed } = options;
const rounds = short ? [0] : [0, 1, 2];
const pace = { seed, ...(short ? { pauseMs: 60, callsPerFault: 30 } : { pauseMs: 20, callsPerFault: 200 }) };
const plays = { ...revocation, ...sessions, ...outages, ...overload };
const seconds = (since: number) => `${((performance.now() - since) / 1000).toFixed(1)} s`;

async function play(stage: Stage, scenario: Scenario, round: number, act: (scene: Scene) => Promise<void>) {
  const began = performance.now();
  const edge = (round + Buffer.from(seed + scenario).reduce((sum, byte) => sum + byte)) % 3;
  let load: Load | undefined;
  stage.scenario = scenario;
  await act({
    stage,
    edge,
    others: [(edge + 1) % 3, (edge + 2) % 3],
    startLoad: ({ withQuestions = false } = {}) => (load = startLoad(stage, pace, withQuestions)),
  });
  await load?.stop();
  await stage.settle();
  return seconds(began);
}

async function playAll(stage: Stage, scenarios: Scenario[]) {
  for (const round of rounds) {
    for (const scenario of scenarios) {
      await stage.fleet.revive();
      console.log(`${scenario.padEnd(24)} ${await play(stage, scenario, round, plays[scenario])}`);
    }
  }
}

/** The same fault and the same check, with a control plane that does not wait. Here the check must fail. */
async function withoutWait(stage: Stage): Promise<Verdict> {
  const mutant = await stage.fleet.launch("control", 2, teamgatePreloading(import.meta.resolve("./without-wait.ts")));
  stage.history = emptyHistory(limits);
  await play(stage, "edge cut off", 0, (scene) => cutOff(scene, clientsFor(mutant.url, stage.adminToken)));
  const caught = revoked(stage.history, "edge cut off").violations.length;
  const claim = "Without the writer's wait, the checker objects";
  return { promise: 1, claim, judged: caught, violations: [], passed: caught > 0 };
}

async function runTrials(text = ""): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const trial of trials.filter(({ claim }) => claim.includes(text))) {
    const began = performance.now();
    verdicts.push(await runTrial(trial));
    console.log(`${trial.claim.padEnd(52)} ${seconds(began)}`);
  }
  return verdicts;
}

function print(verdicts: Verdict[]) {
  console.log(`\nPromise  ${"Claim".padEnd(53)} Cases  Result`);
  for (const { promise, claim, judged, violations, passed } of verdicts) {
    const result = passed ? "ok" : violations.length > 0 ? `FAILED ${violations.length} times` : "NOT EXERCISED";
    console.log(`${String(promise).padEnd(8)} ${claim.padEnd(52)} ${String(judged).padStart(6)}  ${result}`);
    for (const violation of violations.slice(0, 3)) console.log(`           ${violation}`);
  }
}

const extra = await runTrials(options.trial);
if (options.trial !== undefined) {
  print(extra);
  process.exit(extra.length > 0 && extra.every(({ passed }) => passed) ? 0 : 1);
}

const fleet = await createFleet(short ? 0 : 3000);
let history = emptyHistory(limits);
let broken = false;
try {
  await fleet.start("control", 0);
  const [stage] = await Promise.all([setStage(fleet), fleet.revive()]);
  history = stage.history;
  await stage.settle();
  const needShortLease = scenarioNames.filter((name) => name in revocation);
  await playAll(stage, needShortLease);

  fleet.leaseMs = leases.long;
  await Promise.all([0, 1].map((index) => fleet.remove("control", index)?.kill()));
  await fleet.revive();
  // Once a write of access has returned, no edge is still on its short lease.
  await until("a write reaches every edge", () => stage.admin.orgs.updateOrg({}).catch(() => undefined));
  await stage.settle();
  // A spool that has been full counts refusals instead of recording each, until it is shipped. So that comes last.
  await playAll(stage, scenarioNames.slice(needShortLease.length, -1));
  await playAll(stage, scenarioNames.slice(-1));
  await stage.collect();
  extra.push(await withoutWait(stage));
} catch (error) {
  console.error("The run broke off.", error);
  broken = true;
}

const verdicts = [...check(history), ...extra].sort((one, other) => one.promise - other.promise);
print(verdicts);
const { requests, arrivals, writes, records, faults } = history;
const totals = Object.entries({ faults, requests, arrivals, writes, records }).map(
  ([name, all]) => `${all.length} ${name}`,
);
console.log(`\n${totals.join(", ")} in ${seconds(0)}, with seed ${seed}.`);

const failed = broken || verdicts.some(({ passed }) => !passed);
if (failed) {
  const dir = await mkdtemp(join(tmpdir(), "teamgate-faults-"));
  const files = [["history.json", JSON.stringify(history, null, 1)], ...fleet.logs()];
  await Promise.all(files.map(([name, text]) => writeFile(join(dir, name), text)));
  console.log(`The history and the logs are in ${dir}.`);
}
await fleet.stop();
// A run that broke off leaves its load running.
process.exit(failed ? 1 : 0);
