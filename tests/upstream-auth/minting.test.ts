import { hash } from "node:crypto";
import { AuthMode, ClientAuth, GrantType, PolicyAction } from "@teamgate/api";
import { dumpDatabase, eventually } from "@teamgate/testkit";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { expectGolden, readable } from "./golden.ts";
import { client, holdRequests, modes, outcome, startStage, team } from "./stage.ts";

let stage;
beforeAll(async () => {
  stage = await startStage();
});
afterAll(() => stage.close());

const scene = (settings) => stage.scene(modes.clientCredentials, settings);

test.each([
  ["client-credentials", modes.clientCredentials, { scopes: ["read", "write"] }],
  ["client-credentials-basic", modes.clientCredentials, { audience: "crm-api", clientAuth: ClientAuth.BASIC }],
  ["token-exchange", modes.tokenExchange, { scopes: ["read"] }],
  ["xaa-service", modes.xaa, { scopes: ["read"] }],
])("%s: one token request serves discovery and many calls", async (name, mode, oauth) => {
  const it = await stage.scene(mode, { oauth, authority: { path: "/oauth" } });
  const { call } = await it.ready();
  await Promise.all(Array.from({ length: 10 }, () => call()));
  expect(it.upstream.calls).toHaveLength(10);
  expect(it.lastCaller().clientId).toBe(client.clientId);
  await expectGolden(name, it.authority.requests.map(readable), it, { CONTROL: stage.plane.url });
  expect(JSON.stringify([it.upstream.requests, it.authority.requests])).not.toContain(it.agent.apiKey);
});

test("a token endpoint that takes only HTTP Basic is found out once", async () => {
  const it = await scene({ authority: { methods: ["client_secret_basic"] } });
  const { call } = await it.ready();
  it.authority.tokens.revokeAccessTokens();
  await call();
  expect(it.authority.requests.map(({ error }) => error)).toEqual(["invalid_client", undefined, undefined]);
});

describe.each(["modern", "legacy"])("after a 401 from a %s server", (era) => {
  test("one new token serves all the calls that were refused, and each runs once", async () => {
    const it = await scene({ era });
    const { call } = await it.ready();
    // The first time, a legacy server refuses the handshake.
    for (const round of [1, 2]) {
      it.authority.tokens.revokeAccessTokens();
      await Promise.all(Array.from({ length: 5 }, () => call()));
      expect([it.authority.requests.length, it.upstream.calls.length]).toEqual([1 + round, 5 * round]);
    }
  });

  test("a second one fails the call clearly, and new tokens are rationed", async () => {
    const it = await scene({ era });
    const { call } = await it.ready();
    await call();
    it.accepting = false;
    const refusal = {
      message: expect.stringContaining('"crm" refused a new access token too'),
      data: { reason: "upstream_unauthorized" },
    };
    for (const mints of [2, 3]) {
      await expect(call()).rejects.toMatchObject(refusal);
      expect(it.authority.requests).toHaveLength(mints);
    }
    for (let n = 0; n < 15; n++) await expect(call()).rejects.toMatchObject(refusal);
    expect(it.authority.requests.length).toBeLessThan(13);
    it.accepting = true;
    await call();
  });
});

test("a token is renewed before it expires, while calls go on with the old one", async () => {
  const it = await scene();
  const { call } = await it.ready();
  await call();
  const held = holdRequests(it.authority);
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: Date.now() + 2_800_000 });
  try {
    // The jump ends the edge's lease too, until its next sync.
    await eventually(() => call());
    await held.arrived;
    await call();
    expect(new Set(it.upstream.calls.map(({ secret }) => secret)).size).toBe(1);
    held.release();
    await eventually(async () => {
      await call();
      expect(it.upstream.calls.at(-1).secret).toBe(it.authority.tokens.issued[1]);
    });
    expect(it.authority.requests).toHaveLength(2);
  } finally {
    vi.useRealTimers();
  }
});

