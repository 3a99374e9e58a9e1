import { AuthMode, reasonOf, Transport } from "@teamgate/api";
import { expect, test } from "vitest";
import { petsDocument } from "./pets.ts";
import { secret, startRestStage, useApi } from "./stage.ts";

const { scene } = await startRestStage();
const all = ["addPet", "deletePet", "getPet", "listPets"];

test("a changed path waits for review, and calls keep the pinned one until then", async () => {
  const { org, api, serverId, call, update, refresh } = await scene();
  await update({ document: JSON.stringify(petsDocument()).replace("/pets/{id}", "/admin/{id}") });
  expect((await refresh()).waitingCount).toBe(2);
  const { changes } = await org.pins.listDefinitionChanges({ serverId });
  expect([changes[0].approvedJson, changes[0].offeredJson]).toEqual(
    ["/pets/{id}", "/admin/{id}"].map((path) => expect.stringContaining(path)),
  );
  await call("getPet", { id: "7" });
  await org.pins.acceptDefinitionChanges({ serverId, digests: changes.map(({ digest }) => digest) });
  await call("getPet", { id: "7" });
  expect(api.requests.map(({ url }) => url)).toEqual(["/v1/pets/7", "/v1/admin/7"]);

  const [{ changes: recorded }] = (await org.audit.listAuditEvents({ action: "UpdateMCPServer" })).events;
  const { sha256 } = (await org.servers.getMCPServer({ serverId })).server.openapi;
  expect(JSON.stringify(recorded)).toContain(sha256);
});

test("a bad document or setting is refused, and changes nothing", async () => {
  const { org, api, serverId, update, tools } = await scene();
  const before = await org.servers.listMCPServers({});
  const rest = { name: "other", url: api.base, authMode: AuthMode.NONE, transport: Transport.OPENAPI };
  const document = "openapi: 3.0.0\npaths:\n  /a: [\n b: c";
  for (const attempt of [update({ document }), org.servers.registerMCPServer({ ...rest, openapi: { document } })].map(
    (it) => it.catch((error) => error),
  )) {
    expect((await attempt).rawMessage).toMatch(/cannot be used\. line 4, column \d+: /);
  }
  const attempts = [
    () => org.servers.registerMCPServer(rest),
    () => org.servers.registerMCPServer({ ...rest, transport: Transport.STREAMABLE_HTTP, openapi: { url: api.url } }),
    () => org.servers.updateMCPServer({ serverId, transport: Transport.STREAMABLE_HTTP }),
    () => update({ url: api.url, document: JSON.stringify(petsDocument()) }),
  ];
  for (const attempt of attempts) expect(await attempt().catch(reasonOf)).toBe("invalid_openapi");
  const bridged = { ...rest, url: "bridge://local/notes", openapi: { url: api.url } };
  expect(await org.servers.registerMCPServer(bridged).catch(reasonOf)).toBe("invalid_url");
  expect([await org.servers.listMCPServers({}), await tools()]).toEqual([before, all]);
});

test("what cannot be served is listed with its reason, and doctor says so", async () => {
  const { org, serverId, update } = await scene();
  const first = await org.servers.listMCPServerOperations({ serverId, pageSize: 2 });
  expect(first.operations).toMatchObject([
    { name: "addPet", method: "POST", path: "/pets", picked: true, problem: "" },
    { name: "broken", problem: 'the reference "#/nowhere" points at nothing' },
  ]);
  expect(
    (await org.servers.listMCPServerOperations({ serverId, pageToken: first.nextPageToken })).operations,
  ).toHaveLength(3);
  const findings = async () =>
    (await org.entitlements.listFindings({})).findings
      .map(({ kind }) => kind)
      .filter((kind) => kind.includes("operation"));
  expect(await findings()).toEqual(["operations_not_served"]);
  await update({ pick: { tags: ["pests"] } });
  expect(await findings()).toEqual(["no_operation_picked"]);
  await update({ pick: { except: ["/broken"] } });
  expect(await findings()).toEqual([]);
});

