import { type Era, eventually, revisions } from "@teamgate/testkit";
import { createParser } from "eventsource-parser";
import { expect, onTestFinished } from "vitest";

export const meta = (key: string) => `io.modelcontextprotocol/${key}`;
const named = { "tools/call": "name", "prompts/get": "name", "resources/read": "uri" };

/** "ok", or the reason of a refusal in either of its forms. */
export function reasonIn({ result, error }) {
  return (error?.data ?? result._meta?.["teamgate/refusal"] ?? result._meta?.["teamgate/heldCall"])?.reason ?? "ok";
}

/** Reads a reply's messages as they come. `texts` has them exactly as they were written. */
export function read(response: Response) {
  const texts: string[] = [];
  const messages = [];
  const take = (text: string) => texts.push(text) && messages.push(JSON.parse(text));
  const parser = createParser({ onEvent: ({ data }) => take(data) });
  const ended = (async () => {
    if (response.headers.get("content-type") !== "text/event-stream")
      return void (response.status === 202 || take(await response.text()));
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) parser.feed(chunk);
  })();
  ended.catch(() => {});
  const withMethod = (method: string) => messages.filter((message) => message.method === method);
  return {
    response,
    texts,
    messages,
    ended,
    withMethod,
    next: (method: string, index = 0) =>
      eventually(() => withMethod(method)[index] ?? expect.unreachable(`No ${method} yet`)),
    answer: () => ended.then(() => messages.at(-1)),
  };
}

/** A client that speaks MCP by hand, so that a test decides every byte. */
export async function rawClient(
  url: string,
  token: string,
  era: Era,
  { capabilities = {}, version = revisions.legacy } = {},
) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let lastId = 0;
  const client = {
    url,
    headers: {
      authorization: `Bearer ${token}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": era === "modern" ? revisions.modern : version,
    },

    fetch(init: RequestInit) {
      const headers = Object.entries({ ...this.headers, ...init.headers }).filter(([, value]) => value !== undefined);
      return fetch(this.url, { method: "POST", signal: stop.signal, ...init, headers });
    },

    /** The body and headers of a request, to send or to spoil. */
    compose(method: string, params = {}, id = ++lastId) {
      if (era === "legacy") return { body: JSON.stringify({ jsonrpc: "2.0", id, method, params }), headers: {} };
      const _meta = {
        [meta("protocolVersion")]: revisions.modern,
        [meta("clientCapabilities")]: capabilities,
        ...params._meta,
      };
      const headers = { "mcp-method": method, "mcp-name": params[named[method]] ?? params.taskId };
      return { body: JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta } }), headers };
    },

    async send(init: RequestInit) {
      return read(await this.fetch(init));
    },
    post(message: object) {
      return this.send({ body: JSON.stringify({ jsonrpc: "2.0", ...message }) });
    },
    start(method: string, params = {}, id?) {
      return this.send(this.compose(method, params, id));
    },
    async request(method: string, params = {}) {
      return (await this.start(method, params)).answer();
    },
    call(name: string, more = {}) {
      return this.request("tools/call", { name, ...more });
    },

    /** Opens the era's long-lived stream. */
    async listen(resourceSubscriptions: string[] = []) {
      const lists = { toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true };
      if (era === "modern")
        return this.start("subscriptions/listen", { notifications: { ...lists, resourceSubscriptions } });
      const stream = await this.send({ method: "GET" });
      for (const uri of resourceSubscriptions)
        expect((await this.request("resources/subscribe", { uri })).result).toEqual({});
      return stream;
    },

    /** The same client, talking to another edge. */
    at(edgeUrl: string) {
      return { ...this, url: edgeUrl + new URL(url).pathname };
    },
    about: undefined,
  };
  const hello = { protocolVersion: version, capabilities, clientInfo: { name: "raw", version: "1" } };
  const greeting = await (era === "legacy" ? client.start("initialize", hello) : client.start("server/discover"));
  client.about = (await greeting.answer()).result;
  if (era === "legacy") client.headers["mcp-session-id"] = greeting.response.headers.get("mcp-session-id");
  return client;
}
