import { randomUUID } from "node:crypto";
import { create, fromJsonString, type MessageInitShape, toJsonString } from "@bufbuild/protobuf";
import { InspectorVerdict, InspectRequestSchema, InspectResponseSchema, type ViewDetector } from "@teamgate/api";
import { builtInDetectors, scan } from "@teamgate/detect";
import { inTurns, Json, printable } from "@teamgate/mcp";
import { Secret, signedHeaders } from "@teamgate/secret";
import type { Dispatcher } from "undici";

/** The longest message that is sent. A reply may be four times as long, since its JSON is escaped. */
const maxInspectedLength = 4 * 1024 * 1024;
const maxRunning = 1000;
const maxKindLength = 60;
const maxDepth = 200;

export type Opinion =
  | { readonly verdict: "pass" }
  | { readonly verdict: "replace"; readonly kind: string; readonly json: Json }
  | { readonly verdict: "reject"; readonly kind: string }
  /** `cause` is for the log, and holds none of the inspector's words. */
  | { readonly verdict: "failed"; readonly cause: string };

/** A service of the org's that passes, replaces or rejects whole messages. */
export class OutsideInspector {
  readonly name: string;
  readonly #url: URL;
  readonly #secret: Secret;
  readonly #timeoutMs: number;
  readonly #dispatcher: Dispatcher;
  #running = 0;

  constructor({ name, url, signingSecret, timeoutMs }: ViewDetector, dispatcher: Dispatcher) {
    this.name = name;
    this.#url = new URL(url);
    this.#secret = new Secret(signingSecret);
    this.#timeoutMs = timeoutMs;
    this.#dispatcher = dispatcher;
  }

  /** Never rejects. */
  async ask(request: MessageInitShape<typeof InspectRequestSchema> & { json: string }): Promise<Opinion> {
    if (request.json.length > maxInspectedLength) return failed("the message is past the limit of 4 MiB");
    if (this.#running >= maxRunning) return failed(`it has the limit of ${maxRunning} requests open`);
    const signal = AbortSignal.timeout(this.#timeoutMs);
    this.#running++;
    try {
      const text = await this.#post(toJsonString(InspectRequestSchema, create(InspectRequestSchema, request)), signal);
      return await opinionIn(text).catch(() => failed("its reply is not an InspectResponse with a JSON object"));
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      return failed(signal.aborted ? `it took more than ${this.#timeoutMs} ms` : printable(message || `${code}`, 400));
    } finally {
      this.#running--;
    }
  }

  /** It follows no redirect. */
  async #post(body: string, signal: AbortSignal): Promise<string> {
    const { origin, pathname, search } = this.#url;
    const headers = { ...signedHeaders(this.#secret, randomUUID(), body), "connect-protocol-version": "1" };
    const replying = this.#dispatcher.request({
      origin,
      path: pathname + search,
      method: "POST",
      headers,
      body,
      signal,
    });
    // undici heeds the signal only once it has a connection.
    const late = new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
    const reply = await Promise.race([replying, late]);
    if (reply.statusCode !== 200) {
      reply.body.on("error", () => {}).destroy();
      throw new Error(`it answered HTTP ${reply.statusCode}`);
    }
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of reply.body) {
      size += chunk.length;
      if (size > 4 * maxInspectedLength) throw new Error("its reply is too large");
      chunks.push(chunk);
    }
    return Buffer.concat(chunks).toString();
  }
}

function failed(cause: string): Opinion {
  return { verdict: "failed", cause };
}

/** A kind is recorded and shown to the agent, and a careless inspector quotes what it found. */
function withoutValues(kind: string): string {
  return JSON.parse(scan(JSON.stringify(kind.slice(0, 4096)), [...builtInDetectors.values()], () => "redact"));
}

async function opinionIn(text: string): Promise<Opinion> {
  const reply = fromJsonString(InspectResponseSchema, text, { ignoreUnknownFields: true });
  const kind = printable(withoutValues(reply.kind), maxKindLength) || "content that is not allowed";
  if (reply.verdict === InspectorVerdict.PASS) return { verdict: "pass" };
  if (reply.verdict === InspectorVerdict.REJECT) return { verdict: "reject", kind };
  if (reply.verdict !== InspectorVerdict.REPLACE) return failed("its reply has no verdict");
  const json = await inTurns(Json.parseInSteps(reply.json, maxDepth));
  return json.isObject ? { verdict: "replace", kind, json } : failed("its replacement is not a JSON object");
}
