// How a legacy client subscribes.

import { answer, passOn } from "../clients/answer.ts";
import type { Caller, Incoming, Reply } from "../clients/incoming.ts";
import { atMost } from "../core/waiting.ts";
import { stringParam } from "../decisions/decide.ts";
import type { Peers } from "../sessions/peers.ts";
import { type Session, subscriptionField } from "../sessions/session.ts";
import type { ClientStream } from "../streams/client-stream.ts";
import { sessionOf } from "./lifecycle.ts";
import {
  checkCount,
  recordSubscription,
  type SubscriptionServices,
  subscribable,
  upstreamWaitMs,
} from "./subscriptions.ts";

export interface SubscribeServices extends SubscriptionServices {
  readonly peers: Pick<Peers, "broadcast">;
}

/** `resources/subscribe` and `resources/unsubscribe`. The session remembers them, for whichever edge has its stream. */
export async function changeSubscription(services: SubscribeServices, incoming: Incoming): Promise<void> {
  const { caller, request } = incoming;
  const { view } = caller.access;
  const session = sessionOf(incoming);
  const resource = subscribable(view, stringParam(request.params, "uri"));
  const { server, uri } = resource;
  const field = subscriptionField(server.id, uri);
  const wanted = request.method === "resources/subscribe";
  if (wanted && !session.fields[field])
    checkCount(services, view.servers.flatMap(({ id }) => session.subscriptions(id)).length + 1);
  if (server.catalog.era === "legacy") {
    const response = await services.calls.collect(caller, request.method, request.params.text);
    if (!response?.result) return passOn(incoming, response);
  } else if (wanted) {
    await services.calls.judgeSubscription(caller.access, server);
  }
  await recordSubscription(services, incoming, server, uri);
  await session.update(field, () => (wanted ? "1" : undefined));
  await atMost(upstreamWaitMs, session.syncStreams());
  answer(incoming);
}

/** A legacy client's GET. It takes the place of the session's former stream, on whichever edge that is. */
export async function openSessionStream(
  { newStream, peers }: SubscribeServices,
  caller: Caller,
  session: Session,
  reply: Reply,
): Promise<ClientStream> {
  for (const former of session.streams) former.cancel();
  const stream = newStream(caller, reply, session, {
    seen: JSON.parse(session.fields.seen ?? "{}"),
    uris: (serverId) => session.subscriptions(serverId),
    onSeen: (seen) => void session.update("seen", () => JSON.stringify(seen)),
  });
  void peers.broadcast("streamMoved", { session: session.id });
  await atMost(upstreamWaitMs, stream.sync());
  return stream;
}
