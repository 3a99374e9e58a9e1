// What is recorded of a call's arguments and result. It is sealed, and stands apart from the call's record and its chain.
import { create } from "@bufbuild/protobuf";
import { PayloadReadingSchema } from "@teamgate/api";
import { firstRequestIdAt, maxArgumentsLength, type SpooledCall } from "@teamgate/audit";
import { Secret } from "@teamgate/secret";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import type { EncryptionContext } from "../../platform/vault/envelope.ts";
import type { Vault } from "../../platform/vault/vault.ts";

export interface Payload {
  readonly arguments: string;
  readonly result: string;
  readonly resultCut: boolean;
}

export function contextOfPayload({ orgId, requestId }: Columns<"payloads", "orgId" | "requestId">): EncryptionContext {
  return ["payload", orgId, requestId];
}

function hasPayload(call: SpooledCall): boolean {
  return call.arguments !== "" || call.details?.result !== undefined;
}

/** The record as the chain gets it: it says what was recorded, and holds none of it. */
export function withoutPayload(call: SpooledCall): SpooledCall {
  if (!hasPayload(call)) return call;
  const { result, ...details } = call.details ?? {};
  const recorded = (["arguments", "results"] as const).filter((it) => (it === "results" ? result : call.arguments));
  return { ...call, arguments: "", details: { ...details, recorded } };
}

/** Run it in `withChain`, whose lock a rotation of the root key waits for. */
export async function storePayloads(
  sql: Sql,
  vault: Vault,
  orgId: string,
  calls: readonly SpooledCall[],
): Promise<void> {
  const recorded = calls.filter(hasPayload);
  if (recorded.length === 0) return;
  const seal = await vault.sealer(sql);
  const rows = recorded.map(({ requestId, arguments: args, details }) => {
    const result = String(details?.result?.text ?? "").slice(0, maxArgumentsLength);
    const payload: Payload = { arguments: args, result, resultCut: details?.result?.cut === true };
    return { requestId, ...seal(contextOfPayload({ orgId, requestId }), new Secret(JSON.stringify(payload))) };
  });
  await sql`insert into payloads ${sql(rows)} on conflict do nothing`;
}

/** The first request id whose payload is still kept. */
async function firstKept(sql: Sql): Promise<string> {
  const { now, days } = only(
    await sql<{ now: Date; days: number | null }[]>`
      select now(), least(nullif(payload_retention_days, 0), nullif(audit_retention_days, 0)) as days from orgs`,
  );
  return firstRequestIdAt(days ? Math.max(0, now.getTime() - days * 86_400_000) : 0);
}

export function recordReading({ record }: WriteTransaction, id: string): void {
  record(undefined, create(PayloadReadingSchema, { id }));
}

/** Which of these calls still have a payload. */
export async function keptPayloads(sql: Sql, requestIds: readonly string[]): Promise<Columns<"payloads">[]> {
  return sql<Columns<"payloads">[]>`
    select * from payloads where request_id = any(${[...requestIds]}::uuid[]) and request_id >= ${await firstKept(sql)}`;
}

/** Opens payloads, and adds each reading to the write's audit record. One that was altered is left out. */
export async function openPayloads(
  tx: WriteTransaction,
  rows: readonly Columns<"payloads">[],
): Promise<Map<string, Payload>> {
  const open = await tx.deps.vault.opener(tx.sql);
  const payloads = new Map<string, Payload>();
  for (const row of rows) {
    const secret = await open(contextOfPayload(row), row.ciphertext).catch(() => undefined);
    if (!secret) continue;
    payloads.set(row.requestId, JSON.parse(secret.reveal()));
    recordReading(tx, row.requestId);
  }
  return payloads;
}

const payloadsPerDeletion = 500;

/** Deletes some payloads that are past their retention. Returns whether there may be more. */
export async function deleteExpiredPayloads(sql: Sql): Promise<boolean> {
  const { count } = await sql`
    delete from payloads where request_id = any(array(
      select request_id from payloads where request_id < ${await firstKept(sql)}
      order by request_id limit ${payloadsPerDeletion}
    ))`;
  return count === payloadsPerDeletion;
}
