import { randomUUID } from "node:crypto";
import { AuthMode, Transport } from "@teamgate/api";
import { beforeAll, describe, expect, test } from "vitest";
import { attempt, bearer, listed, team, useGateway } from "./gateway.ts";

const gateway = useGateway();
const [ids, upstreams, paths] = [{}, {}, {}];
let org;
let insider;
let outsider;
let foreigner;
let revoked;

beforeAll(async () => {
  org = await gateway.newOrg();
  for (const name of ["main", "barren", "elsewhere"]) ids[name] = await org.unit(`unit-${name}`);
  ids.child = await org.unit("unit-child", ids.main);
  const servers = {
    alpha: { tools: ["search", "repos.list"] },
    beta: { tools: ["page"] },
    twin: { tools: ["search"] },
    // Its only credential is another team's, yet its tools still collide.
    locked: { tools: ["page"], settings: bearer },
    unbound: { tools: ["secret_tool"] },
    sse: { tools: ["old"], settings: { transport: Transport.SSE } },
    stdio: { tools: ["local"], settings: { transport: Transport.STDIO } },
    pending: { tools: ["soon"], decide: () => {} },
    rejected: { tools: ["never"], decide: org.servers.rejectMCPServer },
    revoked: { tools: ["gone"] },
  };
  for (const [name, { tools, settings, decide = org.servers.approveMCPServer }] of Object.entries(servers)) {
    upstreams[name] = await gateway.upstream({ tools });
    const request = { name, url: upstreams[name].url, authMode: AuthMode.NONE, ...settings };
    ids[name] = (await org.servers.registerMCPServer(request)).server.id;
    paths[`server ${name}`] = `/mcp/${ids[name]}`;
    await org.bind(ids[name], ["unbound", "locked"].includes(name) ? ids.elsewhere : ids.main);
    if (["sse", "stdio", "pending", "rejected", "revoked"].includes(name)) await org.bind(ids[name], ids.barren);
    await decide({ serverId: ids[name] });
  }
  await org.setSecret(ids.locked, team(ids.elsewhere), "theirs");
  for (const name of ["alpha", "beta", "twin", "locked", "unbound", "revoked"]) {
    await org.servers.refreshMCPServerTools({ serverId: ids[name] });
  }
  await org.servers.revokeMCPServer({ serverId: ids.revoked });

  const withAlpha = ["beta", "twin", "unbound", "sse", "stdio", "pending", "rejected", "revoked", "twin+pending"];
  for (const name of [...withAlpha.map((other) => `alpha+${other}`), "beta+locked", "unbound", "empty"]) {
    const serverIds = name === "empty" ? [] : name.split("+").map((server) => ids[server]);
    ids[`group ${name}`] = (await org.groups.createMCPProxyGroup({ name, serverIds })).group.id;
    paths[`group ${name}`] = `/mcp/group/${ids[`group ${name}`]}`;
  }
  for (const name of ["main", "barren", "child"]) paths[`team ${name}`] = `/mcp/team/${ids[name]}`;

  insider = await org.agent("insider", [ids.main, ids.barren]);
  outsider = await org.agent("outsider", [ids.barren]);
  revoked = await org.agent("revoked", [ids.main]);
  await org.agents.revokeAgentKey({ keyId: revoked.keyId });
  const other = await gateway.newOrg();
  foreigner = await other.agent("foreigner", [await other.unit("theirs")]);
});

const strangers = () => [undefined, "nonsense", revoked.apiKey, foreigner.apiKey, org.token, gateway.system.edgeToken];
const open = ["team main", "group alpha+beta", "server alpha"];

async function expectRefusal(path, tokens, status) {
  for (const token of tokens) {
    const reply = await gateway.post(path, token);
    expect(reply.status, `${path} ${reply.text}`).toBe(status);
    const shown = JSON.stringify(reply);
    expect(shown).not.toMatch(/alpha|beta|twin|locked|search|unit-/);
    expect(shown).not.toContain(org.id);
  }
}

