import { create } from "@bufbuild/protobuf";
import type { Rung } from "@teamgate/access";
import { type HeldCall, HeldCallSchema, type HeldCallStatus, HeldCallStatusSchema } from "@teamgate/api";
import { enumCodec, rungs, timestamp } from "../../kernel/convert.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import type { Site } from "../../platform/http/site.ts";
import type { EncryptionContext } from "../../platform/vault/envelope.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { sourceMessage } from "../flows/marks.ts";

export type HeldStatus = "pending" | "approved" | "rejected" | "used" | "expired";

export const heldStatuses = enumCodec<HeldStatus, HeldCallStatus>(HeldCallStatusSchema);

export interface HeldCallRow
  extends Columns<
    "held_calls",
    | "orgId"
    | "id"
    | "agentId"
    | "unitId"
    | "serverId"
    | "tool"
    | "upstreamIdentity"
    | "identityRung"
    | "policyId"
    | "fingerprint"
    | "createdAt"
    | "expiresAt"
    | "decidedBy"
    | "decidedAt"
    | "note"
    | "ticket"
    | "usedAt"
    | "requestId"
    | "markedBy"
  > {
  readonly status: HeldStatus;
  /** False once the decision, or the wait for one, has expired. */
  readonly live: boolean;
  /** The database was not restored, and did not fail over, since it was held. */
  readonly sameEpoch: boolean;
  readonly agentName: Columns<"agents">["name"];
  readonly callerMemberId: Columns<"agents">["memberId"];
  /** The members who issued the keys with which the call was made, at first or again while it was held. */
  readonly keyIssuers: Columns<"held_calls">["keyIssuers"];
  readonly unitPath: Columns<"units">["path"];
  readonly lineage: Columns<"units">["lineage"];
  readonly serverName: Columns<"servers">["name"];
  /** Those that the tool, as a dispatcher, is asked to run. */
  readonly innerTools: Columns<"held_calls">["innerTools"];
  readonly identityRung: Rung;
  /** Null unless a guardrail held it, and that still exists. */
  readonly policyMessage: string | null;
  readonly policySetBy: string | null;
}

/** Taking a role from someone also takes back what they approved with it. */
function approverStillManages(sql: Sql): Fragment {
  return sql`
    exists (
      select from members m where m.id = (h.decided_by ->> 'memberId')::uuid and (
        m.org_role = 'admin'
        or exists (select from member_units where member_id = m.id and role = 'manager' and unit_id = any(u.lineage))
      )
    )`;
}

/** Expiry is derived, by the database's clock, so nothing depends on a timer having run. */
export function selectHeldCalls(sql: Sql): Fragment {
  return sql`
    select * from (
      select h.org_id, h.id, h.agent_id, h.unit_id, h.server_id, h.tool, h.upstream_identity, h.identity_rung,
        h.policy_id, h.fingerprint, h.created_at, h.expires_at, h.decided_by, h.decided_at, h.note, h.ticket, h.used_at,
        h.request_id, h.inner_tools, h.key_issuers, h.marked_by,
        a.name as agent_name, a.member_id as caller_member_id, u.path as unit_path, u.lineage,
        r.message as policy_message, r.set_by ->> 'name' as policy_set_by,
        s.name as server_name, same_epoch, live,
        case when live or h.state in ('used', 'rejected') then h.state else 'expired' end as status
      from held_calls h
      join agents a on a.id = h.agent_id join units u on u.id = h.unit_id join servers s on s.id = h.server_id
      left join rules r on r.id = h.policy_id,
      lateral (
        select h.epoch is not distinct from (select epoch from instance where lineage = database_lineage()) as same_epoch
      ) age,
      lateral (
        select same_epoch and h.expires_at > statement_timestamp() and a.offboarded_at is null
          and (h.state <> 'approved' or ${approverStillManages(sql)}) as live
      ) life
    ) held`;
}

export async function findHeldCall(sql: Sql, id: string): Promise<HeldCallRow | undefined> {
  const [row] = await sql<HeldCallRow[]>`${selectHeldCalls(sql)} where id = ${id}`;
  return row;
}

type Placed = Pick<HeldCallRow, "orgId" | "id" | "agentId" | "unitId" | "serverId" | "tool" | "fingerprint">;

/** The context that arguments are sealed to, so that they open only with the call that is shown beside them. */
export function contextOfArguments({
  orgId,
  id,
  agentId,
  unitId,
  serverId,
  tool,
  fingerprint,
}: Placed): EncryptionContext {
  return ["held call", orgId, id, agentId, unitId, serverId, tool, fingerprint.toString("hex")];
}

/** The JSON text as the agent first sent it. */
export async function openArguments(sql: Sql, vault: Vault, row: HeldCallRow): Promise<string> {
  const [stored] = await sql<
    Columns<"held_calls", "ciphertext">[]
  >`select ciphertext from held_calls where id = ${row.id}`;
  const open = await vault.opener(sql);
  return (await open(contextOfArguments(row), stored?.ciphertext ?? Buffer.alloc(0))).reveal();
}

export function heldCallMessage(site: Site, row: HeldCallRow): HeldCall {
  const { id, agentId, agentName, unitId, unitPath, serverId, serverName, tool, note } = row;
  return create(HeldCallSchema, {
    id,
    agentId,
    agentName,
    unitId,
    unitPath,
    serverId,
    serverName,
    tool,
    note,
    innerTools: [...row.innerTools],
    markedBy: row.markedBy.map(sourceMessage),
    status: heldStatuses.value(row.status),
    policyId: row.policyId ?? "",
    policyMessage: row.policyMessage ?? "",
    policySetBy: row.policySetBy ?? "",
    identityRung: rungs.value(row.identityRung),
    createdAt: timestamp(row.createdAt),
    expiresAt: timestamp(row.expiresAt),
    decidedBy: row.decidedBy ?? undefined,
    decidedAt: timestamp(row.decidedAt),
    usedAt: timestamp(row.usedAt),
    // The org says whose provider to sign in at.
    url: `${site.publicUrl()}/held-calls/${id}?org=${row.orgId}`,
    callerMemberId: row.callerMemberId ?? "",
    requestId: row.requestId ?? "",
  });
}
