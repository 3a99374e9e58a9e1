import { join } from "node:path";
import { type Service, startOwnPostgres, startRedis, tempDir } from "@teamgate/testkit";
import { startServing, teamgate, tokenIn } from "@teamgate/testkit/system";
import { type Backend, startBalancer } from "./balancer.ts";
import { edgeIndexes } from "./history.ts";

/** Short while writers must wait one out, and long while edges must ride out a restart on any machine. */
export const leases = { short: 3000, long: 300_000 };
export const limits = { perAgent: 8, perServer: 12 };

export type Member = Backend & Service<{ controlUrl?: string; edgeUrl?: string }>;
export type Kind = "control" | "edge";
export type Fleet = Awaited<ReturnType<typeof createFleet>>;

/** Two control planes and three edges, once `revive` has started them. Each edge has its own link to the former. */
export async function createFleet(shutdownDelayMs: number) {
  const [postgres, redis, root] = await Promise.all([startOwnPostgres(), startRedis(), tempDir()]);
  const members: Record<Kind, (Member | undefined)[]> = { control: [], edge: [] };
  const started: [name: string, member: Member][] = [];
  const toControls = () => startBalancer(() => members.control);
  const [front, adminFront, ...links] = await Promise.all([
    startBalancer(() => members.edge),
    ...Array.from({ length: 4 }, toControls),
  ]);
  const controlDir = join(root, "control");

  const settings = {
    control: () => ({
      DATA_DIR: controlDir,
      DATABASE_URL: postgres.url,
      PUBLIC_URL: adminFront.url,
      LEASE_MS: fleet.leaseMs,
      DISCOVERY_INTERVAL_MS: 86_400_000,
    }),
    edge: (index: number) => ({
      DATA_DIR: join(root, `edge-${index}`),
      CONTROL_URL: links[index].url,
      EDGE_TOKEN_FILE: join(controlDir, "edge.token"),
      REDIS_URL: redis.url,
      MAX_CALLS_PER_AGENT: limits.perAgent,
      MAX_CALLS_PER_SERVER: limits.perServer,
      QUEUE_TIMEOUT_MS: 120_000,
      BREAKER_FAILURES: 5,
      BREAKER_PAUSE_MS: 500,
      MAX_SPOOL_BYTES: 4 * 2 ** 20,
      DRAIN_MS: 60_000,
    }),
  };

  async function launch(kind: Kind, index: number, command = teamgate): Promise<Member> {
    const all = { PORT: 0, ALLOW_NETWORK: "127.0.0.1", SHUTDOWN_DELAY_MS: shutdownDelayMs, ...settings[kind](index) };
    const env = Object.fromEntries(Object.entries(all).map(([name, value]) => [`TEAMGATE_${name}`, String(value)]));
    const served = await startServing<Member["ready"]>([...command, kind, "--json"], env);
    const member = { ...served, url: served.ready.edgeUrl ?? served.ready.controlUrl, inService: true, open: 0 };
    started.push([`${kind}-${index}`, member]);
    return member;
  }

  const fleet = {
    postgres,
    redis,
    front,
    adminFront,
    links,
    launch,
    shutdownDelayMs,
    controls: members.control,
    edges: members.edge,
    leaseMs: leases.short,
    adminToken: () => tokenIn(join(controlDir, "admin.token")),

    async start(kind: Kind, index: number) {
      members[kind][index] ??= await launch(kind, index);
    },
    /** Starts whatever is not running. */
    async revive() {
      const controls = [0, 1].map((index) => fleet.start("control", index));
      const edges = Promise.race(controls).then(() => Promise.all(edgeIndexes.map((it) => fleet.start("edge", it))));
      await Promise.all([...controls, edges]);
    },
    /** Takes it out of the fleet, for the caller to end. */
    remove(kind: Kind, index: number): Member {
      const member = members[kind][index];
      members[kind][index] = undefined;
      return member;
    },
    logs: () => started.map(([name, member], order) => [`${order}-${name}.log`, member.logs()]),
    async stop() {
      await Promise.all(started.map(([, member]) => member.kill()));
      await Promise.all([front, adminFront, ...links].map((balancer) => balancer.close()));
      await Promise.all([postgres.stop(), redis.stop()]);
    },
  };
  return fleet;
}
