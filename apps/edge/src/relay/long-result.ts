import {
  type EchoGuard,
  idKey,
  JsonError,
  type MemberRules,
  notTheAnswerError,
  type Sink,
  StreamRewriter,
  UpstreamError,
} from "@teamgate/mcp";
import type { Incoming, Pipe } from "../incoming.ts";
import type { Plan, Sent } from "./outgoing.ts";
import { resultRules } from "./results.ts";

const resultStart = /^\s*\{(?:\s*"(?:jsonrpc|id)"\s*:\s*(?:"[^"\\]*"|-?\d+)\s*,)*\s*"result"\s*:\s*\{/;
const maxEnvelopeLength = 1024;
// A key comes before its value, so whatever makes a task or a request for input long is announced in the start.
const needsReading = /"(?:inputRequests|requestState|taskId)"/;

const collectEveryBytes = 4 * 1024 * 1024;
let uncollectedBytes = 0;

/** Chunks live outside V8's heap and hardly fill it, so V8 by itself lets 64 MB of them gather. */
function collectChunks(bytes: number): void {
  uncollectedBytes += bytes;
  if (uncollectedBytes < collectEveryBytes) return;
  uncollectedBytes = 0;
  globalThis.gc?.({ type: "minor" });
}

/** Some servers put the id last. Then it is taken for the request's, since they have no other to answer here. */
function startsAnswer(start: Buffer, sent: Sent): boolean {
  const envelope = resultStart.exec(start.toString("utf8", 0, maxEnvelopeLength))?.[0];
  const id = envelope && /"id"\s*:\s*("[^"]*"|-?\d+)/.exec(envelope)?.[1];
  return envelope !== undefined && (id ?? sent.id) === sent.id;
}

function rewriterFor(incoming: Incoming, plan: Plan, sent: Sent): StreamRewriter | undefined {
  const result = resultRules(incoming, plan, true);
  if (!result && sent.keepsId) return undefined;
  const members: MemberRules = {
    id(id) {
      if (id && idKey(id) === sent.id) return incoming.request.id.text;
      throw notTheAnswerError();
    },
  };
  if (result) members.result = { members: result };
  return new StreamRewriter({ members }, incoming.edge.limits);
}

/** A result that goes to the client while it arrives, so that its size costs no memory. Throws `UpstreamError`. */
export class LongResult implements Sink {
  readonly #guard: EchoGuard;
  readonly #rewriter: StreamRewriter | undefined;
  readonly #client: Pipe;

  private constructor(guard: EchoGuard, rewriter: StreamRewriter | undefined, client: Pipe) {
    this.#guard = guard;
    this.#rewriter = rewriter;
    this.#client = client;
  }

  /** Nothing if a message that starts like this has to be read whole. */
  static open(incoming: Incoming, plan: Plan, sent: Sent, start: Buffer): LongResult | undefined {
    if (!startsAnswer(start, sent) || needsReading.test(start.toString("latin1"))) return undefined;
    const guard = plan.member.upstream.guardEchoes();
    const client = guard.suspects(start) ? undefined : incoming.reply.pipe?.();
    return client && new LongResult(guard, rewriterFor(incoming, plan, sent), client);
  }

  write(chunk: Buffer): boolean {
    collectChunks(chunk.length);
    return this.#pass(this.#guard.write(chunk), false);
  }

  /** Returns whether it was a tool's error. */
  end(): boolean {
    this.#pass(this.#guard.end(), true);
    this.#client.end();
    return this.#guard.endedAsError;
  }

  #pass(chunks: Buffer[], last: boolean): boolean {
    try {
      const hasRoom = chunks.map((chunk) => this.#client.write(this.#rewriter?.write(chunk) ?? chunk));
      if (last) this.#rewriter?.end();
      return hasRoom.at(-1) ?? true;
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      throw new UpstreamError("upstream_bad_reply", "sent a long reply that is not JSON", { detail: error.message });
    }
  }
}
