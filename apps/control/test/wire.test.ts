import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { createClient, createRouterTransport } from "@connectrpc/connect";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { bearerAuth, OrgService } from "@teamgate/api";
import { mintToken } from "@teamgate/secret";
import { findProgram } from "@teamgate/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { addRpcs } from "../src/api/server/router.ts";
import { csrfToken } from "../src/auth/sign-in/sessions.ts";
import { outcome, startPlane } from "./harness.ts";

let plane;
beforeAll(async () => {
  plane = await startPlane({ trustedProxies: ["127.0.0.0/8"] });
});
afterAll(() => plane.close());

async function curl(path, body, type = "application/json") {
  const headers = { "content-type": type, authorization: `Bearer ${plane.adminToken}` };
  const response = await fetch(`${plane.url}/teamgate.v1.${path}`, { method: "POST", headers, body });
  return { status: response.status, ...(await response.json()) };
}

test("Connect, gRPC and gRPC-Web all answer on the one port, reasons included", async () => {
  const options = { baseUrl: plane.url, interceptors: [bearerAuth(plane.adminToken)], idleConnectionTimeoutMs: 100 };
  for (const transport of [
    createConnectTransport({ ...options, httpVersion: "2" }),
    createGrpcTransport(options),
    createGrpcWebTransport({ ...options, httpVersion: "1.1" }),
  ]) {
    const orgs = createClient(OrgService, transport);
    expect((await orgs.getOrg({})).org.name).toBe("default");
    expect(await outcome(orgs.createUnit({ name: "" }))).toBe("invalid_request");
  }
});

test("grpcurl finds and calls an RPC by reflection", async () => {
  const grpcurl = async (...args) =>
    (await promisify(execFile)(await findProgram("grpcurl"), ["-plaintext", ...args])).stdout;
  const { host } = new URL(plane.url);
  const auth = `authorization: Bearer ${plane.adminToken}`;
  expect(await grpcurl(host, "grpc.health.v1.Health/Check")).toContain("SERVING");
  const reply = await grpcurl("-H", auth, "-d", '{"name":"eng"}', host, "teamgate.v1.OrgService/CreateUnit");
  expect(JSON.parse(reply).unit.path).toBe("eng");
  await expect(grpcurl(host, "teamgate.v1.OrgService/GetOrg")).rejects.toThrow("Unauthenticated");
});

test("JSON works as curl sends it, also from a file with a byte order mark", async () => {
  expect(await curl("OrgService/CreateUnit", '\uFEFF{"name":"ops"}\r\n')).toMatchObject({ unit: { name: "ops" } });
  expect(await curl("OrgService/Nothing", "{}")).toMatchObject({ status: 404, code: "unimplemented" });
});

test.each([
  ["AgentService/RegisterAgent", '{"name":"a","allowList":{}}', /has no field "allowList"/],
  [
    "MCPServerService/CreateMCPServerBinding",
    '{"visibility":"PRIVATE"}',
    /one of VISIBILITY_INHERIT_DOWN, VISIBILITY_PRIVATE/,
  ],
  ["MCPServerService/SetMCPServerCredential", '{"oauthClient":"hunter2"}', /wrong type|one JSON object/],
  ["MCPServerService/SetMCPServerCredential", '{"bearerToken":hunter2}', /one JSON object/],
  ["ToolPolicyService/SetToolPolicy", '{"unitId":""}', /unit_id: .*UUID/],
  ["OrgService/CreateUnit", '{"name":"a","name":"b"}', /once|twice/],
  [
    "MCPServerService/RegisterMCPServer",
    '{"name":"A_hunter2"}',
    /^name: must .* a letter; auth_mode: value is required\.$/,
  ],
  [
    "MCPServerService/SetMCPServerCredential",
    '{"bearerToken":"hunter2"}',
    /give one of unit_id, agent_id, org_fallback/,
  ],
  ["OrgService/CreateUnit", "", /one JSON object/],
])("%s refuses %s, and quotes no value", async (path, body, message) => {
  const reply = await curl(path, body);
  expect(reply).toMatchObject({
    status: 400,
    code: "invalid_argument",
    details: [{ debug: { reason: "invalid_request" } }],
  });
  expect(reply.message).toMatch(message);
  expect(reply.message).not.toContain("hunter2");
});

test("a forgotten content type is named as the cause", async () => {
  const reply = await curl("OrgService/GetOrg", "{}", "application/x-www-form-urlencoded");
  expect(reply).toMatchObject({ status: 415, message: expect.stringContaining("Content-Type: application/json") });
});

test("an RPC without a declaration is refused", async () => {
  const transport = createRouterTransport((router) => addRpcs(router, {}, [[OrgService, {}]]));
  expect(await outcome(createClient(OrgService, transport).getOrg({}))).toBe("rpc_undeclared");
});

test("a member's token, an edge's and a browser's session get in for the first time during a flood", async () => {
  const headers = { "x-forwarded-for": "192.0.2.3" };
  const org = await plane.newOrg();
  const member = await org.member("new", {});
  const cookie = await org.signIn(member.id);
  const browser = (cookie) => {
    const csrf = csrfToken({ publicUrl: () => plane.url }, { headers: { cookie } });
    return fetch(`${plane.url}/teamgate.v1.MemberService/WhoAmI`, {
      method: "POST",
      headers: { ...headers, cookie, origin: plane.url, "x-csrf-token": csrf, "content-type": "application/json" },
      body: "{}",
    }).then(({ status }) => status);
  };
  const edge = await plane.operator.instance.createEdgeToken({ name: "new" });
  const whoAmI = (token) => outcome(plane.as(token).members.whoAmI({}, { headers }));
  const guesses = await Promise.all(Array.from({ length: 250 }, () => whoAmI(mintToken("member").reveal())));
  expect(guesses).toContain("too_many_failures");
  const asEdge = outcome(plane.as(edge.token).resolver.resolveViews({}, { headers }));
  expect(await Promise.all([whoAmI(member.token), asEdge, browser(cookie)])).toEqual(["ok", "ok", 200]);
  expect([401, 429]).toContain(await browser(cookie.replace(/.{8}$/, "AAAAAAAA")));
});

test("a flood of bad tokens is throttled, and neither a token known to be good nor a proxy's other callers are", async () => {
  const from = (address, token) =>
    outcome(plane.as(token).orgs.getOrg({}, { headers: { "x-forwarded-for": address } }));
  const unused = await plane.newOrg();
  const guesses = Array.from({ length: 450 }, () => from("192.0.2.1", mintToken("member").reveal()));
  expect(new Set(await Promise.all(guesses))).toEqual(new Set(["token_invalid", "too_many_failures"]));
  expect([await from("192.0.2.1", plane.adminToken), await from("192.0.2.2", unused.token)]).toEqual(["ok", "ok"]);
});
