// How a modern client subscribes.

import { type Json, jsonObject } from "@teamgate/mcp";
import { capabilitiesOf } from "../clients/describe.ts";
import type { Incoming } from "../clients/incoming.ts";
import { Refusal } from "../core/refusal.ts";
import { atMost } from "../core/waiting.ts";
import { type Session, subscriptionField } from "../sessions/session.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { listDigest, listNames, type SeenLists } from "../streams/interests.ts";
import type { TaskOwners } from "../tasks/task-owners.ts";
import {
  checkCount,
  type Resource,
  recordSubscription,
  type SubscriptionServices,
  subscribable,
  upstreamWaitMs,
} from "./subscriptions.ts";
import { checkTasks, mayFollowTask, unknownTask } from "./tasks.ts";

export interface ListenServices extends SubscriptionServices {
  readonly sessions: Pick<Sessions, "implicit">;
  readonly taskOwners: Pick<TaskOwners, "toolOf">;
}

/** Streams that share an upstream session count their subscriptions, so that one's end does not end another's. */
async function countSubscriber(
  { calls }: ListenServices,
  { caller }: Incoming,
  session: Session,
  { server, uri, exposedUri }: Resource,
  step: 1 | -1,
): Promise<void> {
  const params = jsonObject({ uri: JSON.stringify(exposedUri) });
  if (step > 0) await calls.collect(caller, "resources/subscribe", params);
  const count = await session.update(subscriptionField(server.id, uri), (value = "0") =>
    Number(value) + step > 0 ? String(Number(value) + step) : undefined,
  );
  if (count === undefined) await calls.collect(caller, "resources/unsubscribe", params);
}

function listIn(services: ListenServices, filter: Json, key: string): Json[] {
  const items = [
    ...(filter
      .get(key)
      ?.items()
      .take(services.limits.maxSubscriptions + 1) ?? []),
  ];
  checkCount(services, items.length);
  return items;
}

/** `subscriptions/listen`. The acknowledgement leaves out what the caller may not have, or the server cannot give. */
export async function listen(services: ListenServices, incoming: Incoming): Promise<void> {
  const { caller, request, reply } = incoming;
  const { view } = caller.access;
  const filter = request.params.get("notifications");
  if (!filter?.isObject) throw new Refusal("invalid_params", 'The request needs "notifications", as an object.');
  if (!reply.streams) throw new Refusal("not_acceptable", "This request must accept text/event-stream.");
  const offered = capabilitiesOf(view, "modern");
  const lists = listNames.filter(
    (name) => filter.get(`${name}ListChanged`)?.isTrue && (offered[name] || view.aggregated),
  );
  const seen: SeenLists = Object.fromEntries(lists.map((name) => [name, listDigest(view, name, caller)]));
  const resources = [
    ...new Set(listIn(services, filter, "resourceSubscriptions").map(({ string }) => string ?? "")),
  ].flatMap((uri) => {
    try {
      return [subscribable(view, uri)];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      services.audit.newRecord().refuse(caller.access, request, error, uri);
      return [];
    }
  });
  const taskIds: string[] = [];
  for (const taskId of listIn(services, filter, "taskIds")) {
    checkTasks(incoming);
    const name = taskId.string ?? "";
    if (await mayFollowTask(services.taskOwners, incoming, taskId)) taskIds.push(name);
    else services.audit.newRecord().refuse(caller.access, request, unknownTask(name), name);
  }

  for (const server of new Set(resources.map((it) => it.server))) {
    await services.calls.judgeSubscription(caller.access, server);
  }
  await Promise.all([
    ...resources.map(({ server, uri }) => recordSubscription(services, incoming, server, uri)),
    ...taskIds.flatMap((taskId) =>
      view.servers.map((server) => recordSubscription(services, incoming, server, taskId)),
    ),
  ]);
  const session = await services.sessions.implicit(caller.access, caller);
  const legacy = resources.filter(({ server }) => server.catalog.era === "legacy");
  const countAll = (step: 1 | -1): Promise<unknown> =>
    Promise.all(
      Array.from(Map.groupBy(legacy, ({ server }) => server.id).values(), async (ofOneServer) => {
        for (const resource of ofOneServer) await countSubscriber(services, incoming, session, resource, step);
      }),
    );
  const subscribed = countAll(1);
  const stream = services.newStream(caller, reply, session, {
    id: request.id,
    seen,
    uris: (serverId) => resources.flatMap(({ server, uri }) => (server.id === serverId ? [uri] : [])),
    taskIds: taskIds.length > 0 ? taskIds : undefined,
    onEnd: () => void subscribed.then(() => countAll(-1)),
  });
  await atMost(upstreamWaitMs, Promise.all([subscribed, stream.sync()]));
  const notifications = {
    ...Object.fromEntries(lists.map((name) => [`${name}ListChanged`, true])),
    ...(resources.length > 0 && { resourceSubscriptions: resources.map(({ exposedUri }) => exposedUri) }),
    ...(taskIds.length > 0 && { taskIds }),
  };
  stream.open("notifications/subscriptions/acknowledged", JSON.stringify({ notifications }));
}
