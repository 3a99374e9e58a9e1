import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { type Goal, printGoals, type Suite } from "./harness/report.ts";
import type { Pace } from "./harness/rounds.ts";
import { audit } from "./suites/audit.ts";
import { busyUp } from "./suites/busy-up.ts";
import { calls } from "./suites/calls.ts";
import { detection } from "./suites/detectors.ts";
import { flows } from "./suites/flows.ts";
import { inspection } from "./suites/inspection.ts";
import { liveBackup } from "./suites/live-backup.ts";
import { locks } from "./suites/locks.ts";
import { memory } from "./suites/memory.ts";
import { orgFile } from "./suites/org-file.ts";
import { overload } from "./suites/overload.ts";
import { previews } from "./suites/previews.ts";
import { rest } from "./suites/rest.ts";
import { results } from "./suites/results.ts";
import { scale } from "./suites/scale.ts";
import { starts } from "./suites/starts.ts";
import { crowds, firstCalls, manyAgents } from "./suites/views.ts";
import { waits } from "./suites/waits.ts";

const suites: Readonly<Record<string, Suite>> = {
  calls,
  results,
  rest,
  memory,
  scale,
  "first-calls": firstCalls,
  crowds,
  "many-agents": manyAgents,
  audit,
  "org-file": orgFile,
  previews,
  overload,
  locks,
  starts,
  "busy-up": busyUp,
  "live-backup": liveBackup,
  detectors: detection,
  inspection,
  flows,
  waits,
};

const usage = `Usage: ./dev bench [SUITE...] [--rounds N] [--seconds N] [--records N] [--agents N] [--apply N]
                   [--divisions N] [--only REGEX]

  SUITE        ${Object.keys(suites).join(", ")}. Default: all
  --rounds N   Turns for each contender, of which the median counts. Default: 5
  --seconds N  The length of a turn. Default: 1
  --records N  The size of the log that the audit suite searches and adds to. Default: 300000
  --agents N   The number of agents in the many-agents suite. Default: 100000
  --apply N    The new agents in the file that the locks suite applies. Default: 3000
  --divisions N  The size of the large org in the waits suite, in 1,000 teams and 10,000 agents each. Default: 1
  --only REGEX   What the waits suite times, by kind and name, such as "^Page" or "who-can". Default: all`;

function readArguments(): { pace: Pace; names: string[] } {
  const options = {
    rounds: { type: "string", default: "5" },
    seconds: { type: "string", default: "1" },
    records: { type: "string", default: "300000" },
    agents: { type: "string", default: "100000" },
    apply: { type: "string", default: "3000" },
    divisions: { type: "string", default: "1" },
    only: { type: "string", default: "" },
  } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const pace = {
    rounds: Number(values.rounds),
    seconds: Number(values.seconds),
    records: Number(values.records),
    agents: Number(values.agents),
    newAgents: Number(values.apply),
    divisions: Number(values.divisions),
    only: new RegExp(values.only),
  };
  if (!(Number.isInteger(pace.rounds) && pace.rounds >= 1 && pace.rounds <= 100)) {
    throw new Error("--rounds takes a whole number from 1 to 100.");
  }
  if (!(pace.seconds > 0 && pace.seconds <= 60)) throw new Error("--seconds takes a number above 0, and up to 60.");
  if (!(Number.isInteger(pace.records) && pace.records >= 100_000 && pace.records <= 100_000_000)) {
    throw new Error("--records takes a whole number from 100000 to 100000000.");
  }
  if (!(Number.isInteger(pace.newAgents) && pace.newAgents >= 1 && pace.newAgents <= 5000)) {
    throw new Error("--apply takes a whole number from 1 to 5000.");
  }
  if (!(Number.isInteger(pace.agents) && pace.agents >= 1000 && pace.agents <= 100_000)) {
    throw new Error("--agents takes a whole number from 1000 to 100000.");
  }
  if (!(Number.isInteger(pace.divisions) && pace.divisions >= 1 && pace.divisions <= 10)) {
    throw new Error("--divisions takes a whole number from 1 to 10.");
  }
  const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
  if (unknown) throw new Error(`There is no suite ${JSON.stringify(unknown)}.`);
  if (process.platform !== "linux") throw new Error("The benchmark needs Linux, since it reads CPU time from /proc.");
  return { pace, names: positionals.length > 0 ? positionals : Object.keys(suites) };
}

let chosen: ReturnType<typeof readArguments>;
try {
  chosen = readArguments();
} catch (error) {
  console.error(`${(error as Error).message}\n\n${usage}`);
  process.exit(2);
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(
  `${machine}, Node.js ${process.versions.node}. Medians of ${chosen.pace.rounds} rounds of ${chosen.pace.seconds} s.`,
);
const goals: Goal[] = [];
for (const name of chosen.names) {
  console.error(`\n${name}`);
  // A failed check is an uncaught error: the status is 1, and every process that was started ends with this one.
  goals.push(...(await (suites[name] as Suite)(chosen.pace)));
}
if (goals.length > 0) printGoals(goals);
