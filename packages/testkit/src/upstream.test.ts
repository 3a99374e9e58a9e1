import { expect, onTestFinished, test } from "vitest";
import { connectClient, startEverything, startUpstream } from "./index.ts";

async function start(options) {
  const upstream = await startUpstream(options);
  onTestFinished(() => upstream.close());
  return upstream;
}

test.each([
  ["legacy", "legacy", false],
  ["legacy", "dual", true],
  ["modern", "modern", false],
  ["modern", "dual", true],
  ["dual", "legacy", true],
  ["dual", "modern", false],
])("a %s upstream serves a %s client (JSON: %s) and records the secret", async (era, clientEra, json) => {
  const upstream = await start({ era, json, tools: (secret) => (secret === "s3cret" ? ["read"] : []) });
  const client = await connectClient(upstream.url, "s3cret", { era: clientEra });
  expect((await client.listTools()).tools.map((tool) => tool.name)).toEqual(["read"]);
  const result = await client.callTool({ name: "read", arguments: { n: 1 } });
  await expect(client.callTool({ name: "write" })).rejects.toThrow("Unknown tool");
  await client.close();
  expect(result.content).toEqual([{ type: "text", text: '{"tool":"read","arguments":{"n":1}}' }]);
  expect(upstream.calls).toEqual([{ tool: "read", secret: "s3cret", arguments: { n: 1 } }]);
});

test.each([
  ["legacy", "modern"],
  ["modern", "legacy"],
])("a %s upstream refuses a %s client", async (era, clientEra) => {
  const upstream = await start({ era, tools: [] });
  await expect(connectClient(upstream.url, undefined, { era: clientEra })).rejects.toThrow(/version/i);
});

test("a protected upstream reads only the named header", async () => {
  const upstream = await start({ era: "legacy", tools: [], header: "X-API-Key", accepts: (key) => key === "good" });
  const status = async (headers) => (await fetch(upstream.url, { method: "PUT", headers })).status;
  expect(await status({ authorization: "Bearer good" })).toBe(401);
  expect(await status({ "x-api-key": "bad" })).toBe(401);
  expect(await status({ "x-api-key": "good" })).toBe(405);
  expect(upstream.requests).toHaveLength(3);
});

test("server-everything answers, and is bound to 127.0.0.1 alone", async () => {
  const everything = await startEverything();
  onTestFinished(() => everything.close());
  const client = await connectClient(everything.url);
  expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("echo");
  await client.close();

  // The URL holds the address that the kernel reports, which would be "::" for a wildcard listener.
  expect(new URL(everything.url).hostname).toBe("127.0.0.1");
});
