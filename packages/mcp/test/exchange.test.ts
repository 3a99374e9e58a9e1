import { Writable } from "node:stream";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { Exchange } from "../src/exchange.ts";
import { type Receiver, UpstreamClient } from "../src/index.ts";
import { serve } from "./serve.ts";

const limits = { maxJsonDepth: 16, maxBufferedReplyBytes: 200_000 };
const request = { method: "POST", headers: [], body: "{}", id: "1", resumable: true } as const;
const answer = '{"jsonrpc":"2.0","id":1,"result":{"n":9007199254740993,"s":"é世😀"}}';
const notice = '{"jsonrpc":"2.0","method":"notifications/progress"}';
const json = { "content-type": "application/json" };
const events = { "content-type": "text/event-stream" };

async function call(handle: Parameters<typeof serve>[0], hooks: Partial<Receiver> = {}, onSent?) {
  const upstream = new UpstreamClient({ ...(await serve(handle)), limits });
  return new Promise((resolve, onFail) => {
    const exchange = upstream.send(request, { ...hooks, onDone: (response) => resolve(response?.json.text), onFail });
    onSent?.(exchange);
  });
}

test.each(["\n", "\r\n", "\r"])("events with the line ending %j may be split at any byte", (eol) => {
  const lines = [`\ufeffdata:${notice}`, "", ": comment", "id: 1", "data:", "", "event: other", `data: ${notice}`, ""];
  const stream = Buffer.from([...lines, "event: message", "data: {", `data: ${answer.slice(1)}`, "", ""].join(eol));
  const controller = { aborted: false, paused: false, reason: null, abort() {}, pause() {}, resume() {} };
  for (let at = 0; at <= stream.length; at++) {
    const seen: unknown[] = [];
    const receiver: Receiver = {
      onMessage: (message) => seen.push(message.json.text),
      onDone: (response) => seen.push(response?.json.text),
      onFail: (error) => seen.push(error),
    };
    const exchange = new Exchange(() => {}, request, receiver, limits, "");
    exchange.onResponseStart(controller, 200, events);
    exchange.onResponseData(controller, stream.subarray(0, at));
    exchange.onResponseData(controller, stream.subarray(at));
    exchange.onResponseEnd();
    expect(seen).toEqual([notice, `{\n${answer.slice(1)}`]);
  }
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("replies compressed with %s are read", async (encoding, compress) => {
  for (const [headers, body] of [
    [json, answer],
    [events, `data: ${answer}\n\n`],
  ] as const) {
    const reply = call((response) =>
      response.writeHead(200, { ...headers, "content-encoding": encoding }).end(compress(body)),
    );
    expect(await reply).toBe(answer);
  }
});

test("a long compressed reply waits for a full sink, and its request counts as sent once", async () => {
  const long = `{"jsonrpc":"2.0","id":1,"result":{"s":"${"x".repeat(1e6)}"}}`;
  const onSend = vi.fn();
  let [exchange, received, full, overrun] = [undefined, "", false, false];
  const write = (bytes) => {
    overrun ||= full;
    received += bytes;
    full = true;
    setImmediate(() => {
      full = false;
      exchange.resume();
    });
    return false;
  };
  await call(
    (response) => response.writeHead(200, { ...json, "content-encoding": "gzip" }).end(gzipSync(long)),
    { onSend, onLongReply: () => ({ write }) },
    (sent) => (exchange = sent),
  );
  expect({ whole: received === long, overrun }).toEqual({ whole: true, overrun: false });
  expect(onSend).toHaveBeenCalledOnce();
});

test.each([
  ["a redirect", 307, { location: "/mcp" }, "", "upstream_redirected"],
  ["a challenge", 401, { ...json, "www-authenticate": "Bearer" }, "{}", "upstream_unauthorized"],
  ["an error page", 502, { "content-type": "text/html" }, "<html>", "upstream_http_error"],
  ["a sign-in page", 200, { "content-type": "text/html" }, "<html>", "upstream_bad_reply"],
  ["no reply", 202, {}, "", "upstream_bad_reply"],
  ["broken JSON", 200, json, answer.slice(0, -1), "upstream_bad_reply"],
  ["another request's answer", 200, json, answer.replace('"id":1', '"id":2'), "upstream_bad_reply"],
  ["deep JSON", 200, events, `data: ${"[".repeat(17)}\n\n`, "upstream_bad_reply"],
  ["a stream without an answer", 200, events, `data: ${notice}\n\n`, "upstream_disconnected"],
  ["a large body", 200, json, " ".repeat(200_001), "upstream_reply_too_large"],
  ["a large event", 200, events, `data: ${"x".repeat(400_000)}`, "upstream_reply_too_large"],
  [
    "a compression bomb",
    200,
    { ...json, "content-encoding": "gzip" },
    gzipSync(" ".repeat(2e7)),
    "upstream_reply_too_large",
  ],
])("%s is a failure, and the request is not sent again", async (_what, status, headers, body, reason) => {
  const handle = vi.fn((response) => response.writeHead(status, headers).end(body));
  await expect(call(handle)).rejects.toMatchObject({ reason });
  expect(handle).toHaveBeenCalledOnce();
});

test("a stream that a server closes early is picked up with GET", async () => {
  const seen: unknown[] = [];
  const reply = await call((response, _body, { method, headers }) => {
    seen.push([method, headers["last-event-id"]]);
    response
      .writeHead(200, events)
      .end(seen.length < 3 ? `id: e${seen.length}\nretry: 1\ndata:\n\n` : `data: ${answer}\n\n`);
  });
  expect(reply).toBe(answer);
  expect(seen).toEqual([
    ["POST", undefined],
    ["GET", "e1"],
    ["GET", "e2"],
  ]);
});

test("a 404 while picking a stream up is not taken for a request that never ran", async () => {
  const reply = call((response, _body, { method }) =>
    method === "GET"
      ? response.writeHead(404).end()
      : response.writeHead(200, events).end("id: 1\nretry: 1\ndata:\n\n"),
  );
  await expect(reply).rejects.toMatchObject({ reason: "upstream_disconnected", status: undefined });
});

test("a long reply goes to a stream at the reader's pace, past the limit for buffered ones", async () => {
  const size = 8_000_000;
  let received = 0;
  let mostQueued = 0;
  const reader = new Writable({
    write(chunk, _encoding, next) {
      received += chunk.length;
      mostQueued = Math.max(mostQueued, this.writableLength);
      setTimeout(next, 1);
    },
  });
  await call(
    (response) => response.writeHead(200, json).end(Buffer.alloc(size, " ")),
    { onLongReply: () => reader },
    (exchange) => reader.on("drain", () => exchange.resume()),
  );
  await new Promise((resolve) => reader.end(resolve));
  expect(received).toBe(size);
  expect(mostQueued).toBeLessThan(500_000);
});

test.each(["\n", "\r\n"])("a long event with the line ending %j goes to a sink, and nothing else does", (eol) => {
  const long = `{"result":{"s":"${"é世😀".repeat(30_000)}",`;
  const before = [`data: ${notice}`, "", "event: other", `data: ${long.slice(0, 50_000)}`, "", ": hello", "id: 7"];
  const lines = [...before, "event: message", `data: ${long}`, 'data: "n":1}}', "", `data: ${notice}`, "", ""];
  const stream = Buffer.from(lines.join(eol));
  const controller = { aborted: false, paused: false, reason: null, abort() {}, pause() {}, resume() {} };
  const lineEnd = stream.lastIndexOf(`,${eol}`) + 1;
  for (const size of [1000, 16_384, 65_536, ...[-1, 0, 1, 2].map((step) => Math.ceil((lineEnd + step) / 30))]) {
    const [seen, pieces] = [[], []];
    const receiver: Receiver = {
      onMessage: (message) => seen.push(message.json.text),
      onLongReply: () => ({ write: (bytes) => pieces.push(bytes) > 0 }),
      onDone: (response) => seen.push(response),
      onFail: (error) => seen.push(error),
    };
    const exchange = new Exchange(() => {}, request, receiver, limits, "");
    exchange.onResponseStart(controller, 200, events);
    for (let at = 0; at < stream.length; at += size)
      exchange.onResponseData(controller, stream.subarray(at, at + size));
    exchange.onResponseEnd();
    expect(seen).toEqual([notice, undefined]);
    expect(Buffer.concat(pieces).toString() === `${long}\n"n":1}}`, `in chunks of ${size}`).toBe(true);
  }
});

test("a receiver that throws over a JSON reply fails that exchange alone", async () => {
  const onMessage = () => expect.unreachable("broken receiver");
  await expect(call((response) => response.writeHead(200, json).end(notice), { onMessage })).rejects.toMatchObject({
    reason: "upstream_disconnected",
    detail: expect.stringContaining("broken receiver"),
  });
});
