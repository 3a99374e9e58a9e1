// Counts the rows that Postgres reads, under row-level security, so it holds on any machine.
import { randomUUID } from "node:crypto";
import { RouteKind } from "@teamgate/api";
import { hashToken, Secret } from "@teamgate/secret";
import { afterAll, beforeAll, expect, test } from "vitest";
import { loadRoute } from "../src/model/load-route.ts";
import { loadOwnFacts } from "../src/model/own-facts.ts";
import { Database } from "../src/platform/database/database.ts";
import { connectDatabase } from "../src/platform/database/open.ts";
import { agentsNear } from "../src/store/bindings/bindings.ts";
import { uuids } from "../src/workflows/impact/scope.ts";
import { findCallers } from "../src/workflows/resolver/callers.ts";
import { RouteCache } from "../src/workflows/resolver/route-cache.ts";
import { bearer, startPlane } from "./harness.ts";

const teams = 2000;
let plane;
let connection;

beforeAll(async () => {
  plane = await startPlane();
  connection = await connectDatabase(plane.dataDir, new Secret(plane.databaseUrl));
});
afterAll(() => Promise.all([plane.close(), connection.close()]));

async function furnish() {
  const org = await plane.newOrg();
  const unitId = await org.unit("web", await org.unit("eng"));
  const { server } = await org.servers.registerMCPServer({ name: "git", url: "https://git.example/mcp", ...bearer });
  await plane.sql`
    insert into bindings (org_id, server_id, unit_id, visibility, credential_mode, require_per_agent, status, requested_by)
    values (${org.id}, ${server.id}, ${unitId}, 'private', 'team_shared', false, 'approved', '{}')`;
  return { orgId: org.id, unitId, serverId: server.id, apiKey: (await org.agent("bot", [unitId])).apiKey };
}

/** Teams elsewhere in the org, each with an agent and with all that it can have of the same server. */
async function crowd({ orgId, serverId }) {
  await plane.sql.unsafe(`
    begin;
    set local app.org_id = '${orgId}';
    set local session_replication_role = replica;
    create temp table team on commit drop as
      select gen_random_uuid() as id, '${serverId}'::uuid as server_id, '{}'::jsonb as actor from generate_series(1, ${teams});
    insert into units (id, name, lineage, path) values (current_org(), 'rest', array[current_org()], 'rest');
    insert into units (id, parent_id, name, lineage, path) select id, current_org(), id, array[current_org(), id], id from team;
    insert into agents (id, name) select id, id from team;
    insert into agent_units (agent_id, unit_id, position) select id, id, 1 from team;
    insert into agent_keys (agent_id, name, hash, hint) select id, 'key', encode(sha256(uuid_send(id)), 'hex'), '' from team;
    insert into bindings (id, server_id, unit_id, visibility, credential_mode, require_per_agent, status, requested_by)
      select id, server_id, id, 'shared_siblings', 'team_shared', false, 'approved', actor from team;
    insert into credentials (id, server_id, binding_id, key_version, ciphertext, set_by)
      select id, server_id, id, 1, '', actor from team;
    insert into catalogs (server_id, credential_id) select server_id, id from team;
    insert into rules (server_id, unit_id, agent_id, pattern, exceptions, action, set_by)
      select server_id, unit_id, agent_id, '*', '{}', 'deny', actor
      from team, lateral (values (id, null::uuid), (null, id)) owner (unit_id, agent_id);
    insert into budgets (unit_id, server_id, pattern, calls, window_seconds, per_agent, set_by)
      select id, server_id, '*', 1, 1, false, actor from team;
    commit;
    analyze units, agents, agent_keys, agent_units, bindings, credentials, catalogs, rules, budgets`);
}

test("a view reads few rows of a large org, also on a connection that has served a small one", async () => {
  const [small, large] = [await furnish(), await furnish()];
  await crowd(large);
  const database = new Database(connection.pool);
  const counted = (sql) => sql`
    select relname, pg_stat_get_xact_tuples_returned(oid)::int as rows from pg_class
    where relnamespace = 'public'::regnamespace order by oid`;
  const rowsRead = ({ orgId, apiKey }, route) =>
    database.read(orgId, async (sql) => {
      const before = await counted(sql);
      const [{ agent }] = await findCallers(sql, [{ hash: hashToken(new Secret(apiKey)) }]);
      await loadOwnFacts(sql, [{ ...agent, owns: ["rules", "budgets", "credentials", "suspensions"] }]);
      const state = { orgId, stamp: { epoch: "", revision: 0n }, revision: 0n, wholeRevision: 0n };
      const cohorts = [{ named: route, unitIds: agent.unitIds }];
      expect(await new RouteCache().with(sql, state, cohorts, new Set(), ([compiled]) => compiled)).toBeDefined();
      const { model } = await loadRoute(sql, route, agent);
      expect(model.facts.bindings).toHaveLength(1);
      return (await counted(sql)).map(({ relname, rows }, index) => [relname, rows - before[index].rows]);
    });
  const routesOf = ({ unitId, serverId }) => [
    { kind: RouteKind.TEAM, id: unitId },
    { kind: RouteKind.SERVER, id: serverId },
  ];
  // After five runs, Postgres would keep a plan for good.
  for (let run = 0; run < 7; run++) for (const route of routesOf(small)) await rowsRead(small, route);
  for (const route of routesOf(large)) {
    const rows = await rowsRead(large, route);
    expect(rows.some(([, count]) => count > 0)).toBe(true);
    expect(rows.filter(([, count]) => count > 50)).toEqual([]);
  }
});

test("a preview's list of ids is a constant of the plan, so it is not parsed again for each row", async () => {
  const { pool } = connection;
  const ids = [randomUUID(), randomUUID()];
  const plan = await pool`explain select from units where id = any(${uuids(pool, ids)})`.values();
  expect(plan.join()).toContain(`ANY ('{${ids}}'::uuid[])`);
});

test("the agents near a popular server are found without comparing each binding with each unit", async () => {
  const org = await furnish();
  await crowd(org);
  const [[[{ Plan }]]] = await new Database(connection.pool).read(org.orgId, (sql) =>
    sql`explain (analyze, timing off, format json) ${agentsNear(sql, sql`b.server_id = ${org.serverId}`)}`.values(),
  );
  const rowsMet = (node) =>
    node["Actual Loops"] * (node["Actual Rows"] + (node["Rows Removed by Join Filter"] ?? 0)) +
    (node.Plans ?? []).reduce((sum, child) => sum + rowsMet(child), 0);
  expect(Plan["Actual Rows"]).toBe(teams + 1);
  expect(rowsMet(Plan)).toBeLessThan(50 * teams);
});

test("no statement is compiled to machine code", async () => {
  const { orgId } = await furnish();
  expect([...(await new Database(connection.pool).read(orgId, (sql) => sql`show jit`))]).toEqual([{ jit: "off" }]);
});
