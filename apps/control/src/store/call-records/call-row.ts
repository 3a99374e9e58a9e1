// A call record as the tables hold it, and the form in which it is hashed. The order of the keys is part of the format.

import { hash } from "node:crypto";
import { type Asked, type Ending, type Shared, timeOfRequest } from "@teamgate/audit";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";

/** The driver gives a bigint as a string. */
type Bigint = string | number;

/** What the control plane adds to the part that an edge's records share. */
export type CallerNames = Columns<"audit_callers", "agentName" | "unitPath">;

type SharedRow = Omit<Shared, "revision"> & { readonly revision: Bigint };
type OwnRow = Asked & Omit<Ending, "durationUs"> & { readonly durationUs: Bigint | null };
type Derived = Columns<"audit_calls", "second" | "agentKey" | "unitKey" | "serverKey" | "toolKey">;

/** A whole record. */
export type CallRow = SharedRow & OwnRow & CallerNames & Derived & Columns<"audit_calls", "sequence" | "hash">;

/** A row of `withParts`. */
export type StoredCall = Omit<CallRow, "argumentsDigest" | "innerTools" | "details" | "callerDetails"> &
  Columns<"audit_calls", "argumentsDigest" | "innerTools" | "details"> &
  Columns<"audit_callers", "callerDetails">;

/** For a `from` clause: the rows that a query takes from `audit_calls`, in its order, each with its caller and target. */
export function withParts(sql: Sql, calls: Fragment): Fragment {
  return sql`
    (${calls}) calls,
    lateral (
      select agent_id, unit_id, agent_name, key_id, unit_path, route, caller_details
      from audit_callers where id = calls.caller offset 0
    ) callers,
    lateral (
      select edge_id, server_id, binding_id, policy_id, server_name, method, verdict, identity_rung
      from audit_targets where id = calls.target offset 0
    ) targets`;
}

export function callRow(stored: StoredCall): CallRow {
  const { argumentsDigest: digest, innerTools, details, callerDetails } = stored;
  return {
    ...stored,
    argumentsDigest: digest.length > digestBytes ? digest.toString("utf8", digestBytes) : digest.toString("hex"),
    innerTools: innerTools ? innerTools.split("\n") : undefined,
    details: details ? JSON.parse(details) : undefined,
    callerDetails: callerDetails ? JSON.parse(callerDetails) : undefined,
  };
}

const digestBytes = 16;
const usualDigest = /^(?:[0-9a-f]{32})?$/;

/** The column `arguments_digest`, in hex. */
export function storedDigest(digest: string): string {
  return usualDigest.test(digest) ? digest : "00".repeat(digestBytes) + Buffer.from(digest).toString("hex");
}

/**
 * Makes the function that gives what an index has in place of an agent's, unit's or server's id, or a tool's name.
 * Two values may have the same key.
 */
export function searchKeys(orgId: string): (value: string | null) => number {
  const keys = recentKeys.orgId === orgId && recentKeys.keys.size < 10_000 ? recentKeys.keys : new Map();
  recentKeys = { orgId, keys };
  return (value) => {
    let key = keys.get(value);
    if (key === undefined) {
      key = Number.parseInt(hash("sha256", orgId + (value ?? "")).slice(0, 8), 16) | 0;
      keys.set(value, key);
    }
    return key;
  };
}

let recentKeys = { orgId: "", keys: new Map<string | null, number>() };

/** The column `second` of a request id. */
export function secondOf(requestId: string): number {
  return Math.min(Math.floor(timeOfRequest(requestId) / 1000), 2 ** 32 - 1) - 2 ** 31;
}

/** Whether searches would find the record. The hash does not cover the columns that they go by. */
export function isFindable(row: CallRow, keyOf: (value: string | null) => number): boolean {
  return (
    row.second === secondOf(row.requestId) &&
    row.agentKey === keyOf(row.agentId) &&
    row.unitKey === keyOf(row.unitId) &&
    row.serverKey === keyOf(row.serverId) &&
    row.toolKey === keyOf(row.tool)
  );
}

export function callRecord(row: CallRow): object {
  return Object.assign(callPlace(row.sequence, row.requestId), callShared(row, row), callOwn(row));
}

// A call's record in its three parts, so that ingestion can write out the middle one once for many calls. A key whose
// value is undefined is left out, so one that is added later changes no earlier record's hash.

export function callPlace(sequence: Bigint, requestId: string): object {
  return { sequence: Number(sequence), kind: "call", at: isoTime(timeOfRequest(requestId)), requestId };
}

export function callShared(call: SharedRow, { agentName, unitPath }: CallerNames): object {
  return {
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
    policyId: call.policyId,
    bindingId: call.bindingId,
    identityRung: call.identityRung,
    revision: Number(call.revision),
    edgeId: call.edgeId,
    innerTools: call.innerTools ?? undefined,
    callerDetails: call.callerDetails,
  };
}

export function callOwn(call: OwnRow): object {
  return {
    outcome: call.outcome,
    reason: call.reason,
    durationUs: call.durationUs === null ? null : Number(call.durationUs),
    count: call.count,
    argumentsDigest: call.argumentsDigest,
    arguments: call.arguments,
    argumentsCut: call.argumentsCut,
    details: call.details,
  };
}

let last = { ms: 0, iso: new Date(0).toISOString() };

/** A busy edge decides many calls in one millisecond. */
function isoTime(ms: number): string {
  if (ms !== last.ms) last = { ms, iso: new Date(ms).toISOString() };
  return last.iso;
}