describe("whoever asks", () => {
  test("an unknown or malformed id, or one of another kind of route, gets 404", async () => {
    const own = { "/mcp/team/": ids.main, "/mcp/group/": ids["group alpha+beta"], "/mcp/": ids.alpha };
    for (const [prefix, id] of Object.entries(own)) {
      const others = Object.values(own).filter((other) => other !== id);
      for (const wrong of [randomUUID(), "nonsense", "", "%00", `${id}0`, `${id}/more`, ...others]) {
        await expectRefusal(prefix + wrong, [undefined, insider.apiKey], 404);
      }
    }
  });

  test.each([
    ...["sse", "stdio", "pending", "rejected", "revoked"].flatMap((name) => [
      [`server ${name}`, 403],
      [`group alpha+${name}`, 403],
    ]),
    ["team barren", 403],
    ["group empty", 403],
    ["group alpha+twin", 409],
    ["group beta+locked", 409],
    ["group alpha+twin+pending", 403],
  ])("%s gets %i", (route, status) => expectRefusal(paths[route], [insider.apiKey, ...strangers()], status));
});

describe.each(open)("%s", (route) => {
  test("answers no token, a bad one or another org's with 401", () => expectRefusal(paths[route], strangers(), 401));

  test("points to its own resource metadata", async () => {
    const { edgeUrl } = gateway.system;
    const metadataUrl = `${edgeUrl}/.well-known/oauth-protected-resource${paths[route]}`;
    const { headers } = await gateway.post(paths[route]);
    expect(headers["www-authenticate"]).toMatch(/^Bearer /);
    expect(headers["www-authenticate"]).toContain(`resource_metadata="${metadataUrl}"`);
    expect(await (await fetch(metadataUrl)).json()).toMatchObject({ resource: edgeUrl + paths[route] });
  });

  test("answers 403 to an agent for whom nothing is bound", () => expectRefusal(paths[route], [outsider.apiKey], 403));
});

test.each(["team child", "group unbound", "server unbound"])("%s is forbidden to an agent of another unit", (route) =>
  expectRefusal(paths[route], [insider.apiKey], 403),
);

const dotted = "alpha__repos_list_-g03g3gnw2k";

test.each([
  ["team main", [dotted, "alpha__search", "beta__page", "twin__search"]],
  ["group alpha+beta", [dotted, "alpha__search", "beta__page"]],
  ["group alpha+unbound", [dotted, "alpha__search"]],
  ["server alpha", ["repos.list", "search"]],
])("%s lists %j, and routes by that list alone", async (route, names) => {
  const client = await gateway.connect(paths[route], insider);
  expect(await listed(client)).toEqual(names);
  expect(await attempt(client, names[0], upstreams.alpha)).toEqual({ arrived: "repos.list" });
  for (const name of ["alpha__repos.list", "search", "alpha__search"].filter((other) => !names.includes(other))) {
    expect(await attempt(client, name, upstreams.alpha)).toEqual({ refused: "unknown_tool" });
  }
});

test("a team keeps two tools of one name apart", async () => {
  const client = await gateway.connect(paths["team main"], insider);
  for (const name of ["alpha", "twin"]) {
    expect(await attempt(client, `${name}__search`, upstreams[name])).toEqual({ arrived: "search" });
  }
});

test.each(["team main", "group alpha+unbound"])("on %s an unbound server's tool looks like no tool", async (route) => {
  const client = await gateway.connect(paths[route], insider);
  const answer = async (name) => {
    const { code, message, data } = await client.callTool({ name }).catch((error) => error);
    return JSON.stringify({ code, message, data }).replaceAll(name, "NAME").replaceAll(data.requestId, "ID");
  };
  for (const name of ["unbound__secret_tool", "revoked__gone"])
    expect(await answer(name)).toBe(await answer("no__such"));
});

test("a closed route points to the command that explains it", async () => {
  expect((await gateway.post(paths["team barren"])).text).toContain("`teamgate route`");
});

test("a server that never had a credential says so, though none of its tools is known", async () => {
  const upstream = await gateway.upstream({ tools: ["read"] });
  const [serverId, unitId] = [await org.server("new", upstream.url, bearer), await org.unit("unit-new")];
  await org.bind(serverId, unitId);
  await org.bind(ids.locked, unitId);
  const { apiKey } = await org.agent("newcomer", [unitId]);
  const reason = async (path, name) =>
    JSON.parse((await gateway.post(path, apiKey, "tools/call", { name })).text).error.data.reason;
  expect(await reason(`/mcp/${serverId}`, "read")).toBe("credential_missing");
  expect(await reason(`/mcp/team/${unitId}`, "new__read")).toBe("credential_missing");
  expect(await reason(`/mcp/team/${unitId}`, "locked__misspelt")).toBe("unknown_tool");
  expect(upstream.requests).toEqual([]);
});

test("nothing was sent to a server without approval, or with another transport", () => {
  expect(["pending", "rejected", "sse", "stdio"].flatMap((name) => upstreams[name].requests)).toEqual([]);
});
