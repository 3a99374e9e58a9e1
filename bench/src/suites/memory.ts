import { eras } from "@teamgate/testkit";
import { figure, megabyte, printTable, type Suite } from "../harness/report.ts";
import { measure, median } from "../harness/rounds.ts";
import { createTeam } from "../harness/team.ts";
import { residentBytes } from "../harness/usage.ts";
import { callOf } from "../harness/work.ts";
import { onStage } from "./stage.ts";

const agents = 20;
const sessionsPerAgent = 500;
const stretches = 10;
const callsPerStretch = 100_000;

/** The edge's resident memory over a million calls, and with 10,000 idle sessions. */
export const memory: Suite = () =>
  onStage(async ({ gateway, edge, upstream }) => {
    const work = callOf("echo");
    const team = await createTeam(gateway, "memory", { legacy: `${upstream.url}/legacy` });
    const callers = await Promise.all(eras.map((era) => team.caller(edge, era, "legacy")));
    const peaks: number[] = [];
    for (let stretch = 1; stretch <= stretches; stretch++) {
      console.error(`  ${stretch} of ${stretches}`);
      const { peakBytes } = await measure(
        { name: "Teamgate", subject: edge, callers, work },
        { calls: callsPerStretch },
      );
      peaks.push(peakBytes / megabyte);
    }
    printTable("Peak memory in each 100,000 calls", [
      ["Up to call", ...peaks.map((_, index) => `${(index + 1) * 100}k`)],
      ["MB", ...peaks.map(figure)],
    ]);

    const fresh = await gateway.startEdge();
    const before = residentBytes(fresh.pid);
    for (let agent = 0; agent < agents; agent++) {
      const sessions = await team.callers(fresh, "legacy", "legacy", sessionsPerAgent);
      // One call each, so that each has its upstream session too.
      await measure({ name: "Teamgate", subject: fresh, callers: sessions, work }, { calls: sessions.length });
    }
    const perSession = (residentBytes(fresh.pid) - before) / (agents * sessionsPerAgent);

    const growth = median(peaks.slice(-3)) / median(peaks.slice(1, 4));
    return [
      { measure: "The edge's peak memory in a million calls", value: Math.max(...peaks), unit: "MB", atMost: 250 },
      { measure: "The same, late against early", value: growth, unit: "×", atMost: 1.05 },
      { measure: "Memory for each of 10,000 idle sessions", value: perSession / 1000, unit: "kB", atMost: 30 },
    ];
  });
