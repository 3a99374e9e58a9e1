import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  type AwaitHeldCallRequest,
  type AwaitHeldCallResponseSchema,
  type ClaimHeldCallRequest,
  type ClaimHeldCallResponseSchema,
  type HeldCall,
  type HoldCallRequest,
  type HoldCallResponseSchema,
  type ReleaseHeldCallRequest,
  type ReleaseHeldCallResponseSchema,
  refusal,
} from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { required } from "../../kernel/request.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, only, type Sql } from "../../platform/database/database.ts";
import type { Signals } from "../../platform/database/signals.ts";
import type { Site } from "../../platform/http/site.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { loadMarks } from "../../store/flows/marks.ts";
import {
  contextOfArguments,
  findHeldCall,
  type HeldCallRow,
  heldCallMessage,
  openArguments,
  selectHeldCalls,
} from "../../store/held-calls/held-calls.ts";
import { announce } from "./announce.ts";
import { isApprovalVoid } from "./key-issuers.ts";
import { type CallCheckDeps, type CheckedCall, withCheckedCall } from "./presented.ts";

/** What holding calls for edges needs. */
export interface HoldDeps extends CallCheckDeps, Site {
  readonly vault: Vault;
  readonly signals: Signals;
}

/** The least pause between a waiter's reads. Every org's writes fire the signal that wakes it. */
const pauseMs = 100;

export async function holdCall(
  deps: HoldDeps,
  request: HoldCallRequest,
): Promise<MessageInitShape<typeof HoldCallResponseSchema>> {
  const call = required(request.call);
  // A model that keeps asking, or is past its limit, takes no turn among the org's writes.
  const seen = await withCheckedCall(deps, "read", call, async (sql, checked) => {
    const row = await findOrCheckRoom(sql, deps, checked);
    const settled = row && newIssuers(row, checked).length === 0 && !(await isApprovalVoid(sql, deps.vault, row));
    return { row: settled ? row : undefined };
  });
  if (!seen) return {};
  if (seen.row) return { heldCall: heldCallMessage(deps, seen.row) };
  const heldCall = await withCheckedCall(deps, "write", call, async (sql, checked) => {
    let known = await findOrCheckRoom(sql, deps, checked);
    known &&= await join(sql, deps, known, checked);
    if (known?.status === "expired") known = await findOrCheckRoom(sql, deps, checked);
    return known ? heldCallMessage(deps, known) : insertHeldCall(sql, deps, checked, request);
  });
  deps.signals.changed.fire();
  return { heldCall };
}

export async function awaitHeldCall(
  deps: HoldDeps,
  { orgId, heldCallId, waitMs }: AwaitHeldCallRequest,
  signal: AbortSignal,
): Promise<MessageInitShape<typeof AwaitHeldCallResponseSchema>> {
  const endAt = performance.now() + waitMs;
  for (;;) {
    const seen = deps.signals.changed.count;
    const row = await deps.database.read(orgId, (sql) => findHeldCall(sql, heldCallId));
    const leftMs = endAt - performance.now();
    if (row?.status !== "pending" || leftMs <= 0 || signal.aborted) {
      return { heldCall: row && heldCallMessage(deps, row) };
    }
    await Promise.all([deps.signals.changed.wait(seen, leftMs, signal), sleep(Math.min(pauseMs, leftMs))]);
  }
}

/** Under the org's lock, so that of all claims, rejections and changes of access exactly one comes first. */
export async function claimHeldCall(
  deps: HoldDeps,
  request: ClaimHeldCallRequest,
): Promise<MessageInitShape<typeof ClaimHeldCallResponseSchema>> {
  const { heldCallId, ticket, previousTicket } = required(request.claim);
  const reply = await withCheckedCall(deps, "write", required(request.call), async (sql, checked) => {
    const found = await findHeldCall(sql, heldCallId);
    if (!found?.fingerprint.equals(checked.fingerprint)) return {};
    const row = await join(sql, deps, found, checked);
    if (!mayClaim(row, ticket, previousTicket)) return { heldCall: heldCallMessage(deps, row) };
    await sql`
        update held_calls set state = 'used', ticket = ${ticket}, used_at = coalesce(used_at, clock_timestamp()),
          request_id = ${request.requestId}
        where id = ${row.id}`;
    const heldCall = heldCallMessage(deps, required(await findHeldCall(sql, row.id)));
    return { heldCall, approvedArguments: await openArguments(sql, deps.vault, row) };
  });
  deps.signals.changed.fire();
  return reply ?? {};
}

