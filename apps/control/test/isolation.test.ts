import { AuthMode, GrantType, PolicyAction, Transport, UnitRole } from "@teamgate/api";
import { eventually, startUpstream } from "@teamgate/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Database } from "../src/platform/database/database.ts";
import { bearer, outcome, ownedDatabase, startPlane, team } from "./harness.ts";
import { holdCalls, signingSecret } from "./held-world.ts";
import { furnishIdentity, storeConsent } from "./identity-world.ts";
import { ship, spooled } from "./spooled.ts";

// Everything that is not listed here must be a tenant table.
const instanceTables = [
  "edge_leases",
  "edge_tokens",
  "instance",
  "instance_secrets",
  "oauth_artifacts",
  "replicas",
  "root_keys",
  "signing_keys",
  "teamgate_migrations",
];

let plane;
let upstream;
let database;
let one;
let other;
let tenantTables;

async function populate(org, on = plane) {
  const unitId = await org.unit("eng");
  const serverId = await org.server("git", upstream.url, bearer);
  await org.bind(serverId, unitId);
  await org.setSecret(serverId, team(unitId), "s3cret");
  await org.servers.refreshMCPServerTools({ serverId });
  const agent = await org.agent("bot", [unitId], { entries: [{ serverId }] });
  await org.policies.setToolPolicy({ serverId, tool: "write", action: PolicyAction.DENY });
  await org.budgets.setBudget({ serverId, calls: 10, windowSeconds: 60 });
  await org.recordings.setRecording({ serverId, direction: 2 });
  await org.inspections.setDetector({ name: "own", words: ["word"] });
  await org.inspections.setInspection({ serverId, detectors: ["own"], direction: 1, action: 1 });
  await org.overrides.setToolOverride({ serverId, tool: "read", description: "Shaped" });
  await org.suspensions.suspend({ target: { case: "serverId", value: serverId }, tool: "drop", reason: "why" });
  await org.groups.createMCPProxyGroup({ name: "all", serverIds: [serverId] });
  const { member } = await org.members.createMember({ name: "ann", units: [{ unitId, role: UnitRole.MANAGER }] });
  await furnishIdentity(org, { url: upstream.url, secret: "s3cret", unitId, agentId: agent.id });
  await org.identity.setMemberAccount({ memberId: member.id, subject: "ann" });
  await storeConsent(org.databaseUrl, org.id, member.id);
  await org.signIn(member.id);
  // No RPC makes one in an org that has a provider.
  await org.write((sql) => sql`insert into sign_in_links values (${org.id}, ${member.id}, ${member.id}, now())`);
  // The upstream takes no events, so they stay queued.
  await org.heldCalls.setWebhook({ url: upstream.url, signingSecret });
  const sources = [{ label: 1, serverName: "git", tool: "read", readAt: { seconds: 1n } }];
  await on.resolver.setMark({ orgId: org.id, agentId: agent.id, markId: agent.id, change: 1, ms: 1000, sources });
  await holdCalls(org, on.resolver, { unitId, serverId, agent });
  await ship(on, [spooled(org.id, { unitId, serverId, arguments: "{}" })]);
  const oauth = { grantType: GrantType.AUTHORIZATION_CODE, issuer: upstream.url };
  const hosted = { serverId: await org.server("hosted", upstream.url, { authMode: AuthMode.OAUTH2, oauth }) };
  await org.bind(hosted.serverId, unitId);
  await org.servers.setMCPServerOAuthClient({ ...hosted, oauthClient: { clientId: "id", clientSecret: "s3cret" } });
  await org.servers.connectMCPServer({ ...hosted, scope: team(unitId) });
  // A grant takes a browser, and its revocation would not stay queued.
  await org.write(
    (sql) => sql`
      insert into revocations (server_id, server_name, url, oauth, set_by, requested_by, key_version, ciphertext, due_at)
      select server_id, '', '', '{}', set_by, set_by, key_version, ciphertext, 'infinity' from credentials`,
  );
  const rest = { transport: Transport.OPENAPI, authMode: AuthMode.NONE, openapi: { url: upstream.url } };
  await org.servers.registerMCPServer({ name: "rest", url: upstream.url, ...rest });
  return { ...org, unitId, serverId, bot: agent };
}

async function unguardedTables(sql) {
  const rows = await sql`
    select relname from pg_class c
    where relkind in ('r', 'p', 'v', 'm') and relnamespace::regnamespace::text not in ('pg_catalog', 'information_schema')
      and not (
        relrowsecurity and relforcerowsecurity
        and exists (select from pg_policies where tablename = relname and roles = '{public}')
        and not exists (
          select from pg_policies where tablename = relname
            and not (qual in ('(org_id = current_org())', '(id = current_org())') and with_check is null)
            and not (roles = '{teamgate_instance}' and cmd = 'SELECT')
        )
      )
    order by relname collate "C"`;
  return rows.map(({ relname }) => relname);
}

beforeAll(async () => {
  [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "dual", tools: ["read", "write"] })]);
  database = new Database(plane.sql);
  one = await populate(await plane.newOrg());
  other = await populate(await plane.newOrg());
  const signed = () =>
    plane.sql`select distinct org_id from audit_checkpoints where org_id in (${one.id}, ${other.id})`;
  await eventually(async () => expect(await signed()).toHaveLength(2));
  const tables = await plane.sql`select tablename from pg_tables where schemaname = 'public'`;
  tenantTables = tables.map(({ tablename }) => tablename).filter((name) => !instanceTables.includes(name));
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

