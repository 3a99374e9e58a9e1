import { assumedVersion, inTurns, isRequestId, Json, jsonArray, longTextLength, nextTurn } from "@teamgate/mcp";
import type { Caller, Reply } from "../clients/incoming.ts";
import type { Refuser } from "../clients/refuser.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";
import { type ClientMessageServices, takeMessage } from "../methods/messages.ts";
import { type MethodServices, serveRequest } from "../methods/serve.ts";
import { isModern } from "./dialect.ts";
import { checkSize, strictMessage } from "./strict-message.ts";

export interface BatchServices {
  readonly methods: MethodServices;
  readonly messages: ClientMessageServices;
  readonly refuser: Refuser;
  readonly limits: EdgeLimits;
}

/** Gathers a batch's answers into one array, or streams them once anything else has to be sent or they grow large. */
class BatchReply {
  readonly #whole: Reply;
  readonly #maxLength: number;
  readonly #open = new Set<Reply>();
  readonly #answers: string[] = [];
  #length = 0;
  #streaming = false;
  #answered = false;

  constructor(whole: Reply, maxLength: number) {
    this.#whole = whole;
    this.#maxLength = maxLength;
    whole.onDrain = () => {
      for (const part of this.#open) part.onDrain?.();
    };
    whole.onClose = () => {
      for (const part of this.#open) part.onClose?.();
    };
  }

  /** Make every part before any is finished. */
  part(): Reply {
    const whole = this.#whole;
    const part: Reply = {
      streams: true,
      holding: whole.holding,
      get congested() {
        return whole.congested;
      },
      get closed() {
        return whole.closed;
      },
      send: (text) => this.#stream(text),
      finish: (text, status) => {
        this.#length += text?.length ?? 0;
        const large = this.#length > this.#maxLength;
        this.#answered ||= status !== 202;
        if (text && (this.#streaming || large)) this.#stream(text);
        else if (text) this.#answers.push(text);
        this.#open.delete(part);
        if (this.#open.size > 0) return;
        whole.finish(this.#answers.length > 0 ? jsonArray(this.#answers) : undefined, this.#answered ? 200 : 202);
      },
    };
    this.#open.add(part);
    return part;
  }

  #stream(text: string): void {
    this.#streaming = true;
    for (const message of [...this.#answers.splice(0), text]) this.#whole.send(message);
  }
}

/** Serves each element of a 2025-03-26 batch as a message of its own, decided on its own. */
export async function serveBatch(services: BatchServices, caller: Caller, batch: Json, whole: Reply): Promise<void> {
  const { maxBatchSize, maxBufferedReplyBytes, maxJsonDepth } = services.limits;
  if (caller.version !== assumedVersion)
    throw new Refusal("invalid_batch", `Only revision ${assumedVersion} has batches.`);
  if (!whole.streams) throw new Refusal("not_acceptable", "A batch must accept text/event-stream.");
  const elements: Json[] = [];
  await inTurns(batch.eachItem((item) => elements.push(item) <= maxBatchSize));
  if (elements.length === 0 || elements.length > maxBatchSize) {
    throw new Refusal("invalid_batch", `A batch holds at least one message, and at most the limit of ${maxBatchSize}.`);
  }
  for (const [index, item] of elements.entries()) {
    if (item.text.length > longTextLength) elements[index] = await inTurns(Json.parseInSteps(item.text, maxJsonDepth));
    else await nextTurn();
    checkSize(elements[index] as Json);
  }
  const refuseElement = (json: Json, reply: Reply, error: unknown): void => {
    const id = json.get("id");
    services.refuser.refuseCaller(caller.access, reply, isRequestId(id) ? id.text : "null", error);
  };
  const replies = new BatchReply(whole, maxBufferedReplyBytes);
  const parts = elements.map((json) => ({ json, reply: replies.part() }));
  for (const { json, reply } of parts) {
    await nextTurn();
    serveElement(services, { ...caller }, json, reply).catch((error: unknown) => refuseElement(json, reply, error));
  }
}

async function serveElement(services: BatchServices, caller: Caller, json: Json, reply: Reply): Promise<void> {
  const message = strictMessage(json);
  if (isModern(caller.headers, message) || (message.kind === "request" && message.method === "initialize")) {
    throw new Refusal("invalid_batch", "This message cannot be part of a batch.");
  }
  if (message.kind === "request") return serveRequest(services.methods, { caller, request: message, reply });
  await takeMessage(services.messages, caller, message);
  reply.finish(undefined, 202);
}
