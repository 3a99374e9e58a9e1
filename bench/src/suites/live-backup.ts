import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { capMemory, tempDir } from "@teamgate/testkit";
import { teamgate } from "@teamgate/testkit/system";
import type { Caller } from "../harness/caller.ts";
import { startGateway } from "../harness/gateway.ts";
import { runLoad } from "../harness/load.ts";
import { startPeer } from "../harness/peers.ts";
import { figure, megabyte, printTable, type Suite } from "../harness/report.ts";
import { createTeam } from "../harness/team.ts";
import { startUp } from "../harness/up.ts";
import { callOf } from "../harness/work.ts";
import { seed } from "./seed.ts";

/** After a restore, changes of access wait for one lease. */
const leaseMs = 3000;
const work = callOf("echo");

/** Runs a command to its end. Resolves to its seconds and its peak memory. */
async function run(...args: string[]): Promise<[seconds: number, megabytes: number]> {
  console.error(`  ${args[0]}`);
  const began = performance.now();
  const env = { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE };
  const child = spawn(process.execPath, [...teamgate.slice(1), ...args], { env, stdio: ["ignore", "ignore", "pipe"] });
  let complaint = "";
  child.stderr.on("data", (text) => (complaint += text));
  const memory = capMemory(child.pid as number, Number.POSITIVE_INFINITY);
  const [status] = await once(child, "close");
  memory.lift();
  if (status !== 0) throw new Error(`teamgate ${args[0]} failed: ${complaint}`);
  return [(performance.now() - began) / 1000, memory.peakBytes() / megabyte];
}

/** A data directory whose embedded database has that many call records. They are made in Postgres, which is quicker. */
async function fillDataDir(records: number): Promise<{ dataDir: string; restore: number[] }> {
  const [gateway, dataDir, folder] = await Promise.all([startGateway(), tempDir(), tempDir()]);
  const file = join(folder, "seed.gz");
  console.error(`  loading ${figure(records)} records`);
  await seed(gateway, "audit-log.sql", { "bench.records": String(records) });
  await run("backup", file, "--data-dir", gateway.dataDir, "--database-url", gateway.databaseUrl);
  await gateway.stop();
  for (const name of ["root.key", "admin.token"]) await copyFile(join(gateway.dataDir, name), join(dataDir, name));
  return { dataDir, restore: await run("restore", file, "--data-dir", dataDir) };
}

/** Repeats a step until `end`, and resolves to the most milliseconds that it took. */
async function longest(end: Promise<unknown>, pauseMs: number, step: () => Promise<unknown>): Promise<number> {
  let [ended, most] = [false, 0];
  const stop = (): boolean => (ended = true);
  end.then(stop, stop);
  while (!ended) {
    const began = performance.now();
    await step();
    most = Math.max(most, performance.now() - began);
    await sleep(pauseMs);
  }
  return most;
}

/** Backs up a running `up` with a long audit log, while agents call, new ones arrive, and keys are revoked. */
export const liveBackup: Suite = async ({ records }) => {
  const { dataDir, restore } = await fillDataDir(records);
  const [up, upstream] = await Promise.all([startUp(dataDir, ["--lease-ms", String(leaseMs)]), startPeer("upstream")]);
  const team = await createTeam(up, "backup", { modern: `${upstream.url}/modern` });
  const call = (caller: Caller): Promise<unknown> => runLoad({ callers: [caller], work, connections: 1 }, { calls: 1 });
  const regular = await team.caller(up, "modern", "modern");
  const { agent } = await up.admin.agents.registerAgent({ name: "revoked", unitIds: [team.unitId] });
  const newKey = async (): Promise<string> =>
    (await up.admin.agents.createAgentKey({ agentId: agent?.id })).key?.id ?? "";

  /** The longest wait of a warm call, of a new agent's first call, and of a revocation. */
  async function waitsUntil(end: Promise<unknown>): Promise<number[]> {
    const waits = { cold: 0, revocation: 0 };
    async function time(kind: keyof typeof waits, step: () => Promise<unknown>): Promise<void> {
      const began = performance.now();
      await step();
      waits[kind] = Math.max(waits[kind], performance.now() - began);
    }
    const [warm] = await Promise.all([
      longest(end, 10, () => call(regular)),
      longest(end, 500, async () => {
        const [newcomer, keyId] = [await team.caller(up, "modern", "modern"), await newKey()];
        await time("cold", () => call(newcomer));
        await time("revocation", () => up.admin.agents.revokeAgentKey({ keyId }));
      }),
    ]);
    return [warm, waits.cold, waits.revocation];
  }

  await call(regular);
  await waitsUntil(sleep(2000));
  const before = await waitsUntil(sleep(3000));
  const backingUp = run("backup", join(await tempDir(), "live.gz"), "--data-dir", dataDir);
  const [backup, during] = await Promise.all([backingUp, waitsUntil(backingUp)]);
  await Promise.all([up.stop(), upstream.stop()]);

  const size = `${figure(records)} records`;
  printTable(`The embedded database with ${size}`, [
    ["", "Seconds", "Peak MB"],
    ["`restore`", ...restore.map(figure)],
    ["`backup`, while `up` runs", ...backup.map(figure)],
  ]);
  printTable("The longest wait, in ms", [
    ["", "A warm call", "An agent's first call", "A revocation"],
    ["Before that backup", ...before.map(figure)],
    ["During it", ...during.map(figure)],
  ]);
  const [warm = 0, cold = 0, revocation = 0] = during;
  const name = `A live backup of ${size}`;
  return [
    { measure: `${name}: the longest call`, value: Math.max(warm, cold), unit: "ms", atMost: 100 },
    { measure: `${name}: the longest revocation`, value: revocation, unit: "ms", atMost: 1000 },
    { measure: `${name}: its peak memory`, value: backup[1], unit: "MB", atMost: 700 },
  ];
};
