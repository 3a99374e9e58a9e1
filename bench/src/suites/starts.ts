import { setTimeout as sleep } from "node:timers/promises";
import { createAuthority, startRedis, tempDir } from "@teamgate/testkit";
import { startServing, teamgate, type UpReady } from "@teamgate/testkit/system";
import { figure, type Goal, megabyte, printTable, type Suite } from "../harness/report.ts";
import { upCommand } from "../harness/up.ts";
import { cpuMicroseconds, residentBytes } from "../harness/usage.ts";

/** V8 goes on compiling for a moment after the start, and that counts. */
const settleMs = 1000;

/** How long `up` and `edge` take to be ready, and their peak memory until then. */
export const starts: Suite = async () => {
  const rows = [["", "Ready after s", "CPU s", "Peak MB"]];
  const goals: Goal[] = [];
  async function start(name: string, command: string[], atMost: { seconds: number; megabytes: number }) {
    const began = performance.now();
    const served = await startServing<UpReady>(command);
    const seconds = (performance.now() - began) / 1000;
    await sleep(settleMs);
    const peak = residentBytes(served.pid, "peak") / megabyte;
    rows.push([name, ...[seconds, cpuMicroseconds(served.pid) / 1e6, peak].map(figure)]);
    goals.push(
      { measure: `${name}: ready after`, value: seconds, unit: "s", atMost: atMost.seconds },
      { measure: `${name}: peak memory`, value: peak, unit: "MB", atMost: atMost.megabytes },
    );
    return served;
  }

  const [dataDir, edgeDir, redis, authority] = await Promise.all([
    tempDir(),
    tempDir(),
    startRedis(),
    createAuthority(),
  ]);
  const { certFile, keyFile } = await authority.issue("gateway");
  const extras = ["--tls-cert-file", certFile, "--tls-key-file", keyFile, "--metrics-port", "0"];
  const later = { seconds: 1.5, megabytes: 500 };
  // This fills the cache of compiled JavaScript.
  await (await startServing(upCommand(await tempDir(), extras))).stop();
  await (await start("The first start of `up`", upCommand(dataDir), { seconds: 3, megabytes: 600 })).stop();
  await (await start("A later start with TLS and metrics", upCommand(dataDir, extras), later)).stop();
  const up = await start("A later start of `up`", upCommand(dataDir), later);
  const { controlUrl, edgeTokenFile } = up.ready;
  const edge = [...teamgate, "edge", "--json", "--port", "0", "--data-dir", edgeDir, "--redis-url", redis.url];
  edge.push("--control-url", controlUrl, "--edge-token-file", edgeTokenFile);
  await (await start("`edge`", edge, { seconds: 1, megabytes: 150 })).stop();
  await (await start("`edge --workers 2`", [...edge, "--workers", "2"], { seconds: 2, megabytes: 400 })).stop();
  await Promise.all([up.stop(), redis.stop()]);
  printTable("Starting", rows);
  return goals;
};
