import { type Json, jsonObject } from "@teamgate/mcp";
import { decideResource, stringParam } from "../access/decide.ts";
import type { Member, UsableMember, View } from "../access/view.ts";
import { type Caller, type Edge, type Incoming, implicitSession, type Reply } from "../incoming.ts";
import { Refusal } from "../refusal.ts";
import { collect, passOn } from "../relay/collect.ts";
import { type Session, subscriptionField } from "../sessions/session.ts";
import { Listener, listDigest, listNames, type SeenLists } from "../streams/listener.ts";
import { atMost } from "../waiting.ts";
import { answer } from "./answer.ts";
import { capabilitiesOf } from "./describe.ts";
import { sessionOf } from "./lifecycle.ts";
import { checkTasks, mayFollowTask, unknownTask } from "./tasks.ts";

interface Resource {
  readonly member: UsableMember;
  readonly uri: string;
  readonly exposedUri: string;
}

const maxUriLength = 8192;
// A stream opens after its upstreams' streams, so that it misses nothing, but one hung server must not hold it up.
const upstreamWaitMs = 1500;

function subscribable(view: View, exposedUri: string): Resource {
  const { member, name: uri } = decideResource(view, exposedUri);
  if (!member.catalog.offers("resources", "subscribe")) {
    throw new Refusal("not_subscribable", `The server "${member.name}" offers no subscriptions.`);
  }
  if (uri.length > maxUriLength)
    throw new Refusal("invalid_params", `The URI exceeds the limit of ${maxUriLength} characters.`);
  return { member, uri, exposedUri };
}

/** A modern server is told of a subscription by a stream and not by a call, so there is no call to record it. */
async function recordSubscription({ edge, caller, request }: Incoming, member: Member, name: string): Promise<void> {
  if (member.catalog?.era === "legacy") return;
  const entry = edge.audit.entry();
  await entry.allow(caller.grant, request, { member, name })?.catch((error: Refusal) => {
    entry.end("failed", error.reason);
    throw error;
  });
  entry.end("ok");
}

function checkCount({ limits }: Edge, count: number): void {
  if (count <= limits.maxSubscriptions) return;
  throw new Refusal("too_many_subscriptions", `This exceeds the limit of ${limits.maxSubscriptions} subscriptions.`);
}

/** `resources/subscribe` and `resources/unsubscribe`. The session remembers them, for whichever edge has its stream. */
export async function changeSubscription(incoming: Incoming): Promise<void> {
  const { edge, caller, request } = incoming;
  const { view } = caller.grant;
  const session = sessionOf(incoming);
  const resource = subscribable(view, stringParam(request.params, "uri"));
  const { member, uri } = resource;
  const field = subscriptionField(member.id, uri);
  const wanted = request.method === "resources/subscribe";
  if (wanted && !session.fields[field])
    checkCount(edge, view.members.flatMap(({ id }) => session.subscriptions(id)).length + 1);
  if (member.catalog.era === "legacy") {
    const response = await collect(incoming, request.method, request.params.text);
    if (!response?.result) return passOn(incoming, response);
  }
  await recordSubscription(incoming, member, uri);
  await session.update(field, () => (wanted ? "1" : undefined));
  await atMost(upstreamWaitMs, session.syncStreams());
  answer(incoming);
}

/** A legacy client's GET. It takes the place of the session's former stream, on whichever edge that is. */
export async function openSessionStream(edge: Edge, caller: Caller, session: Session, reply: Reply): Promise<Listener> {
  for (const stream of session.streams) stream.cancel();
  const listener = new Listener(edge, caller, reply, session, {
    seen: JSON.parse(session.fields.seen ?? "{}"),
    uris: (serverId) => session.subscriptions(serverId),
    onSeen: (seen) => void session.update("seen", () => JSON.stringify(seen)),
  });
  void edge.peers.broadcast("streamMoved", { session: session.id });
  await atMost(upstreamWaitMs, listener.sync());
  return listener;
}