export async function releaseHeldCall(
  deps: HoldDeps,
  { orgId, claim }: ReleaseHeldCallRequest,
): Promise<MessageInitShape<typeof ReleaseHeldCallResponseSchema>> {
  const { heldCallId, ticket, previousTicket } = required(claim);
  const before = previousTicket
    ? { ticket: previousTicket }
    : { state: "approved", ticket: null, usedAt: null, requestId: null };
  await deps.database.write(
    orgId,
    (sql) => sql`update held_calls set ${sql(before)} where id = ${heldCallId} and ticket = ${ticket}`,
  );
  return {};
}

function newIssuers(row: HeldCallRow, { keyIssuers }: CheckedCall): string[] {
  return keyIssuers.filter((id) => !row.keyIssuers.includes(id));
}

/** Counts the request's key among those that made the call, and ends an approval that no longer counts. */
async function join(sql: Sql, deps: HoldDeps, found: HeldCallRow, checked: CheckedCall): Promise<HeldCallRow> {
  const keyIssuers = [...found.keyIssuers, ...newIssuers(found, checked)];
  if (keyIssuers.length > found.keyIssuers.length) {
    await sql`update held_calls set key_issuers = ${keyIssuers}::uuid[] where id = ${found.id}`;
  }
  const row = { ...found, keyIssuers };
  if (!(await isApprovalVoid(sql, deps.vault, row))) return row;
  // In the past, since the column rounds to milliseconds.
  await sql`update held_calls set expires_at = ${fromNow(sql, -1)} where id = ${row.id}`;
  return required(await findHeldCall(sql, row.id));
}

/**
 * Each claim's ticket replaces the one before, so no request can be sent twice. A claim whose reply was lost can be
 * repeated.
 */
function mayClaim(row: HeldCallRow, ticket: string, previousTicket: string): boolean {
  if (!row.sameEpoch) return false;
  return row.ticket === ticket || (previousTicket ? row.ticket === previousTicket : row.status === "approved");
}

/**
 * Finds the live held call with the same fingerprint. If there is none, throws unless the agent is below its limit of
 * pending calls.
 */
async function findOrCheckRoom(sql: Sql, deps: HoldDeps, checked: CheckedCall): Promise<HeldCallRow | undefined> {
  const { agentId, fingerprint } = checked;
  const current = sql`${selectHeldCalls(sql)} where agent_id = ${agentId} and expires_at > now() and live`;
  // There can be two, where one was held while the other's claim was about to be given back.
  const [known] = await sql<HeldCallRow[]>`
    ${current} and fingerprint = ${fingerprint} and status <> 'used'
    order by array_position(array['rejected', 'approved', 'pending'], status) limit 1`;
  if (known) return known;
  const limit = deps.settings.maxHeldCallsPerAgent;
  const { count } = only(
    await sql<{ count: number }[]>`select count(*)::int from (${current} and status = 'pending') pending`,
  );
  if (count < limit) return undefined;
  throw refusal(
    "too_many_held_calls",
    `This call needs a person's approval, and this agent already has the limit of ${limit} calls waiting for one. Ask a manager to decide those at ${deps.publicUrl()}/held-calls.`,
  );
}

async function insertHeldCall(
  sql: Sql,
  deps: HoldDeps,
  checked: CheckedCall,
  request: HoldCallRequest,
): Promise<HeldCall> {
  const { argumentsText, ...known } = checked;
  const { unitId, serverId, tool, upstreamIdentity } = required(request.call);
  const row = { ...known, id: randomUUID(), unitId, serverId, tool, upstreamIdentity };
  const sealed = await deps.vault.seal(sql, contextOfArguments(row), new Secret(argumentsText));
  const { epoch, expiresAt } = only(
    await sql<(Columns<"instance", "epoch"> & { expiresAt: Date })[]>`
      select epoch, ${fromNow(sql, deps.settings.heldCallTimeoutMs)} as expires_at from instance`,
  );
  // Any approval of the same call is void, since its approver has lost their role. It is expired here, so that it
  // cannot return with the role.
  await sql`
    update held_calls set expires_at = now()
    where agent_id = ${row.agentId} and expires_at > now() and fingerprint = ${row.fingerprint} and state = 'approved'`;
  const markedBy = sql.json((await loadMarks(sql, row.agentId)).markedBy);
  await sql`insert into held_calls ${sql({ ...row, ...sealed, markedBy, policyId: request.policyId || null, epoch, expiresAt })}`;
  const heldCall = heldCallMessage(deps, required(await findHeldCall(sql, row.id)));
  await announce(sql, "pending", heldCall);
  return heldCall;
}
