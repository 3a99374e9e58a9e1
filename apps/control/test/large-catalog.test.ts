import { hash } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { toJsonString } from "@bufbuild/protobuf";
import { CatalogSchema } from "@teamgate/api";
import { createDatabase, serveOnLoopback } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { startPlane } from "./harness.ts";

/** The catalog that an edge gets of a server with these tools and prompts, and its digest. */
async function discover(plane, lists) {
  const upstream = await serveOnLoopback(async (request, response) => {
    const { id, method } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const greeting = { capabilities: { tools: {}, prompts: {} }, supportedVersions: ["2026-07-28"], instructions: "é" };
    const result = { resultType: "complete", ...(method === "server/discover" ? greeting : lists) };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  onTestFinished(() => upstream.close());
  const org = await plane.newOrg();
  const [unitId, serverId] = [await org.unit("eng"), await org.server("large", upstream.url)];
  await org.bind(serverId, unitId);
  await org.servers.refreshMCPServerTools({ serverId });
  return async () => {
    const [{ catalogDigest: digest }] = (await org.view(unitId, await org.agent("bot", [unitId]))).members;
    return { digest, catalog: (await plane.resolver.getCatalog({ orgId: org.id, digest })).catalog };
  };
}

const tool = (name, description) => ({ name, description, inputSchema: { type: "object" } });

test.each([false, true])(
  "a catalog's digest is that of its JSON, as in every version (embedded: %s)",
  async (embedded) => {
    const plane = await startPlane({ embedded });
    onTestFinished(() => plane.close());
    const odd = '"\\/\b\f\n\r\t\0\x1f\x7f é\u2028😀\ud800';
    for (const lists of [
      { tools: [tool('z "é"', odd), tool("a", "")], prompts: [{ name: "p", description: odd }, { name: "b" }] },
      { tools: [], prompts: [] },
    ]) {
      const { digest, catalog } = await (await discover(plane, lists))();
      expect([catalog.tools, catalog.prompts].map((list) => list.map(({ json }) => JSON.parse(json)))).toEqual([
        lists.tools,
        lists.prompts,
      ]);
      expect(digest).toBe(hash("sha256", toJsonString(CatalogSchema, catalog), "hex"));
    }
  },
);

test("a large catalog is sent to the database once, and read back once for its dispatchers", async () => {
  const url = new URL((await createDatabase()).url);
  const { port, hostname } = url;
  let bytes = 0;
  const counter = createServer((near) => {
    const far = connect(Number(port), hostname);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", ({ length }) => (bytes += length)).on("error", () => to.destroy());
      from.setNoDelay().pipe(to);
    }
  }).listen(0, "127.0.0.1");
  await once(counter, "listening");
  url.port = String(counter.address().port);
  const plane = await startPlane({ databaseUrl: url.href });
  onTestFinished(() => plane.close().then(() => void counter.close()));

  bytes = 0;
  const tools = Array.from({ length: 5 }, (_, n) => tool(`tool${n}`, "x".repeat(1e6)));
  const read = await discover(plane, { tools, prompts: [] });
  expect(bytes).toBeLessThan(12e6);
  expect((await read()).catalog.tools).toHaveLength(5);
});
