import type { MessageInitShape } from "@bufbuild/protobuf";
import { enforcedFeatures, refusal, type SyncRequest, type SyncResponseSchema } from "@teamgate/api";
import type { Logger } from "pino";
import type { EdgeContext } from "../../kernel/declare.ts";
import { followDatabase, startEpoch } from "../../kernel/epoch.ts";
import { lackedByEdge } from "../../kernel/features.ts";
import { loggedRevisions, readStamp } from "../../kernel/revisions.ts";
import type { ControlSettings } from "../../kernel/settings.ts";
import { type Database, fromNow, type Sql } from "../../platform/database/database.ts";
import type { Signals } from "../../platform/database/signals.ts";
import type { Site } from "../../platform/http/site.ts";
import { edgeStateKey, openInstanceSecret } from "../../platform/vault/instance-secrets.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { changesSince, orgsChangedSince } from "../../store/across-orgs/lookups.ts";
import { claimCounting } from "../../store/edges/budget-counting.ts";
import { noteOutdated } from "../../store/edges/outdated.ts";
import { stopsSince } from "./stops.ts";

/** What renewing an edge's lease needs. */
export interface LeaseDeps extends Site {
  readonly database: Database;
  readonly vault: Vault;
  readonly signals: Signals;
  readonly settings: ControlSettings;
  readonly logger: Logger;
}

const maxChangedOrgs = 1000;
const maxChanges = 2000;
/** For when a notification is lost. */
const pollMs = 500;
const keepExpiredMs = 3_600_000;

type SyncReply = MessageInitShape<typeof SyncResponseSchema>;

interface News {
  readonly reset?: boolean;
  readonly changedOrgIds?: string[];
  readonly changes?: { orgId: string; revision: bigint; ids: string[] }[];
}

/**
 * Renews an edge's lease, and tells it what has changed. The lease is committed before the revision is read, so a write
 * that did not see the lease is in the reply.
 */
export async function sync(deps: LeaseDeps, edge: EdgeContext, request: SyncRequest): Promise<SyncReply> {
  const { database, signals, settings, vault } = deps;
  await refuseIfOutdated(deps, edge, request);
  const { advanced, counts } = await database.writeInstance(async (sql) => ({
    advanced: await renewLease(sql, deps, edge, request),
    counts: await claimCounting(sql, request),
  }));
  if (advanced) signals.applied.fire();

  const holdUntil = performance.now() + (request.mayHold ? settings.leaseMs / 6 : 0);
  for (;;) {
    const seen = signals.revision.count;
    const reply = await database.readInstance(async (sql): Promise<SyncReply | undefined> => {
      const stamp = await readStamp(sql);
      const applied = request.applied?.epoch === stamp.epoch ? request.applied.revision : undefined;
      if (applied === stamp.revision && performance.now() < holdUntil && !edge.signal.aborted) return undefined;

      const news = applied === undefined ? { reset: true } : await newsSince(sql, applied, stamp.revision);
      const stops = applied === stamp.revision ? [] : await stopsSince(sql, applied ?? 0n);
      const reply = { ...news, stops, stamp, counts, leaseMs: settings.leaseMs };
      if (request.mayHold && !news.reset) return reply;
      const stateKey = Buffer.from((await openInstanceSecret(sql, vault, edgeStateKey)).reveal(), "base64");
      return {
        ...reply,
        features: [...enforcedFeatures],
        settings: { authorizationServer: deps.publicUrl(), stateKey },
      };
    });
    if (reply) return reply;
    await signals.revision.wait(seen, Math.min(pollMs, holdUntil - performance.now()), edge.signal);
  }
}

/** A running 0.1.0 edge logs only the first of a series of failures, so the control plane says why as well. */
async function refuseIfOutdated(
  { database, logger }: LeaseDeps,
  edge: EdgeContext,
  request: SyncRequest,
): Promise<void> {
  const lacks = lackedByEdge(request.features);
  if (!lacks) return;
  if (await database.writeInstance((sql) => noteOutdated(sql, edge.edgeTokenId, request)))
    logger.warn({ edgeId: request.edgeId, url: request.url, lacks }, "an edge gets no lease until it is upgraded");
  throw refusal(
    "edge_outdated",
    `This edge cannot enforce ${lacks}, so it gets no lease. Upgrade it to the control plane's version.`,
  );
}

/** Where the log has a gap or too much to say, the answer is coarser: whole orgs, or everything. */
async function newsSince(sql: Sql, applied: bigint, newest: bigint): Promise<News> {
  if (applied === newest) return {};
  const [orgs, logged] = await Promise.all([
    orgsChangedSince(sql, applied, maxChangedOrgs + 1),
    changesSince(sql, applied, maxChanges + 1),
  ]);
  if (orgs.length > maxChangedOrgs) return { reset: true };
  if (newest - applied > loggedRevisions || logged.length > maxChanges) {
    return { changedOrgIds: orgs.map(({ orgId }) => orgId) };
  }
  return {
    changedOrgIds: orgs.filter(({ whole }) => whole).map(({ orgId }) => orgId),
    changes: logged.map((change) => ({ ...change, revision: BigInt(change.revision) })),
  };
}

/** Returns whether the edge has moved on since its last poll. */
async function renewLease(
  sql: Sql,
  deps: LeaseDeps,
  { edgeTokenId }: EdgeContext,
  request: SyncRequest,
): Promise<boolean> {
  await followDatabase(sql, deps.logger);
  const stamp = await readStamp(sql);
  let applied = request.applied?.epoch === stamp.epoch ? request.applied.revision : 0n;
  if (applied > stamp.revision) {
    // The edge has seen a future that this database lacks: its disk was put back to an earlier state.
    deps.logger.warn("the database's revision went back, so all edges drop what they hold");
    await startEpoch(sql, sql`epoch = ${stamp.epoch}`);
    applied = 0n;
  }
  if (!request.mayHold) await sql`delete from edge_leases where expires_at < ${fromNow(sql, -keepExpiredMs)}`;

  const [lease] = await sql<{ advanced: boolean | null }[]>`
    with former as (select applied_revision from edge_leases where id = ${request.edgeId})
    insert into edge_leases as lease (id, edge_token_id, url, trouble, applied_revision, expires_at)
    select ${request.edgeId}, id, ${request.url}, ${request.trouble}, ${applied.toString()},
      ${fromNow(sql, deps.settings.leaseMs)}
    from edge_tokens where id = ${edgeTokenId} and revoked_at is null
    on conflict (id) do update set
      trouble = excluded.trouble,
      applied_revision = greatest(lease.applied_revision, excluded.applied_revision),
      expires_at = greatest(lease.expires_at, excluded.expires_at)
    where not lease.released and lease.edge_token_id = excluded.edge_token_id
    returning applied_revision > (select applied_revision from former) as advanced`;
  if (!lease) throw refusal("lease_released", "This edge id can hold no lease any more. Start the edge again.");
  return lease.advanced === true;
}

export async function releaseLease(deps: LeaseDeps, { edgeTokenId }: EdgeContext, edgeId: string): Promise<void> {
  await deps.database.writeInstance(
    (sql) => sql`update edge_leases set released = true where id = ${edgeId} and edge_token_id = ${edgeTokenId}`,
  );
  deps.signals.applied.fire();
}
