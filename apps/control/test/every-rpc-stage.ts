import { Code } from "@connectrpc/connect";
import { codeToString } from "@connectrpc/connect/protocol-connect";
import { errorReasons } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import { expect } from "vitest";
import { isForEdges, isForOperators, post } from "./every-rpc-requests.ts";
import { furnish, tools } from "./every-rpc-world.ts";
import { startPlane } from "./harness.ts";

// These change with a refusal, or in the background.
const volatile = [
  "access_changes",
  "audit_chains",
  "audit_events",
  "audit_checkpoints",
  "catalogs",
  "catalog_contents",
  "catalog_offers",
  "definitions",
  "org_revisions",
  "instance",
  "replicas",
];

/** Returns a function that makes all of an org's rows what they are now. */
async function saveRows(sql, orgId) {
  const tenants = await sql`
    select relname, string_agg(quote_ident(attname), ', ') as columns
    from pg_class join pg_attribute on attrelid = oid and attnum > 0 and not attisdropped and attgenerated = ''
    where relforcerowsecurity group by relname`;
  const each = (statement) =>
    tenants
      .map(({ relname, columns }) =>
        statement(relname, `${relname === "orgs" ? "id" : "org_id"} = '${orgId}'`, columns),
      )
      .join(";");
  // Each script is one transaction, which takes its turn with the control plane's work in the background.
  const lock = `select from orgs, audit_chains where id = '${orgId}' and org_id = id for update`;
  const save = each(
    (table, own, columns) => `create table saved.${table} as select ${columns} from ${table} where ${own}`,
  );
  await sql.unsafe(`${lock}; create schema saved; ${save}`);
  const putBack = each(
    (table, own, columns) =>
      `delete from ${table} where ${own}; insert into ${table} (${columns}) overriding system value table saved.${table}`,
  );
  return () => sql.unsafe(`${lock}; set local session_replication_role = replica; ${putBack}`);
}

/** A control plane and an upstream, with what the walks over every RPC share. */
export async function startStage() {
  const [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "dual", tools })]);
  const tables = await plane.sql`
    select table_schema, table_name from information_schema.tables
    where table_schema not in ('pg_catalog', 'information_schema') and table_name <> all(${volatile})`;
  const sums = tables.map(
    ({ table_schema, table_name }) => `
      select '${table_name}' as name, sum(hashtextextended(to_jsonb(t)::text, 0))
      from ${table_schema}.${table_name} t`,
  );
  const digest = async () => [
    ...(await plane.sql.unsafe(`${sums.join(" union all ")} order by name`, [], { prepare: true })),
  ];

  let scratch;
  const stage = {
    plane,
    newWorld: async () => furnish(await plane.newOrg(), plane, upstream),

    /** As good as a new world, until the next is asked for. Putting rows back is far cheaper than furnishing. */
    async scratchWorld() {
      if (!scratch) {
        const world = await stage.newWorld();
        await world.org.servers.refreshMCPServerTools(world.values);
        scratch = { world, putBack: await saveRows(plane.sql, world.org.id) };
      }
      await scratch.putBack();
      return { ...scratch.world, values: { ...scratch.world.values } };
    },

    /** A token that may make any call of the RPC. */
    tokenFor(method, world) {
      if (isForEdges(method)) return plane.edgeToken;
      return isForOperators(method) ? plane.adminToken : world.org.token;
    },

    /** Calls an RPC, and checks that any refusal has a documented reason and that reason's code. */
    async call(method, token, request) {
      const reply = await post(plane.url, method, token, request);
      // Every later write would wait for this edge.
      if (method.name === "Sync" && reply.reason === "ok") await plane.sql`delete from edge_leases`;
      if (reply.reason === "ok") return reply;
      const context = `${method.name} ${JSON.stringify(request).slice(0, 300)}: ${reply.text.slice(0, 300)}`;
      expect.soft(reply.body.code, context).toBe(codeToString(errorReasons[reply.reason]?.[0] ?? Code.Unknown));
      expect.soft(reply.body.code, context).not.toMatch(/internal|unknown|unavailable/);
      return reply;
    },

    /** Runs some calls, and checks that no org's data changed. */
    async changingNothing(calls) {
      const before = await digest();
      await calls();
      expect(await digest()).toEqual(before);
    },

    close: () => Promise.all([plane.close(), upstream.close()]),
  };
  return stage;
}
