import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { Secret } from "@teamgate/secret";
import { createDatabase, dumpDatabase, startUpstream, tempDir } from "@teamgate/testkit";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { addRootKey, backUp, restore } from "../src/index.ts";
import { applyMigrations, listMigrations } from "../src/platform/database/migrate.ts";
import { connectDatabase } from "../src/platform/database/open.ts";
import { dump } from "../src/workflows/backup/dump.ts";
import { encodeBackup } from "../src/workflows/backup/format.ts";
import { bearer, ownedDatabase, startPlane, team } from "./harness.ts";
import { furnishIdentity, storeConsent } from "./identity-world.ts";

const awkward = 'a "b" \\N \\ \t\r\n \u2028 {x,y} NULL é 😀';

function connect(url) {
  const sql = postgres(url, { max: 1, onnotice() {} });
  onTestFinished(() => sql.end());
  return sql;
}

/** The schema, rows and sequences by pg_dump, apart from what a restore is meant to change. */
async function contentsOf(url) {
  const text = (await dumpDatabase(url)).replace(/^COPY public\.(instance|edge_leases|replicas) .*?^\\\.$/gms, "");
  return text
    .replace(/owner_\w+|^\\(un)?restrict .*/gm, "")
    .split("\n")
    .sort();
}

const newFile = async () => join(await tempDir(), "backup.gz");

let source;
let plane;
let upstream;
let file;
let original;

beforeAll(async () => {
  [source, upstream, file] = await Promise.all([
    ownedDatabase(),
    startUpstream({ era: "dual", tools: ["read"] }),
    newFile(),
  ]);
  plane = await startPlane({ databaseUrl: source.ownerUrl });
  for (const org of [await plane.newOrg(), await plane.newOrg()]) {
    const unitId = await org.unit("child", await org.unit("parent"));
    const serverId = await org.server("git", upstream.url, bearer);
    await org.bind(serverId, unitId);
    await org.setSecret(serverId, team(unitId), "the-upstream-secret");
    await org.servers.refreshMCPServerTools({ serverId });
    await org.overrides.setToolOverride({ serverId, unitId, tool: "read", fixedArgumentsJson: '{"n":1.50}' });
    const { id: agentId } = await org.agent("bot", [unitId], { entries: [{ serverId }] });
    await furnishIdentity(org, { url: upstream.url, secret: "the-upstream-secret", unitId, agentId });
    await storeConsent(source.url, org.id, (await org.members.whoAmI({})).member.id);
  }
  // The signing key is made for this.
  await (await fetch(`${plane.url}/.well-known/jwks.json`)).json();
  await plane.close();
  const sql = postgres(source.url, { max: 1 });
  await sql`update servers set description = ${awkward}`;
  await sql`update catalogs set warnings = ${[awkward, "", "x".repeat(300_000)]}::text[]`;
  // The row of an org that is gone, and a parent that now comes after its child.
  await sql`insert into org_revisions values (gen_random_uuid(), 1)`;
  await sql`update units set name = name where parent_id is null`;
  await sql`insert into groups (org_id, name) select id, 'group ' || n from (select id from orgs limit 1) org, generate_series(1, 2001) n`;
  await sql.end();
  await backUp({ file, dataDir: plane.dataDir, databaseUrl: new Secret(source.ownerUrl) });
  original = gunzipSync(await readFile(file)).toString();
});
afterAll(() => upstream.close());

const restoreTo = (url, options) => restore({ file, dataDir: plane.dataDir, databaseUrl: new Secret(url), ...options });

test("an owner whom row-level security binds backs up and restores every row and sequence", async () => {
  const target = await ownedDatabase();
  await restoreTo(target.ownerUrl);
  expect(await contentsOf(target.url)).toEqual(await contentsOf(source.url));

  const [[before], [after]] = await Promise.all(
    [source, target].map(({ url }) => connect(url)`select * from instance`),
  );
  expect(after).toMatchObject({ home: before.home, last_revision: before.last_revision });
  expect(after.epoch).not.toBe(before.epoch);
  await expect(restoreTo(target.ownerUrl)).rejects.toThrow(/not empty/);
});

test("the file is private, holds neither the root key nor a secret, and is never written over", async () => {
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const key = (await readFile(join(plane.dataDir, "root.key"), "utf8")).trim().split("\n").at(-1);
  for (const secret of [
    Buffer.from(key, "base64"),
    Buffer.from("the-upstream-secret"),
    Buffer.from(plane.adminToken),
  ]) {
    for (const form of ["utf8", "hex", "base64"]) expect(original.includes(secret.toString(form))).toBe(false);
  }
  await expect(backUp({ file, dataDir: plane.dataDir })).rejects.toThrow(/already exists/);
});

