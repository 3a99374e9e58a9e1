import { isDeepStrictEqual } from "node:util";
import type { ScenarioRun } from "./suite.ts";

export interface Problem {
  check: string;
  why: string;
}

export interface ExpectedFailure {
  /** Matches each pair whose name contains it. */
  pairs: string;
  scenario: string;
  /** Without these, the whole scenario is expected to fail. */
  checks?: string[];
  reason: string;
}

/**
 * What is wrong with a scenario's run. The suite alone is easy to satisfy: an error result is "text content", an empty
 * list is a list, and a capability left out skips its checks. So a run must also do all that the direct run did.
 */
export function findProblems(run: ScenarioRun | undefined, direct: ScenarioRun | undefined): Problem[] {
  const { checks = [], exchanges = [] } = run ?? {};
  const problems = checks
    .filter(({ status }) => status === "FAILURE" || status === "WARNING")
    .map(({ id, status, errorMessage }) => ({ check: id, why: `${status}: ${errorMessage}` }));
  if (problems.length === 0 && !checks.some(({ id, status }) => status === "SUCCESS" && id !== "wire-schema-valid")) {
    return [{ check: "ran", why: "No check of the scenario's own succeeded." }];
  }

  for (const { id } of direct?.checks.filter(({ status }) => status === "SUCCESS") ?? []) {
    if (checks.some((check) => check.id === id && check.status !== "SKIPPED")) continue;
    problems.push({ check: id, why: "Succeeds against the fixture, and was not run here." });
  }
  const results = resultsOf(exchanges);
  for (const wanted of resultsOf(direct?.exchanges ?? [])) {
    if (results.some((result) => isDeepStrictEqual(result, wanted))) continue;
    const got = JSON.stringify(results.findLast(({ request }) => request === wanted.request)?.gist) ?? "no result";
    problems.push({ check: "same-results", why: `${wanted.request} gave ${got}, not ${JSON.stringify(wanted.gist)}` });
  }
  return problems;
}

const titles = (items) => items?.map(({ title }) => title).sort();

// The part of a result that a gateway has no reason to change.
const gists = {
  "tools/call": ({ content, isError = false }) => ({ content, isError }),
  "prompts/get": ({ messages }) => messages,
  "resources/read": ({ contents }) => contents,
  "completion/complete": ({ completion }) => completion,
  "tools/list": ({ tools }) => titles(tools),
  "prompts/list": ({ prompts }) => titles(prompts),
  "resources/list": ({ resources }) => titles(resources),
  "resources/templates/list": ({ resourceTemplates }) => titles(resourceTemplates),
};

function resultsOf(exchanges: ScenarioRun["exchanges"]): { request: string; gist: unknown }[] {
  return exchanges.flatMap(({ body, status, replies }) => {
    const { method, params } = JSON.parse(body || "{}");
    if (status !== 200 || !gists[method]) return [];
    return replies
      .map((reply) => JSON.parse(reply).result)
      .filter((result) => result && result.resultType !== "input_required")
      .map((result) => ({
        request: `${method} ${params?.name ?? params?.uri ?? ""}`.trim(),
        gist: gists[method](result),
      }));
  });
}

/** The problems that are not expected, and the expected ones that did not occur. */
export function findSurprises(problems: Problem[], expected: ExpectedFailure[]): Problem[] {
  const unexpected = problems.filter(({ check }) => !expected.some(({ checks }) => checks?.includes(check) ?? true));
  const stale = expected.flatMap(({ checks }) => {
    if (!checks) return problems.length === 0 ? ["every check"] : [];
    return checks.filter((id) => !problems.some(({ check }) => check === id));
  });
  return [
    ...unexpected,
    ...stale.map((check) => ({ check, why: "Passes now. Take it out of expected-failures.json." })),
  ];
}
