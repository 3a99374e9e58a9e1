// What a legacy upstream sends outside any request. The edge that holds its stream need not be the one that the client
// is connected to.

import { answerAlone, canAnswer, idKey, Json, type RpcNotification, type RpcRequest, readMessage } from "@teamgate/mcp";
import type { Access } from "../views/gate.ts";
import type { Principal } from "../views/principal.ts";
import { inspectUnasked } from "../views/unasked.ts";
import { sameServer } from "../views/view.ts";
import type { PeerMessages } from "./peers.ts";
import type { SessionServices } from "./services.ts";
import { tellIfAllowed, type UpstreamSession, withCookies } from "./upstream-session.ts";

/** An open call or stream, through which the client can get what an upstream sends outside any request. */
export interface Recipient {
  /** Passes a notification on if the client wants it. Returns whether it did. */
  notify(upstreamSession: UpstreamSession, notification: RpcNotification): boolean;
  canAsk(upstreamSession: UpstreamSession): boolean;
  ask(upstreamSession: UpstreamSession, request: RpcRequest): void;
  /** Ends the call or stream, because the client no longer wants it. */
  cancel(): void;
}

/** The parts of a session through which a message can reach its client. */
interface Recipients {
  readonly id: string;
  readonly implicit: boolean;
  readonly capabilities: Json;
  readonly principal: Principal;
  readonly calls: { readonly items: Recipient[] };
  readonly streams: ReadonlySet<Recipient>;
  readonly questions: ReadonlyMap<string, () => void>;
}

const offerMs = 500;
const claimMs = 60_000;

export function questionKey({ serverId, sessionId }: UpstreamSession, id: Json): string {
  return `${serverId} ${sessionId} ${idKey(id)}`;
}

/** Finds a way to ask the client: its stream, or else one of its calls to that server. */
function findAsker(session: Recipients, upstreamSession: UpstreamSession): Recipient | undefined {
  return [...session.calls.items, ...session.streams].findLast((recipient) => recipient.canAsk(upstreamSession));
}

/** Delivers a notification on this edge. Returns whether any stream or call took it. */
function notifyHere(session: Recipients, upstreamSession: UpstreamSession, notification: RpcNotification): boolean {
  const requestId = notification.params.get("requestId");
  if (notification.method === "notifications/cancelled") {
    const withdraw = requestId && session.questions.get(questionKey(upstreamSession, requestId));
    withdraw?.();
    return withdraw !== undefined;
  }
  const streamed = [...session.streams].filter((stream) => stream.notify(upstreamSession, notification));
  return streamed.length > 0 || session.calls.items.some((call) => call.notify(upstreamSession, notification));
}

export function takeFromUpstream(
  services: SessionServices,
  session: Recipients,
  access: Access,
  upstreamSession: UpstreamSession,
  message: RpcRequest | RpcNotification,
): void {
  const server = sameServer(access.view, upstreamSession.serverId, upstreamSession.identity);
  if (!server || services.reporter.take(access, server, message.method)) return;
  const take = (inspected: RpcRequest | RpcNotification | undefined): void => {
    if (inspected) deliver(services, session, access, upstreamSession, inspected);
    else if (message.kind === "request")
      void tellIfAllowed(services.gate, access, upstreamSession, answerAlone(message));
  };
  inspectUnasked(services.audit, access, server, message, take);
}

function deliver(
  { gate, store, peers }: SessionServices,
  session: Recipients,
  access: Access,
  upstreamSession: UpstreamSession,
  message: RpcRequest | RpcNotification,
): void {
  const claim = `offer:${peers.newAddress()}`;
  const { jar: _, ...link } = upstreamSession;
  const offer = (): void =>
    void peers.broadcast("unsolicited", { session: session.id, link, text: message.json.text, claim });
  if (message.kind === "notification") {
    // An implicit session may have streams on several edges.
    if (!notifyHere(session, upstreamSession, message) || session.implicit) offer();
    return;
  }
  const decline = (): void => void tellIfAllowed(gate, access, upstreamSession, answerAlone(message));
  const asker = findAsker(session, upstreamSession);
  if (!canAnswer(session.capabilities, message.method)) {
    decline();
  } else if (asker) {
    asker.ask(upstreamSession, message);
  } else {
    offer();
    setTimeout(async () => {
      if (!(await store.claim(claim, "", claimMs).catch(() => true))) return;
      const lateAsker = findAsker(session, upstreamSession);
      if (lateAsker) lateAsker.ask(upstreamSession, message);
      else decline();
    }, offerMs).unref();
  }
}

export async function takeFromPeer(
  { gate, store, sealer }: SessionServices,
  session: Recipients | undefined,
  { link, text, claim }: PeerMessages["unsolicited"],
): Promise<void> {
  if (!session) return;
  const upstreamSession = withCookies(link, sealer);
  const message = readMessage(Json.parse(text));
  if (message?.kind === "notification") notifyHere(session, upstreamSession, message);
  if (message?.kind !== "request" || !findAsker(session, upstreamSession) || !(await store.claim(claim, "", claimMs)))
    return;
  const asker = findAsker(session, upstreamSession);
  if (asker) asker.ask(upstreamSession, message);
  else await tellIfAllowed(gate, session.principal, upstreamSession, answerAlone(message));
}
