import { setTimeout as sleep } from "node:timers/promises";
import { eras, tempDir, until } from "@teamgate/testkit";
import { runLoad } from "../harness/load.ts";
import { startPeer } from "../harness/peers.ts";
import { figure, megabyte, printTable, type Suite } from "../harness/report.ts";
import { createTeam } from "../harness/team.ts";
import { startUp } from "../harness/up.ts";
import { cpuMicroseconds, forgetPeak, residentBytes } from "../harness/usage.ts";
import { callOf } from "../harness/work.ts";

const connections = 256;
const warmUpSeconds = 4;

/** `up` on the embedded database, with more callers than it can serve at once: do their records keep up? */
export const busyUp: Suite = async ({ rounds, seconds }) => {
  const [up, upstream] = await Promise.all([tempDir().then(startUp), startPeer("upstream")]);
  const team = await createTeam(up, "busy", { legacy: `${upstream.url}/legacy` });
  const callers = await Promise.all(eras.map((era) => team.caller(up, era, "legacy")));
  const load = { callers, connections, work: callOf("echo") };
  let expected = await up.lastRecord();
  async function untilStored(calls: number): Promise<void> {
    expected += calls;
    await until("every call has its record", async () => (await up.lastRecord()) >= expected, 200);
  }
  await untilStored((await runLoad(load, { seconds: warmUpSeconds })).calls);

  forgetPeak(up.pid);
  const cpuBefore = cpuMicroseconds(up.pid);
  const running = runLoad(load, { seconds: 2 * rounds * seconds + 1 });
  // Records gather for a moment before they are shipped, so the rate is taken once they flow.
  await sleep(1000);
  const [first, firstAt] = [await up.lastRecord(), performance.now()];
  const outcome = await running;
  const storedPerSecond = (((await up.lastRecord()) - first) * 1000) / (performance.now() - firstAt);
  await untilStored(outcome.calls);

  const perSecond = outcome.calls / outcome.seconds;
  const p99Ms = outcome.latenciesMs[Math.floor(outcome.calls * 0.99)] ?? Number.NaN;
  const cpuUs = (cpuMicroseconds(up.pid) - cpuBefore) / outcome.calls;
  const peak = residentBytes(up.pid, "peak") / megabyte;
  printTable(`\`up\` on the embedded database, at ${connections} connections`, [
    ["", "Calls/s", "Records/s", "p99 ms", "CPU µs, with the record", "Peak MB"],
    ["Teamgate", ...[perSecond, storedPerSecond, p99Ms, cpuUs, peak].map(figure)],
  ]);
  await Promise.all([up.stop(), upstream.stop()]);
  const measure = `\`up\` at ${connections} connections: records stored against calls made`;
  return [{ measure, value: storedPerSecond / perSecond, unit: "×", atLeast: 0.95 }];
};