test("a new credential, or new scopes, take effect with the next call", async () => {
  const it = await scene();
  const { call } = await it.ready();
  await call();
  it.authority.tokens.clients.set("next", { secret: "next secret" });
  await it.setClient(team(it.unitId), { clientId: "next", clientSecret: "next secret\r\n" });
  await call();
  expect(it.lastCaller().clientId).toBe("next");
  const oauth = { tokenUrl: it.authority.tokenUrl, grantType: GrantType.CLIENT_CREDENTIALS, scopes: ["less"] };
  await it.org.servers.updateMCPServer({ serverId: it.serverId, oauth });
  await call();
  expect(it.authority.requests.at(-1).form.scope).toBe("less");
  expect(it.upstream.calls.at(-1).secret).toBe(it.authority.tokens.issued.at(-1));
  const exchange = { serverId: it.serverId, oauth: { ...oauth, grantType: GrantType.TOKEN_EXCHANGE } };
  expect(await outcome(it.org.servers.updateMCPServer(exchange))).toBe("confirmation_required");
});

test("a call whose tool is denied while it waits for a token is never sent", async () => {
  const it = await scene();
  const { call } = await it.ready();
  it.authority.tokens.revokeAccessTokens();
  const held = holdRequests(it.authority);
  const waiting = call("write").catch((error) => error);
  await held.arrived;
  await it.org.policies.setToolPolicy({ serverId: it.serverId, tool: "write", action: PolicyAction.DENY });
  held.release();
  expect((await waiting).data.reason).toBe("denied_by_policy");
  expect(it.upstream.calls).toEqual([]);
});

test("a hung token endpoint delays no other server", async () => {
  const [hung, healthy] = [await scene(), await scene()];
  const [one, other] = [await hung.ready(), await healthy.ready()];
  for (const it of [hung, healthy]) it.authority.tokens.revokeAccessTokens();
  const held = holdRequests(hung.authority);
  const waiting = one.call();
  await held.arrived;
  await other.call();
  held.release();
  await waiting;
  expect([hung.upstream.calls.length, healthy.upstream.calls.length]).toEqual([1, 1]);
});

test("a refused client fails calls with the cause, is not hammered, and its secret shows nowhere", async () => {
  const it = await scene({ oauth: { clientAuth: ClientAuth.POST } });
  const { call } = await it.ready();
  it.authority.tokens.revokeAccessTokens();
  it.authority.tokens.clients.clear();
  const errors = [];
  for (let n = 0; n < 30; n++) errors.push(await call().catch((error) => error));
  for (const { message, data } of errors) {
    expect(message).toMatch(/access token for the server "crm".*invalid_client/);
    expect(data).toMatchObject({ reason: "upstream_token_failed", server: "crm" });
  }
  expect(it.authority.requests.length).toBeLessThan(10);
  const { failures } = await it.refresh();
  expect(failures[0].error).toMatch(/invalid_client.*with secret \[redacted\]/);
  const written = JSON.stringify([
    errors,
    failures[0].error,
    stage.plane.logs,
    await dumpDatabase(stage.plane.databaseUrl),
  ]);
  for (const secret of [client.clientSecret, ...it.authority.tokens.issued]) expect(written).not.toContain(secret);

  it.authority.tokens.clients.set(client.clientId, { secret: client.clientSecret });
  await eventually(() => call());
});

test("an outage that several agents meet pauses the requests for all of them", async () => {
  const it = await stage.scene(modes.tokenExchange);
  const agents = await Promise.all(Array.from({ length: 30 }, (_, n) => it.org.agent(`bot ${n}`, [it.unitId])));
  it.authority.intercept = async () => new Response(null, { status: 503 });
  // One review each, since a single one starts only a few discoveries.
  const review = ({ id }) => it.org.entitlements.getTeamEntitlementMatrix({ unitId: it.unitId, agentId: id });
  await Promise.all([it.agent, ...agents].map(review));
  await it.discovered();
  const { catalogs } = await it.org.servers.listMCPServerCatalogs({ serverId: it.serverId });
  expect(catalogs.map(({ error }) => error)).toEqual(
    [it.agent, ...agents].map(() => "The token endpoint answered HTTP 503."),
  );
  expect(it.authority.requests.length).toBeLessThan(agents.length);
});

