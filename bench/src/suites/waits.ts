// What every RPC, command and page costs in a new org, and in one that is large in every direction.
import { type Gateway, startGateway } from "../harness/gateway.ts";
import { startPeer } from "../harness/peers.ts";
import { figure, type Goal, printTable, type Suite } from "../harness/report.ts";
import { costOf } from "./control-cost.ts";
import { seedLargeOrg } from "./large-org.ts";
import { seed, seededId } from "./seed.ts";

/** The most CPU for one wait in the large org, in milliseconds. */
const goalsMs = {
  "Start-up": 250,
  RPC: 1000,
  Page: 1000,
  Command: 1000,
  "Job for the whole org": 10_000,
};
const shownOfEachKind = 12;

/** Resolves to the microseconds of CPU that the command or the browser took. */
type Work = () => Promise<number>;

interface Wait {
  readonly kind: keyof typeof goalsMs;
  readonly name: string;
  /** The same on small things and on the org's largest. Each sets its scene, which is not timed. The dearest counts. */
  readonly cases: readonly (() => Promise<Work | undefined>)[];
}

/** What tests/waits/walk.ts gives. It is built on the tests' worlds, which have no types. */
interface Walk {
  readonly waits: readonly Wait[];
  /** What was refused though it should have succeeded. */
  readonly failures: readonly string[];
  /** Takes back all writes since the last call. */
  undo(): Promise<void>;
  close(): Promise<void>;
}

/** In milliseconds of CPU. */
type Figures = Record<"client" | "control" | "database" | "total", number>;

async function timeAll(gateway: Gateway, largest: object | undefined, only: RegExp): Promise<Map<Wait, Figures>> {
  const { startWalk } = await import(new URL("../../../tests/waits/walk.ts", import.meta.url).href);
  const walk: Walk = await startWalk(gateway, largest);
  const taken = new Map<Wait, Figures>();
  for (const wait of walk.waits.filter(({ kind, name }) => only.test(`${kind} ${name}`))) {
    for (const setScene of wait.cases) {
      const work = await setScene();
      let client = 0;
      const cost = work && (await costOf(gateway, 1000, async () => (client = (await work()) / 1000)));
      await walk.undo();
      if (cost && client + cost.cpu > (taken.get(wait)?.total ?? 0)) {
        taken.set(wait, { ...cost, client, total: client + cost.cpu });
      }
    }
  }
  await walk.close();
  if (walk.failures.length > 0) throw new Error(`These were not timed:\n${walk.failures.join("\n")}`);
  return taken;
}

export const waits: Suite = async ({ divisions, records, only }) => {
  const upstream = await startPeer("upstream");
  const gateway = await startGateway();
  const small = await timeAll(gateway, undefined, only);
  await gateway.stop();

  console.error("  loading a large org");
  const large = await startGateway();
  const serverId = await seedLargeOrg(large, divisions, `${upstream.url}/modern/fifty`);
  await seed(large, "large-org-people.sql", { "bench.divisions": String(divisions) });
  await seed(large, "audit-log.sql", { "bench.records": String(records) });
  const taken = [...(await timeAll(large, { serverId, unitId: seededId(1, 0) }, only))];
  await Promise.all([large.stop(), upstream.stop()]);

  const smallMs = new Map(Array.from(small, ([{ kind, name }, { total }]) => [`${kind} ${name}`, total]));
  const goals: Goal[] = [];
  for (const [kind, atMost] of Object.entries(goalsMs)) {
    const ranked = taken.filter(([wait]) => wait.kind === kind).sort(([, a], [, b]) => b.total - a.total);
    if (!ranked[0]) continue;
    printTable(`${kind}: the slowest of ${ranked.length}, in ms of CPU`, [
      ["", "New org", `${figure(divisions * 10_000)} agents`, "Client", "Control", "Postgres"],
      ...ranked
        .slice(0, shownOfEachKind)
        .map(([{ name }, { total, client, control, database }]) => [
          name,
          ...[smallMs.get(`${kind} ${name}`) ?? Number.NaN, total, client, control, database].map(figure),
        ]),
    ]);
    const [{ name }, { total }] = ranked[0];
    goals.push({ measure: `${kind}: CPU of the slowest, ${name}`, value: total, unit: "ms", atMost });
  }
  return goals;
};
