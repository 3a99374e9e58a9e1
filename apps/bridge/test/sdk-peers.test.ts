import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { eventually, serveOnLoopback } from "@teamgate/testkit";
import { expect, onTestFinished, test } from "vitest";
import { createSdkServer } from "./sdk-server.ts";
import { authorization, program, start } from "./start.ts";

async function serve(handler) {
  const { url, close } = await serveOnLoopback(handler);
  onTestFinished(close);
  return { sseUrl: `${url}/sse?key=canary` };
}

function serveSse(open = new Map()) {
  return serve((req, res) => {
    if (req.method === "POST") return open.get(req.url.split("=")[1]).handlePostMessage(req, res);
    const transport = new SSEServerTransport("/messages", res);
    open.set(transport.sessionId, transport);
    res.on("close", () => open.delete(transport.sessionId));
    return createSdkServer().connect(transport);
  });
}

async function connect({ url }) {
  // "auto" probes with revision 2026-07-28 first, so each test also proves the fall-back.
  const options = { capabilities: { elicitation: {} }, versionNegotiation: { mode: "auto" } };
  const client = new Client({ name: "test", version: "1.0.0" }, options);
  const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization } } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, options) => (await client.callTool({ name }, options)).content[0].text;
  return { client, transport, call };
}

test.each([
  ["stdio", () => program("sdk-server.ts")],
  ["HTTP+SSE", serveSse],
])("the official client and an official %s server lose nothing", async (_name, target) => {
  const bridge = await start(await target());
  const [{ client, call }, other] = [await connect(bridge), await connect(bridge)];
  expect(client.getServerVersion().name).toBe("bridged");
  expect([await call("count"), await call("count"), await other.call("count")]).toEqual(["1", "2", "1"]);

  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { name: "Ada" } }));
  expect(await call("ask")).toBe("Ada");

  const abort = new AbortController();
  await expect(call("wait", { signal: abort.signal, onprogress: () => abort.abort("enough") })).rejects.toThrow(
    "enough",
  );
  await expect.poll(() => call("cancelled")).toBe("true");

  const changed = new Promise((resolve) => client.setNotificationHandler("notifications/tools/list_changed", resolve));
  await call("grow");
  await changed;
  expect(await call("grown")).toBe("here");
});

test("an SSE connection ends with its session, and a session with its connection", async () => {
  const open = new Map();
  const bridge = await start(await serveSse(open));
  const [leaving, cutOff] = [await connect(bridge), await connect(bridge)];
  await leaving.transport.terminateSession();
  await eventually(() => expect(open.size).toBe(1));
  const onprogress = () => open.values().next().value.close();
  await expect(cutOff.call("wait", { onprogress })).rejects.toThrow("closed its event stream");
});

test("a URL that is no HTTP+SSE server stops the start, and its query is not printed", async () => {
  const reached = [];
  const elsewhere = await serve((req) => reached.push(req.url));
  const stream = (res) => res.writeHead(200, { "content-type": "text/event-stream" });
  const cases = {
    "answered HTTP 405": (res) => res.writeHead(405).end(),
    "did not answer with an event stream": (res) => res.end("<html>"),
    "on another origin": (res) => stream(res).write(`event: endpoint\ndata: ${elsewhere.sseUrl}\n\n`),
    "broke its event stream": (res) => stream(res).write(`data: ${"x".repeat(2000)}`),
  };
  for (const [why, answer] of Object.entries(cases)) {
    const target = await serve((_req, res) => answer(res));
    const { message } = await start(target, { limits: { maxMessageBytes: 1000 } }).catch((error) => error);
    expect(message).toContain(why);
    expect(message).not.toContain("canary");
  }
  expect(reached).toEqual([]);
  await expect(start({ sseUrl: elsewhere.sseUrl.replace("//", "//a:b@") })).rejects.toThrow("no user name");
});
