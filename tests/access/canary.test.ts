import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ScalarType } from "@bufbuild/protobuf";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { AuditService, EntitlementService, MCPServerService, pages, ResolverService } from "@teamgate/api";
import { dumpDatabase } from "@teamgate/testkit";
import { beforeAll, describe, expect, test } from "vitest";
import {
  isForEdges,
  isForOperators,
  isId,
  isRead,
  leavesOf,
  post,
  requestFor,
  variants,
} from "../../apps/control/test/every-rpc-requests.ts";
import { furnish, prepare, tools } from "../../apps/control/test/every-rpc-world.ts";
import { startEcho } from "./echo.ts";
import { bearer, team, useGateway } from "./gateway.ts";

const gateway = useGateway({ args: ["--log-level", "debug"] });
const canary = `canary-${randomBytes(16).toString("hex")}`;
const secrets = new Set([canary]);
/** Everything that anyone but an edge or an upstream was shown. */
const shown = [];
const orgs = [];
let upstream;

/** How a secret would look in text, in hex, or at any offset within base64. */
function spellings(secret) {
  const bytes = Buffer.from(secret);
  const shifted = [0, 1, 2].flatMap((skip) =>
    ["base64", "base64url"].map((encoding) => bytes.subarray(skip).toString(encoding).slice(0, -4)),
  );
  return [bytes.toString("latin1"), bytes.toString("hex"), bytes.toString("hex").toUpperCase(), ...shifted];
}

/** The surroundings of each secret that the text holds. */
function leaks(text) {
  const found = [...secrets].flatMap(spellings).map((spelling) => text.indexOf(spelling));
  return found.filter((at) => at !== -1).map((at) => text.slice(Math.max(0, at - 200), at + 100));
}

async function newOrg() {
  const org = await gateway.newOrg();
  orgs.push(org);
  secrets.add(org.token);
  return org;
}

async function newWorld() {
  const world = await furnish(
    await newOrg(),
    { operator: gateway.system.admin, resolver: gateway.system.as(gateway.system.edgeToken).resolver },
    { url: upstream.url, secret: canary },
  );
  secrets.add(world.agent.apiKey).add(world.member.token);
  return world;
}

function tokenFor(method, { org }) {
  if (isForEdges(method)) return gateway.system.edgeToken;
  return isForOperators(method) ? gateway.system.adminToken : org.token;
}

/** A token that a reply issues is taken out of it, and must never be seen again. */
async function call(method, token, request) {
  const reply = await post(gateway.system.controlUrl, method, token, request);
  const issued = method.output.fields.filter(({ proto }) => proto.options?.debugRedact);
  const tokens = issued.map(({ jsonName }) => reply.body[jsonName]).filter(Boolean);
  for (const one of tokens) secrets.add(one);
  shown.push(tokens.reduce((text, one) => text.replace(one, ""), reply.text));
  return reply;
}

beforeAll(async () => {
  upstream = await gateway.upstream({ tools });
  secrets.add(gateway.system.adminToken).add(gateway.system.edgeToken);
});

test("the search finds a secret in each spelling, and in the one reply that must hold it", async () => {
  for (const encoding of ["utf8", "hex", "base64", "base64url"]) {
    for (const before of ["", "a", "ab"])
      expect(leaks(Buffer.from(`${before}${canary}!`).toString(encoding))).not.toEqual([]);
  }
  const world = await newWorld();
  const method = ResolverService.method.resolveViews;
  const request = requestFor({ method, arms: [] }, world);
  expect(leaks((await post(gateway.system.controlUrl, method, gateway.system.edgeToken, request)).text)).not.toEqual(
    [],
  );
});

test("no reply of any other RPC holds a secret", async () => {
  let world = await newWorld();
  const ordered = variants.toSorted((a, b) => isRead(b.method) - isRead(a.method));
  for (const variant of ordered.filter(({ method }) => method !== ResolverService.method.resolveViews)) {
    const { method } = variant;
    const send = async () => {
      await prepare(method, world, gateway.system);
      if (method.name === "ApplyOrgFile") {
        const proposal = { orgJson: world.values.orgJson, prune: true };
        world.values.planDigest = (await world.org.orgFile.planOrgFile({ proposal })).plan.digest;
      }
      return call(method, tokenFor(method, world), requestFor(variant, world));
    };
    let reply = await send();
    if (reply.reason !== "ok") {
      // An earlier write took away what this one needs.
      world = await newWorld();
      reply = await send();
    }
    expect(reply.reason, `${variant.label} ${reply.text}`).toBe("ok");
    if (method.name === "Sync") await gateway.system.as(gateway.system.edgeToken).resolver.releaseLease(world.values);
  }
  expect(leaks(shown.join("\n"))).toEqual([]);
});

