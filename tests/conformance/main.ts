import { parseArgs } from "node:util";
import { type Era, revisions } from "@teamgate/testkit";
import { startSystem } from "@teamgate/testkit/system";
import expectedFailures from "./expected-failures.json" with { type: "json" };
import { startFixture } from "./fixture/start.ts";
import { expose } from "./gateway.ts";
import { findProblems, findSurprises } from "./judge.ts";
import { type Pair, pairs } from "./pairs.ts";
import { runSuite, type ScenarioRun, scoredScenarios } from "./suite.ts";

const usage = `Usage: ./dev conformance [--pair TEXT] [--scenario NAME] [--verbose]

  --pair TEXT      Only the pairs whose name contains the text: ROUTE/CLIENT-UPSTREAM
  --scenario NAME  Only this scenario, with its messages
  --verbose        The messages of each failing scenario, and the gateway's log

Pairs: ${pairs.map(({ name }) => name).join(", ")}`;

function quit(problem: string): never {
  console.error(`${problem}\n\n${usage}`);
  process.exit(2);
}

function readOptions() {
  const options = { pair: { type: "string" }, scenario: { type: "string" }, verbose: { type: "boolean" } } as const;
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return quit(error.message);
  }
}

// Outside the score, but they show things that a gateway can break.
const extras: Record<Era, string[]> = {
  legacy: ["server-session-lifecycle", "json-schema-2020-12"],
  modern: ["json-schema-2020-12", "http-header-validation", "http-custom-header-server-validation"],
};
const scored = { legacy: await scoredScenarios(revisions.legacy), modern: await scoredScenarios(revisions.modern) };
const { pair: wanted = "", scenario: only, verbose } = readOptions();
const select = (scenarios: string[]) => scenarios.filter((scenario) => scenario === (only ?? scenario));

function scenariosOf(era: Era): string[] {
  return select([...scored[era], ...extras[era]]);
}

function printMessages(run: ScenarioRun | undefined): void {
  for (const { verb, body, status, replies } of run?.exchanges ?? []) {
    console.log(`    > ${verb} ${body}\n    < ${status ?? "no response"}`);
    for (const reply of replies) console.log(`    < ${clip(reply, 1500)}`);
  }
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** Prints what went wrong in a pair, and returns its row of the score table. */
function report(pair: Pair, runs: Map<string, ScenarioRun>, direct: Map<string, ScenarioRun> | undefined) {
  const passed: string[] = [];
  let [expected, unexpected] = [0, 0];
  for (const scenario of scenariosOf(pair.client)) {
    const problems = findProblems(runs.get(scenario), direct?.get(scenario));
    const listed = expectedFailures.filter((entry) => entry.scenario === scenario && pair.name.includes(entry.pairs));
    const surprises = findSurprises(problems, listed);
    if (problems.length === 0) passed.push(scenario);
    if (surprises.length > 0) unexpected++;
    else if (problems.length > 0) expected++;

    const shown = surprises.length === 0 && only ? problems : surprises;
    if (shown.length > 0) console.log(`  ${surprises.length > 0 ? "FAIL" : "Expected to fail:"} ${scenario}`);
    for (const line of new Set(shown.map(({ check, why }) => `    ${check}: ${clip(why, 600)}`))) console.log(line);
    if ((only && pair.name.includes(wanted)) || (verbose && surprises.length > 0)) printMessages(runs.get(scenario));
  }
  const score = (all: string[]) => `${all.filter((one) => passed.includes(one)).length}/${select(all).length}`;
  return {
    cells: [pair.name, score(scored[pair.client]), score(extras[pair.client]), expected, unexpected],
    unexpected,
  };
}

const chosen = pairs.filter(({ name, client }) => name.includes(wanted) && scenariosOf(client).length > 0);
if (chosen.length === 0) quit("No pair matches, or none of those that do runs this scenario.");
const isReference = (pair: Pair) => pair.route === "direct" && chosen.some(({ client }) => client === pair.client);
const needsGateway = chosen.some(({ route }) => route !== "direct");
const system = needsGateway ? await startSystem() : undefined;

const directRuns = new Map<Era, Map<string, ScenarioRun>>();
const rows = [];
try {
  // One after the other, because some checks give a server only half a second.
  for (const pair of pairs.filter((one) => chosen.includes(one) || isReference(one))) {
    console.log(pair.name);
    const fixture = await startFixture(pair.upstream);
    try {
      const target = pair.route === "direct" ? fixture : await expose(system, pair, fixture);
      const runs = await runSuite(target, revisions[pair.client], only);
      rows.push(report(pair, runs, directRuns.get(pair.client)));
      if (pair.route === "direct") directRuns.set(pair.client, runs);
    } catch (error) {
      console.log(`  FAIL to run: ${error.message}`);
      rows.push({ cells: [pair.name, "-", "-", "-", "all"], unexpected: 1 });
    } finally {
      await fixture.close();
    }
  }
  if (verbose && system) console.log(`\nThe gateway's log:\n${system.logs()}`);
} finally {
  await system?.stop();
}

const header = ["Route/client-upstream", "Score", "Unscored", "Expected", "Unexpected"];
console.log();
for (const [name, ...figures] of [header, ...rows.map(({ cells }) => cells)]) {
  console.log(name.padEnd(22) + figures.map((figure) => String(figure).padStart(12)).join(""));
}
if (rows.some(({ unexpected }) => unexpected > 0)) {
  console.log("\nTo see a failure's messages: ./dev conformance --pair PAIR --scenario NAME");
  process.exitCode = 1;
}
