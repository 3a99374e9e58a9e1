import type { RpcRequest } from "@teamgate/mcp";
import { prepareRecord } from "../audit/recorded-arguments.ts";
import { answer } from "../clients/answer.ts";
import type { Incoming } from "../clients/incoming.ts";
import type { Refuser } from "../clients/refuser.ts";
import { callTool, searchTool } from "../compact/tools.ts";
import { unknownMethod } from "../decisions/decide.ts";
import type { Gate } from "../views/gate.ts";
import type { View } from "../views/view.ts";
import { complete, type ForwardServices, forward } from "./forward.ts";
import { discover, initialize, type LifecycleServices, setLevel } from "./lifecycle.ts";
import { type ListenServices, listen } from "./listen.ts";
import { type ListServices, listLive, listStored } from "./lists.ts";
import { type SearchServices, search } from "./search.ts";
import { changeSubscription, type SubscribeServices } from "./subscribe.ts";
import { forwardTask, listTasks, type TaskMethodServices } from "./tasks.ts";
import { isCallOf, unwrap } from "./unwrap.ts";

interface ServeServices {
  readonly gate: Pick<Gate, "isCurrent" | "afterDiscovery">;
  readonly refuser: Pick<Refuser, "refuseRequest">;
}

/** What the handlers need together. Each handler declares its own part. */
export type MethodServices = ServeServices &
  ForwardServices &
  LifecycleServices &
  ListServices &
  ListenServices &
  SubscribeServices &
  TaskMethodServices &
  SearchServices;

type Handler = (services: MethodServices, incoming: Incoming) => void | Promise<void>;

const common: [string, Handler][] = [
  ["tools/call", forward],
  ["prompts/get", forward],
  ["resources/read", forward],
  ["tools/list", (_, incoming) => listStored(incoming, "tools")],
  ["prompts/list", (_, incoming) => listStored(incoming, "prompts")],
  ["resources/list", (services, incoming) => listLive(services, incoming, "resources")],
  ["resources/templates/list", (services, incoming) => listLive(services, incoming, "resourceTemplates")],
  ["completion/complete", complete],
  ["tasks/get", forwardTask],
  ["tasks/cancel", forwardTask],
];

/** The handler of each method, by the client's era. No other method is served. */
const handlers = {
  legacy: new Map<string, Handler>([
    ...common,
    ["initialize", initialize],
    ["ping", (_, incoming) => answer(incoming)],
    ["logging/setLevel", (_, incoming) => setLevel(incoming)],
    ["resources/subscribe", changeSubscription],
    ["resources/unsubscribe", changeSubscription],
    ["tasks/result", forwardTask],
    ["tasks/list", listTasks],
  ]),
  modern: new Map<string, Handler>([
    ...common,
    ["server/discover", (_, incoming) => discover(incoming)],
    ["subscriptions/listen", listen],
    ["tasks/update", forwardTask],
  ]),
};

export function isKnownMethod(method: string): boolean {
  return handlers.legacy.has(method) || handlers.modern.has(method);
}

function dependsOnDiscovery(view: View, { method, params }: RpcRequest): boolean {
  if (method !== "tools/call") return method !== "ping";
  const entry = view.listing.tools.get(params.get("name")?.string ?? "");
  return !entry || view.servers[entry.serverIndex]?.discovering === true;
}

/** Serves one request. It never rejects: every failure becomes the request's error. */
export async function serveRequest(services: MethodServices, received: Incoming): Promise<void> {
  const { gate, refuser } = services;
  const { caller } = received;
  let incoming = received;
  try {
    let handler = handlers[caller.era].get(received.request.method);
    if (caller.access.view.compact) {
      if (isCallOf(searchTool, received.request)) handler = search;
      else if (isCallOf(callTool, received.request)) incoming = unwrap(received);
    }
    const { request } = incoming;
    const preparing = prepareRecord(caller.access.view, request);
    if (preparing) await preparing;
    if (!handler) throw unknownMethod(request.method, caller.era === "modern" ? 404 : undefined);
    if (caller.access.view.waitUntil > 0 || !gate.isCurrent(caller.access)) {
      caller.access = await gate.afterDiscovery(caller.access, (view) => dependsOnDiscovery(view, request));
    }
    const served = handler(services, incoming);
    if (served) await served;
  } catch (error) {
    refuser.refuseRequest(incoming, error);
  }
}
