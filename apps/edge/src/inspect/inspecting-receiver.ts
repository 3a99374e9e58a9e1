import {
  Json,
  type Receiver,
  type RpcMessage,
  type RpcNotification,
  type RpcRequest,
  type RpcResponse,
  readMessage,
  type Sink,
  type Steps,
  slicesOf,
  UpstreamError,
} from "@teamgate/mcp";
import type { Inspector, StreamInspection } from "./inspector.ts";

/** Stands between one exchange and its receiver, which gets only what the inspector lets through. */
export class InspectingReceiver implements Receiver, Sink {
  readonly #inspector: Inspector;
  readonly #sealsState: boolean;
  readonly #requestId: string | undefined;
  readonly #receiver: Receiver;
  #long: { readonly inspection: StreamInspection; readonly sink: Sink } | undefined;
  #prepared: { readonly message: RpcMessage; readonly inspected: RpcMessage | UpstreamError } | undefined;

  /** `sealsState` says that no client gets the server's `requestState`, so that it must stay as it is. */
  constructor(inspector: Inspector, sealsState: boolean, requestId: string | undefined, receiver: Receiver) {
    this.#inspector = inspector;
    this.#sealsState = sealsState;
    this.#requestId = requestId;
    this.#receiver = receiver;
  }

  onSend(): void {
    this.#receiver.onSend?.();
  }

  /** The session's id goes to no client. */
  onOpen(sessionId: string | undefined): void {
    this.#receiver.onOpen?.(sessionId);
  }

  onMessage(message: RpcRequest | RpcNotification): void {
    const inspected = this.#inspect(message);
    if (!(inspected instanceof UpstreamError)) this.#receiver.onMessage?.(inspected);
  }

  /** The receiver sees the start only to choose. What it gets to pass on comes through `write`. */
  onLongReply(start: Buffer): Sink | undefined {
    const inspector = this.#inspector;
    // Only in a whole message can the client's own id be told from content that looks the same.
    if (this.#requestId && inspector.inspect(this.#requestId).kind !== "pass") return undefined;
    const sink = this.#receiver.onLongReply?.(start);
    this.#long = sink && { inspection: inspector.stream(), sink };
    return sink && this;
  }

  onBuffer(bytes: number): void {
    this.#receiver.onBuffer?.(bytes);
  }

  /** Inspects a long message as a stream, which gives the same result in short steps. */
  *prepare(message: RpcMessage): Steps {
    const inspection = this.#inspector.stream();
    const given = new Set<Buffer>();
    let output: Buffer[] = [];
    let changed = false;
    const take = (chunks: Buffer[]): void => {
      // A chunk that passes comes back as it went in.
      for (const chunk of chunks) changed ||= !given.delete(chunk);
      output.push(...chunks);
    };
    for (const slice of slicesOf(message.json.text)) {
      const chunk = Buffer.from(slice);
      given.add(chunk);
      take(inspection.write(chunk));
      yield;
    }
    take(inspection.end());
    let inspected: RpcMessage | UpstreamError = message;
    if (changed || given.size > 0) {
      const text = Buffer.concat(output).toString();
      output = [];
      const redacted = withHandles(yield* Json.parseInSteps(text, Infinity), message, this.#sealsState);
      inspected = sameKind(yield* Json.parseInSteps(redacted, Infinity), message);
    }
    this.#prepared = { message, inspected };
  }

  write(chunk: Buffer): boolean {
    return this.#pour(this.#long?.inspection.write(chunk));
  }

  onDone(answer?: RpcResponse): void {
    let inspected: RpcResponse | UpstreamError | undefined;
    try {
      this.#pour(this.#long?.inspection.end());
      inspected = answer && this.#inspect(answer);
    } catch (error) {
      if (!(error instanceof UpstreamError)) throw error;
      inspected = error;
    }
    if (inspected instanceof UpstreamError) this.#receiver.onFail(inspected);
    else this.#receiver.onDone(inspected);
  }

  onFail(error: UpstreamError): void {
    const { reason, message, status, response, retryAfterMs } = error;
    const inspected = response && this.#inspect(response);
    const kept = inspected instanceof UpstreamError ? undefined : inspected;
    this.#receiver.onFail(
      response ? new UpstreamError(reason, message, { status, response: kept, retryAfterMs }) : error,
    );
  }

  #pour(chunks: readonly Buffer[] = []): boolean {
    let hasRoom = true;
    for (const chunk of chunks) hasRoom = this.#long?.sink.write(chunk) ?? true;
    return hasRoom;
  }

  /** Returns the message as it may go on, or the error with which it is rejected. */
  #inspect<Message extends RpcMessage>(message: Message): Message | UpstreamError {
    const prepared = this.#prepared;
    this.#prepared = undefined;
    if (prepared?.message === message) return prepared.inspected as Message | UpstreamError;
    const finding = this.#inspector.inspect(message.json.text);
    if (finding.kind === "pass") return message;
    if (finding.kind === "reject") return finding.error;
    return sameKind(Json.parse(withHandles(Json.parse(finding.text), message, this.#sealsState)), message);
  }
}

function sameKind<Message extends RpcMessage>(redacted: Json, original: Message): Message | UpstreamError {
  const replaced = readMessage(redacted);
  if (replaced?.kind === original.kind) return replaced as Message;
  return new UpstreamError("upstream_bad_reply", "sent a reply that cannot be redacted");
}

/** Puts back the values by which the edge and the server refer to things. No client is given the server's. */
function withHandles(inspected: Json, original: RpcMessage, sealsState: boolean): string {
  const id = original.json.get("id")?.text;
  const restore = (part: string, key: string): string =>
    inspected.with({ id, [part]: inspected.get(part)?.with({ [key]: original.json.get(part)?.get(key)?.text }) });
  if (original.kind === "response") {
    const asksForInput = sealsState && original.result?.get("resultType")?.string === "input_required";
    if (asksForInput) return restore("result", "requestState");
  } else if (original.method === "notifications/progress") {
    return restore("params", "progressToken");
  } else if (original.method === "notifications/cancelled") {
    return restore("params", "requestId");
  }
  return inspected.with({ id });
}
