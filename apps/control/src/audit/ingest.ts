import { setImmediate as nextTurn } from "node:timers/promises";
import { chainRecord, readSpooled, type SpooledCall } from "@teamgate/audit";
import postgres from "postgres";
import type { Sql } from "../database/database.ts";
import type { Plane } from "../plane.ts";
import { callRecord, moveHead, readHead } from "./chain.ts";
import { countWhenDue } from "./rollups.ts";

/** An org's admin writes wait for one transaction. With the embedded database, everything does. */
const recordsPerTransaction = { postgres: 500, embedded: 100 };

export interface Tally {
  stored: number;
  duplicates: number;
  dropped: number;
}

/** Stores the lines of an edge's spool. If it fails, the edge sends them all again. */
export async function ingest(plane: Plane, spooled: Uint8Array): Promise<Tally> {
  const lines = new TextDecoder().decode(spooled).split("\n").filter(Boolean);
  const calls = lines.map(readSpooled).filter((call) => call !== undefined);
  const tally = { stored: 0, duplicates: 0, dropped: lines.length - calls.length };
  if (tally.dropped > 0) plane.logger.error({ lines: tally.dropped }, "an edge sent unreadable audit records");
  const size = recordsPerTransaction[plane.database.hasOneConnection ? "embedded" : "postgres"];
  for (const [orgId, ofOrg] of Map.groupBy(calls, (call) => call.orgId)) {
    // A call that was decided twice before it left is there twice, and the later decision is the one that held.
    const distinct = [...new Map(ofOrg.map((call) => [call.requestId, call])).values()];
    tally.duplicates += ofOrg.length - distinct.length;
    for (let start = 0; start < distinct.length; start += size) {
      await store(plane, orgId, distinct.slice(start, start + size), tally);
      await nextTurn();
    }
  }
  return tally;
}

async function store(plane: Plane, orgId: string, calls: SpooledCall[], tally: Tally): Promise<void> {
  try {
    const stored = await plane.database.write(orgId, (sql) => append(sql, calls));
    if (stored === undefined) {
      plane.logger.warn({ orgId, records: calls.length }, "dropped the audit records of an org that is gone");
      tally.dropped += calls.length;
      return;
    }
    tally.stored += stored;
    tally.duplicates += calls.length - stored;
    plane.notary.notice(orgId);
  } catch (error) {
    // Classes 22 and 54: the database refuses a value, and would do so at every retry.
    if (!(error instanceof postgres.PostgresError && /^(22|54)/.test(error.code))) throw error;
    if (calls.length === 1) {
      plane.logger.error({ orgId, requestId: calls[0]?.requestId, code: error.code }, "cannot store an audit record");
      tally.dropped++;
      return;
    }
    const half = calls.length >> 1;
    for (const part of [calls.slice(0, half), calls.slice(half)]) await store(plane, orgId, part, tally);
  }
}

function idList(ids: (string | null)[]): string {
  return `{${[...new Set(ids)].filter(Boolean)}}`;
}

/** Returns how many were new, or nothing if the org is gone. */
async function append(sql: Sql, calls: SpooledCall[]): Promise<number | undefined> {
  const [head, known, names] = await Promise.all([
    readHead(sql),
    // One probe for each id, whatever the planner believes of a table that is growing fast.
    sql<{ id: string }[]>`
      select id from unnest(${idList(calls.map((call) => call.requestId))}::text::uuid[]) id,
        lateral (select from audit_calls where request_id = id limit 1) known`,
    sql<{ id: string; name: string }[]>`
      select id, name from agents where id = any(${idList(calls.map((call) => call.agentId))}::text::uuid[])
      union all
      select id, path from units where id = any(${idList(calls.map((call) => call.unitId))}::text::uuid[])`,
  ]);
  if (!head) return undefined;
  const knownIds = new Set(known.map(({ id }) => id));
  const fresh = calls.filter((call) => !knownIds.has(call.requestId));
  if (fresh.length === 0) return 0;

  const nameOf = new Map<string | null, string>(names.map(({ id, name }) => [id, name]));
  let { sequence, hash } = head;
  const lines = fresh.map((call) => {
    const agentName = nameOf.get(call.agentId) ?? "";
    const unitPath = nameOf.get(call.unitId) ?? "";
    const chained = chainRecord(hash, callRecord(call, { sequence: ++sequence, agentName, unitPath }));
    hash = chained.hash;
    return chained.line;
  });
  await Promise.all([insert(sql, lines), moveHead(sql, { sequence, hash })]);
  await countWhenDue(sql, fresh.length);
  return fresh.length;
}

// COPY is not allowed under row-level security, and these lines had to be made for their hashes anyway.
async function insert(sql: Sql, lines: string[]): Promise<void> {
  await sql`
    insert into audit_calls (
      hash, sequence, request_id, agent_id, agent_name, key_id, unit_id, unit_path, route, method, server_id,
      server_name, tool, verdict, reason, policy_id, binding_id, identity_rung, revision, outcome, duration_us, count,
      edge_id, arguments_digest, arguments, arguments_cut
    )
    select
      decode(hash, 'hex'), sequence, "requestId", "agentId", "agentName", "keyId", "unitId", "unitPath", route, method,
      "serverId", "serverName", tool, verdict, reason, "policyId", "bindingId", "identityRung", revision, outcome,
      "durationUs", count, "edgeId", "argumentsDigest", arguments, "argumentsCut"
    from json_to_recordset(${`[${lines}]`}::text::json) as line (
      hash text, sequence bigint, "requestId" uuid, "agentId" uuid, "agentName" text, "keyId" text, "unitId" uuid,
      "unitPath" text, route text, method text, "serverId" uuid, "serverName" text, tool text, verdict text,
      reason text, "policyId" uuid, "bindingId" uuid, "identityRung" text, revision bigint, outcome text,
      "durationUs" bigint, count integer, "edgeId" uuid, "argumentsDigest" text, arguments text, "argumentsCut" boolean
    )`;
}
