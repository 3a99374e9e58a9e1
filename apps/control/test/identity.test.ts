import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { RouteKind, Screening, UnitRole } from "@teamgate/api";
import { createEgress, loopbackNetworks } from "@teamgate/egress";
import { Secret } from "@teamgate/secret";
import { Visitor } from "@teamgate/testkit";
import { startIdentityProvider } from "@teamgate/testkit/identity-provider";
import { decodeJwt } from "jose";
import { pino } from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { Verifier } from "../src/auth/agent-tokens/verifier.ts";
import { clearArtifacts, maxUnused } from "../src/auth/authorization-server/artifacts.ts";
import { storageFor } from "../src/auth/authorization-server/storage.ts";
import { personSubject, SignInExpiredError } from "../src/auth/sign-in/person-subject.ts";
import { ProviderClients } from "../src/auth/sign-in/provider-clients.ts";
import { Signer } from "../src/auth/signing/signer.ts";
import { addRootKey, defaultControlSettings } from "../src/index.ts";
import { Database } from "../src/platform/database/database.ts";
import { connectDatabase } from "../src/platform/database/open.ts";
import { createSignals } from "../src/platform/database/signals.ts";
import { Keyring } from "../src/platform/vault/keyring.ts";
import { Vault } from "../src/platform/vault/vault.ts";
import { kinds } from "../src/store/kinds/kinds.ts";
import { startPlane } from "./harness.ts";

// Two replicas behind a load balancer, which serves them under a path.
const publicUrl = "https://gate.example/control";
const edgeUrl = "https://mcp.example";
const egress = createEgress({ allowNetworks: loopbackNetworks });
let planes;
let connection;
let org;
let unitId;
let idp;
let sent = 0;

/** The parts of one more replica, to call directly. */
async function replica() {
  const [database, vault] = [
    new Database(connection.pool),
    new Vault(new Keyring(join(planes[0].dataDir, "root.key"))),
  ];
  return {
    database,
    vault,
    egress,
    logger: pino({ level: "silent" }),
    settings: defaultControlSettings,
    signals: await createSignals({}, "", AbortSignal.abort()),
    stopping: new AbortController().signal,
    publicUrl: () => publicUrl,
    signer: new Signer(database, vault, () => publicUrl),
    providers: new ProviderClients(egress),
    auditSigner: { notice() {} },
    kinds,
  };
}

beforeAll(async () => {
  const first = await startPlane({ publicUrl, trustedProxies: ["127.0.0.0/8"] });
  planes = [first, await startPlane({ publicUrl, dataDir: first.dataDir, databaseUrl: first.databaseUrl })];
  const direct = fetch;
  vi.stubGlobal("fetch", (url, init) => direct(String(url).replace(publicUrl, planes[sent++ % 2].url), init));
  connection = await connectDatabase(first.dataDir, new Secret(first.databaseUrl));

  const edgeId = randomUUID();
  await first.resolver.sync({ edgeId, url: edgeUrl });
  await first.resolver.releaseLease({ edgeId });
  org = await first.newOrg();
  unitId = await org.unit("eng");
  // ID tokens this short are never current, until the test lengthens them.
  const settings = { redirectUris: [(await org.identity.getIdentityProvider({})).redirectUri], idTokenLifetimeS: 20 };
  idp = Object.assign(await startIdentityProvider(settings), { settings });
  await org.identity.setIdentityProvider({ ...idp });
  await org.identity.setGroupMapping({ group: "*", role: { case: "unit", value: { unitId, role: UnitRole.MEMBER } } });
});

afterAll(async () => {
  vi.unstubAllGlobals();
  await Promise.all([...planes, idp, connection, egress].map((it) => it.close()));
});

async function signIn(subject, url = `${publicUrl}/sign-in?org=${org.id}`) {
  idp.accounts.set(subject, {});
  const page = await (await new Visitor(new URL(publicUrl).origin, idp.issuer).open(url)).submit({ subject });
  return { page, agentId: (await org.members.listMembers({ name: subject })).members[0].agentId };
}

async function post(path, body, headers) {
  return (await fetch(publicUrl + path, { method: "POST", body, headers })).json();
}

