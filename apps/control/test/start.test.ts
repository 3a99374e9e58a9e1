import { randomBytes } from "node:crypto";
import { readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { OrgRole } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { createDatabase, dumpDatabase, freePort, startUpstream, tempDir } from "@teamgate/testkit";
import { pino } from "pino";
import postgres from "postgres";
import { describe, expect, test } from "vitest";
import { addRootKey, recoverAdmin } from "../src/index.ts";
import { bearer, outcome, startPlane, team } from "./harness.ts";
import { presentedCall, signingSecret } from "./held-world.ts";
import { ship, spooled } from "./spooled.ts";

const logger = pino({ enabled: false });

async function stoppedPlane(options) {
  const plane = await startPlane(options);
  await plane.close();
  return { dataDir: plane.dataDir, databaseUrl: plane.databaseUrl };
}

test("replicas that start together set the database up once", async () => {
  const shared = { dataDir: await tempDir(), databaseUrl: (await createDatabase()).url };
  const planes = await Promise.all([1, 2, 3, 4].map(() => startPlane(shared)));
  expect(planes.filter(({ firstStart }) => firstStart)).toHaveLength(1);
  for (const plane of planes) expect((await plane.operator.orgs.listOrgs({})).orgs).toHaveLength(1);
  const files = (await readdir(shared.dataDir)).sort();
  expect(files).toEqual(["admin.token", "edge.token", "root.key"]);
  for (const file of files) expect((await stat(join(shared.dataDir, file))).mode & 0o777).toBe(0o600);
  await Promise.all(planes.map((plane) => plane.close()));
});

test("a database from a newer version is refused", async () => {
  const former = await stoppedPlane();
  const sql = postgres(former.databaseUrl);
  await sql`insert into teamgate_migrations select max(version) + 1, 'future' from teamgate_migrations`;
  await sql.end();
  await expect(startPlane(former)).rejects.toThrow(/from a newer Teamgate/);
});

test("migrations are numbered without a gap", async () => {
  const files = (await readdir(new URL("../../../migrations", import.meta.url))).sort();
  expect(files.map((file) => Number.parseInt(file, 10))).toEqual(files.map((_, index) => index + 1));
});

test("a database that cannot be used is named as the cause, and its password is not", async () => {
  for (const [url, message] of [
    [`postgres://me:hunter2@127.0.0.1:${await freePort()}/db`, /Cannot connect to Postgres/],
    ...["#", "/", "?"].map((raw) => [`postgres://me:1${raw}hunter2@127.0.0.1:1/db`, /malformed/]),
    ["me:hunter2@127.0.0.1/db", /must look like/],
  ]) {
    const error = await startPlane({ databaseUrl: url }).catch((it) => it);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("hunter2");
  }
});

describe("the root key", () => {
  test("is never made anew for a database that has one", async () => {
    const former = await stoppedPlane();
    const file = join(former.dataDir, "root.key");
    const text = await readFile(file, "utf8");
    await rm(file);
    await expect(startPlane(former)).rejects.toThrow(/root key is missing/);
    expect(await readdir(former.dataDir)).not.toContain("root.key");
    await addRootKey(file);
    await expect(startPlane(former)).rejects.toThrow(/root key is wrong/);
    await writeFile(file, "# mine\nnot a key\n");
    await expect(startPlane(former)).rejects.toThrow(/Line 2 of .* is not a root key/);
    await writeFile(file, `\uFEFF${text.replaceAll("\n", " \r\n")}\r\n`);
    await stoppedPlane(former);
  });

  test("comes from a variable, in base64 or hex, and then no file is written", async () => {
    const key = randomBytes(32);
    const former = await stoppedPlane({ rootKeys: new Secret(key.toString("base64")) });
    await stoppedPlane({ ...former, rootKeys: new Secret(`${key.toString("hex")}\n`) });
    expect(await readdir(former.dataDir)).not.toContain("root.key");
  });
});

test("a data directory that moves to an empty database keeps the tokens of the old one", async () => {
  const former = await stoppedPlane();
  const token = await readFile(join(former.dataDir, "admin.token"), "utf8");
  await stoppedPlane({ dataDir: former.dataDir });
  const kept = (await readdir(former.dataDir)).find((file) => /^admin\.token\..*\.old$/.test(file));
  expect(await readFile(join(former.dataDir, kept), "utf8")).toBe(token);
});

test("a lost admin token is recovered from the host, for any org, and that is audited", async () => {
  const plane = await startPlane();
  const org = await plane.newOrg();
  await org.member("ann", { orgRole: OrgRole.ADMIN });
  await org.member("bob", {});
  const recover = async (options) => {
    const { tokenFile } = await recoverAdmin({
      dataDir: plane.dataDir,
      databaseUrl: new Secret(plane.databaseUrl),
      logger,
      ...options,
    });
    return plane.as((await readFile(tokenFile, "utf8")).trim());
  };
  await rm(plane.adminTokenFile);
  expect((await (await recover({})).members.whoAmI({})).member).toMatchObject({ name: "admin", operator: true });
  const ann = await recover({ orgId: org.id, memberName: "ann" });
  expect(await ann.members.whoAmI({})).toMatchObject({ org: { id: org.id }, member: { name: "ann", operator: false } });
  expect((await ann.audit.listAuditEvents({})).events[0]).toMatchObject({
    action: "RecoverAdmin",
    actor: { name: "host" },
  });
  await expect(recover({ orgId: org.id, memberName: "bob" })).rejects.toThrow(/no admin of that name/);
  await plane.close();
});

test("a recovery where Teamgate has never run leaves the place empty, so that a restore still takes it", async () => {
  const [dataDir, { url }] = await Promise.all([tempDir(), createDatabase()]);
  for (const databaseUrl of [undefined, new Secret(url)]) {
    await expect(recoverAdmin({ dataDir, databaseUrl, logger })).rejects.toThrow(/has never run/);
  }
  expect(await readdir(dataDir)).toEqual([]);
  expect(await dumpDatabase(url)).not.toContain("CREATE TABLE");
});

test("the embedded database serves many requests at once, isolates orgs, and keeps it all", async () => {
  const upstream = await startUpstream({ era: "dual", tools: ["read"] });
  const plane = await startPlane({ embedded: true });
  const setUp = async (secret) => {
    const org = await plane.newOrg();
    const unitId = await org.unit("eng");
    const serverId = await org.server("git", upstream.url, bearer);
    await org.bind(serverId, unitId);
    await org.setSecret(serverId, team(unitId), secret);
    await org.servers.refreshMCPServerTools({ serverId });
    expect(await outcome(org.unit("eng"))).toBe("name_taken");
    return { org, unitId, serverId, secret, agent: await org.agent("bot", [unitId]) };
  };
  const orgs = await Promise.all(["a", "b", "c"].map(setUp));
  expect(await outcome(orgs[0].org.orgs.getUnit({ unitId: orgs[1].unitId }))).toBe("not_found");
  await expect(recoverAdmin({ dataDir: plane.dataDir, logger })).rejects.toThrow(/in use by another/);
  const { heldCalls, audit, id: orgId } = orgs[0].org;
  const batch = Array.from({ length: 20 }, () => spooled(orgId, { serverId: orgs[0].serverId }));
  expect(await ship(plane, batch.slice(5))).toMatchObject({ stored: 15 });
  expect(await ship(plane, batch)).toMatchObject({ stored: 5, duplicates: 15 });
  expect((await audit.listCallRecords({})).records).toHaveLength(20);
  expect((await audit.getCallOverview({})).topTools).toMatchObject([{ name: "read", calls: 20n }]);
  await heldCalls.setWebhook({ url: upstream.url, signingSecret });
  const call = (await presentedCall(orgs[0].org, plane.resolver, orgs[0]))();
  const heldCallId = (await plane.resolver.holdCall({ call })).heldCall.id;
  await heldCalls.approveHeldCall({ heldCallId });
  await expect.poll(async () => (await heldCalls.getWebhook({})).attemptedAt).toBeTruthy();
  const fingerprint = await addRootKey(join(plane.dataDir, "root.key"));
  expect((await plane.operator.instance.rotateRootKey({ fingerprint })).resealedSecrets).toBe(5);
  await plane.close();

  const again = await startPlane({ embedded: true, dataDir: plane.dataDir });
  for (const { org, unitId, secret, agent } of orgs) {
    expect((await org.view(unitId, agent, again.resolver)).members).toMatchObject([
      { credential: { value: `Bearer ${secret}` }, tools: [{ exposedName: "git__read" }] },
    ]);
  }
  const claim = { heldCallId, ticket: "1".repeat(32) };
  expect((await again.resolver.claimHeldCall({ call, claim, requestId: heldCallId })).approvedArguments).toBe("{}");
  await Promise.all([again.close(), upstream.close()]);
});

test("a plane that refuses client documents offers registration alone", async () => {
  const { url } = await startPlane({ refusesClientDocuments: true });
  const metadata = await (await fetch(`${url}/.well-known/oauth-authorization-server`)).json();
  expect(metadata).toHaveProperty("registration_endpoint");
  expect(metadata).not.toHaveProperty("client_id_metadata_document_supported");
});
