import {
  ErrorMarks,
  echoes,
  JsonError,
  type MemberRules,
  notTheAnswerError,
  type Receiver,
  type Sink,
  StreamRewriter,
  UpstreamError,
} from "@teamgate/mcp";
import { findBytes } from "@teamgate/secret";
import type { Incoming, Pipe } from "../clients/incoming.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { readLength } from "../inspect/payload.ts";
import type { Plan } from "./plan.ts";
import type { Sent } from "./request.ts";
import { resultRules } from "./results.ts";

const resultStart = /^\s*\{(?:\s*"(?:jsonrpc|id)"\s*:\s*(?:"[^"\\]*"|-?\d+)\s*,)*\s*"result"\s*:\s*\{/;
const maxEnvelopeLength = 1024;
// A key comes before its value, so whatever makes a task or a request for input long is announced in the start.
const announcement =
  /"(?:inputRequests|requestState|taskId)"|"resultType"\s*:\s*"(?:task|input_required)"|"result"\s*:\s*\{\s*"task"/;
/** Each announcement has one of these, which are far quicker to look for. */
const announcingWords = ["inputRequests", "requestState", "input_required", '"task'];

function needsReading(start: Buffer): boolean {
  return announcingWords.some((word) => findBytes(start, word) >= 0) && announcement.test(start.toString("latin1"));
}

const collectEveryBytes = 12 * 1024 * 1024;
let uncollectedBytes = 0;

/**
 * Chunks live outside V8's heap and hardly fill it, so V8 by itself lets them gather. With these collections, a result
 * of 100 MB measured 12 MB of added memory instead of 31 MB.
 */
function collectChunks(bytes: number): void {
  uncollectedBytes += bytes;
  if (uncollectedBytes < collectEveryBytes) return;
  uncollectedBytes = 0;
  globalThis.gc?.({ type: "minor" });
}

/**
 * The id as it is written, if a message starts as this request's result. It is empty if it comes last, and is then
 * checked when it arrives.
 */
function answeredId(start: Buffer, sent: Sent): string | undefined {
  const envelope = resultStart.exec(start.toString("utf8", 0, maxEnvelopeLength))?.[0];
  if (envelope === undefined) return undefined;
  const id = /"id"\s*:\s*("[^"]*"|-?\d+)/.exec(envelope)?.[1] ?? "";
  return id === "" || id === sent.id || id === `"${sent.id}"` ? id : undefined;
}

function rewriterFor(
  incoming: Incoming,
  plan: Plan,
  sent: Sent,
  id: string,
  limits: EdgeLimits,
): StreamRewriter | undefined {
  const result = resultRules(incoming, plan, true);
  if (!result && id === incoming.request.id.text) return undefined;
  const members: MemberRules = {
    id(id) {
      if (id && echoes(id, sent.id)) return incoming.request.id.text;
      throw notTheAnswerError();
    },
  };
  if (result) members.result = { members: result };
  return new StreamRewriter({ members }, limits);
}

/** A result that goes to the client while it arrives, so that its size costs no memory. Throws `UpstreamError`. */
export class LongResult implements Sink {
  /** What the client was sent first. Present only after `keepStart`. */
  start: { readonly chunks: Buffer[]; bytes: number; isWhole: boolean } | undefined;
  readonly #marks = new ErrorMarks();
  readonly #rewriter: StreamRewriter | undefined;
  readonly #client: Pipe;
  readonly #call: Pick<Receiver, "onBuffer">;

  private constructor(rewriter: StreamRewriter | undefined, client: Pipe, call: Pick<Receiver, "onBuffer">) {
    this.#call = call;
    this.#rewriter = rewriter;
    this.#client = client;
  }

  /** Starts to stream a result. Returns nothing if a message that starts like this has to be read whole. */
  static open(
    incoming: Incoming,
    { plan, sent, mayBeBlocked }: { plan: Plan; sent: Sent; mayBeBlocked?: boolean },
    start: Buffer,
    limits: EdgeLimits,
    call: Pick<Receiver, "onBuffer">,
  ): LongResult | undefined {
    const id = answeredId(start, sent);
    if (id === undefined || needsReading(start)) return undefined;
    const client = incoming.reply.pipe?.(mayBeBlocked);
    return client && new LongResult(rewriterFor(incoming, plan, sent, id, limits), client, call);
  }

  keepStart(): void {
    this.start = { chunks: [], bytes: 0, isWhole: true };
  }

  #keep(output: Buffer): void {
    const { start } = this;
    if (!start?.isWhole) return;
    // A copy, since a slice would keep all of its chunk in memory.
    start.chunks.push(Buffer.from(output.subarray(0, readLength - start.bytes)));
    start.bytes += output.length;
    start.isWhole = start.bytes <= readLength;
  }

  write(chunk: Buffer): boolean {
    collectChunks(chunk.length);
    this.#marks.write(chunk);
    try {
      const output = this.#rewriter?.write(chunk) ?? chunk;
      if (this.#rewriter) this.#call.onBuffer?.(this.#rewriter.mostBytesHeld);
      this.#keep(output);
      return this.#client.write(output);
    } catch (error) {
      throw asUpstreamError(error);
    }
  }

  /** Ends the client's answer. Returns whether the result was a tool's error. */
  end(): boolean {
    try {
      this.#rewriter?.end();
    } catch (error) {
      throw asUpstreamError(error);
    }
    this.#client.end();
    return this.#marks.isError;
  }
}

function asUpstreamError(error: unknown): unknown {
  if (!(error instanceof JsonError)) return error;
  return new UpstreamError("upstream_bad_reply", "sent a long reply that is not JSON", { detail: error.message });
}
