import { randomUUID } from "node:crypto";
import {
  errorCodes,
  errorText,
  Json,
  jsonObject,
  notificationText,
  type RpcRequest,
  type RpcResponse,
  readMessage,
  requestText,
} from "@teamgate/mcp";
import type { Reply } from "../clients/incoming.ts";
import type { Peers } from "../sessions/peers.ts";
import type { Session } from "../sessions/session.ts";
import { questionKey } from "../sessions/unsolicited.ts";
import { tellIfAllowed, type UpstreamSession } from "../sessions/upstream-session.ts";
import type { Access, Gate } from "../views/gate.ts";
import { type Asking, inspectAnswer } from "./inspect-answer.ts";

export type Answer = Partial<Pick<RpcResponse, "result" | "error">>;

/** An elicitation, sampling or roots request that is waiting for the client. */
export interface Question {
  /** The client's answer, or nothing if the question was withdrawn or the client took too long. */
  readonly answer: Promise<Answer | undefined>;
  withdraw(): void;
}

export type Ask = (method: string, params: Json) => Question;

export const maxOpenQuestions = 100;

/** Puts questions to legacy clients as requests. The answer comes in a POST of its own, at any edge. */
export class Questions {
  readonly #peers: Peers;
  readonly #timeoutMs: number;
  readonly #open = new Map<string, { sessionId: string; settle(answer: Answer): void }>();

  constructor(peers: Peers, timeoutMs: number) {
    this.#peers = peers;
    this.#timeoutMs = timeoutMs;
    peers.on("answer", ({ session, text }) => {
      const message = readMessage(Json.parse(text));
      if (message?.kind === "response") this.#settle(session, message);
    });
  }

  ask(session: Session, reply: Reply, method: string, params: Json): Question {
    const address = this.#peers.newAddress();
    const id = JSON.stringify(address);
    const { promise, resolve } = Promise.withResolvers<Answer | undefined>();
    const withdraw = (): void => {
      if (this.#open.delete(address))
        reply.send(notificationText("notifications/cancelled", jsonObject({ requestId: id })));
      resolve(undefined);
    };
    const timer = setTimeout(withdraw, this.#timeoutMs).unref();
    this.#open.set(address, { sessionId: session.id, settle: resolve });
    // Only the legacy era gives a visit to a URL an id, and there it is required.
    const lacksId = params.get("mode")?.string === "url" && !params.get("elicitationId");
    reply.send(requestText(id, method, lacksId ? params.with({ elicitationId: `"${randomUUID()}"` }) : params.text));
    return { answer: promise.finally(() => clearTimeout(timer)), withdraw };
  }

  /** Takes a client's answer to the edge that asked. One that fits no open question of this session is dropped. */
  async answer(session: Session, response: RpcResponse): Promise<void> {
    const address = response.id?.string;
    if (!address || this.#settle(session.id, response)) return;
    await this.#peers.send(address, "answer", { session: session.id, text: response.json.text });
  }

  #settle(sessionId: string, response: RpcResponse): boolean {
    const address = response.id?.string ?? "";
    const question = this.#open.get(address);
    if (question?.sessionId !== sessionId) return false;
    this.#open.delete(address);
    question.settle(response);
    return true;
  }
}

interface Relay {
  readonly session: Session;
  readonly upstreamSession: UpstreamSession;
  readonly ask: Ask;
  /** Resolves to the access under which the answer goes to the server. Rejects if it may not go. */
  authorize(): Promise<Access>;
  readonly asking: Asking;
}

/** Puts a legacy upstream's request to the client, and posts the answer if it is still allowed by then. */
export async function relayQuestion(gate: Gate, relay: Relay, request: RpcRequest): Promise<void> {
  const { session, upstreamSession } = relay;
  const key = questionKey(upstreamSession, request.id);
  if (session.questions.has(key)) return;
  let answer: Answer | undefined;
  if (session.questions.size < maxOpenQuestions) {
    const question = relay.ask(request.method, request.params);
    session.questions.set(key, question.withdraw);
    answer = await question.answer;
    session.questions.delete(key);
  }
  const access = await relay.authorize();
  answer &&= await inspectAnswer(access, upstreamSession.serverId, request.method, answer, relay.asking);
  const body = answer
    ? jsonObject({ jsonrpc: '"2.0"', id: request.id.text, result: answer.result?.text, error: answer.error?.text })
    : errorText(request.id.text, errorCodes.internalError, "The client did not answer.");
  await tellIfAllowed(gate, access, upstreamSession, body);
}
