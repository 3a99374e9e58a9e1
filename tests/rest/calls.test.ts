import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import {
  AnnotationMatch,
  AuthMode,
  CallOutcome,
  CompactMode,
  Direction,
  HeldCallStatus,
  InspectionAction,
  PolicyAction,
  SecretPlace,
} from "@teamgate/api";
import { connectClient, eras, eventually, startAuthorizationServer, until } from "@teamgate/testkit";
import { describe, expect, onTestFinished, test } from "vitest";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { signIn } from "../upstream-auth/browser.ts";
import { modes, client as oauthClient, team } from "../upstream-auth/stage.ts";
import { petsDocument } from "./pets.ts";
import { secret, startRestStage, useApi } from "./stage.ts";

const { plane, edge, scene } = await startRestStage();
const answering = (status, headers?, body?) => (response) => response.writeHead(status, headers).end(body);

describe.each(eras)("a %s client", (era) => {
  test("lists and calls operations, with the team's secret and a record", async () => {
    const { org, api, agent, unitId, client } = await scene(undefined, era);
    const sdk = await connectClient(`${edge.url}/mcp/team/${unitId}`, agent.apiKey, { era });
    onTestFinished(() => sdk.close());
    const { tools } = await sdk.listTools();
    expect(tools.map(({ name }) => name).sort()).toEqual([
      "pets__addPet",
      "pets__deletePet",
      "pets__getPet",
      "pets__listPets",
    ]);
    expect(JSON.stringify(tools)).not.toContain("teamgate/request");
    const { content } = await sdk.callTool({ name: "pets__getPet", arguments: { id: "a/b c" } });
    expect(JSON.parse(content[0].text)).toMatchObject({ method: "GET", url: "/v1/pets/a%2Fb%20c" });

    const request = client.compose("tools/call", { name: "pets__addPet", arguments: { body: { n: 0 } } }, "an id");
    const answer = await (
      await client.send({ ...request, body: request.body.replace('"n":0', '"n":9007199254740993') })
    ).answer();
    expect(answer).toMatchObject({
      id: "an id",
      result: { content: [{ text: expect.stringContaining("9007199254740993") }] },
    });
    expect(api.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${secret}`, `Bearer ${secret}`]);
    expect(Object.keys(api.requests[0].headers).filter((name) => /mcp|content/.test(name))).toEqual([]);
    await eventually(async () => {
      const { records } = await org.audit.listCallRecords({});
      expect(records.map(({ tool, outcome }) => [tool, outcome]).sort()).toEqual([
        ["addPet", CallOutcome.OK],
        ["getPet", CallOutcome.OK],
      ]);
    });
  });

  test("gets long text and long bytes whole, without the secret", async () => {
    const { api, call } = await scene(undefined, era);
    const text = `${'é"\n'.repeat(200_000)}${secret}.`;
    api.answer = answering(500, { "content-type": "text/plain", "content-encoding": "gzip" }, gzipSync(text));
    const { result } = await call("listPets");
    expect(result.isError).toBe(true);
    expect(result.content[0].text === `HTTP 500 Internal Server Error\n\n${text.replace(secret, "[redacted]")}`).toBe(
      true,
    );
    const bytes = randomBytes(1_000_001);
    const around = (middle) => Buffer.concat([bytes, Buffer.from(` ${middle} `), bytes]);
    api.answer = answering(200, { "content-type": "application/zip" }, around(secret));
    const [{ resource }] = (await call("listPets")).result.content;
    expect(Buffer.from(resource.blob, "base64").equals(around("[redacted]"))).toBe(true);
  });
});

test("a long response reaches the client before it has ended", async () => {
  const { api, client } = await scene();
  api.answer = (response) => response.writeHead(200, { "content-type": "image/png" }).write(randomBytes(500_000));
  const reply = await client.fetch(client.compose("tools/call", { name: "pets__listPets" }));
  expect(Buffer.from((await reply.body.getReader().read()).value).toString()).toContain('"type":"image"');
  expect(api.requests[0].response.writableEnded).toBe(false);
});

test("an HTTP error is a tool's error with its status, and a success shows its headers", async () => {
  const { api, call } = await scene();
  for (const status of [400, 401, 403, 404, 429, 503]) {
    api.answer = answering(status, { "content-type": "application/json", "retry-after": "7" }, `{"key":"${secret}"}`);
    const { result } = await call("listPets");
    expect(result).toMatchObject({ isError: true, _meta: { "teamgate/status": status } });
    expect(result.content[0].text).toMatch(new RegExp(`^HTTP ${status} .*\nretry-after: 7\n\n{"key":"\\[redacted]"}$`));
  }
  api.answer = answering(201, { "content-type": "text/plain", location: "/v1/pets/7", "set-cookie": "a=b" }, "made");
  expect((await call("addPet")).result.content.map(({ text }) => text)).toEqual([
    "made",
    "HTTP 201 Created\nlocation: /v1/pets/7",
  ]);
  api.answer = answering(204);
  expect((await call("deletePet", { id: "7" })).result).toMatchObject({ content: [{ text: "HTTP 204 No Content" }] });
  expect(api.requests).toHaveLength(8);
});

test("the answer to a HEAD may name an encoding", async () => {
  const document = "openapi: 3.0.0\npaths: {/: {head: {}}}";
  const { api, call } = await scene(() => ({ openapi: { document } }));
  api.answer = answering(200, { "content-encoding": "gzip", "content-length": "20" });
  expect((await call("head")).result).toMatchObject({ content: [{ text: "HTTP 200 OK" }] });
});

test("a redirect is followed only where it adds a slash", async () => {
  const [{ api, call }, other] = await Promise.all([scene(), useApi()]);
  const redirects = [
    [307, `${other.url}/x?key=${secret}`, true],
    [308, "/v1/admin", true],
    [302, "/v1/pets/", true],
    [303, "/v1/pets/7", undefined],
  ];
  for (const [status, location, isError] of redirects) {
    api.answer = answering(status, { location });
    const { result } = await call("addPet");
    expect([result.isError, result.content[0].text]).toEqual([
      isError,
      expect.stringContaining(location.replace(secret, "[redacted]")),
    ]);
  }
  api.answer = (response, { url }) =>
    url.endsWith("/") ? undefined : answering(307, { location: `${other.base}/pets/` })(response);
  expect(JSON.parse((await call("addPet", { body: {} })).result.content[0].text)).toEqual({
    method: "POST",
    url: "/v1/pets/",
    body: "{}",
  });
  expect([api.requests.length, other.requests.length]).toEqual([6, 0]);
});

test("a call whose connection breaks is not sent again", async () => {
  const { api, call } = await scene();
  await call("listPets");
  api.answer = (response) => response.destroy();
  for (const tool of ["listPets", "addPet"]) expect(reasonIn(await call(tool))).toBe("upstream_disconnected");
  expect(api.requests).toHaveLength(3);
});

test("bad arguments and other methods send nothing, and spend no budget", async () => {
  const { org, api, call, serverId, agent } = await scene();
  await org.budgets.setBudget({ serverId, calls: 1, windowSeconds: 86_400 });
  for (const args of [{ id: ".." }, {}, { id: "7", other: 1 }, []]) {
    const refused = await call("getPet", args);
    expect([reasonIn(refused), refused.result?.isError]).toEqual(["invalid_arguments", true]);
  }
  const direct = await rawClient(`${edge.url}/mcp/server/${serverId}`, agent.apiKey, "legacy");
  expect((await direct.request("resources/read", { uri: "file:///a" })).error).toBeDefined();
  await direct.request("resources/list");
  expect(api.requests).toEqual([]);
  expect([reasonIn(await call("listPets")), reasonIn(await call("listPets"))]).toEqual(["ok", "budget_exhausted"]);
});

test("guardrails hold by hint and by condition, under each spelling of an argument", async () => {
  const { org, api, call, serverId, tools } = await scene();
  expect(reasonIn(await call("listPets", { "page[size]": 500 }))).toBe("ok");
  const deny = (fields) => org.policies.setToolPolicy({ serverId, action: PolicyAction.DENY, ...fields });
  await deny({ tool: "listPets", condition: "has(args.page_size) && args.page_size > 10" });
  await deny({ tool: "*", annotations: [AnnotationMatch.DESTRUCTIVE] });
  expect(await tools()).toEqual(["getPet", "listPets"]);
  expect(reasonIn(await call("listPets", { page_size: 500 }))).toBe("denied_by_policy");
  expect(reasonIn(await call("listPets", { "page[size]": 500 }))).toBe("invalid_arguments");
  expect(api.requests.map(({ url }) => url)).toEqual(["/v1/pets?page%5Bsize%5D=500"]);
});

test("a fixed argument holds, whichever name the agent tries", async () => {
  const { org, api, call, serverId, unitId } = await scene();
  await org.overrides.setToolOverride({ serverId, unitId, tool: "listPets", fixedArgumentsJson: '{"page_size":5}' });
  for (const args of [{}, { page_size: 500 }, { "page[size]": 500 }]) await call("listPets", args);
  expect(new Set(api.requests.map(({ url }) => url))).toEqual(new Set(["/v1/pets?page%5Bsize%5D=5"]));
});

test("no path value reaches another operation, even one that is not picked", async () => {
  const document = petsDocument();
  Object.assign(document.paths, { "/pets/export": { get: {} }, "/pets/{id}/owner": { get: {} } });
  const openapi = { document: JSON.stringify(document), pick: { tags: ["pets"] } };
  const { api, call, update, refresh } = await scene(() => ({ openapi }));
  for (const id of ["export", "7/owner"]) expect(reasonIn(await call("getPet", { id })), id).toBe("invalid_arguments");
  await call("getPet", { id: "7/vet" });
  document.paths["/pets/{id}/vet"] = { get: {} };
  await update({ document: JSON.stringify(document) });
  expect((await refresh()).waitingCount).toBe(0);
  expect(reasonIn(await call("getPet", { id: "7/vet" }))).toBe("invalid_arguments");
  expect(api.requests.map(({ url }) => url)).toEqual(["/v1/pets/7%2Fvet"]);
});

test("a condition on a parameter's own name holds for the listed one", async () => {
  const { org, api, call, serverId } = await scene();
  const condition = '"page[size]" in args && args["page[size]"] > 10';
  await org.policies.setToolPolicy({ serverId, action: PolicyAction.DENY, tool: "listPets", condition });
  expect(reasonIn(await call("listPets", { page_size: 500 }))).toBe("invalid_arguments");
  expect(reasonIn(await call("listPets", { "page[size]": 500 }))).toBe("denied_by_policy");
  await call("listPets", { "page[size]": 5 });
  expect(api.requests.map(({ url }) => url)).toEqual(["/v1/pets?page%5Bsize%5D=5"]);
});

test("an inspection redacts an argument under either name", async () => {
  const parameters = [{ name: "filter[to]", in: "query", schema: { type: "string" } }];
  const document = JSON.stringify({ openapi: "3.1.0", paths: { "/": { get: { parameters } } } });
  const { org, api, call } = await scene(() => ({ openapi: { document } }));
  await org.inspections.setInspection({
    detectors: ["emails"],
    direction: Direction.ARGUMENTS,
    action: InspectionAction.REDACT,
  });
  for (const name of ["filter[to]", "filter_to"]) await call("get", { [name]: "ann@mail.acme.io" });
  expect(api.requests.map(({ url }) => url)).toEqual(Array(2).fill(expect.stringMatching(/to%5D=%5Bredacted/i)));
});

test("a 503 counts for the breaker, and a 500 is an answer", async () => {
  const { api, call } = await scene();
  const reasons = async (status) => {
    api.answer = answering(status);
    const seen = new Set();
    for (let count = 0; count < 22; count++) seen.add(reasonIn(await call("listPets")));
    return seen;
  };
  expect(await reasons(500)).not.toContain("breaker_open");
  expect(await reasons(503)).toContain("breaker_open");
});

test("doctor learns the scopes that a 403 asks for", async () => {
  const { org, api, call } = await scene();
  api.answer = answering(403, { "www-authenticate": `Bearer error="insufficient_scope", scope="pets:read ${secret}"` });
  expect((await call("listPets")).result._meta["teamgate/status"]).toBe(403);
  const finding = async () =>
    (await org.entitlements.listFindings({})).findings.find(({ kind }) => kind === "scopes_missing")?.message;
  await expect.poll(finding).toContain("pets:read");
  expect(await finding()).not.toContain(secret);
});

test("a call through compact mode is held, runs once when approved, and is cancelled by a suspension", async () => {
  const { org, api, client, serverId, unitId } = await scene();
  await org.compactMode.setCompactMode({ scope: team(unitId), mode: CompactMode.ON });
  await org.policies.setToolPolicy({ serverId, tool: "deletePet", action: PolicyAction.REQUIRE_APPROVAL });
  const found = JSON.stringify(await client.call("search_tools", { arguments: { query: "list the pets" } }));
  expect([found.includes("pets__listPets"), found.includes("teamgate/request")]).toEqual([true, false]);

  const running = client.call("call_tool", { arguments: { name: "pets__deletePet", arguments: { id: "7" } } });
  const held = await until(
    "the call is held",
    async () => (await org.heldCalls.listHeldCalls({ status: HeldCallStatus.PENDING })).heldCalls[0],
  );
  expect(api.requests).toEqual([]);
  api.answer = () => "never";
  await org.heldCalls.approveHeldCall({ heldCallId: held.id });
  await expect.poll(() => api.requests).toHaveLength(1);
  await org.suspensions.suspend({ target: { case: "serverId", value: serverId }, reason: "a drill" });
  expect(reasonIn(await running)).toBe("suspended");
  await expect.poll(() => api.requests[0].response.closed).toBe(true);
  expect(api.requests.map(({ method, url }) => `${method} ${url}`)).toEqual(["DELETE /v1/pets/7"]);
});

describe("auth modes", () => {
  test("none", async () => {
    const { api, call } = await scene(() => ({ authMode: AuthMode.NONE }));
    expect([reasonIn(await call("listPets")), api.requests[0].headers.authorization]).toEqual(["ok", undefined]);
  });

  test("named secrets and plain headers", async () => {
    const namedSecrets = [
      { name: "KEY", place: SecretPlace.QUERY, key: "key" },
      { name: "SIGN", place: SecretPlace.HEADER, key: "X-Sign" },
    ];
    const it = await scene(() => ({ namedSecrets, plainHeaders: [{ name: "X-Tenant", value: "acme" }] }));
    await it.org.servers.setMCPServerCredential({
      serverId: it.serverId,
      scope: team(it.unitId),
      values: { KEY: secret, SIGN: "signed-by-us" },
    });
    await it.refresh();
    expect((await it.call("listPets", { page_size: 2 })).result.content[0].text).toContain("=2&key=[redacted]");
    expect(it.api.requests).toMatchObject([
      { url: `/v1/pets?page%5Bsize%5D=2&key=${secret}`, headers: { "x-sign": "signed-by-us", "x-tenant": "acme" } },
    ]);
  });

  test.each(Object.entries(modes))("%s, with one new token after a 401", async (name, { authMode, grantType }) => {
    const authority = await startAuthorizationServer({
      clients: { [oauthClient.clientId]: { secret: oauthClient.clientSecret } },
      serves: (resource) => resource === it.api.base,
      trusts: { [plane.url]: `${plane.url}/.well-known/jwks.json` },
    });
    onTestFinished(() => authority.close());
    const connects = name === "authorizationCode";
    const oauth = {
      grantType,
      issuer: connects || name === "xaa" ? authority.issuer : "",
      tokenUrl: connects ? "" : authority.tokenUrl,
    };
    const it = await scene(() => ({ authMode, oauth }));
    const { org, api, serverId, unitId, call } = it;
    // Like most REST APIs, it publishes no OAuth metadata.
    api.answer = answering(404);
    if (connects) await (await signIn(org, "ann", { manages: [unitId] })).connect({ ...it, discovered: it.refresh });
    else
      await org.servers.setMCPServerCredential({
        serverId,
        scope: team(unitId),
        secret: { case: "oauthClient", value: oauthClient },
      });
    await expect.poll(it.tools).toContain("addPet");

    let runs = 0;
    api.answer = (response, { headers }) =>
      answering(authority.tokens.inspect(headers.authorization.slice(7)) && ++runs ? 204 : 401)(response);
    await call("addPet");
    authority.tokens.revokeAccessTokens();
    expect([(await call("addPet")).result._meta["teamgate/status"], runs]).toEqual([204, 2]);
    api.answer = answering(401);
    api.requests.length = 0;
    expect([(await call("addPet")).result.isError, api.requests.length]).toEqual([true, 2]);
  });
});
