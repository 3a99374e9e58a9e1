import {
  emptyObject,
  Json,
  jsonObject,
  metaKeys,
  notificationText,
  type RpcNotification,
  type RpcRequest,
  resultText,
} from "@teamgate/mcp";
import type { Caller, Reply } from "../clients/incoming.ts";
import type { Refuser } from "../clients/refuser.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { carriesText, type Marker, marksWithout } from "../decisions/marks/marker.ts";
import { Outlet } from "../decisions/marks/outlet.ts";
import { type Ask, type Questions, relayQuestion } from "../questions/questions.ts";
import type { Session, SessionStream } from "../sessions/session.ts";
import type { UpstreamSession } from "../sessions/upstream-session.ts";
import { noticeParams } from "../translation/notices.ts";
import type { Access, Gate } from "../views/gate.ts";
import { sameServer, type View } from "../views/view.ts";
import { Watch } from "../views/watch.ts";
import { type Interests, listDigest, listNames, wants } from "./interests.ts";
import { type SourceServices, Sources } from "./sources.ts";

export interface StreamServices extends SourceServices {
  readonly gate: Gate;
  readonly questions: Questions;
  readonly marker: Marker;
  readonly refuser: Pick<Refuser, "refuseCaller">;
  readonly limits: Pick<EdgeLimits, "maxBufferedReplyBytes">;
  /** The edge's open streams. Each adds itself, and removes itself when it ends. */
  readonly open: Set<ClientStream>;
}

const maxBacklog = 1000;

/** A client's long-lived stream. It says when the client's lists change, and ends when its access does. */
export class ClientStream implements SessionStream {
  readonly #services: StreamServices;
  readonly #caller: Caller;
  readonly #reply: Reply;
  readonly #session: Session;
  readonly #interests: Interests;
  readonly #watch: Watch;
  readonly #sources: Sources;
  /** The messages that wait for the stream to open, or for a slow reader. */
  #backlog: string[] = [];
  #outlet: Outlet | undefined;
  #open = false;
  #ended = false;

