// An org whose teams all have the same servers, and any number of agents that call them.
import { type Clients, RouteKind, routePath } from "@teamgate/api";
import { eventually } from "@teamgate/testkit";
import { type Caller, openCaller } from "../harness/caller.ts";
import type { Gateway } from "../harness/gateway.ts";
import { type Outcome, runLoad } from "../harness/load.ts";
import { upstreamSecret } from "../harness/peers.ts";
import { callOf } from "../harness/work.ts";

export interface Department {
  readonly name: string;
  readonly teamIds: readonly string[];
  readonly serverIds: readonly string[];
  /** The one that its agents call. */
  readonly serverId: string;
}

export interface CrowdAgent {
  readonly apiKey: string;
  readonly unitId: string;
}

export const echo = callOf("echo");

/** Teams below one unit that has bound some servers of 50 tools, with a secret for each. Each team has a guardrail. */
export async function createDepartment(
  admin: Clients,
  upstreamUrl: string,
  name: string,
  { servers, teams }: { servers: number; teams: number },
): Promise<Department> {
  const serverNames = Array.from({ length: servers }, (_, n) => `${name}${n}`);
  const paths = Array.from({ length: teams }, (_, n) => `${name}/t${n}`);
  const bindings = { [name]: { status: "approved", credential: { env: "TEAMGATE_SECRET_BENCH" } } };
  const server = { url: `${upstreamUrl}/modern/fifty`, auth: "bearer", status: "approved", bindings };
  const file = {
    version: 1,
    units: Object.fromEntries([name, ...paths].map((path) => [path, {}])),
    servers: Object.fromEntries(serverNames.map((serverName) => [serverName, server])),
    rules: paths.map((unit, n) => ({ server: serverNames[n % servers], unit, tool: "tool-4*", action: "deny" })),
  };
  const proposal = { orgJson: JSON.stringify(file) };
  const { plan } = await admin.orgFile.planOrgFile({ proposal });
  const secrets = [{ reference: "env:TEAMGATE_SECRET_BENCH", value: upstreamSecret }];
  await admin.orgFile.applyOrgFile({ proposal, planDigest: plan?.digest, secrets });

  const registered = (await admin.servers.listMCPServers({ pageSize: 1000 })).servers;
  const serverIds = serverNames.map((serverName) => registered.find((it) => it.name === serverName)?.id ?? "");
  for (const serverId of serverIds) {
    await eventually(async () => {
      const { catalogs } = await admin.servers.listMCPServerCatalogs({ serverId });
      if (!catalogs[0]?.toolCount) throw new Error("A server has not been discovered.");
    });
  }
  const { units } = await admin.orgs.listUnits({ pageSize: 1000 });
  const teamIds = paths.map((path) => units.find((unit) => unit.path === path)?.id ?? "");
  return { name, teamIds, serverIds, serverId: serverIds[0] ?? "" };
}

let seeded = 0;

/** Spreads new agents over the teams, straight in the database. `withRule` gives each a guardrail of its own. */
export async function seedAgents(
  { sql }: Pick<Gateway, "sql">,
  { teamIds, serverId }: Department,
  count: number,
  withRule: boolean,
): Promise<CrowdAgent[]> {
  const agents = Array.from({ length: count }, (_, n) => ({
    apiKey: `tga_${String(seeded++).padStart(43, "0")}`,
    unitId: teamIds[n % teamIds.length] ?? "",
  }));
  await sql.begin(async (sql) => {
    // This leaves out the checks of foreign keys, which are most of the time.
    await sql`set local session_replication_role = replica`;
    await sql`
      with new as materialized (
        select gen_random_uuid() as id, key, unit_id, org_id, registered_by
        from unnest(${agents.map((it) => it.apiKey)}::text[], ${agents.map((it) => it.unitId)}::uuid[]) given (key, unit_id),
          (select org_id, registered_by from servers where id = ${serverId}) server
      ),
      agents as (insert into agents (org_id, id, name) select org_id, id, id::text from new),
      placed as (insert into agent_units (org_id, agent_id, unit_id, position) select org_id, id, unit_id, 1 from new),
      keys as (
        insert into agent_keys (org_id, agent_id, name, hash, hint)
        select org_id, id, 'key', encode(sha256(convert_to(key, 'UTF8')), 'hex'), '' from new
      )
      insert into rules (org_id, server_id, agent_id, pattern, exceptions, action, set_by)
      select org_id, ${serverId}, id, 'tool-7', '{}', 'deny', registered_by from new where ${withRule}`;
  });
  await sql`analyze agents, agent_units, agent_keys, rules`;
  return agents;
}

export function callersOf(edgeUrl: string, { name }: Department, agents: readonly CrowdAgent[]): Promise<Caller[]> {
  const urlOf = (unitId: string): string => edgeUrl + routePath(RouteKind.TEAM, unitId);
  return Promise.all(agents.map(({ apiKey, unitId }) => openCaller(urlOf(unitId), apiKey, "modern", `${name}0__`)));
}

export interface Rush {
  readonly seconds: number;
  /** Why each call that got no result failed. */
  readonly failures: readonly string[];
}

/** Each caller makes one call on a connection of its own, all at once. */
export async function rush(callers: readonly Caller[]): Promise<Rush> {
  const began = performance.now();
  const call = (caller: Caller): Promise<Outcome> =>
    runLoad({ callers: [caller], work: echo, connections: 1 }, { calls: 1 });
  const results = await Promise.allSettled(callers.map(call));
  const failures = results.flatMap((result) => (result.status === "rejected" ? String(result.reason) : []));
  return { seconds: (performance.now() - began) / 1000, failures };
}

/** Returns the way to move an empty unit that nothing else is near, to and fro. That write reaches the whole org. */
export async function unrelatedMove({ orgs }: Clients): Promise<() => Promise<unknown>> {
  const parentId = (await orgs.createUnit({ name: "elsewhere" })).unit?.id ?? "";
  const unitId = (await orgs.createUnit({ name: "empty" })).unit?.id ?? "";
  let moves = 0;
  return () =>
    orgs.moveUnit({
      unitId,
      destination: moves++ % 2 ? { case: "topLevel", value: true } : { case: "parentId", value: parentId },
    });
}
