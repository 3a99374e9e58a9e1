import { Json } from "@teamgate/mcp";
import type { CallRecord } from "../audit/call-record.ts";
import type { AuditTrail } from "../audit/trail.ts";
import type { Calls } from "../call/calls.ts";
import type { Caller, Incoming, Reply } from "../clients/incoming.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";
import { decideResource } from "../decisions/decide.ts";
import { stopped } from "../inspect/refusals.ts";
import type { Session } from "../sessions/session.ts";
import type { ClientStream } from "../streams/client-stream.ts";
import type { Interests } from "../streams/interests.ts";
import type { Server, UsableServer, View } from "../views/view.ts";

export interface SubscriptionServices {
  readonly calls: Pick<Calls, "collect" | "judgeSubscription">;
  readonly audit: Pick<AuditTrail, "newRecord">;
  readonly limits: Pick<EdgeLimits, "maxSubscriptions">;
  readonly newStream: (caller: Caller, reply: Reply, session: Session, interests: Interests) => ClientStream;
}

export interface Resource {
  readonly server: UsableServer;
  readonly uri: string;
  readonly exposedUri: string;
}

const maxUriLength = 8192;
// A stream opens after its upstreams' streams, so that it misses nothing, but one hung server must not hold it up.
export const upstreamWaitMs = 1500;

export function subscribable(view: View, exposedUri: string): Resource {
  const { server, name: uri } = decideResource(view, exposedUri);
  if (!server.catalog.offers("resources", "subscribe")) {
    throw new Refusal("not_subscribable", `The server "${server.name}" offers no subscriptions.`);
  }
  if (uri.length > maxUriLength)
    throw new Refusal("invalid_params", `The URI exceeds the limit of ${maxUriLength} characters.`);
  return { server, uri, exposedUri };
}

/** A modern server is told of a subscription by a stream and not by a call, so there is no call to record it. */
export async function recordSubscription(
  { audit }: SubscriptionServices,
  { caller, request }: Incoming,
  server: Server,
  name: string,
): Promise<void> {
  const record = audit.newRecord();
  await inspectUri(caller, server, name, record);
  if (server.catalog?.era === "legacy") return;
  await record.allow(caller.access, request, { server, name }).catch((error: Refusal) => {
    record.end("failed", error.reason);
    throw error;
  });
  record.end("ok");
}

/** A redacted URI would name another resource, so one that is not fit to leave is refused. */
async function inspectUri({ access }: Caller, server: Server, uri: string, record: CallRecord): Promise<void> {
  const plan = server.inspections?.planFor("arguments", []);
  if (!plan) return;
  const party = { findings: record.findingsIn(access.view), agentId: access.agent.id, serverName: server.name };
  const occasion = { ...party, tools: [], part: "params", handles: [], mayRedact: false } as const;
  const { stop } = await plan.inspect(Json.parse(JSON.stringify({ uri })), occasion);
  if (stop) throw stopped("arguments", stop, { server, name: "" }, party.findings.details);
}

export function checkCount({ limits }: SubscriptionServices, count: number): void {
  if (count <= limits.maxSubscriptions) return;
  throw new Refusal("too_many_subscriptions", `This exceeds the limit of ${limits.maxSubscriptions} subscriptions.`);
}