  constructor(services: StreamServices, caller: Caller, reply: Reply, session: Session, interests: Interests) {
    this.#services = services;
    this.#caller = caller;
    this.#reply = reply;
    this.#session = session;
    this.#interests = interests;
    this.#watch = new Watch(services.gate, caller.access, {
      onChange: () => void this.sync(),
      onEnd: (error) => this.#refuse(error),
    });
    this.#sources = new Sources(services, session, interests, this.#watch, (server, notification) => {
      if (wants(interests, server.id, notification)) this.#deliver(server.id, server.identity, notification);
    });
    services.open.add(this);
    session.streams.add(this);
    reply.onClose = () => this.cancel();
    reply.onDrain = () => this.#flush();
    if (reply.closed) this.cancel();
  }

  /** Starts to deliver, after this first message if there is one. */
  open(first?: RpcNotification["method"], params?: string): void {
    if (first) this.#backlog.unshift(this.#notification(first, params));
    this.#open = true;
    this.#flush();
  }

  async sync(): Promise<void> {
    const access = this.#watch.current;
    if (!access) return;
    this.#caller.access = access;
    this.#announceChanges(access.view);
    if (!this.#ended) await this.#sources.sync(access);
  }

  notify(upstreamSession: UpstreamSession, notification: RpcNotification): boolean {
    if (!wants(this.#interests, upstreamSession.serverId, notification)) return false;
    this.#deliver(upstreamSession.serverId, upstreamSession.identity, notification);
    return true;
  }

  canAsk(): boolean {
    return this.#caller.era === "legacy" && this.#watch.current !== undefined;
  }

  ask(upstreamSession: UpstreamSession, request: RpcRequest): void {
    const session = this.#session;
    this.#pass(upstreamSession.serverId, upstreamSession.identity, request, (access) => {
      const ask: Ask = (method, params) => this.#services.questions.ask(session, this.#reply, method, params);
      const authorize = (): Promise<Access> => this.#services.gate.renew(session.freshen(access));
      relayQuestion(
        this.#services.gate,
        { session, upstreamSession, ask, authorize, asking: this.#services.audit },
        request,
      ).catch((error: unknown) => this.#refuse(error));
    });
  }

  /** Ends the stream in good order. The client may open another. */
  cancel(): void {
    const { id } = this.#interests;
    if (!this.#release()) return;
    const _meta = jsonObject({ [metaKeys.subscriptionId]: id?.text });
    this.#reply.finish(id && resultText(id.text, jsonObject({ resultType: '"complete"', _meta })));
  }

  /** Ends the stream because the client may no longer have it. */
  #refuse(error: unknown): void {
    const { id } = this.#interests;
    if (!this.#release()) return;
    // A legacy stream has no request to answer. Its client learns the reason when it reconnects.
    const reply = id ? this.#reply : { finish: () => this.#reply.finish(undefined) };
    this.#services.refuser.refuseCaller(this.#caller.access, reply, id?.text, error);
  }

  #release(): boolean {
    if (this.#ended) return false;
    this.#ended = true;
    this.#watch.stop();
    this.#outlet?.close();
    this.#services.open.delete(this);
    this.#session.streams.delete(this);
    this.#sources.close();
    this.#interests.onEnd?.();
    return true;
  }

  #announceChanges(view: View): void {
    const { seen, onSeen } = this.#interests;
    const changed = listNames.filter((name) => name in seen && seen[name] !== listDigest(view, name, this.#caller));
    for (const name of changed) {
      seen[name] = listDigest(view, name, this.#caller);
      this.#write(`notifications/${name}/list_changed`);
    }
    if (changed.length > 0) onSeen?.(seen);
  }

  #deliver(serverId: string, identity: string, notification: RpcNotification): void {
    this.#watch.when(({ view }) => {
      const server = sameServer(view, serverId, identity);
      const params = server && noticeParams(this.#caller, view, server, notification);
      if (params) this.#pass(serverId, identity, notification, () => this.#write(notification.method, params));
    });
  }

  /** Passes a server's message on while the agent may use that server and, under a flow rule, once it is marked. */
  #pass(serverId: string, identity: string, message: { method: string }, passOn: (access: Access) => void): void {
    this.#watch.when((access) => {
      const server = sameServer(access.view, serverId, identity);
      if (!server) return;
      if (access.view.quietSeconds === 0) return passOn(access);
      this.#outlet ??= new Outlet(this.#services.marker, { onError: (error) => this.#refuse(error) });
      if (this.#outlet.waiting > maxBacklog) return this.cancel();
      const marks = carriesText(message) ? marksWithout(server.contentWithoutMarks) : [];
      const source = {
        serverName: server.name,
        tool: message.method.replace(/[^\w/]/g, "?").slice(0, 100),
        requestId: "",
      };
      this.#outlet.pass(access, { marks, source }, () =>
        this.#watch.when((latest) => sameServer(latest.view, serverId, identity) && passOn(latest)),
      );
    });
  }

  #notification(method: string, paramsText = "{}"): string {
    const params = Json.parse(paramsText);
    const meta = (params.get("_meta") ?? emptyObject).with({ [metaKeys.subscriptionId]: this.#interests.id?.text });
    return notificationText(method, params.with({ _meta: meta === "{}" ? undefined : meta }));
  }

  #write(method: string, params?: string): void {
    this.#backlog.push(this.#notification(method, params));
    this.#flush();
    // Upstream streams are shared and cannot wait, so a slow client is cut off. It can connect again.
    const bytes = this.#backlog.reduce((sum, text) => sum + text.length, 0);
    if (this.#backlog.length > maxBacklog || bytes > this.#services.limits.maxBufferedReplyBytes) this.cancel();
  }

  #flush(): void {
    while (this.#open && !this.#reply.congested && this.#backlog.length > 0)
      this.#reply.send(this.#backlog.shift() ?? "");
  }
}
