import { isDeepStrictEqual } from "node:util";
import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { bridgeUrl, type SyncBridgeRequest, type SyncBridgeResponseSchema } from "@teamgate/api";
import { appendAudit } from "../../kernel/audit-log.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import type { BridgeContext } from "../../kernel/declare.ts";
import { changeOf } from "../../kernel/kinds.ts";
import { bumpRevision } from "../../kernel/revisions.ts";
import type { ControlSettings } from "../../kernel/settings.ts";
import { checkUrl } from "../../kernel/urls.ts";
import type { Database, Sql } from "../../platform/database/database.ts";
import type { BridgeReport } from "../../platform/database/json-columns.ts";
import type { Signals } from "../../platform/database/signals.ts";
import { homeOrgId } from "../../store/orgs/orgs.ts";
import { heartbeatMs } from "../../store/servers/bridge-state.ts";
import { scheduleDiscovery } from "../../store/servers/discovery-schedule.ts";
import { serverKind } from "../../store/servers/kind.ts";
import { type ServerRow, serverMessage } from "../../store/servers/servers.ts";
import type { DiscoveryQueue } from "../discovery/queue.ts";
import { revisionText, serversOfBridge } from "./servers.ts";

export interface SyncDeps {
  readonly database: Database;
  readonly signals: Signals;
  readonly settings: ControlSettings;
  readonly auditSigner: AuditSigner;
  readonly discoveryQueue: DiscoveryQueue;
}

/** For when a notification is lost. */
const pollMs = 1000;

export async function syncBridge(
  deps: SyncDeps,
  { bridge, signal }: BridgeContext,
  request: SyncBridgeRequest,
): Promise<MessageInitShape<typeof SyncBridgeResponseSchema>> {
  const { database, signals, settings } = deps;
  const orgId = await database.readInstance(homeOrgId);
  const isFirst = request.seenRevision === undefined;
  const link = { url: checkUrl("url", request.url).replace(/\/+$/, ""), runId: request.runId };
  const isToLink = ({ bridgeLink }: ServerRow): boolean => isFirst || !bridgeLink;
  const isToReport = (server: ServerRow): boolean =>
    server.bridgeLink?.runId === link.runId && isNews(server.bridgeReport, reportOn(server, bridge, request));

  let takenNames: string[] = [];
  const known = await database.read(orgId, (sql) => serversOfBridge(sql, bridge));
  if (isFirst || known.some((server) => isToLink(server) || isToReport(server))) {
    const linked = await database.write(orgId, async (sql) => {
      if (isFirst) takenNames = await register(sql, bridge, request);
      const servers = await serversOfBridge(sql, bridge);
      for (const server of servers.filter((it) => isToLink(it) || isToReport(it))) {
        const report = reportOn(server, bridge, request);
        await sql`update servers set bridge_link = ${sql.json(link)}, bridge_report = ${sql.json(report)} where id = ${server.id}`;
        // Its command may have changed.
        if (isToLink(server)) await scheduleDiscovery(sql, server);
      }
      const reach = servers.filter(isToLink).map(({ id }) => [id]);
      if (reach.length > 0) await bumpRevision(sql, reach);
      return reach.length > 0;
    });
    if (linked) {
      signals.revision.fire();
      signals.changed.fire();
      deps.discoveryQueue.wake();
      deps.auditSigner.notice(orgId);
    }
  }

  const holdUntil = performance.now() + settings.leaseMs / 6;
  for (;;) {
    const seen = signals.revision.count;
    const revision = await database.read(orgId, revisionText);
    const waitMs = Math.min(pollMs, holdUntil - performance.now());
    if (revision !== request.seenRevision || waitMs <= 0 || signal.aborted) {
      return { revision, leaseMs: settings.leaseMs, takenNames };
    }
    await signals.revision.wait(seen, waitMs, signal);
  }
}

function reportOn({ url }: ServerRow, bridge: string, { entries }: SyncBridgeRequest): BridgeReport {
  const at = new Date().toISOString();
  const entry = entries.find(({ name }) => bridgeUrl(bridge, name) === url);
  if (!entry) return { at };
  const { name, secretNames, sandboxed, processes, failure } = entry;
  const failed = failure?.at && {
    what: failure.what,
    stderr: failure.stderr,
    at: timestampDate(failure.at).toISOString(),
  };
  return { at, entry: { name, secretNames, sandboxed, processes, ...(failed && { failure: failed }) } };
}

function isNews(stored: BridgeReport | null, { entry }: BridgeReport): boolean {
  return !stored || !isDeepStrictEqual(stored.entry, entry) || Date.parse(stored.at) + heartbeatMs < Date.now();
}

/** Registers the entries that have no server. Returns the names that other servers have. */
async function register(sql: Sql, bridge: string, { entries }: SyncBridgeRequest): Promise<string[]> {
  const urls = new Set((await serversOfBridge(sql, bridge)).map(({ url }) => url));
  const actor = { name: `bridge ${bridge}` };
  const taken: string[] = [];
  for (const { name, secretNames } of entries.filter((it) => !urls.has(bridgeUrl(bridge, it.name)))) {
    const names = [...new Set(secretNames)].sort();
    const columns = {
      name,
      url: bridgeUrl(bridge, name),
      transport: "streamable_http",
      authMode: names.length > 0 ? "bearer" : "none",
      namedSecrets: sql.json(names.map((it) => ({ name: it, place: "variable", key: "" }))),
      bearerHeader: "",
      description: "",
      registeredBy: { memberId: "", ...actor },
    };
    const [row] = await sql<ServerRow[]>`insert into servers ${sql(columns)} on conflict do nothing returning *`;
    const changes = row && [changeOf(serverKind, undefined, serverMessage(row))];
    if (changes) await appendAudit(sql, { action: "RegisterMCPServer", actor, changes });
    else taken.push(name);
  }
  return taken;
}
