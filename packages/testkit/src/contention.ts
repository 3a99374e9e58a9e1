// Experiments in which writes compete for an org's lock. The benchmark times them, and the fault suite judges them.
import { setTimeout as sleep } from "node:timers/promises";
import { type Clients, RouteKind, routePath } from "@teamgate/api";
import postgres from "postgres";
import { bindServer, createDatabase, revisions, startPgBouncer, startUpstream } from "./index.ts";
import { clientsFor, type System, startServing, startSystem, teamgate, type UpReady } from "./system.ts";

export type Setup = "embedded" | "Postgres" | "two control planes" | "two through PgBouncer";
type Started = (service: { pid: number }) => void;

interface Bot {
  readonly keyId: string;
  /** Opens a session at the edge, and returns the status. */
  call(): Promise<number>;
}

interface Timed<T> {
  readonly result: T;
  readonly ms: number;
  readonly endedAt: number;
}

async function timed<T>(work: () => Promise<T>): Promise<Timed<T>> {
  const start = performance.now();
  const result = await work();
  const endedAt = performance.now();
  return { result, ms: endedAt - start, endedAt };
}

/** A team with a server, and agents that no edge has seen. */
async function addBots(system: System, admin: Clients, url: string, count: number): Promise<Bot[]> {
  const unitId = (await admin.orgs.createUnit({ name: "team" })).unit?.id ?? "";
  await bindServer(admin, { name: "tools", url, unitId });
  const params = { protocolVersion: revisions.legacy, capabilities: {}, clientInfo: { name: "bot", version: "1" } };
  const bots: Bot[] = [];
  while (bots.length < count) {
    const { apiKey, key } = await admin.agents.registerAgent({ name: `bot-${bots.length}`, unitIds: [unitId] });
    const headers = {
      authorization: `Bearer ${apiKey}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
    async function call(): Promise<number> {
      const response = await fetch(system.edgeUrl + routePath(RouteKind.TEAM, unitId), {
        method: "POST",
        headers,
        body,
      });
      await response.arrayBuffer();
      return response.status;
    }
    bots.push({ keyId: key?.id ?? "", call });
  }
  return bots;
}

export interface ApplyFindings {
  readonly plan: Timed<unknown>;
  readonly apply: Timed<unknown>;
  readonly revocation: Timed<unknown>;
  /** The status of a new agent's first call, made at the same moment. */
  readonly coldCall: Timed<number>;
  /** The status of a call with the key, before and after it was revoked. */
  readonly statuses: readonly number[];
  /** Whether the audit log has the revocation before the apply. */
  readonly wentFirst: boolean;
}

/** Revokes a key in the middle of an apply of new agents and units. With two control planes, at the other one. */
export async function revokeDuringApply(
  setup: Setup,
  { agents, units }: { agents: number; units: number },
  started: Started = () => {},
): Promise<ApplyFindings> {
  await using stack = new AsyncDisposableStack();
  const stopped = <T extends { stop(): unknown }>(it: T): T => stack.adopt(it, async () => void (await it.stop()));
  const upstream = stack.adopt(await startUpstream({ era: "dual", tools: ["read"] }), (it) => it.close());
  let url = setup === "embedded" ? undefined : stack.adopt(await createDatabase(), (it) => it.drop()).url;
  if (url && setup === "two through PgBouncer") url = stopped(await startPgBouncer(url)).url;
  const env = { TEAMGATE_DATABASE_URL: url };
  const system = stopped(await startSystem({ database: "embedded", env }));
  started(system);
  const { admin } = system;
  let revoker = admin;
  if (setup.startsWith("two")) {
    const own = { ...env, TEAMGATE_DATA_DIR: system.dataDir, TEAMGATE_PORT: "0" };
    const second = stopped(await startServing<UpReady>([...teamgate, "control", "--json"], own));
    started(second);
    revoker = clientsFor(second.ready.controlUrl, system.adminToken);
  }
  const [leaked, cold] = (await addBots(system, admin, upstream.url, 2)) as [Bot, Bot];
  const before = await leaked.call();

  const named = (length: number, prefix: string, spec: object): object =>
    Object.fromEntries(Array.from({ length }, (_, n) => [prefix + n, spec]));
  const file = { version: 1, units: named(units, "unit-", {}), agents: named(agents, "agent-", { units: ["team"] }) };
  const proposal = { orgJson: JSON.stringify(file) };
  const plan = await timed(() => admin.orgFile.planOrgFile({ proposal }));
  const midway = <T>(work: () => Promise<T>): Promise<Timed<T>> => sleep(plan.ms / 3).then(() => timed(work));
  const [apply, revocation, coldCall] = await Promise.all([
    timed(() => admin.orgFile.applyOrgFile({ proposal, planDigest: plan.result.plan?.digest })),
    midway(() => revoker.agents.revokeAgentKey({ keyId: leaked.keyId })),
    midway(cold.call),
  ]);
  const [newest] = (await admin.audit.listAuditEvents({ pageSize: 1 })).events;
  const wentFirst = newest?.action === "ApplyOrgFile";
  return { plan, apply, revocation, coldCall, wentFirst, statuses: [before, await leaked.call()] };
}

export interface Probe {
  readonly what: string;
  readonly ms: number;
  /** What went wrong, if it failed or had to wait for the lock. */
  readonly failure?: string;
}

/** Holds one org's lock for longer than a lease, while writes wait for it. Meanwhile it tries all else. */
export async function probeBesideWaitingWrites(writes: number, started: Started = () => {}): Promise<Probe[]> {
  const [leaseMs, rounds] = [3000, 8];
  await using stack = new AsyncDisposableStack();
  const upstream = stack.adopt(await startUpstream({ era: "dual", tools: ["read"] }), (it) => it.close());
  const system = stack.adopt(await startSystem({ args: ["--lease-ms", String(leaseMs)] }), (it) => it.stop());
  started(system);
  const sql = stack.adopt(postgres(system.databaseUrl ?? "", { max: 1 }), (it) => it.end());
  const { org, adminToken } = await system.admin.orgs.createOrg({ name: "locked" });
  const [locked, other] = [system.as(adminToken), system.admin];
  const own = await addBots(system, locked, upstream.url, rounds);
  const others = await addBots(system, other, upstream.url, rounds);

  const probes: Promise<Probe>[] = [];
  let isLocked = true;
  async function probe(what: string, work: () => Promise<unknown>): Promise<Probe> {
    const { ms, result } = await timed(() => work().catch((error: unknown) => error));
    if (result instanceof Error) return { what, ms, failure: result.message };
    if (typeof result === "number" && result !== 200) return { what, ms, failure: `HTTP ${result}` };
    return isLocked ? { what, ms } : { what, ms, failure: "it waited for the lock" };
  }
  const { waiting } = await sql.begin(async (sql) => {
    await sql`select from orgs where id = ${org?.id ?? ""} for no key update`;
    const waiting = Promise.all(Array.from({ length: writes }, (_, n) => locked.orgs.createUnit({ name: `u${n}` })));
    for (let round = 0; round < rounds; round++) {
      await sleep((1.2 * leaseMs) / rounds);
      probes.push(
        probe("A first call in that org", (own[round] as Bot).call),
        probe("A first call in another org", (others[round] as Bot).call),
        probe("A write of another org", () => other.orgs.createUnit({ name: `u${round}` })),
      );
    }
    await Promise.race([Promise.all(probes), sleep(leaseMs, undefined, { ref: false })]);
    isLocked = false;
    return { waiting };
  });
  await waiting;
  return Promise.all(probes);
}
