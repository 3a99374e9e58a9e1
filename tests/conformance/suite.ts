import { readdir, readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { tempDir } from "@teamgate/testkit";
import { runToEnd } from "@teamgate/testkit/system";
import { parse } from "yaml";
import { type Exchange, startRelay, type Target } from "./relay.ts";

interface Check {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  errorMessage?: string;
}

export interface ScenarioRun {
  checks: Check[];
  exchanges: Exchange[];
}

const home = dirname(createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/package.json"));

/** The scenarios that count towards a revision's score. */
export async function scoredScenarios(revision: string): Promise<string[]> {
  return parse(await readFile(join(home, "requirements", `${revision}.yaml`), "utf8")).server;
}

/** Runs the official suite against a target: one scenario, or all that the revision requires. */
export async function runSuite(target: Target, revision: string, scenario?: string): Promise<Map<string, ScenarioRun>> {
  const dir = await tempDir();
  const relay = await startRelay(target);
  const selection = scenario ? ["--scenario", scenario, "--spec-version", revision] : ["--requirements", revision];
  const args = [join(home, "dist/index.js"), "server", "--url", relay.url, "--output-dir", dir, "--timeout", "15000"];
  const { stderr } = await runToEnd([process.execPath, ...args, ...selection], { timeoutMs: 900_000 });
  await relay.close();

  // Scenarios run one after the other, and each has a folder named after the moment when it began.
  const folders = (await readdir(dir)).map((folder) => {
    const [, name, day, time, ms] = /^server-(.+)-(\d{4}-\d\d-\d\d)T(\d\d-\d\d-\d\d)-(\d+)Z$/.exec(folder);
    return { folder, name, from: Date.parse(`${day}T${time.replaceAll("-", ":")}.${ms}Z`) };
  });
  if (folders.length === 0) throw new Error(`The suite ran no scenario:\n${stderr}`);
  folders.sort((a, b) => a.from - b.from);

  const runs = new Map<string, ScenarioRun>();
  for (const [index, { folder, name, from }] of folders.entries()) {
    const until = folders[index + 1]?.from ?? Number.POSITIVE_INFINITY;
    runs.set(name, {
      checks: JSON.parse(await readFile(join(dir, folder, "checks.json"), "utf8").catch(() => "[]")),
      exchanges: relay.exchanges.filter(({ startedAt }) => startedAt >= from && startedAt < until),
    });
  }
  return runs;
}