test("every step of a flow can go to another replica, and all URLs are the public ones", async () => {
  const metadata = await (await fetch(`${publicUrl}/.well-known/oauth-authorization-server/control`)).json();
  expect(metadata).toMatchObject({
    issuer: publicUrl,
    token_endpoint: `${publicUrl}/oauth/token`,
    jwks_uri: `${publicUrl}/.well-known/jwks.json`,
  });
  const redirect_uri = "http://127.0.0.1:9/";
  const registration = JSON.stringify({ redirect_uris: [redirect_uri], token_endpoint_auth_method: "none" });
  const { client_id } = await post("/oauth/register", registration, { "content-type": "application/json" });
  // The example of RFC 7636, appendix B.
  const [code_verifier, code_challenge] = [
    "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk",
    "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM",
  ];
  const query = { client_id, redirect_uri, code_challenge, code_challenge_method: "S256", response_type: "code" };
  const resource = `${edgeUrl}/mcp/team/${unitId}`;
  const { page, agentId } = await signIn(
    "ann",
    `${metadata.authorization_endpoint}?${new URLSearchParams({ ...query, resource })}`,
  );
  const code = (await page.submit({ answer: "allow" })).url.searchParams.get("code");
  const { access_token } = await post(
    "/oauth/token",
    new URLSearchParams({ client_id, code, code_verifier, grant_type: "authorization_code" }),
  );

  const request = { agentToken: access_token, route: { kind: RouteKind.TEAM, id: unitId } };
  for (const { resolver } of planes)
    expect((await resolver.screenLookups({ tokens: [request] })).tokens).toEqual([Screening.GOOD]);

  // Its own claims, signed by the same key for another purpose; and the token itself, an hour later.
  const parts = await replica();
  const claims = decodeJwt(access_token);
  const other = await parts.signer.sign(claims, { audience: resource, subject: claims.sub, lifetimeS: 60 });
  const verifier = new Verifier(parts);
  const find = await verifier.finder(access_token, request.route);
  expect(await parts.database.read(org.id, find)).toMatchObject({ agentId });
  const isProven = async (token) => (await verifier.prove(token, request.route, 0n)) !== undefined;
  expect([await isProven(access_token), await isProven(other.reveal())]).toEqual([true, false]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 3_601_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await isProven(access_token)).toBe(false);
});

test("a flood of junk JWTs does not grow into a flood of queries", async () => {
  const parts = await replica();
  const verifier = new Verifier(parts);
  const junk = await Promise.all(
    Array.from({ length: 200 }, (_, n) => idp.sign({ iss: n % 2 ? publicUrl : idp.issuer })),
  );
  const [reads, before] = [vi.spyOn(parts.database, "readInstance"), idp.requests.length];
  const answers = await Promise.all(junk.map((jwt) => verifier.prove(jwt, { kind: RouteKind.TEAM, id: unitId }, 0n)));
  expect(answers.filter(Boolean)).toEqual([]);
  expect([reads.mock.calls.length, idp.requests.length - before]).toEqual([2, 0]);
});

test("a person's ID token is refreshed once when replicas race, also after a new root key", async () => {
  const { agentId } = await signIn("bob");
  await planes[0].operator.instance.rotateRootKey({
    fingerprint: await addRootKey(join(planes[0].dataDir, "root.key")),
  });
  const versions = await planes[0].sql`
    select key_version from identity_providers union select key_version from member_accounts
    union select key_version from instance_secrets`;
  expect([...versions]).toEqual([{ key_version: 2 }]);

  const replicas = [await replica(), await replica()];
  await expect(personSubject(replicas[0], org.id, agentId)).rejects.toThrow(SignInExpiredError);
  idp.settings.idTokenLifetimeS = 600;
  const before = idp.requests.length;
  const subjects = await Promise.all([...replicas, ...replicas].map((it) => personSubject(it, org.id, agentId)));
  expect(new Set(subjects.map(({ idToken }) => idToken.reveal())).size).toBe(1);
  expect(decodeJwt(subjects[0].idToken.reveal())).toMatchObject({ sub: "bob", aud: idp.clientId });
  expect(idp.requests.slice(before).filter((path) => path === "/token")).toHaveLength(1);
  expect(await personSubject(replicas[0], org.id, (await org.agent("bot", [unitId])).id)).toBeUndefined();
});

test("what strangers have stored is bounded, and pushes out no assertion of an agent", async () => {
  const [{ sql }] = planes;
  const parts = await replica();
  const assertions = storageFor(parts, "ReplayDetection");
  await assertions.upsert("of an agent", { iss: randomUUID() }, 600);
  await assertions.upsert("of a stranger", { iss: `reg-${randomUUID()}` }, 600);
  const models = ["Client", "Interaction", "ReplayDetection"];
  await sql`
    insert into oauth_artifacts (model, hash, payload, expires_at)
    select model, n, '{}', now() + interval '1 hour' from unnest(${models}::text[]) model, generate_series(0, ${maxUnused}::int) n`;
  await storageFor(parts, "Client").upsert("reg-newest", {});
  await parts.database.writeInstance(clearArtifacts);
  for (const model of models) {
    expect(await sql`select from oauth_artifacts where model = ${model} and not used`).toHaveLength(maxUnused);
  }
  expect(await assertions.find("of an agent")).toBeDefined();
  expect(await assertions.find("of a stranger")).toBeUndefined();
});

test("registration is throttled by the address that a trusted proxy names, and by no other header", async () => {
  const preflight = async ({ url }, address) =>
    (await fetch(`${url}/oauth/register`, { method: "OPTIONS", headers: { "x-forwarded-for": address } })).status;
  for (const plane of planes) {
    const statuses = await Promise.all(Array.from({ length: 70 }, () => preflight(plane, "192.0.2.1")));
    expect(new Set(statuses)).toEqual(new Set([204, 429]));
  }
  expect([await preflight(planes[0], "192.0.2.2"), await preflight(planes[1], "192.0.2.2")]).toEqual([204, 429]);
});
