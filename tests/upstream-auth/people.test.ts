import { AuthMode, CredentialMode, GrantType } from "@teamgate/api";
import { eventually, startAuthorizationServer } from "@teamgate/testkit";
import { startBrowser } from "@teamgate/testkit/browser";
import { expect, test } from "vitest";
import { useStage } from "../identity/stage.ts";
import { expectGolden, readable } from "./golden.ts";
import { client, ofAgent, outcome, team } from "./stage.ts";

// A real process on the embedded database, whose one connection would show a transaction held over the network.
const stage = useStage({ database: "embedded" });
const tokenExchange = "urn:ietf:params:oauth:grant-type:token-exchange";
const idJag = "urn:ietf:params:oauth:token-type:id-jag";

/** An org with a provider that knows `ann`, and the server `crm` with an authorization server that trusts it. */
async function scene(authMode, oauthFor, binding) {
  const org = await stage.newTeams();
  const idp = await stage.addProvider(org, { grantTypes: authMode === AuthMode.XAA ? [tokenExchange] : [] });
  const authority = await stage.keep(
    startAuthorizationServer({
      clients: { [client.clientId]: { secret: client.clientSecret } },
      serves: (resource) => resource === upstream.url,
      trusts: { [idp.issuer]: `${idp.issuer}/jwks` },
    }),
  );
  const upstream = await stage.upstream({
    tools: ["read"],
    accepts: (token) => authority.tokens.inspect(token) !== undefined,
    metadata: { authorization_servers: [authority.issuer] },
  });
  const serverId = await org.server("crm", upstream.url, { authMode, oauth: oauthFor(authority) });
  await org.bind(serverId, org.eng, binding);
  /** Ann signs in from an MCP client. */
  async function signIn() {
    const { access_token } = await stage.authorize(stage.visitor(idp), org.engUrl);
    const [agent] = (await org.agents.listAgents({})).agents;
    const mcp = await stage.connect(`/mcp/team/${org.eng}`, { apiKey: access_token });
    return { agent, call: () => mcp.callTool({ name: "crm__read", arguments: {} }) };
  }
  return { org, idp, authority, upstream, serverId, unitId: org.eng, signIn };
}

test("xaa takes a person's grant from the org's provider, and never stands in for it", async () => {
  const it = await scene(AuthMode.XAA, ({ tokenUrl, issuer }) => ({ tokenUrl, issuer, scopes: ["read"] }));
  const { org, idp, authority, serverId } = it;
  const secret = { case: "oauthClient", value: client };
  await org.servers.setMCPServerCredential({ serverId, scope: team(org.eng), secret });
  const exchanges = [];
  let issuedType = idJag;
  idp.provider.registerGrantType(
    tokenExchange,
    async (ctx) => {
      const { subject_token, audience, resource, scope } = ctx.oidc.body;
      const { payload } = await idp.provider.IdToken.validate(subject_token, ctx.oidc.client);
      exchanges.push({ ...ctx.oidc.body, subject_token: `the ID token of ${payload.sub}` });
      const claims = { sub: payload.sub, aud: audience, client_id: client.clientId, resource, scope };
      const grant = await idp.sign({ ...claims, iat: Math.floor(Date.now() / 1000) }, { typ: "oauth-id-jag+jwt" });
      ctx.body = { access_token: grant, token_type: "N_A", issued_token_type: issuedType };
    },
    ["subject_token", "subject_token_type", "requested_token_type", "audience", "resource", "scope"],
  );

  const { agent, call } = await it.signIn();
  await eventually(call);
  expect(authority.tokens.inspect(it.upstream.calls[0].secret).claims).toMatchObject({ iss: idp.issuer, sub: "ann" });
  const seen = { provider: exchanges, authorizationServer: authority.requests.map(readable) };
  await expectGolden("xaa-person", seen, { ...it, agent }, { PROVIDER: idp.issuer, SECRET: idp.clientSecret });

  authority.tokens.revokeAccessTokens();
  issuedType = "urn:ietf:params:oauth:token-type:access_token";
  await expect(call()).rejects.toThrow(/"crm".*other than an ID-JAG/);
  expect(authority.requests).toHaveLength(1);

  // Too short to be taken for a token, so it is redacted only if it is known.
  const clientSecret = "sh0rt~s3cret";
  await org.identity.setIdentityProvider({ ...idp, clientSecret });
  idp.provider.use(async (ctx, next) => {
    if (ctx.path !== "/token") return next();
    ctx.body = { error: "invalid_client", error_description: `${clientSecret} is wrong` };
    ctx.status = 400;
  });
  const { failures } = await org.servers.refreshMCPServerTools({ serverId });
  expect(failures[0].error).toBe("The identity provider refused the request (invalid_client): [redacted] is wrong");
});

test("in Chromium, a link leads through the org's provider and the consent to a tool's result", async () => {
  const oauthFor = ({ issuer }) => ({ grantType: GrantType.AUTHORIZATION_CODE, issuer, scopes: ["<b>read</b>"] });
  const it = await scene(AuthMode.OAUTH2, oauthFor, { credentialMode: CredentialMode.PER_AGENT });
  const { org, serverId } = it;
  const { agent, call } = await it.signIn();
  await expect(call()).rejects.toThrow(/no credential for this agent/);
  const request = { serverId, scope: ofAgent(agent) };
  expect(await outcome(org.servers.connectMCPServer(request))).toBe("person_only");

  const { shell } = await stage.login(org, stage.visitor(it.idp), "ann");
  const url = (await shell.out("credential connect crm --agent @ann")).trim();
  const page = await (await stage.keep(startBrowser())).newPage();
  page.setDefaultTimeout(100_000);
  await page.goto(url);
  await page.getByLabel("User").fill("ann");
  await page.getByRole("button", { name: "Log in" }).click();
  await page.getByText("<b>read</b>").waitFor();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("heading", { name: "crm is connected" }).waitFor();
  await eventually(call);
  expect(it.upstream.calls.at(-1).secret).toBe(it.authority.tokens.issued[0]);
});
