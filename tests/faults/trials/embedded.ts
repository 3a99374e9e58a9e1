import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { RouteKind, routePath } from "@teamgate/api";
import { bindServer, tempDir, until } from "@teamgate/testkit";
import { type System, type SystemOptions, startSystem } from "@teamgate/testkit/system";
import { type Caller, openCaller } from "../../../bench/src/harness/caller.ts";
import { runLoad } from "../../../bench/src/harness/load.ts";
import { startPeer, upstreamSecret } from "../../../bench/src/harness/peers.ts";
import { callOf } from "../../../bench/src/harness/work.ts";
import type { Finding } from "../checker.ts";
import type { Cap, Trial } from "../trial.ts";

const work = callOf("echo");
const connections = 256;

/** `up` on the embedded database, with a team that has one server. */
async function withUp(cap: Cap, options: SystemOptions, play: (up: Up) => Promise<Finding>): Promise<Finding> {
  const [system, upstream] = await Promise.all([
    startSystem({ database: "embedded", ...options }),
    startPeer("upstream"),
  ]);
  cap(system, 1000);
  try {
    return await play(await equip(system, `${upstream.url}/modern`));
  } finally {
    await Promise.all([system.kill(), upstream.stop()]);
  }
}

type Up = Awaited<ReturnType<typeof equip>>;

async function equip(system: System, url: string) {
  const { admin } = system;
  const unitId = (await admin.orgs.createUnit({ name: "team" })).unit.id;
  await bindServer(admin, { name: "wiki", url, unitId, secret: upstreamSecret });
  const teamUrl = system.edgeUrl + routePath(RouteKind.TEAM, unitId);
  return {
    system,
    async newAgent(name: string) {
      const { apiKey, key } = await admin.agents.registerAgent({ name, unitIds: [unitId] });
      return { ...(await openCaller(teamUrl, apiKey, "modern", "wiki__")), keyId: key.id };
    },
  };
}

/** Rejects unless each call gets its real result. */
function call(caller: Caller, calls = 1) {
  return runLoad({ callers: [caller], work, connections: Math.min(calls, connections) }, { calls });
}

async function lastRecord({ admin }: System): Promise<number> {
  return Number((await admin.audit.listCallRecords({ pageSize: 1 })).cursor);
}

const stalledDatabase: Trial = {
  promise: 6,
  claim: "No call of up waits for the embedded database",
  async run(cap) {
    const file = join(await tempDir(), "stall");
    const env = { STALL_FILE: file, NODE_OPTIONS: `--import=${import.meta.resolve("./stall-database.ts")}` };
    return withUp(cap, { env, args: ["--lease-ms", "300000"] }, async ({ system, newAgent }) => {
      const agent = await newAgent("busy");
      const first = await lastRecord(system);
      await call(agent);
      await writeFile(file, "");
      const write = system.admin.orgs.createUnit({ name: "stalled" });
      write.catch(() => {});
      await until("the database hangs", () => existsSync(`${file}.reached`));
      const { calls } = await call(agent, 3000);
      await rm(file);
      await write;
      await until("every call has its record", async () => (await lastRecord(system)) >= first + calls + 2, 100);
      return { judged: calls, violations: [] };
    });
  },
};

const busyUp: Trial = {
  promise: 6,
  claim: "A busy up stores records while it serves calls",
  run: (cap) =>
    withUp(cap, {}, async ({ system, newAgent }) => {
      const agent = await newAgent("busy");
      const first = await lastRecord(system);
      const { calls } = await call(agent, 30_000);
      const stored = (await lastRecord(system)) - first;
      // The benchmark has the real share. This one holds on any machine, and not if calls crowd out ingestion.
      return { judged: calls, violations: stored > calls / 3 ? [] : [`${stored} of ${calls} calls had a record`] };
    }),
};

const liveBackup: Trial = {
  promise: 5,
  claim: "A live backup is one snapshot and holds up nobody",
  // With a short lease, an edge that cannot renew it soon refuses calls.
  run: (cap) =>
    withUp(cap, { args: ["--lease-ms", "3000"] }, async ({ system, newAgent }) => {
      const violations: string[] = [];
      const first = await lastRecord(system);
      const { calls } = await call(await newAgent("regular"), 5000);
      await until("every call has its record", async () => (await lastRecord(system)) >= first + calls, 100);

      const dir = await tempDir();
      const [file, dataDir] = [join(dir, "live.gz"), join(dir, "restored")];
      let ended = false;
      const backup = system.cli(["backup", file]).finally(() => (ended = true));
      // The copy is there for as long as the snapshot is being read.
      const underWay = () => existsSync(join(system.dataDir, "backup.tmp"));
      let [rounds, judged] = [0, 0];
      while (!ended) {
        const begunUnderWay = underWay();
        const agent = await newAgent(`new-${++rounds}`);
        await call(agent);
        await system.admin.agents.revokeAgentKey({ keyId: agent.keyId });
        if (await call(agent).catch(() => false)) violations.push("a revoked key was served");
        if (begunUnderWay && underWay()) judged++;
      }

      await mkdir(dataDir);
      for (const name of ["root.key", "admin.token"]) await copyFile(join(system.dataDir, name), join(dataDir, name));
      for (const { code, stderr } of [await backup, await system.cli(["restore", file, "--data-dir", dataDir])]) {
        if (code !== 0) return { judged, violations: [stderr] };
      }
      return { judged, violations: [...violations, ...(await flawsOf(dataDir, first + calls))] };
    }),
};

/** Each round added to the audit chain in several tables, and the chain verifies only if they agree. */
async function flawsOf(dataDir: string, leastRecords: number): Promise<string[]> {
  const env = { TEAMGATE_DATA_DIR: dataDir };
  const restored = await startSystem({ database: "embedded", env });
  try {
    const [exported, key] = [join(dataDir, "audit.jsonl"), join(dataDir, "audit.pem")];
    const [{ stdout }] = await Promise.all([
      restored.cli(["audit", "key"], { env }),
      restored.cli(["audit", "export", "--output", exported], { env }),
    ]);
    await writeFile(key, stdout);
    const { code, stderr } = await restored.cli(["audit", "verify", exported, "--key", key], { env });
    if (code !== 0) return [stderr];
    return (await lastRecord(restored)) >= leastRecords ? [] : ["records from before the backup are missing"];
  } finally {
    await restored.kill();
  }
}

export const embeddedTrials = [stalledDatabase, busyUp, liveBackup];
