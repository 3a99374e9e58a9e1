// The two short transactions around one discovery. No connection is held while the server is asked.

import type { Operation } from "@teamgate/openapi/compile";
import { bumpRevision } from "../../kernel/revisions.ts";
import { delegatedIdentity, idleMs, ofAbsentPerson } from "../../model/agent-catalogs.ts";
import type { UpstreamIdentity } from "../../model/upstream-identity.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, type Sql } from "../../platform/database/database.ts";
import { reachOfCatalog } from "../../store/catalogs/contents.ts";
import type { Offer } from "../../store/catalogs/offer.ts";
import type { SealedCredential } from "../../store/credentials/secrets.ts";
import { storeOperations } from "../../store/openapi/operations.ts";
import { getServer } from "../../store/servers/servers.ts";
import { dropUnusedContents } from "../../store/servers/unused-contents.ts";
import { stopsContact } from "../../store/suspensions/suspensions.ts";
import { takeOffer } from "./take-offer.ts";

/** What a discovery found. */
export interface Found extends Offer {
  /** Of a REST API: all that its document has, served or not. */
  readonly operations?: readonly Operation[];
}

export interface Attempt {
  readonly catalogId: string;
  readonly number: number;
  readonly identity: UpstreamIdentity;
}

type Taken = Columns<"catalogs", "serverId" | "credentialId" | "agentId" | "startedAttempt">;

/**
 * Claims a catalog for one discovery, so that other replicas skip it. If this replica dies, it is due again after
 * `holdMs`.
 */
export async function beginAttempt(
  sql: Sql,
  catalogId: string,
  { force, holdMs }: { force: boolean; holdMs: number },
): Promise<Attempt | undefined> {
  const [taken] = await sql<Taken[]>`
    update catalogs
    set started_attempt = started_attempt + 1, started_at = now(), stale = false, due_at = ${fromNow(sql, holdMs)}
    where id = ${catalogId} and ${force ? sql`due_at is not null` : sql`due_at <= now()`}
    returning server_id, credential_id, agent_id, started_attempt`;
  if (!taken) return undefined;
  const { serverId, credentialId, agentId, startedAttempt: number } = taken;
  if (await stopsContact(sql, serverId, agentId)) {
    await sql`update catalogs set stale = true where id = ${catalogId}`;
    return undefined;
  }
  if (agentId && credentialId) {
    const identity = await delegatedIdentity(sql, { serverId, credentialId, agentId });
    if (identity) {
      const rested = await sql`
        update catalogs set due_at = 'infinity', awaited_until = null where id = ${catalogId} and ${ofAbsentPerson(sql)}`;
      return rested.count > 0 ? undefined : { catalogId, number, identity };
    }
    // Nothing is asked for in the name of an agent that has lost its access.
    await sql`delete from catalogs where id = ${catalogId}`;
    await bumpRevision(sql, [[agentId, serverId], ...(await dropUnusedContents(sql, sql`id = ${serverId}`))]);
    return undefined;
  }
  const [credential] = await sql<SealedCredential[]>`select * from credentials where id = ${credentialId}`;
  return { catalogId, number, identity: { server: await getServer(sql, serverId), credential } };
}

/** Stores an outcome, unless a later attempt got there first. Returns whether edges must hear of it. */
export async function endAttempt(
  sql: Sql,
  attempt: Attempt,
  outcome: Found | (Error & { readonly retryAfterMs?: number }),
  intervalMs: number,
): Promise<boolean> {
  const [before] = await sql<(Columns<"catalogs", "offerDigest" | "failures"> & { awaited: boolean })[]>`
    select offer_digest, failures, awaited_until is not null as awaited from catalogs
    where id = ${attempt.catalogId} and stored_attempt < ${attempt.number} and due_at is not null`;
  if (!before) return false;

  const serverId = attempt.identity.server.id;
  const failed = outcome instanceof Error;
  if (!failed && outcome.operations) await storeOperations(sql, serverId, outcome.operations);
  // A failure keeps the last good catalog.
  const changed =
    failed || outcome.digest === before.offerDigest ? [] : await takeOffer(sql, serverId, attempt.catalogId, outcome);
  const waitMs = failed ? Math.min(intervalMs, 1000 * 2 ** before.failures) : intervalMs;
  const askedWaitMs = failed ? Math.min(intervalMs, outcome.retryAfterMs ?? 0) : 0;
  const result = failed
    ? sql`failures = failures + 1, error = ${outcome.message}`
    : sql`failures = 0, error = '', warnings = ${outcome.warnings.slice(0, 100)}::text[], discovered_at = now()`;
  // Jitter keeps catalogs that were first discovered together from always being due together.
  await sql`
    update catalogs
    set ${result}, stored_attempt = ${attempt.number}, attempted_at = now(), awaited_until = null,
      due_at = case
        when stale then due_at
        when agent_id is not null and (used_at is null or used_at < ${fromNow(sql, -idleMs)}) then 'infinity'
        else ${fromNow(sql, Math.max(askedWaitMs, waitMs * (0.9 + 0.1 * Math.random())))}
      end
    where id = ${attempt.catalogId}`;

  if (changed.length === 0 && !before.awaited) return false;
  // Content that no other catalog has changes the union of the server's tools, on which all of its views depend.
  const novel =
    changed.some((id) => id !== attempt.catalogId) || (changed.length > 0 && !(await hasTwin(sql, attempt.catalogId)));
  const dropped = changed.length > 0 ? await dropUnusedContents(sql, sql`id = ${serverId}`) : [];
  await bumpRevision(sql, novel ? [[serverId]] : [...dropped, ...(await reachOfCatalog(sql, attempt.catalogId))]);
  return true;
}

async function hasTwin(sql: Sql, catalogId: string): Promise<boolean> {
  const twins = await sql`
    select from catalogs k join catalogs twin using (server_id, digest) where k.id = ${catalogId} and twin.id <> k.id limit 1`;
  return twins.length > 0;
}