describe("the catalog", () => {
  test("shows forced row-level security on every tenant table", async () => {
    expect(await unguardedTables(plane.sql)).toEqual(instanceTables);
  });

  test.each([
    "create table forgotten (org_id uuid)",
    "alter table rules no force row level security",
    "drop policy tenant on rules",
    "create policy open on rules using (true)",
  ])("gives it away after: %s", async (mistake) => {
    await plane.sql.begin(async (sql) => {
      await sql.unsafe(mistake);
      expect(await unguardedTables(sql)).toHaveLength(instanceTables.length + 1);
      await sql.rollback();
    });
  });

  test("lets the instance's role read these columns of tenant tables, and do nothing else there", async () => {
    const grants = await plane.sql`
      select table_name || ' ' || privilege_type || ' ' || string_agg(column_name, ',' order by column_name) as text
      from information_schema.column_privileges
      where grantee = 'teamgate_instance' and table_name = any(${tenantTables}::text[])
      group by table_name, privilege_type order by table_name`;
    expect(grants.map(({ text }) => text).sort()).toEqual([
      "access_changes SELECT ids,org_id,revision",
      "agent_clients SELECT id,org_id",
      "agent_keys SELECT expires_at,hash,org_id,revoked_at",
      "audit_chains SELECT org_id",
      "catalogs SELECT awaited_until,due_at,id,org_id,server_id",
      "groups SELECT id,org_id",
      "held_calls SELECT expires_at,org_id",
      "member_tokens SELECT expires_at,hash,org_id,revoked_at",
      "org_revisions SELECT org_id,revision,whole_revision",
      "orgs SELECT created_at,forbid_self_approval,id,max_tool_name_length,name",
      "revocations SELECT due_at,org_id",
      "servers SELECT id,org_id",
      "suspensions SELECT org_id",
      "units SELECT id,org_id",
      "webhook_events SELECT due_at,org_id",
    ]);
  });
});

describe("on a superuser's connection", () => {
  test("a query without a filter sees one org alone, in every table", async () => {
    expect((await plane.sql`select current_setting('is_superuser') as is`)[0].is).toBe("on");
    for (const table of tenantTables) {
      const column = table === "orgs" ? "id" : "org_id";
      const rows = await database.read(one.id, (sql) => sql`select distinct ${sql(column)} as org from ${sql(table)}`);
      expect([table, ...rows.map(({ org }) => org)]).toEqual([table, one.id]);
    }
  });

  test("no row can be put in another org, or point into one", async () => {
    const write = (work) => database.write(one.id, work);
    await expect(write((sql) => sql`insert into groups (org_id, name) values (${other.id}, 'x')`)).rejects.toThrow(
      /row-level security/,
    );
    await expect(write((sql) => sql`update rules set unit_id = ${other.unitId}`)).rejects.toThrow(/foreign key/);
    expect((await write((sql) => sql`delete from rules where org_id = ${other.id}`)).count).toBe(0);
  });

  test("a tenant cannot rewrite its audit log or read the instance's secrets", async () => {
    const rewrites = ["audit_events", "audit_calls", "audit_checkpoints"].flatMap((table) => [
      `delete from ${table}`,
      `update ${table} set sequence = 0`,
      `truncate ${table}`,
    ]);
    for (const table of ["audit_callers", "audit_targets"])
      rewrites.push(`delete from ${table}`, `update ${table} set id = 0`);
    rewrites.push("delete from audit_chains");
    const backdating =
      "insert into audit_checkpoints (kind, sequence, line, stored_at) values ('checkpoint', 9, '', 'epoch')";
    for (const query of [...rewrites, backdating, "table edge_tokens"]) {
      await expect(database.write(one.id, (sql) => sql.unsafe(query))).rejects.toThrow(/permission denied/);
    }
  });
});

test("deleting an org leaves nothing of it, and all of the others", async () => {
  const doomed = await populate(await plane.newOrg());
  const confirmName = (await doomed.orgs.getOrg({})).org.name;
  const remove = (fields) => outcome(plane.operator.orgs.deleteOrg({ orgId: doomed.id, confirmName, ...fields }));
  expect(await remove({ confirmName: "another" })).toBe("confirmation_required");
  expect(await remove({ orgId: (await plane.operator.orgs.getOrg({})).org.id })).toBe("last_operator");
  expect(await remove()).toBe("ok");
  for (const table of tenantTables.filter((name) => name !== "org_revisions")) {
    const count = async ({ id }) => (await database.read(id, (sql) => sql`select from ${sql(table)}`)).length;
    expect([table, await count(doomed), (await count(one)) > 0]).toEqual([table, 0, true]);
  }
  expect(await outcome(doomed.orgs.getOrg({}))).toBe("token_invalid");
});

describe("as a database's owner who is no superuser", () => {
  test("everything works with the two roles granted", async () => {
    const { ownerUrl } = await ownedDatabase("in role teamgate_tenant, teamgate_instance");
    const owned = await startPlane({ databaseUrl: ownerUrl });
    const org = await populate(await owned.newOrg(), owned);
    expect((await org.view(org.unitId, org.bot)).members[0].credential.value).toBe("Bearer s3cret");
    await org.servers.updateMCPServer({ serverId: org.serverId, authMode: AuthMode.NONE, confirmReset: true });
    await owned.close();
  });

  test("without them, the start says what to grant", async () => {
    const { ownerUrl } = await ownedDatabase("");
    await expect(startPlane({ databaseUrl: ownerUrl })).rejects.toThrow(/CREATEROLE or be a member/);
  });
});