test("an operation that is left out is previewed, and gone at once although the document cannot be fetched", async () => {
  const docs = await useApi();
  docs.answer = (response) => response.end(JSON.stringify(petsDocument()));
  const { org, serverId, update, tools, refresh } = await scene(() => ({
    openapi: { url: docs.url, pick: { tags: ["pets"] } },
  }));
  expect(await tools()).toEqual(["addPet", "getPet", "listPets"]);
  const preview = async (pick) =>
    (await org.previews.previewWrite({ write: { case: "updateServer", value: { serverId, openapi: { pick } } } }))
      .impact;
  const narrower = { tags: ["pets"], methods: ["get"] };
  expect([(await preview({})).widens, (await preview(narrower)).widens]).toEqual([true, false]);
  expect(JSON.stringify((await preview(narrower)).changes)).toContain("addPet");

  const serving = docs.answer;
  docs.answer = (response) => response.writeHead(503).end();
  await update({ pick: narrower });
  expect(await tools()).toEqual(["getPet", "listPets"]);
  expect((await refresh()).failures[0].error).toBe("The OpenAPI document cannot be fetched: it answered HTTP 503.");
  docs.answer = (response) => response.end("{\n  oops");
  expect((await refresh()).failures[0].error).toContain("line 2, column 3");
  expect(await tools()).toEqual(["getPet", "listPets"]);

  docs.answer = serving;
  await update({ pick: {} });
  expect([(await refresh()).waitingCount, await tools()]).toEqual([1, ["addPet", "getPet", "listPets"]]);
  expect(docs.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test("a document and its references are fetched after approval, from its own origin alone", async () => {
  const other = await useApi();
  const { paths, ...document } = petsDocument();
  const files = {
    "/spec/api.json": {
      ...document,
      servers: [{ url: other.url }],
      paths: { "/pets": { $ref: "pets.json" }, "/a": { $ref: `${other.url}/a` }, "/b": { $ref: "/away" } },
    },
    "/spec/pets.json": { get: { ...paths["/pets"].get, description: `Try ${secret}.` } },
  };
  const it = await scene((api) => {
    api.answer = (response, { url, headers }) => {
      if (!headers.authorization) return response.writeHead(401).end();
      if (url === "/away" || url === "/old")
        return response.writeHead(302, { location: url === "/old" ? "/spec/api.json" : other.url }).end();
      return (
        files[url] &&
        (files[url].status ? response.writeHead(files[url].status).end() : response.end(JSON.stringify(files[url])))
      );
    };
    return { openapi: { url: `${api.url}/old` } };
  });
  const { org, serverId, api } = it;
  expect((await it.client.request("tools/list")).result.tools).toMatchObject([
    { description: expect.stringContaining("Try [redacted].") },
  ]);
  const { operations } = await org.servers.listMCPServerOperations({ serverId });
  expect(operations.map(({ problem }) => /\w+ origin/.exec(problem)?.[0])).toEqual([
    "own origin",
    "another origin",
    undefined,
  ]);
  await it.call("listPets");
  expect(api.requests.at(-1).url).toBe("/v1/pets");

  files["/spec/pets.json"] = { status: 503 };
  expect([(await it.refresh()).failures.length, await it.tools()]).toEqual([1, ["listPets"]]);
  await org.servers.registerMCPServer({
    name: "pending",
    url: other.base,
    authMode: AuthMode.NONE,
    transport: Transport.OPENAPI,
    openapi: { url: other.url },
  });
  expect(other.requests).toEqual([]);
});

test("a bad document at a URL is refused by the approval, or by the update of an approved server", async () => {
  const [{ org, api, update }, docs] = await Promise.all([scene(), useApi()]);
  docs.answer = (response) => response.end("{\n  oops");
  const openapi = { url: docs.url };
  const rest = { name: "other", url: api.base, authMode: AuthMode.NONE, transport: Transport.OPENAPI, openapi };
  const { server } = await org.servers.registerMCPServer(rest);
  await org.servers.updateMCPServer({ serverId: server.id, openapi: { url: `${docs.url}/api.json` } });
  expect(docs.requests).toEqual([]);
  const before = await org.servers.listMCPServers({});
  const approve = () => org.servers.approveMCPServer({ serverId: server.id });
  for (const attempt of [approve, () => update(openapi)]) {
    const error = await attempt().catch((it) => it);
    expect([reasonOf(error), error.rawMessage]).toEqual([
      "invalid_openapi",
      expect.stringContaining("line 2, column 3"),
    ]);
  }
  expect(await org.servers.listMCPServers({})).toEqual(before);

  // The document may need a credential that is not there yet.
  docs.answer = (response) => response.writeHead(401).end();
  await approve();
  await org.servers.deleteMCPServer({ serverId: server.id, confirm: true });
});

test("a document's own large numbers reach the client, and a change in their last digit is reviewed", async () => {
  const document = (id) => `openapi: 3.1.0
paths:
  /: {get: {parameters: [{name: id, in: query, schema: {type: integer, enum: [${id}], default: ${id}}}]}}`;
  const { client, update, refresh } = await scene(() => ({ openapi: { document: document("9007199254740993") } }));
  const listed = await (await client.fetch(client.compose("tools/list", {}))).text();
  expect(listed).toContain('"enum":[9007199254740993],"default":9007199254740993');
  await update({ document: document("9007199254740992") });
  expect((await refresh()).waitingCount).toBe(1);
});
