import { Secret } from "@teamgate/secret";
import { startEverything, startUpstream } from "@teamgate/testkit";
import { Agent } from "undici";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { type DiscoverOptions, discoverCatalog } from "../src/index.ts";
import { serve } from "./serve.ts";

const secret = "canary/0123456789";
const dispatcher = new Agent();
afterAll(() => dispatcher.destroy());

function discover(options: Partial<DiscoverOptions> & { url: string }) {
  const credential = { name: "authorization", value: new Secret(`Bearer ${secret}`) };
  return discoverCatalog({
    dispatcher,
    credential,
    signal: new AbortController().signal,
    maxTools: 500,
    maxPages: 200,
    ...options,
  });
}

const tool = (name: string, more = "") => `{"name":${JSON.stringify(name)},"inputSchema":{"type":"object"}${more}}`;
const page = (tools: string[], cursor?: string) =>
  `"result":{"tools":[${tools}],"nextCursor":${JSON.stringify(cursor ?? null)}}`;

/** A modern server whose answer to tools/list is the given text. */
function listing(list: (cursor?: string) => string) {
  return serve((response, body) => {
    const { id, method, params } = JSON.parse(body);
    const about = `"result":{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"instructions":"Use ${secret}"}`;
    response.writeHead(200, { "content-type": "application/json" });
    response.end(`{"jsonrpc":"2.0","id":${id},${method === "tools/list" ? list(params.cursor) : about}}`);
  });
}

test.each([
  ["legacy", "2025-11-25"],
  ["modern", "2026-07-28"],
  ["dual", "2026-07-28"],
] as const)("finds the tools of a %s server, and leaves no session open", async (era, protocolVersion) => {
  const upstream = await startUpstream({ era, tools: ["a", "b"], accepts: (sent) => sent === secret });
  onTestFinished(upstream.close);
  expect(await discover(upstream)).toMatchObject({
    protocolVersion,
    tools: [{ name: "a" }, { name: "b" }],
    warnings: [],
  });
  expect(upstream.requests.some(({ method }) => method === "DELETE")).toBe(era === "legacy");
  await expect(discover({ url: upstream.url, credential: undefined })).rejects.toThrow(/credential.*HTTP 401/);
});

test("finds the tools that server-everything lists only to capable clients", async () => {
  const everything = await startEverything();
  onTestFinished(everything.close);
  const { tools, prompts, instructions, warnings } = await discover(everything);
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["echo", "get-roots-list", "trigger-elicitation-request", "trigger-sampling-request"]),
  );
  expect(prompts.map(({ name }) => name)).toContain("simple-prompt");
  expect(instructions).not.toBe("");
  expect(warnings).toEqual([]);
});

test("reads every page, from an empty cursor too, up to its limits", async () => {
  const server = await listing((cursor) => {
    const index = cursor === undefined ? 0 : Number(cursor || 1);
    return page([tool(`t${index}`)], index === 0 ? "" : index < 99 ? `${index + 1}` : undefined);
  });
  expect((await discover({ ...server, maxPages: 100, maxTools: 100 })).tools).toHaveLength(100);
  await expect(discover({ ...server, maxPages: 99 })).rejects.toThrow("limit of 99 pages of tools");
  await expect(discover({ ...server, maxTools: 99 })).rejects.toThrow("limit of 99 tools");
});

test("stops at a cursor that it has seen", async () => {
  const next = { start: "a", a: "b", b: "a" };
  const { tools, warnings } = await discover(await listing((cursor = "start") => page([tool(cursor)], next[cursor])));
  expect(tools.map(({ name }) => name)).toEqual(["start", "a", "b"]);
  expect(warnings).toEqual([expect.stringContaining("loop")]);
});

test("keeps good definitions exactly, and warns of each malformed one", async () => {
  const good = tool("gut.é", ', "novel" : {"n":9007199254740993,"s":"\\u00e9"}');
  const bad = [
    "null",
    '{"name":5}',
    '{"name":"no-schema","inputSchema":5}',
    tool(""),
    tool("a\u001b[2J"),
    tool("\ud800"),
    tool("x".repeat(1025)),
    tool("gut.é"),
    tool("d", ',"description":5'),
    tool("twice", ',"name":"other"'),
    tool(secret),
    '{"name":"h","inputSchema":{"type":"object","properties":{"a":{"type":"string","x-mcp-header":"a b"}}}}',
  ];
  const { tools, warnings } = await discover(await listing(() => page([good, ...bad, tool("last")])));
  expect(tools).toEqual([
    { name: "gut.é", json: good },
    { name: "last", json: tool("last") },
  ]);
  expect(warnings).toHaveLength(bad.length);
  expect(warnings.join()).not.toMatch(/\p{Cc}|canary/u);
});

test("an echoed secret is in neither the catalog nor the error", async () => {
  const escaped = secret.replace("/", "\\/").replace("c", "\\u0063");
  const catalog = await discover(await listing(() => page([tool("a", `,"description":"Key ${escaped}."`)])));
  expect(JSON.parse(catalog.tools[0].json).description).toBe("Key [redacted].");
  expect(catalog.instructions).toBe("Use [redacted]");
  const failing = await listing(() => `"error":{"code":1,"message":"Bad\\nkey ${escaped}"}`);
  await expect(discover(failing)).rejects.toThrow("The server answered tools/list with an error: Bad key [redacted]");
});

test("bounds the bytes of a catalog", async () => {
  const description = `,"description":"${"x".repeat(1e6)}"`;
  const server = await listing((cursor = "") => page([tool(`t${cursor}`, description)], `${cursor}x`));
  await expect(discover(server)).rejects.toThrow("bytes of definitions");
});

test("leaves out a definition that is too large, and keeps the others", async () => {
  const sized = (name, bytes) => tool(name, `,"title":"${"x".repeat(bytes - tool(name, ',"title":""').length)}"`);
  const listed = [sized("over", 2 ** 20 + 1), sized("at", 2 ** 20), sized("huge", 4e7), tool("small")];
  const { tools, warnings } = await discover(await listing(() => page(listed)));
  expect(tools.map(({ name }) => name)).toEqual(["at", "small"]);
  expect(warnings).toEqual([
    'Left out of tools/list: "over", because its 1048577 bytes are past the limit of 1048576.',
    expect.stringContaining('"huge"'),
  ]);
});

test("gives up on a hung server when told to", async () => {
  const stop = new AbortController();
  await expect(discover({ ...(await serve(() => stop.abort())), signal: stop.signal })).rejects.toThrow(
    "did not answer",
  );
});

test("says what is wrong with a URL that is not an MCP server", async () => {
  const site = await serve((response) => response.writeHead(200, { "content-type": "text/html" }).end("<html>"));
  await expect(discover(site)).rejects.toThrow("The server answered HTTP 200 with an HTML page.");
});