/** Streams that share an upstream session count their subscriptions, so that one's end does not end another's. */
async function countSubscriber(
  incoming: Incoming,
  session: Session,
  { member, uri, exposedUri }: Resource,
  step: 1 | -1,
): Promise<void> {
  const params = jsonObject({ uri: JSON.stringify(exposedUri) });
  if (step > 0) await collect(incoming, "resources/subscribe", params);
  const count = await session.update(subscriptionField(member.id, uri), (value = "0") =>
    Number(value) + step > 0 ? String(Number(value) + step) : undefined,
  );
  if (count === undefined) await collect(incoming, "resources/unsubscribe", params);
}

function listIn({ edge }: Incoming, filter: Json, key: string): Json[] {
  const items = [
    ...(filter
      .get(key)
      ?.items()
      .take(edge.limits.maxSubscriptions + 1) ?? []),
  ];
  checkCount(edge, items.length);
  return items;
}

/** `subscriptions/listen`. The acknowledgement leaves out what the caller may not have, or the server cannot give. */
export async function listen(incoming: Incoming): Promise<void> {
  const { edge, caller, request, reply } = incoming;
  const { view } = caller.grant;
  const filter = request.params.get("notifications");
  if (!filter?.isObject) throw new Refusal("invalid_params", 'The request needs "notifications", as an object.');
  if (!reply.streams) throw new Refusal("not_acceptable", "This request must accept text/event-stream.");
  const offered = capabilitiesOf(view, "modern");
  const lists = listNames.filter(
    (name) => filter.get(`${name}ListChanged`)?.isTrue && (offered[name] || view.aggregated),
  );
  const seen: SeenLists = Object.fromEntries(lists.map((name) => [name, listDigest(view, name, "modern")]));
  const resources = [
    ...new Set(listIn(incoming, filter, "resourceSubscriptions").map(({ string }) => string ?? "")),
  ].flatMap((uri) => {
    try {
      return [subscribable(view, uri)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      edge.audit.entry().refuse(caller.grant, request, error, uri);
      return [];
    }
  });
  const taskIds: string[] = [];
  for (const taskId of listIn(incoming, filter, "taskIds")) {
    checkTasks(incoming);
    const name = taskId.string ?? "";
    if (await mayFollowTask(incoming, taskId)) taskIds.push(name);
    else edge.audit.entry().refuse(caller.grant, request, unknownTask(name), name);
  }

  await Promise.all([
    ...resources.map(({ member, uri }) => recordSubscription(incoming, member, uri)),
    ...taskIds.flatMap((taskId) => view.members.map((member) => recordSubscription(incoming, member, taskId))),
  ]);
  const session = await implicitSession(edge, caller);
  const legacy = resources.filter(({ member }) => member.catalog.era === "legacy");
  const countAll = (step: 1 | -1): Promise<unknown> =>
    Promise.all(
      Array.from(Map.groupBy(legacy, ({ member }) => member.id).values(), async (ofOneServer) => {
        for (const resource of ofOneServer) await countSubscriber(incoming, session, resource, step);
      }),
    );
  const subscribed = countAll(1);
  const listener = new Listener(edge, caller, reply, session, {
    id: request.id,
    seen,
    uris: (serverId) => resources.flatMap(({ member, uri }) => (member.id === serverId ? [uri] : [])),
    taskIds: taskIds.length > 0 ? taskIds : undefined,
    onEnd: () => void subscribed.then(() => countAll(-1)),
  });
  await atMost(upstreamWaitMs, Promise.all([subscribed, listener.sync()]));
  const notifications = {
    ...Object.fromEntries(lists.map((name) => [`${name}ListChanged`, true])),
    ...(resources.length > 0 && { resourceSubscriptions: resources.map(({ exposedUri }) => exposedUri) }),
    ...(taskIds.length > 0 && { taskIds }),
  };
  listener.open("notifications/subscriptions/acknowledged", JSON.stringify({ notifications }));
}
