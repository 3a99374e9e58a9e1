import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { AuthMode, CredentialMode, MemberKind, OrgRole, UnitRole } from "@teamgate/api";
import { createAuthority, dumpDatabase, eventually, serveOnLoopback } from "@teamgate/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import { ofAgent, outcome } from "../access/gateway.ts";
import { callback, member, useStage } from "./stage.ts";

const authority = await createAuthority();
const stage = useStage({ args: ["--ca-file", authority.caFile, "--allow-client-network", "127.0.0.1/32"] });

async function withProvider(settings) {
  const org = await stage.newTeams();
  const idp = await stage.addProvider(org, settings);
  return { org, idp, browser: stage.visitor(idp) };
}

describe("the authorization code flow", () => {
  let org;
  let browser;
  let client;
  const allow = async (request) => (await stage.reach(browser, request.url, "ann")).submit({ answer: "allow" });

  beforeAll(async () => {
    ({ org, browser } = await withProvider());
    ({ client } = await stage.authorize(browser, org.engUrl));
  });

  test("a code works once, and its replay ends the tokens that it gave", async () => {
    const request = stage.request(client, org.engUrl);
    const answer = await allow(request);
    expect(Object.fromEntries(answer.url.searchParams)).toMatchObject({ state: "xyz", iss: stage.system.controlUrl });
    const { access_token } = await request.redeem(answer);
    expect([await stage.status(org.engUrl, access_token), await stage.status(org.opsUrl, access_token)]).toEqual([
      200, 401,
    ]);
    expect(await request.redeem(answer)).toMatchObject({ error: "invalid_grant" });
    expect(await stage.status(org.engUrl, access_token)).toBe(401);
    expect((await org.audit.listAuditEvents({ pageSize: 1 })).events[0].action).toBe("RevokeReplayedGrant");
  });

  test("a code is bound to its verifier, client, redirect and resource", async () => {
    const { client_id } = await stage.register();
    for (const wrong of [
      { code_verifier: "x".repeat(43) },
      { code_verifier: "" },
      { client_id },
      { redirect_uri: `${callback}/x` },
      { resource: org.opsUrl },
    ]) {
      const request = stage.request(client, org.engUrl);
      expect(await request.redeem(await allow(request), wrong)).toMatchObject({ status: 400 });
    }
  });

  test("refresh tokens rotate, and a replay ends that grant alone", async () => {
    const [first, bystander] = [await stage.authorize(browser, org.engUrl), await stage.authorize(browser, org.engUrl)];
    const second = await first.refresh(undefined, { scope: "openid offline_access" });
    expect(second.refresh_token).not.toBe(first.refresh_token);
    expect(await stage.status(org.engUrl, second.access_token)).toBe(200);
    await stage.sql`update oauth_artifacts set used_at = used_at - interval '11 minutes'`;
    expect(await first.refresh()).toMatchObject({ error: "invalid_grant" });
    expect(await stage.status(org.engUrl, second.access_token)).toBe(401);
    expect(await first.refresh(second.refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect(await stage.status(org.engUrl, bystander.access_token)).toBe(200);
  });

  test("a foreign redirect gets a page, and never a redirect", async () => {
    for (const redirect_uri of [
      "https://elsewhere.example/callback",
      "http://127.0.0.1:9/other",
      "http://127.0.0.1.example/callback",
    ]) {
      const page = await browser.open(stage.request(client, org.engUrl, { redirect_uri }).url);
      expect([page.status, page.text]).toEqual([400, expect.stringContaining("redirect_uri")]);
    }
  });

  test("a bad request goes back to a client on this machine, and to no other before consent", async () => {
    const errorOf = async (...request) =>
      (await browser.open(stage.request(client, ...request).url)).url.searchParams.get("error");
    expect(await errorOf("https://elsewhere.example")).toBe("invalid_target");
    expect(await errorOf(`${stage.system.controlUrl}/api/${org.id}`)).toBe("invalid_target");
    expect(await errorOf(org.engUrl, { code_challenge: "", code_challenge_method: "" })).toBe("invalid_request");
    expect(await errorOf(org.engUrl, { code_challenge_method: "plain" })).toBe("invalid_request");
    const redirect_uri = "https://elsewhere.example/callback";
    const remote = await stage.register({ redirect_uris: [redirect_uri] });
    expect((await browser.open(stage.request(remote, "https://elsewhere.example", { redirect_uri }).url)).status).toBe(
      400,
    );
    // This mode would have the page post the error there by itself.
    const { url } = stage.request(remote, "https://elsewhere.example", { redirect_uri, response_mode: "form_post" });
    for (const spelling of [url, url.replace("?", "/?")]) {
      const page = await browser.open(spelling);
      expect(page.text).toContain("This sign-in cannot go on");
      expect(page.text).not.toContain(redirect_uri);
    }
  });

  test("consent can be denied, and cannot be framed, forged, or given in another browser", async () => {
    const page = await browser.open(stage.request(await stage.register({ client_name: "<b>\0x" }), org.engUrl).url);
    expect(page.text).toContain("&#60;b&#62; x");
    expect(page.headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect((await page.submit({ answer: "allow", csrf: "x" })).status).toBe(403);
    expect((await page.submit({ answer: "allow" }, { origin: "https://elsewhere.example" })).status).toBe(403);
    expect((await stage.visitor().open(page.url)).status).toBe(400);
    expect((await page.submit({ answer: "deny" })).url.searchParams.get("error")).toBe("access_denied");
  });

  test("a team that the person is not in is said so, and another org asks for its own sign-in", async () => {
    expect((await browser.open(stage.request(client, org.opsUrl).url)).text).toContain("You are not in this team");
    const other = await stage.newTeams();
    expect((await browser.open(stage.request(client, other.engUrl).url)).url.pathname).toBe("/sign-in");
  });

  test.each([
    [
      "Cursor",
      {
        application_type: "web",
        redirect_uris: [
          "cursor://anysphere.cursor-mcp/oauth/callback",
          "https://www.cursor.com/agents/mcp/oauth/callback",
        ],
      },
      "cursor://anysphere.cursor-mcp/oauth/callback",
    ],
    [
      "VS Code",
      {
        grant_types: ["authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code"],
        redirect_uris: ["https://vscode.dev/redirect", "http://127.0.0.1:33418/"],
      },
      "http://127.0.0.1:60005/",
    ],
    [
      "a client with a secret",
      { token_endpoint_auth_method: undefined, scope: "read write", logo_uri: "", jwks: null },
      callback,
    ],
  ])("what %s registers works, with scopes that mean nothing here", async (_, metadata, redirect_uri) => {
    const odd = { redirect_uri, scope: "openid files:read", nonce: "n", prompt: "consent" };
    const request = stage.request(await stage.register(metadata), org.engUrl, odd);
    const answer = await allow(request);
    expect(answer.url.href.split("?")[0]).toBe(redirect_uri);
    const tokens = await request.redeem(answer);
    expect(tokens).toMatchObject({ scope: "mcp", refresh_token: expect.any(String) });
    expect(tokens.id_token).toBeUndefined();
  });

  test("a registration cannot act by itself, run scripts or be huge", async () => {
    for (const metadata of [
      { grant_types: ["client_credentials"] },
      { redirect_uris: ["javascript:alert(1)"] },
      { redirect_uris: ["http://elsewhere.example/"] },
      { client_name: "x".repeat(9000) },
    ]) {
      expect(await stage.oauth("register", { redirect_uris: [callback], ...metadata })).toMatchObject({ status: 400 });
    }
    const greedy = await stage.register({
      token_endpoint_auth_method: undefined,
      grant_types: ["authorization_code", "client_credentials"],
    });
    const { client_id, client_secret } = greedy;
    const fields = { client_id, client_secret, grant_type: "client_credentials", resource: org.engUrl };
    expect(await stage.oauth("token", fields)).toMatchObject({ error: "unauthorized_client" });
  });

  test("a metadata document like Claude Code's is a client, on any loopback port", async () => {
    const { certFile, keyFile } = await authority.issue("client", "DNS:localhost");
    const server = createServer({ cert: readFileSync(certFile), key: readFileSync(keyFile) }, (_, response) =>
      response.end(JSON.stringify({ client_id, client_name: "Coder", redirect_uris: ["http://localhost/callback"] })),
    );
    const { port } = await stage.keep(serveOnLoopback(server));
    const client_id = `https://localhost:${port}/client.json`;
    const request = stage.request({ client_id }, org.engUrl, { redirect_uri: "http://localhost:52163/callback" });
    const page = await browser.open(request.url);
    expect(page.text).toMatch(/Coder.*Published by<\/dt><dd>localhost/s);
    const { access_token } = await request.redeem(await page.submit({ answer: "allow" }));
    expect(await stage.status(org.engUrl, access_token)).toBe(200);
    expect((await browser.open(stage.request({ client_id: `${client_id}2` }, org.engUrl).url)).status).toBe(400);
  });

  test("a document that cannot be fetched is named, and only the log says why", async () => {
    const { port } = await stage.keep(serveOnLoopback(createServer(/* It has no certificate. */)));
    const client_id = `https://localhost:${port}/client.json`;
    const { status, text } = await browser.open(stage.request({ client_id }, org.engUrl).url);
    expect([status, text]).toEqual([400, expect.stringMatching(`${client_id}[^]*--refuse-client-documents`)]);
    expect(text).not.toContain("SSL");
    await eventually(() => expect(stage.system.logs()).toMatch(/client.json","cause":"[^"]*SSL.*could not fetch/));
  });

  test("pages of any origin may discover, register and get tokens", async () => {
    for (const path of ["/.well-known/oauth-authorization-server", "/oauth/register", "/oauth/token"]) {
      const headers = { origin: "http://localhost:6274", "access-control-request-method": "POST" };
      const response = await fetch(stage.system.controlUrl + path, { method: "OPTIONS", headers });
      expect([response.status, response.headers.has("access-control-allow-origin")]).toEqual([204, true]);
    }
  });

  test("no code, token, cookie or secret is in the database or the log", async () => {
    const { org, idp, browser } = await withProvider();
    const issued = [];
    idp.provider.on("grant.success", ({ body }) => issued.push(body.refresh_token, body.id_token));
    const client = await stage.register({ token_endpoint_auth_method: "client_secret_post" });
    const request = stage.request(client, org.engUrl);
    const answer = await (await stage.reach(browser, request.url, "ann")).submit({ answer: "allow" });
    const { access_token, refresh_token } = await request.redeem(answer);
    const stored = (await dumpDatabase(stage.system.databaseUrl)) + stage.system.logs();
    expect(stored).toContain(client.client_id);
    const secrets = [
      access_token,
      refresh_token,
      answer.url.searchParams.get("code"),
      client.client_secret,
      idp.clientSecret,
    ];
    secrets.push(browser.cookies.get("teamgate_session"), issued[0], issued[1]);
    expect(secrets.filter((secret) => !secret || stored.includes(secret))).toEqual([]);
    expect(
      stage.system
        .logs()
        .split("\n")
        .filter((line) => line && !line.startsWith("{")),
    ).toEqual([]);
  });
});

test.each([
  [
    "revoking the consent",
    async ({ org, ann }) =>
      org.identity.revokeConsent({ consentId: (await org.identity.listConsents({ memberId: ann.id })).consents[0].id }),
  ],
  [
    "the client's own revocation",
    ({ tokens }) => stage.oauth("revoke", { ...tokens.client, token: tokens.refresh_token }),
  ],
  ["signing the person out", ({ org, ann }) => org.identity.signOutMember({ memberId: ann.id })],
  ["offboarding", ({ org, ann }) => org.agents.offboardAgent({ agentId: ann.agentId })],
  ["deleting the member", ({ org, ann }) => org.members.deleteMember({ memberId: ann.id })],
  ["changing the provider's issuer", ({ org }) => stage.addProvider(org)],
])("%s ends a person's tokens on the next request", async (_, end) => {
  const { org, browser } = await withProvider();
  const tokens = await stage.authorize(browser, org.engUrl);
  expect(await stage.status(org.engUrl, tokens.access_token)).toBe(200);
  await end({ org, tokens, ann: await stage.memberNamed(org, "ann") });
  expect(await stage.status(org.engUrl, tokens.access_token)).toBe(401);
  expect(await tokens.refresh()).toMatchObject({ error: "invalid_grant" });
});

describe("the provider", () => {
  const age = (org, interval) =>
    stage.sql`update member_accounts set checked_at = now() - ${interval}::text::interval where org_id = ${org.id}`;

  test("a personal agent follows mappings and roles on the next request, and the groups on a refresh", async () => {
    const { org, idp, browser } = await withProvider({ claimsAtUserinfo: true });
    const tokens = await stage.authorize(browser, org.engUrl);
    const status = () => stage.status(org.engUrl, tokens.access_token);
    const place = { memberId: (await stage.memberNamed(org, "ann")).id, unitId: org.eng };
    expect(await outcome(org.members.removeMemberFromUnit(place))).toBe("provider_decides");
    await org.identity.deleteGroupMapping({
      groupMappingId: (await org.identity.listGroupMappings({})).groupMappings[0].id,
    });
    expect(await status()).toBe(403);
    await org.members.setMemberUnitRole({ ...place, role: UnitRole.MEMBER });
    expect(await status()).toBe(200);
    await org.members.removeMemberFromUnit(place);
    expect(await status()).toBe(403);
    await org.identity.setGroupMapping({ group: "engineers", role: member(org.eng) });
    expect(await status()).toBe(200);

    idp.accounts.set("ann", { groups: [] });
    await age(org, "10 minutes");
    expect(await tokens.refresh()).toMatchObject({ status: 200 });
    expect(await status()).toBe(403);
  });

  test("an outage is ridden out for a day, and an account that the provider ended is signed out", async () => {
    const { org, idp, browser } = await withProvider();
    const tokens = await stage.authorize(browser, org.engUrl);
    idp.down = true;
    await age(org, "23 hours");
    const { refresh_token, access_token } = await tokens.refresh();
    await age(org, "25 hours");
    expect(await tokens.refresh(refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect(await stage.status(org.engUrl, access_token)).toBe(200);

    idp.down = false;
    idp.accounts.delete("ann");
    expect(await tokens.refresh(refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect(await stage.status(org.engUrl, access_token)).toBe(401);
    expect((await browser.open(`${stage.system.controlUrl}/signed-in`)).text).toContain("You are signed out");
  });

  test("accounts go by subject: a borrowed name gives nothing, and unmapped groups no member", async () => {
    const { org, idp } = await withProvider();
    // With a zero-width space, which would make it another name that looks the same.
    idp.accounts
      .set("eve", { preferred_username: "admin\u200b\u3164", email: "admin", groups: "engineers" })
      .set("bob", {});
    const signIn = (subject) =>
      stage.reach(
        stage.visitor(idp),
        `${stage.system.controlUrl}/sign-in?org=${org.id}&return_to=https://elsewhere.example/`,
        subject,
      );
    expect((await signIn("eve")).url.pathname).toBe("/signed-in");
    expect((await signIn("bob")).status).toBe(403);
    expect((await org.members.listMembers({})).members).toMatchObject([
      { name: "admin", subject: "", agentId: "" },
      { name: "admin (2)", subject: "eve", orgRole: OrgRole.NONE },
    ]);
    const { member: bob } = await org.members.createMember({ name: "Robert" });
    await org.identity.setMemberAccount({ memberId: bob.id, subject: "bob" });
    expect((await signIn("bob")).text).toContain("Robert");
  });

  test("a sign-in ends only in the browser, and at the org, where it began", async () => {
    const { org, idp } = await withProvider();
    const browser = stage.visitor();
    const { url: atProvider } = await browser.open(`${stage.system.controlUrl}/sign-in?org=${org.id}`);
    const { url: back } = await stage.reach(new browser.constructor(idp.issuer), atProvider, "ann");
    expect((await stage.visitor().open(back)).status).toBe(400);
    expect((await browser.open(back.href.replace(org.id, org.eng))).status).toBe(400);
    expect((await browser.open(back)).text).toContain("You are signed in");
  });

  test("groups make admins but no operator, and never take the last admin away", async () => {
    const { org, idp, browser } = await withProvider();
    const asAdmin = { case: "orgRole", value: OrgRole.ADMIN };
    expect(await outcome(org.identity.setGroupMapping({ group: "*", role: asAdmin }))).toBe("invalid_request");
    const { groupMapping } = await org.identity.setGroupMapping({ group: "engineers", role: asAdmin });
    const ann = await stage.login(org, browser, "ann");
    const me = async () => (await ann.members.whoAmI({})).member;
    expect(await me()).toMatchObject({ orgRole: OrgRole.ADMIN, operator: false });
    expect(await outcome(ann.identity.deleteIdentityProvider({ confirmReset: true }))).toBe("provider_decides");
    await ann.members.deleteMember({ memberId: (await stage.memberNamed(org, "admin")).id });
    await ann.identity.deleteGroupMapping({ groupMappingId: groupMapping.id });
    expect((await me()).orgRole).toBe(OrgRole.ADMIN);

    await ann.members.createMember({ name: "other", orgRole: OrgRole.ADMIN });
    await stage.authorize(stage.visitor(idp), org.engUrl);
    expect((await me()).orgRole).toBe(OrgRole.NONE);
  });
});

describe("nobody can act as a person", () => {
  async function invited() {
    const org = await stage.newTeams();
    const ann = await org.member("ann", { memberOf: [org.eng] });
    const browser = stage.visitor();
    const { url } = await org.identity.createSignInLink({ memberId: ann.id });
    await (await browser.open(url)).submit();
    return { org, ann, browser, url, agentId: (await stage.memberNamed(org, "ann")).agentId };
  }

  test("a link works once, for people, until it expires, and not where there is a provider", async () => {
    const { org, url } = await invited();
    expect((await stage.visitor().open(url)).status).toBe(400);
    const { member: robot } = await org.members.createMember({ name: "robot", kind: MemberKind.SERVICE });
    expect(await outcome(org.identity.createSignInLink({ memberId: robot.id }))).toBe("not_a_person");

    const { id: memberId } = await org.member("bob", {});
    const page = await stage.visitor().open((await org.identity.createSignInLink({ memberId })).url);
    expect((await page.submit({}, { origin: "https://elsewhere.example" })).status).toBe(403);
    await stage.sql`update sign_in_links set expires_at = now() where member_id = ${memberId}`;
    expect((await page.submit()).status).toBe(400);
    const pending = await org.identity.createSignInLink({ memberId });
    await stage.addProvider(org);
    expect((await stage.visitor().open(pending.url)).status).toBe(400);
    expect(await outcome(org.identity.createSignInLink({ memberId }))).toBe("provider_decides");
  });

  test("the person clears their agent's marks, and that agent's token does not", async () => {
    const { org, ann, browser, agentId } = await invited();
    const { access_token } = await stage.authorize(browser, org.engUrl);
    const clear = (by) => by.flows.clearAgentMarks({ agentId });
    await expect(clear(stage.system.as(access_token))).rejects.toThrow(/unauthenticated/);
    await expect(clear(ann)).rejects.toThrow(/permission_denied/);
    expect((await clear(await stage.login(org, browser))).cleared).toEqual([]);
  });

  test("a personal agent gets no key, client, mapping, name or units from an admin", async () => {
    const { org, agentId } = await invited();
    const { trustedIssuer } = await org.identity.setTrustedIssuer({ issuer: stage.upstreamServer.url });
    const attempts = [
      org.agents.createAgentKey({ agentId }),
      org.agents.createAgentOAuthClient({ agentId }),
      org.identity.createIssuerMapping({ agentId, issuerId: trustedIssuer.id, subject: "me" }),
      org.agents.setAgentUnits({ agentId, unitIds: [org.ops] }),
      org.agents.updateAgent({ agentId, name: "mine" }),
    ];
    expect(await Promise.all(attempts.map(outcome))).toEqual(attempts.map(() => "personal_agent"));
    expect(await outcome(org.agent("@bob", [org.eng]))).toBe("invalid_request");
  });

  test("only the person sets its credentials, and whoever is let in after them gets none of those", async () => {
    const { org, ann, browser, agentId } = await invited();
    const serverId = await org.server("mail", stage.upstreamServer.url, { authMode: AuthMode.BEARER });
    await org.bind(serverId, org.eng, { credentialMode: CredentialMode.PER_AGENT });
    const set = (by) => outcome(org.setSecret(serverId, ofAgent({ id: agentId }), "anns-own", by));
    const inPerson = await stage.login(org, browser);
    expect([await set(org), await set(ann), await set(inPerson)]).toEqual(["person_only", "person_only", "ok"]);
    const { access_token } = await stage.authorize(browser, org.engUrl);

    const link = (by, confirmReset) => by.identity.createSignInLink({ memberId: ann.id, confirmReset });
    const outcomes = [await outcome(link(inPerson)), await outcome(link(ann, true)), await outcome(link(org))];
    expect(outcomes).toEqual(["ok", "role_required", "confirmation_required"]);
    expect((await org.servers.listMCPServerCredentials({ serverId })).credentials).toHaveLength(1);

    await (await stage.visitor().open((await link(org, true)).url)).submit();
    expect((await stage.memberNamed(org, "ann")).agentId).not.toBe(agentId);
    expect((await org.servers.listMCPServerCredentials({ serverId })).credentials).toEqual([]);
    expect(await stage.status(org.engUrl, access_token)).toBe(401);
    expect(await inPerson.shell.fails("whoami")).toContain("teamgate login");
  });

  test("an admin who takes a colleague's subject is not signed in beside them", async () => {
    const { org, ann, browser } = await invited();
    await org.members.updateMember({ memberId: ann.id, orgRole: OrgRole.ADMIN });
    const inPerson = await stage.login(org, browser);
    await stage.addProvider({ ...org, identity: inPerson.identity });
    await inPerson.identity.setMemberAccount({ memberId: ann.id, subject: "colleague" });
    expect(await outcome(inPerson.members.whoAmI({}))).toBe("token_invalid");
  });

  test("signing in again does not undo an offboarding", async () => {
    const { org, browser, agentId } = await invited();
    await org.agents.offboardAgent({ agentId });
    const page = await browser.open(stage.request(await stage.register(), org.engUrl).url);
    expect([page.status, page.text]).toEqual([403, expect.stringContaining("offboarded")]);
  });

  test("login serves the CLI until logout", async () => {
    const { org, browser } = await invited();
    const { shell, members } = await stage.login(org, browser);
    expect(await shell.out("whoami")).toMatch(/name +ann/);
    await shell.ok("logout");
    expect(await outcome(members.whoAmI({}))).toBe("token_invalid");
    expect(await shell.fails("whoami")).toContain("No control plane");
  });
});
