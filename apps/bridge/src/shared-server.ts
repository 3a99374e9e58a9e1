import { Readable } from "node:stream";
import { Json } from "@teamgate/mcp";
import type { BridgeLimits } from "./limits.ts";
import { errorCodes, errorResponse, isRequest, type Message, parseMessages, type Request } from "./message.ts";
import { messagesOf, type Peer } from "./peer.ts";
import { methodsThatAskBack } from "./session.ts";

/** One session's share of the server. */
interface Member {
  readonly inbox: Readable;
  readonly subscriptions: Set<string>;
  waitingBytes: number;
}

/** A member's request, with the id and the progress token that the member gave it. */
interface Forwarded extends Pick<Request, "id" | "method" | "progressToken"> {
  readonly member: Member;
}

const handshakeId = "0";

function edited(text: string, edits: Record<string, string | undefined>): string {
  return Json.parse(text).with(edits);
}

function withParams(text: string, edit: (params: Json) => Record<string, string | undefined>): string {
  const envelope = Json.parse(text);
  const params = envelope.get("params");
  return params?.isObject ? envelope.with({ params: params.with(edit(params)) }) : text;
}

function paramOf(text: string, name: string): Json | undefined {
  return Json.parse(text).get("params")?.get(name);
}

function emptyResult(id: string): string {
  return `{"jsonrpc":"2.0","id":${id},"result":{}}`;
}

/**
 * Lets several sessions use one stdio server, which knows only one client. The server is greeted once, and each request
 * gets an id of its own. A question or a log line does not say which request it belongs to, so where the sessions are
 * of several agents, none is passed on.
 */
export class SharedServer {
  readonly #peer: Peer;
  readonly #limits: BridgeLimits;
  readonly #mixesAgents: boolean;
  /** The most recently active comes last. */
  readonly #members = new Set<Member>();
  readonly #calls = new Map<string, Forwarded>();
  /** Requests that began a task, whose progress goes on after their response. */
  readonly #tasks = new Map<string, Forwarded>();
  /** The server's open requests, with the member that may answer each. */
  readonly #questions = new Map<string, Member>();
  readonly #greeting = Promise.withResolvers<Message>();
  #startTimer: NodeJS.Timeout | undefined;
  #lastId = 0;

  constructor(peer: Peer, limits: BridgeLimits, mixesAgents: boolean) {
    this.#peer = peer;
    this.#limits = limits;
    this.#mixesAgents = mixesAgents;
    this.#pump().catch((error: Error) => this.#fail(error.message));
  }