test.each([
  ["a redirect", ({ upstream }) => Response.redirect(upstream.url, 307), /redirect, which is never followed/],
  ["a page", () => new Response("<html>"), /did not answer with JSON/],
  ["no token", () => Response.json({ token_type: "Bearer" }), /not valid/],
  ["a line break", () => Response.json({ access_token: "a\r\nx: y", token_type: "bearer" }), /in a header/],
  ["a DPoP token", () => Response.json({ access_token: "a", token_type: "DPoP" }), /only bearer/],
  ["too much", () => Response.json({ access_token: "a".repeat(300_000) }), /longer than the limit/],
  ["an error with status 200", () => Response.json({ error: "invalid_scope" }), /\(invalid_scope\)/],
])("a token endpoint that answers with %s is reported", async (_, reply, error) => {
  const it = await scene({ credential: null });
  it.authority.intercept = async () => reply(it);
  await it.setClient(team(it.unitId), client);
  expect((await it.refresh()).failures[0].error).toMatch(error);
  expect(it.upstream.requests).toEqual([]);
});

test("the minting RPC decides afresh, and the view holds no secret", async () => {
  const it = await scene();
  const [member] = (await it.org.view(it.unitId, it.agent)).members;
  expect([member.minted, member.credential]).toEqual([true, undefined]);
  const mint = (fields) => it.mint({ upstreamIdentity: member.upstreamIdentity, ...fields });
  const { value } = (await mint()).value;
  expect(it.authority.tokens.inspect(value)).toBeDefined();
  expect((await mint({ refusedDigest: hash("sha256", "an older token") })).value.value).toBe(value);

  const strangers = [
    { apiKey: "" },
    await it.org.agent("elsewhere", [await it.org.unit("legal")]),
    await it.org.agent("narrowed", [it.unitId], { entries: [] }),
    (await scene()).agent,
  ];
  for (const agent of strangers) expect((await mint({ agent })).case).toBeUndefined();
  expect((await mint({ upstreamIdentity: "another" })).case).toBeUndefined();
  await it.org.servers.revokeMCPServer({ serverId: it.serverId });
  expect((await mint()).case).toBeUndefined();
});

test("nothing is sent to a token endpoint before the server is approved", async () => {
  const it = await scene({ credential: null });
  await it.org.servers.revokeMCPServer({ serverId: it.serverId });
  await it.setClient(team(it.unitId), client);
  expect(await outcome(it.refresh())).toBe("server_not_approved");
  expect(await stage.plane.sql`select from catalogs where server_id = ${it.serverId}`).toHaveLength(0);
  expect(it.authority.requests).toEqual([]);
  await it.org.servers.approveMCPServer({ serverId: it.serverId });
  expect((await it.refresh()).toolCount).toBe(2);
});

test.each([
  [AuthMode.XAA, { grantType: GrantType.CLIENT_CREDENTIALS }, "invalid_auth_settings"],
  [AuthMode.XAA, { audience: "api" }, "invalid_auth_settings"],
  [AuthMode.OAUTH2, { issuer: "https://example.com" }, "invalid_auth_settings"],
  [AuthMode.XAA, { issuer: "example.com" }, "invalid_url"],
  [AuthMode.XAA, { issuer: "https://example.com?tenant=a" }, "invalid_url"],
  [AuthMode.XAA, { issuer: "https://example.com/.well-known/openid-configuration" }, "invalid_url"],
])("settings that do not fit are refused: %s %j", async (authMode, fields, reason) => {
  const oauth = { tokenUrl: "https://example.com/token", ...fields };
  const request = { name: "crm", url: "https://example.com/mcp", authMode, oauth };
  expect(await outcome(stage.plane.operator.servers.registerMCPServer(request))).toBe(reason);
});