test("it is one snapshot, whatever is written meanwhile", async () => {
  const target = await createDatabase();
  await restoreTo(target.url);
  const { pool, close } = await connectDatabase("", new Secret(target.url));
  onTestFinished(close);
  const chunks = [];
  await dump(pool, async (bytes) => {
    await connect(target.url)`update units set path = 'written meanwhile'`;
    await pipeline(bytes, async (all) => void chunks.push(...(await all.toArray())));
  });
  expect(gunzipSync(Buffer.concat(chunks)).toString()).toMatch(/parent\/child/);
  expect(gunzipSync(Buffer.concat(chunks)).includes("written meanwhile")).toBe(false);
});

test.each([
  ["whose orgs nothing ties down", "org_id uuid not null", "using (org_id = current_org())"],
  ["tied by a key that may be null", "org_id uuid references orgs", "using (org_id = current_org())"],
  ["with another policy", "org_id uuid not null references orgs", "using (org_id = current_org() and random() < 1)"],
])("a table %s stops an owner's backup, and not a superuser's", async (_, column, policy) => {
  const owner = connect(source.ownerUrl);
  await owner
    .unsafe(`create table odd (${column}); create policy tenant on odd ${policy};
      alter table odd enable row level security, force row level security`)
    .simple();
  onTestFinished(() => owner`drop table odd`);
  const options = { file: await newFile(), dataDir: plane.dataDir };
  await expect(backUp({ ...options, databaseUrl: new Secret(source.ownerUrl) })).rejects.toThrow(/hide rows of .* odd/);
  expect(await readdir(dirname(options.file))).toEqual([]);
  await backUp({ ...options, databaseUrl: new Secret(source.url) });
  await expect(restoreTo((await createDatabase()).url, options)).rejects.toThrow(/differ in "odd"/);
});

describe("a restore changes nothing", () => {
  /** The backup with an edit, under a checksum that fits. */
  async function resealed(edit) {
    const [manifest, ...rows] = edit(original).trimEnd().split("\n").slice(0, -1);
    return Buffer.concat(await encodeBackup(JSON.parse(manifest), [rows]).toArray());
  }

  test.each([
    ["a cut file", async () => (await readFile(file)).subarray(0, -20), /damaged or cut short/],
    [
      "a file without its last line",
      () => gzipSync(original.slice(0, original.lastIndexOf("{"))),
      /its end is missing/,
    ],
    ["an edited row", () => gzipSync(original.replace('"bot"', '"bit"')), /checksum is wrong/],
    ["two backups in one file", () => gzipSync(original + original), /after its end/],
    ["an unpacked file", () => original, /not a Teamgate backup/],
    ["some other gzipped file", () => gzipSync("hello\n"), /not a Teamgate backup/],
    ["another file, without reading to its cut end", () => gzipSync("x".repeat(1e6)).subarray(0, -8), /not a Teamgate/],
    ["an empty file", () => "", /cut short|not a Teamgate backup/],
    ["a newer format", () => resealed((text) => text.replace('"version":1', '"version":2')), /newer Teamgate/],
    ["a newer schema", () => resealed((text) => text.replace('"schemaVersion":', "$&99")), /newer Teamgate/],
    [
      "rows that break a key",
      () => resealed((text) => text.replace(/\[".{8}(-.*"bot")/, '["00000000$1')),
      /foreign key/,
    ],
  ])("given %s", async (_, make, message) => {
    const [target, bad] = await Promise.all([createDatabase(), newFile()]);
    await writeFile(bad, await make());
    await expect(restoreTo(target.url, { file: bad })).rejects.toThrow(message);
    expect(await connect(target.url)`select from pg_tables where schemaname = 'public'`).toHaveLength(0);
  });

  test("given no root key, or the wrong one", async () => {
    const [target, dataDir] = await Promise.all([createDatabase(), tempDir()]);
    await expect(restoreTo(target.url, { dataDir })).rejects.toThrow(/sealed under the root key/);
    await addRootKey(join(dataDir, "root.key"));
    await expect(restoreTo(target.url, { dataDir })).rejects.toThrow(/sealed under the root key/);
    await restoreTo(target.url, { checkOnly: true });
    expect(await connect(target.url)`select from pg_tables where schemaname = 'public'`).toHaveLength(0);
  });
});

test("an older schema is backed up as it is, and restored through the migrations", async () => {
  const [old, target, file] = await Promise.all([createDatabase(), createDatabase(), newFile()]);
  await connect(old.url).begin(async (sql) => {
    await applyMigrations(sql, 2);
    await sql`insert into orgs (id, name) values (gen_random_uuid(), 'elder')`;
    await sql`insert into instance (home) select id from orgs`;
  });
  expect((await backUp({ file, dataDir: "", databaseUrl: new Secret(old.url) })).schemaVersion).toBe(2);
  await restoreTo(target.url, { file });
  const sql = connect(target.url);
  expect(await sql`select name from orgs join instance on home = id`).toEqual([{ name: "elder" }]);
  expect(await sql`select from teamgate_migrations`).toHaveLength((await listMigrations()).length);
});
