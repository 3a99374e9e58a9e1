// A record's life on either database: stored in a new log beside access writes, and then deleted by retention.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Secret } from "@teamgate/secret";
import { startOwnPostgres, tempDir } from "@teamgate/testkit";
import { clientsFor, startServing, teamgate, tokenIn, type UpReady } from "@teamgate/testkit/system";
import { withChain } from "../../../apps/control/src/kernel/audit-chain.ts";
import { AuditSigner } from "../../../apps/control/src/kernel/audit-signer.ts";
import { Database, only } from "../../../apps/control/src/platform/database/database.ts";
import { connectDatabase } from "../../../apps/control/src/platform/database/open.ts";
import type { Work } from "../../../apps/control/src/platform/database/turns.ts";
import { Keyring } from "../../../apps/control/src/platform/vault/keyring.ts";
import { Vault } from "../../../apps/control/src/platform/vault/vault.ts";
import { applyRetention } from "../../../apps/control/src/workflows/audit/retention.ts";
import { cpuMicroseconds } from "../harness/usage.ts";
import { batchSize, mixed, ship, traffic } from "./audit-traffic.ts";

export interface Life {
  /** Of the control plane and the database, for a record. */
  readonly cpuUs: number;
  readonly storedPerSecond: number;
  readonly bytes: number;
  /** The median time of an access write, alone and while four edges ship as fast as they can. */
  readonly writeMs: { readonly alone: number; readonly busy: number };
  readonly deletedPerSecond: number;
  readonly longestStepMs: number;
}

/** For a record's bytes. A table of callers or targets counts as the records' own. */
export const logTables = ["audit_calls", "audit_callers", "audit_targets"];

class TimedDatabase extends Database {
  longestMs = 0;

  override async writeAside<T>(orgId: string, work: Work<T>): Promise<T> {
    const began = performance.now();
    const result = await super.writeAside(orgId, work);
    this.longestMs = Math.max(this.longestMs, performance.now() - began);
    return result;
  }
}

async function medianMs(work: () => Promise<unknown>, goOn: (done: number) => boolean): Promise<number> {
  const times: number[] = [];
  while (goOn(times.length)) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
    await sleep(20);
  }
  return times.sort((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
}

/** Lets the whole log expire, in the database of a control plane that has stopped. */
async function expire(
  dataDir: string,
  url: string | undefined,
  orgId: string,
): Promise<Pick<Life, "bytes" | "deletedPerSecond" | "longestStepMs">> {
  const { pool, close } = await connectDatabase(dataDir, url ? new Secret(url) : undefined);
  const database = new TimedDatabase(pool);
  const keyring = new Keyring(join(dataDir, "root.key"), undefined);
  await keyring.load();
  const auditSigner = await AuditSigner.open(database, new Vault(keyring));
  const { sequence = 0, hash = "" } = (await withChain(database, orgId, async (_sql, head) => head)) ?? {};
  const at = new Date(Date.now() - 2 * 86_400_000);
  const line = auditSigner.sign({ kind: "checkpoint", orgId, at: at.toISOString(), sequence, hash });
  await pool`
    insert into audit_checkpoints values (${orgId}, 'checkpoint', ${sequence}, ${line}, ${at})
    on conflict (org_id, kind, sequence) do update set line = excluded.line, stored_at = excluded.stored_at`;
  const size = async (): Promise<{ records: number; bytes: number }> =>
    only(
      await pool<{ records: number; bytes: number }[]>`
        select (select count(*) from audit_calls)::float8 as records, sum(pg_total_relation_size(name::regclass))::float8 as bytes
        from unnest(${logTables}::text[]) name`,
    );
  const { records, bytes } = await size();
  const began = performance.now();
  await applyRetention({ database, auditSigner, stopping: new AbortController().signal }, orgId);
  const deletedPerSecond = (records * 1000) / (performance.now() - began);
  if ((await size()).records > 0) throw new Error("Retention has left expired records.");
  await close();
  return { bytes: bytes / records, deletedPerSecond, longestStepMs: database.longestMs };
}

export async function measureLife(embedded: boolean, records: number): Promise<Life> {
  const postgres = embedded ? undefined : await startOwnPostgres({ durable: true });
  const dataDir = await tempDir();
  const control = await startServing<UpReady>([...teamgate, "control", "--json"], {
    TEAMGATE_PORT: "0",
    TEAMGATE_DATA_DIR: dataDir,
    ...(postgres && { TEAMGATE_DATABASE_URL: postgres.url }),
  });
  const { controlUrl, adminTokenFile, edgeTokenFile } = control.ready;
  const { orgs } = clientsFor(controlUrl, await tokenIn(adminTokenFile));
  const { resolver } = clientsFor(controlUrl, await tokenIn(edgeTokenFile));
  const orgId = (await orgs.updateOrg({ auditRetentionDays: 1 })).org?.id ?? "";
  const batches = traffic(orgId, mixed);
  const cpu = (): number => cpuMicroseconds(control.pid) + (postgres ? cpuMicroseconds(postgres.pid()) : 0);

  await ship(resolver, batches(20));
  const measured = batches(Math.ceil(records / batchSize));
  const before = { cpu: cpu(), ms: performance.now() };
  await ship(resolver, measured);
  const storedPerSecond = (measured.length * batchSize * 1000) / (performance.now() - before.ms);
  const cpuUs = (cpu() - before.cpu) / (measured.length * batchSize);

  let units = 0;
  const write = (): Promise<unknown> => orgs.createUnit({ name: `team${units++}` });
  const alone = await medianMs(write, (done) => done < 15);
  const backlog = batches(32).values();
  let shipping = true;
  const edges = Promise.all(Array.from({ length: 4 }, () => ship(resolver, backlog))).finally(() => {
    shipping = false;
  });
  const [busy] = await Promise.all([medianMs(write, () => shipping), edges]);

  await control.stop();
  const expiry = await expire(dataDir, postgres?.url, orgId);
  await postgres?.stop();
  return { cpuUs, storedPerSecond, writeMs: { alone, busy }, ...expiry };
}
