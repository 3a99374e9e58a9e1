import { CallOutcome, RouteKind, routePath, Verdict } from "@teamgate/api";
import { bindServer, type Era, eras, until } from "@teamgate/testkit";
import { clientsFor } from "@teamgate/testkit/system";
import { type CallOptions, Client } from "./client.ts";
import { type Fleet, limits } from "./fleet.ts";
import { edgeIndexes, emptyHistory, type Request, type Scenario, type Write } from "./history.ts";
import { startUpstream } from "./upstream.ts";

export type Stage = Awaited<ReturnType<typeof setStage>>;

/** One org with a team and four servers, and another that takes the background writes. */
export async function setStage(fleet: Fleet) {
  const adminToken = await fleet.adminToken();
  const admin = clientsFor(fleet.adminFront.url, adminToken);
  const otherAdmin = clientsFor(fleet.adminFront.url, (await admin.orgs.createOrg({ name: "other" })).adminToken);
  // So that each record names its call.
  await admin.orgs.updateOrg({ auditArguments: true });
  const unitId = (await admin.orgs.createUnit({ name: "team" })).unit.id;
  let count = 0;

  async function addServer(name: string) {
    const upstream = await startUpstream(name === "legacy" ? name : "modern", (it) => stage.history.arrivals.push(it));
    const secret = "first-secret";
    return Object.assign(upstream, { secret }, await bindServer(admin, { name, url: upstream.url, unitId, secret }));
  }
  const [legacy, modern, rotating, hanging] = await Promise.all([...eras, "rotating", "hanging"].map(addServer));

  const stage = {
    fleet,
    admin,
    adminToken,
    otherAdmin,
    servers: { legacy, modern, rotating, hanging },
    history: emptyHistory(limits),
    scenario: "edge frozen" as Scenario,
    /** The clients of the background load. They keep their sessions from one scenario to the next. */
    regulars: [] as Client[],

    urlAt: (edge?: number) =>
      (edge === undefined ? fleet.front : fleet.edges[edge]).url + routePath(RouteKind.TEAM, unitId),

    begin(about): Request {
      const request = { id: `call-${++count}`, scenario: stage.scenario, ...about, start: performance.now() };
      stage.history.requests.push(request);
      return request;
    },

    async newClient(era: Era) {
      const { agent, apiKey, key } = await admin.agents.registerAgent({ name: `agent-${++count}`, unitIds: [unitId] });
      return Object.assign(new Client(stage, agent.id, apiKey, era), { keyId: key.id });
    },

    /** Resolves to whether it was acknowledged. */
    async write(about: Pick<Write, "creates" | "revokes">, send: () => Promise<unknown>): Promise<boolean> {
      const write: Write = { scenario: stage.scenario, ...about, start: performance.now() };
      stage.history.writes.push(write);
      write.acknowledged = await send().then(Boolean, () => false);
      write.end = performance.now();
      return write.acknowledged;
    },

    createUnit(by = admin): Promise<boolean> {
      const name = `unit-${++count}`;
      return stage.write({ creates: name }, () => by.orgs.createUnit({ name }, { timeoutMs: 60_000 }));
    },

    /** Records the time for which a fault is in force. */
    async during<Value>(work: () => Promise<Value>): Promise<Value> {
      const fault = { scenario: stage.scenario, start: performance.now(), end: undefined };
      stage.history.faults.push(fault);
      const value = await work();
      fault.end = performance.now();
      return value;
    },

    /** Calls until it is served on every edge, which then has the client's view in its cache. */
    async warm(client: Client, options: Partial<CallOptions> = {}) {
      for (const edge of edgeIndexes) {
        const served = async () => (await client.call({ ...options, role: "retry", edge })).outcome === "ok";
        await until(`edge ${edge} serves`, served);
      }
    },

    /** Returns once each control plane takes a write, and each edge has fetched its views anew and serves. */
    async settle() {
      for (const control of fleet.controls.filter(Boolean)) {
        await until("a control plane takes a write", () => stage.createUnit(clientsFor(control.url, adminToken)), 200);
      }
      await Promise.all(stage.regulars.map((client) => stage.warm(client)));
    },

    /** Reads what the database holds into the history. Records that are still missing in the end are the checker's. */
    async collect() {
      const { history } = stage;
      for (const { orgs } of [admin, otherAdmin]) {
        for await (const { units } of pages(orgs.listUnits)) history.units.push(...units.map(({ name }) => name));
      }
      const complete = async () => {
        history.records = [];
        for await (const { records } of pages(admin.audit.listCallRecords)) history.records.push(...records.map(brief));
        const ids = new Set(history.records.map(({ id }) => id));
        return history.arrivals.every(({ id }) => ids.has(id));
      };
      await until("all records are shipped", complete, 1000).catch(({ message }) => console.error(message));
    },
  };
  stage.regulars = await Promise.all([...eras, ...eras].map(stage.newClient));
  return stage;
}

async function* pages(list) {
  for (let pageToken = ""; pageToken !== undefined; ) {
    const page = await list({ pageSize: 1000, pageToken });
    yield page;
    pageToken = page.nextPageToken || undefined;
  }
}

function brief({ requestId, arguments: text, verdict, outcome, reason }) {
  const [id] = /call-\d+/.exec(text) ?? [];
  return { requestId, id, allowed: verdict === Verdict.ALLOW, unfinished: outcome === CallOutcome.UNKNOWN, reason };
}
