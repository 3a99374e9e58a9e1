// The head of an org's chain, and the form in which each kind of record is hashed. A record is built from the same
// columns that queries read, so none of them can be changed unnoticed. The order of the keys is part of the format.

import { chainStart, type Link, type SpooledCall, timeOfRequest } from "@teamgate/audit";
import type { Sql } from "../database/database.ts";
import { notFound } from "../rpc/failures.ts";

export interface Head extends Link {
  readonly orgId: string;
  /** By the database's clock, which all replicas share. */
  readonly now: Date;
}

/** Nothing for an org that is gone. To append after it, hold the org's lock. */
export async function readHead(sql: Sql): Promise<Head | undefined> {
  const [row] = await sql<{ id: string; sequence: string; hash: string | null; now: Date }[]>`
    select id, audit_sequence as sequence, encode(audit_hash, 'hex') as hash, clock_timestamp()::timestamptz(3) as now
    from orgs`;
  return (
    row && { orgId: row.id, now: row.now, sequence: Number(row.sequence), hash: row.hash ?? chainStart(row.id).hash }
  );
}

export async function getHead(sql: Sql): Promise<Head> {
  const head = await readHead(sql);
  if (!head) throw notFound("org");
  return head;
}

export async function moveHead(sql: Sql, { sequence, hash }: Link): Promise<void> {
  await sql`update orgs set audit_sequence = ${sequence}, audit_hash = decode(${hash}, 'hex')`;
}

/** The driver gives a bigint as a string. */
type Bigint = string | number;

export interface EventRow {
  readonly sequence: Bigint;
  readonly at: Date;
  readonly memberId: string | null;
  readonly memberName: string;
  readonly tokenId: string | null;
  readonly action: string;
  readonly outcome: "done" | "refused";
  readonly reason: string;
  readonly message: string;
  readonly subjectIds: string[];
  /** JSON text. */
  readonly changes: string;
}

export function eventRecord(row: EventRow): object {
  const { at, memberId, memberName, tokenId, action, outcome, reason, message, subjectIds } = row;
  return {
    ...{ sequence: Number(row.sequence), kind: "admin", at, memberId, memberName, tokenId },
    ...{ action, outcome, reason, message, subjectIds, changes: JSON.parse(row.changes) },
  };
}

export interface CallFields extends Omit<SpooledCall, "revision" | "durationUs"> {
  readonly revision: Bigint;
  readonly durationUs: Bigint | null;
}

/** What the control plane adds to an edge's record. */
export interface Placement {
  readonly sequence: Bigint;
  readonly agentName: string;
  readonly unitPath: string;
}

export type CallRow = CallFields & Placement;

export function callRecord(call: CallFields, { sequence, agentName, unitPath }: Placement): object {
  return {
    sequence: Number(sequence),
    kind: "call",
    at: new Date(timeOfRequest(call.requestId)).toISOString(),
    requestId: call.requestId,
    agentId: call.agentId,
    agentName,
    keyId: call.keyId,
    unitId: call.unitId,
    unitPath,
    route: call.route,
    method: call.method,
    serverId: call.serverId,
    serverName: call.serverName,
    tool: call.tool,
    verdict: call.verdict,
    reason: call.reason,
    policyId: call.policyId,
    bindingId: call.bindingId,
    identityRung: call.identityRung,
    revision: Number(call.revision),
    outcome: call.outcome,
    durationUs: call.durationUs === null ? null : Number(call.durationUs),
    count: call.count,
    edgeId: call.edgeId,
    argumentsDigest: call.argumentsDigest,
    arguments: call.arguments,
    argumentsCut: call.argumentsCut,
  };
}