test("a secret in the wrong place is refused and not repeated", async () => {
  const world = await newWorld();
  const refuse = async (method, request, token = tokenFor(method, world)) => {
    expect((await call(method, token, request)).reason, JSON.stringify(request)).not.toBe("ok");
  };
  for (const variant of variants) {
    const { method } = variant;
    for (const { field, put } of leavesOf(method.input, requestFor(variant, world))) {
      const freeText = field.scalar === ScalarType.STRING && !isId(field) && field.name !== "page_token";
      await refuse(method, put(freeText ? { value: canary } : canary));
      if (!/url$/.test(field.name) || isForEdges(method)) continue;
      const { host } = new URL(upstream.url);
      const urls = [`http://me:${canary}@${host}`, `http://${canary}@${host}`, `http://${host}/?api_key=${canary}`];
      for (const url of [...urls, `http://${host}/#${canary}`, canary]) await refuse(method, put(url));
    }
  }
  const { setMCPServerCredential, registerMCPServer } = MCPServerService.method;
  for (const text of [
    canary,
    `{"bearerToken": ${canary}}`,
    `{"bearerToken": "${canary}`,
    `"${canary}"`,
    `{"${canary}": 1}`,
  ]) {
    await refuse(setMCPServerCredential, text);
  }
  const { serverId, unitId } = world.values;
  await refuse(setMCPServerCredential, { serverId, unitId, bearerToken: `${canary}\n${canary}` });
  await refuse(setMCPServerCredential, { serverId, unitId, bearerToken: canary.repeat(300) });
  await refuse(setMCPServerCredential, { serverId, unitId, oauthClient: { clientId: "id", clientSecret: canary } });
  await refuse(registerMCPServer, { name: "a", url: upstream.url, authMode: "AUTH_MODE_BEARER", bearerToken: canary });
  await refuse(registerMCPServer, {}, canary);
  shown.push(JSON.stringify(await gateway.post(`/mcp/team/${unitId}`, canary)));
  expect(leaks(shown.join("\n"))).toEqual([]);
});

describe.each(["", "X-API-Key"])("an upstream that echoes the secret in the header %j", (bearerHeader) => {
  test.each([200, 400, 401, 403, 500])("with the status %i shows it to nobody", async (status) => {
    const [org, echo] = [await newOrg(), await gateway.keep(startEcho(upstream, canary))];
    const unitId = await org.unit("unit");
    const serverId = await org.server("echo", echo.url, { ...bearer, bearerHeader });
    await org.bind(serverId, unitId);
    await org.setSecret(serverId, team(unitId), canary);
    const { apiKey } = await org.agent("agent", [unitId]);
    secrets.add(apiKey);

    const replies = [];
    const recording = async (url, init) => {
      const response = await fetch(url, init);
      const body = init.method === "POST" ? await response.clone().text() : "";
      replies.push(JSON.stringify([response.statusText, [...response.headers], body]));
      return response;
    };
    const callers = await Promise.all(
      ["legacy", { pin: "2026-07-28" }].map(async (mode) => {
        const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
        const options = { fetch: recording, requestInit: { headers: { authorization: `Bearer ${apiKey}` } } };
        await client.connect(
          new StreamableHTTPClientTransport(new URL(`/mcp/team/${unitId}`, gateway.system.edgeUrl), options),
        );
        await client.callTool({ name: "echo__read" });
        return client;
      }),
    );
    echo.status = status;
    for (const client of callers) await expect(client.callTool({ name: "echo__read" })).rejects.toThrow();
    await Promise.all(callers.map((client) => client.close()));

    const { refreshMCPServerTools, listMCPServerCatalogs } = MCPServerService.method;
    expect((await call(refreshMCPServerTools, org.token, { serverId })).body.failures).toHaveLength(1);
    await call(listMCPServerCatalogs, org.token, { serverId });
    await call(EntitlementService.method.listFindings, org.token, {});
    expect(echo.echoed).toBeGreaterThan(0);
    expect(leaks([...replies, ...shown].join("\n"))).toEqual([]);
  });
});

test("after all that, no secret, token or root key is in the audit log, the logs or the database", async () => {
  const { system } = gateway;
  const keys = (await readFile(join(system.dataDir, "root.key"), "utf8"))
    .split("\n")
    .filter((line) => /^[^#]/.test(line));
  expect(keys).toHaveLength(2);
  for (const key of keys) secrets.add(key).add(Buffer.from(key, "base64"));

  for (const token of [system.adminToken, ...orgs.map((org) => org.token)]) {
    const fetchPage = async (pageToken) => ({
      nextPageToken: "",
      ...(await call(AuditService.method.listAuditEvents, token, { pageSize: 1000, pageToken })).body,
    });
    await Array.fromAsync(pages(fetchPage));
  }
  // Each also holds something known, so that an empty text cannot pass.
  const places = [
    [shown.join("\n"), "secret_in_url"],
    [system.logs(), '"level"'],
    [await dumpDatabase(system.databaseUrl), upstream.url],
  ];
  for (const [text, known] of places) {
    expect(text).toContain(known);
    expect(leaks(text)).toEqual([]);
  }
});