  /** A peer for one more session. Closing it leaves the server running. */
  attach(): Peer {
    const inbox = new Readable({ objectMode: true, read: () => undefined });
    const member: Member = { inbox, subscriptions: new Set(), waitingBytes: 0 };
    this.#members.add(member);
    async function* read(): AsyncGenerator<string> {
      for await (const item of inbox as AsyncIterable<string | Error>) {
        if (item instanceof Error) throw item;
        member.waitingBytes -= item.length;
        yield item;
      }
    }
    return { messages: read(), send: (text) => this.#take(member, text), close: async () => this.#detach(member) };
  }

  #fail(what: string): void {
    clearTimeout(this.#startTimer);
    for (const { inbox } of this.#members) inbox.push(new Error(what));
    void this.#peer.close(what);
  }

  /** A failure to send also ends the server's messages, and is reported there. */
  #tell(text: string): void {
    this.#peer.send(text).catch(() => undefined);
  }

  #give(member: Member | undefined, text: string): void {
    if (!member || !this.#members.has(member)) return;
    // The server cannot be made to wait for one client, since it has others.
    if (member.waitingBytes > this.#limits.maxMessageBytes) {
      member.inbox.push(new Error("said more than this session's client has read"));
      this.#detach(member);
      return;
    }
    member.waitingBytes += text.length;
    member.inbox.push(text);
  }

  #detach(member: Member): void {
    if (!this.#members.delete(member)) return;
    member.inbox.push(null);
    for (const [id, call] of this.#calls) if (call.member === member) this.#cancel(id);
    for (const [id, task] of this.#tasks) if (task.member === member) this.#tasks.delete(id);
    for (const [id, asked] of this.#questions) {
      if (asked !== member) continue;
      this.#questions.delete(id);
      this.#tell(errorResponse(id, errorCodes.internal, "The client has gone."));
    }
  }

  #cancel(id: string): void {
    this.#calls.delete(id);
    this.#tasks.delete(id);
    this.#tell(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id}}}`);
  }

  async #take(member: Member, text: string): Promise<void> {
    const [message] = parseMessages(text);
    if (!message || !this.#members.delete(member)) throw new Error("no longer serves this session");
    this.#members.add(member);
    if (isRequest(message)) return this.#takeRequest(member, message);
    if (message.id !== undefined) {
      if (this.#questions.get(message.id) !== member) return;
      this.#questions.delete(message.id);
      return this.#peer.send(text);
    }
    if (message.method === "notifications/cancelled") {
      for (const [id, call] of this.#calls) if (call.member === member && call.id === message.cancels) this.#cancel(id);
    } else if (message.method !== "notifications/initialized" && !this.#mixesAgents) await this.#peer.send(text);
  }

  async #takeRequest(member: Member, request: Request): Promise<void> {
    const { id, method, progressToken, text } = request;
    if (method === "initialize") return this.#greet(member, request);
    if (method === "tasks/list" && this.#mixesAgents) {
      return this.#give(member, `{"jsonrpc":"2.0","id":${id},"result":{"tasks":[]}}`);
    }
    if (method === "resources/subscribe") member.subscriptions.add(paramOf(text, "uri")?.string ?? "");
    if (method === "resources/unsubscribe") {
      const uri = paramOf(text, "uri")?.string ?? "";
      member.subscriptions.delete(uri);
      if (this.#subscribers(uri).length > 0) return this.#give(member, emptyResult(id));
    }
    const ownId = String(++this.#lastId);
    const forwarded = { member, id, method, progressToken };
    this.#calls.set(ownId, forwarded);
    let sent = edited(text, { id: ownId });
    if (progressToken !== undefined) {
      sent = withParams(sent, (params) => ({ _meta: params.get("_meta")?.with({ progressToken: ownId }) }));
      if (paramOf(text, "task")) this.#tasks.set(ownId, forwarded);
    }
    await this.#peer.send(sent);
  }

  #greet(member: Member, { id, text }: Request): void {
    void this.#greeting.promise.then((reply) => this.#give(member, edited(reply.text, { id })));
    if (this.#startTimer) return;
    const { startTimeoutMs: ms } = this.#limits;
    this.#startTimer = setTimeout(() => this.#fail(`did not answer initialize within ${ms} ms`), ms);
    const handshake = edited(text, { id: handshakeId });
    this.#tell(this.#mixesAgents ? withParams(handshake, () => ({ capabilities: "{}" })) : handshake);
  }

  #subscribers(uri: string): Member[] {
    // An update may name a part of the resource that was subscribed to.
    return [...this.#members].filter(({ subscriptions }) => subscriptions.values().some((it) => uri.startsWith(it)));
  }

  async #pump(): Promise<void> {
    for await (const message of messagesOf(this.#peer)) {
      if (isRequest(message)) this.#ask(message);
      else if (message.method !== undefined) this.#notify(message.method, message);
      else if (message.id === handshakeId) this.#takeGreeting(message);
      else if (message.id !== undefined) {
        const call = this.#calls.get(message.id);
        this.#calls.delete(message.id);
        if (call) this.#give(call.member, edited(message.text, { id: call.id }));
      }
    }
  }

  #takeGreeting(reply: Message): void {
    if (reply.error !== undefined) throw new Error(`refused initialize: ${JSON.stringify(reply.error)}`);
    clearTimeout(this.#startTimer);
    this.#tell('{"jsonrpc":"2.0","method":"notifications/initialized"}');
    this.#greeting.resolve(reply);
  }

  /** The member that most likely caused a message which names no request. */
  #likelyCause(): Member | undefined {
    if (this.#mixesAgents) return undefined;
    const call = [...this.#calls.values()].findLast(({ method }) => methodsThatAskBack.has(method));
    return call?.member ?? [...this.#members].at(-1);
  }

  #ask({ id, method, text }: Request): void {
    const member = this.#likelyCause();
    if (method === "ping") this.#tell(emptyResult(id));
    else if (!member) this.#tell(errorResponse(id, errorCodes.methodNotFound, "There is no one client to ask."));
    else {
      this.#questions.set(id, member);
      this.#give(member, text);
    }
  }

  #notify(method: string, { text, progressToken = "", cancels = "" }: Message): void {
    if (method === "notifications/progress") {
      const call = this.#calls.get(progressToken) ?? this.#tasks.get(progressToken);
      const theirs = call?.progressToken;
      if (theirs)
        this.#give(
          call.member,
          withParams(text, () => ({ progressToken: theirs })),
        );
    } else if (method === "notifications/cancelled") {
      this.#give(this.#questions.get(cancels), text);
      this.#questions.delete(cancels);
    } else if (method === "notifications/resources/updated") {
      for (const member of this.#subscribers(paramOf(text, "uri")?.string ?? "")) this.#give(member, text);
    } else if (method.endsWith("/list_changed")) {
      for (const member of this.#members) this.#give(member, text);
    } else this.#give(this.#likelyCause(), text);
  }
}
