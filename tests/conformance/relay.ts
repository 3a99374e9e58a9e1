import { once } from "node:events";
import { request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { serveOnLoopback } from "@teamgate/testkit";
import { createParser } from "eventsource-parser";
import { type Naming, renameIn } from "./naming.ts";

export interface Target {
  url: string;
  token: string;
  naming?: Naming;
}

/** One HTTP request and the messages of its reply, as the suite saw them. */
export interface Exchange {
  startedAt: number;
  verb: string;
  body: string;
  status?: number;
  replies: string[];
}

/** Stands in for a configured client, since the suite can send no token and knows no prefix. It records what passes. */
export async function startRelay({ url, token, naming }: Target) {
  const exchanges: Exchange[] = [];

  function headersFor(request: IncomingMessage) {
    const { "content-length": _length, "accept-encoding": _encoding, connection: _hop, ...headers } = request.headers;
    // Only the relay's own address becomes the target's. Any other Host or Origin is for the target to judge.
    for (const name of ["host", "origin"]) {
      headers[name] &&= headers[name].replace(new URL(listener.url).host, new URL(url).host);
    }
    if (naming) headers["mcp-name"] &&= naming.toGateway(headers["mcp-name"]);
    return { ...headers, authorization: `Bearer ${token}` };
  }

  async function relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const exchange: Exchange = { startedAt: Date.now(), verb: request.method, body: await text(request), replies: [] };
    exchanges.push(exchange);
    const onward = httpRequest(url, { method: request.method, headers: headersFor(request), agent: false });
    onward.on("error", () => response.destroy());
    response.once("close", () => onward.destroy());
    onward.end(naming && exchange.body ? renameIn(exchange.body, naming.toGateway) : exchange.body);

    const [reply] = (await once(onward, "response")) as [IncomingMessage];
    const { "content-length": _length, connection: _hop, ...headers } = reply.headers;
    exchange.status = reply.statusCode;
    response.writeHead(reply.statusCode, headers).flushHeaders();
    const pass = (message: string, isJson: boolean): string => {
      if (message) exchange.replies.push(naming && isJson ? renameIn(message, naming.fromGateway) : message);
      return message && exchange.replies.at(-1);
    };

    const type = headers["content-type"] ?? "";
    if (!type.startsWith("text/event-stream")) return void response.end(pass(await text(reply), type.includes("json")));
    const parser = createParser({
      onEvent({ id, event, data }) {
        const seen = pass(data, true);
        const fields = [event && `event: ${event}`, id && `id: ${id}`, `data: ${seen.replaceAll("\n", "\ndata: ")}`];
        if (naming) response.write(`${fields.filter(Boolean).join("\n")}\n\n`);
      },
    });
    for await (const chunk of reply.setEncoding("utf8")) {
      parser.feed(chunk);
      if (!naming) response.write(chunk);
    }
    response.end();
  }

  const listener = await serveOnLoopback((request, response) =>
    relay(request, response).catch(() => response.destroy()),
  );
  return { url: `${listener.url}/mcp`, close: listener.close, exchanges };
}
