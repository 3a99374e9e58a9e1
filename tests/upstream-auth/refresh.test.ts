import { hash } from "node:crypto";
import { eventually } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { signIn } from "./browser.ts";
import { holdRequests, modes, startPlane, startStage } from "./stage.ts";

let stage;
let replica;
const startReplica = () => startPlane({ dataDir: stage.plane.dataDir, databaseUrl: stage.plane.databaseUrl });
beforeAll(async () => {
  stage = await startStage();
  replica = await startReplica();
});
afterAll(() => Promise.all([stage.close(), replica.close()]));

/** A connected server whose authorization server ends the grant when a refresh token is used twice. */
async function connected() {
  const it = await stage.scene(modes.authorizationCode);
  const ann = await signIn(it.org, "ann", { manages: [it.unitId] });
  await ann.connect(it);
  return Object.assign(it, {
    ann,
    first: (await it.mint()).value.value,
    replace: (token, { resolver } = stage.plane) => it.mint({ resolver, refusedDigest: hash("sha256", token) }),
    refreshes: () => it.authority.requests.slice(1).map(({ error }) => error ?? "ok"),
    claim: (until) => stage.plane.sql`update credentials set claimed_until = ${until} where server_id = ${it.serverId}`,
  });
}

test("replicas that race use each refresh token once, and hold no transaction meanwhile", async () => {
  const it = await connected();
  let token = it.first;
  for (let round = 0; round < 3; round++) {
    const held = holdRequests(it.authority);
    const racing = [stage.plane, replica, replica, stage.plane].map((plane) => it.replace(token, plane));
    await held.arrived;
    await it.org.unit(`unit ${round}`);
    held.release();
    const tokens = new Set((await Promise.all(racing)).map(({ value }) => value.value));
    expect(tokens.size).toBe(1);
    [token] = tokens;
    expect(it.authority.tokens.inspect(token)).toBeDefined();
  }
  expect(it.refreshes()).toEqual(["ok", "ok", "ok"]);
});

test("a replica that is stopped in mid-refresh stores the new refresh token first", async () => {
  const it = await connected();
  const leaving = await startReplica();
  const held = holdRequests(it.authority);
  const asked = it.replace(it.first, leaving).catch(() => undefined);
  await held.arrived;
  const closed = leaving.close();
  held.release();
  await Promise.all([asked, closed]);
  const second = (await it.replace(it.first)).value.value;
  expect((await it.replace(second)).case).toBe("token");
  expect(it.refreshes()).toEqual(["ok", "ok"]);
});

test("a refresh that the database refuses at first is stored later", async () => {
  const it = await connected();
  const { sql, logs } = stage.plane;
  await sql`alter table credentials add constraint away check (refreshes = 0) not valid`;
  const asked = it.replace(it.first);
  await eventually(() => expect(logs.join()).toContain("cannot store the refresh"));
  await sql`alter table credentials drop constraint away`;
  expect((await it.replace((await asked).value.value, replica)).case).toBe("token");
  expect(it.refreshes()).toEqual(["ok", "ok"]);
});

test("the claim of a replica that died before it asked is waited out, and the grant goes on", async () => {
  const it = await connected();
  await it.claim(new Date(Date.now() + 3_600_000));
  const asked = it.replace(it.first);
  expect((await it.mint({ resolver: replica.resolver })).value.value).toBe(it.first);
  expect(it.refreshes()).toEqual([]);
  await it.claim(new Date(0));
  expect((await asked).case).toBe("token");
  expect(it.refreshes()).toEqual(["ok"]);
});

test("after a lost answer, the refresh token is not shown again while the access token is good", async () => {
  const it = await connected();
  it.authority.intercept = async (answer) => (await answer()) && new Response(null, { status: 504 });
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: Date.now() + 2_800_000 });
  try {
    for (const { resolver } of [stage.plane, replica, replica]) {
      expect((await it.mint({ resolver })).value.value).toBe(it.first);
    }
    expect(it.refreshes()).toEqual(["ok"]);
    expect(it.authority.tokens.inspect(it.first)).toBeDefined();
  } finally {
    vi.useRealTimers();
  }
});

test("a refresh that ends after a new connection does not overwrite it", async () => {
  const it = await connected();
  const held = holdRequests(it.authority);
  const asked = it.replace(it.first);
  await held.arrived;
  it.authority.intercept = undefined;
  await it.ann.connect(it);
  held.release();
  await asked;
  const { value } = (await it.mint({ resolver: replica.resolver })).value;
  expect(it.authority.tokens.inspect(value).clientId).toBe("registered-2");
});

test("a grant that has ended is reported, asked about once, and mended by connecting again", async () => {
  const it = await connected();
  const { call } = await it.ready();
  it.authority.tokens.endGrants();
  await expect(call()).rejects.toThrow(/"crm".*must connect the server again/);
  expect((await it.replace(it.first, replica)).case).toBe("failure");
  await it.refresh();
  expect(it.refreshes()).toEqual(["invalid_grant"]);
  const kinds = async () => (await it.org.entitlements.listFindings({})).findings.map(({ kind }) => kind);
  expect(await kinds()).toContain("grant_ended");

  await it.ann.connect(it);
  await call();
  expect(await kinds()).not.toContain("grant_ended");
});

test("a grant that expired without a refresh token is reported, though nobody has called since", async () => {
  const it = await stage.scene(modes.authorizationCode, { authority: { refreshes: false } });
  await (await signIn(it.org, "ann", { manages: [it.unitId] })).connect(it);
  const renewable = await connected();
  const findings = async ({ org }) =>
    (await org.entitlements.listFindings({})).findings.filter(({ kind }) => kind !== "tools_unlabelled");
  expect(await findings(it)).toEqual([]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 7_200_000 });
  try {
    expect(await findings(it)).toMatchObject([{ kind: "grant_ended", message: expect.stringMatching(/no refresh/) }]);
    expect(await findings(renewable)).toEqual([]);
  } finally {
    vi.useRealTimers();
  }
});
