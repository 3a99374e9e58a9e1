import type { HeldCallService, ResolverService } from "@teamgate/api";
import { Json } from "@teamgate/mcp";
import { forEdges, query, read, type SomeRpcs } from "../../kernel/declare.ts";
import { cutPage, pagePosition, pageSize, uuidShape } from "../../kernel/paging.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { all } from "../../platform/database/database.ts";
import {
  type HeldCallRow,
  heldCallMessage,
  heldStatuses,
  openArguments,
  selectHeldCalls,
} from "../../store/held-calls/held-calls.ts";
import { recordReading } from "../../store/recordings/payloads.ts";
import { anyMember, managedIds, manages, readsEverything } from "../../store/roles/roles.ts";
import { readable } from "../../workflows/held-calls/arguments.ts";
import { argumentsForAuditor, hasReadLately } from "../../workflows/held-calls/audited.ts";
import { getHeldCall, needsManager, voidApproval, whyNotDecider } from "../../workflows/held-calls/decisions.ts";
import { whatWasFound } from "../../workflows/held-calls/findings.ts";
import {
  awaitHeldCall,
  claimHeldCall,
  type HoldDeps,
  holdCall,
  releaseHeldCall,
} from "../../workflows/held-calls/holding.ts";
import { isApprovalVoid } from "../../workflows/held-calls/key-issuers.ts";
import { obstacleTo } from "../../workflows/held-calls/obstacle.ts";

export const heldCallRpcs: SomeRpcs<typeof HeldCallService, "listHeldCalls" | "getHeldCall"> = {
  listHeldCalls: read({
    allow: anyMember,
    async run(tx, request) {
      const { sql, caller, deps } = tx;
      const [ms, id = ""] = pagePosition(request, /^\d{1,14}$/, uuidShape);
      const status = heldStatuses.name(request.status);
      const filter = all(
        sql,
        !readsEverything(tx) && sql`lineage && ${managedIds(tx)}::uuid[] or caller_member_id = ${caller.id}`,
        status && sql`status = ${status}`,
        request.agentId && sql`agent_id = ${request.agentId}`,
        request.unitId && sql`${request.unitId}::uuid = any(lineage)`,
        ms && sql`(created_at, id) < (${new Date(Number(ms))}, ${id}::uuid)`,
      );
      const size = pageSize(request);
      const found = await sql<HeldCallRow[]>`
        ${selectHeldCalls(sql)} where ${filter} order by created_at desc, id desc limit ${size + 1}`;
      const { rows, nextPageToken } = cutPage(request, found, size, (row) => [`${row.createdAt.getTime()}`, row.id]);
      return { heldCalls: rows.map((row) => heldCallMessage(deps, row)), nextPageToken };
    },
  }),

  getHeldCall: query({}, async (unitOfWork, request) => {
    const { reply, isReading } = await unitOfWork.read(async (tx) => {
      const row = await getHeldCall(tx, request);
      if (!readsEverything(tx) && !isConcerned(tx, row)) throw needsManager(row);
      const { sql, deps } = tx;
      const text = await openArguments(sql, deps.vault, row);
      const args = Json.parse(text);
      const obstacle = row.status === "pending" || row.status === "approved" ? await obstacleTo(sql, row, args) : "";
      const reply = {
        heldCall: heldCallMessage(deps, row),
        obstacle: (await isApprovalVoid(sql, deps.vault, row)) ? voidApproval(row) : obstacle,
        cannotDecide: (await whyNotDecider(tx, row))?.rawMessage,
      };
      if (isConcerned(tx, row)) {
        const found = await whatWasFound(sql, row, text);
        return { reply: { ...reply, arguments: text, readableArguments: readable(args), found } };
      }
      const redacted = await argumentsForAuditor(sql, row, text);
      if (redacted === undefined) {
        return {
          reply: {
            ...reply,
            argumentsWithheld: "An auditor sees arguments only where the org records them and can redact them.",
          },
        };
      }
      const shown = { ...reply, arguments: redacted, readableArguments: readable(Json.parse(redacted)) };
      return { reply: shown, isReading: !(await hasReadLately(tx, row)) };
    });
    if (isReading) await unitOfWork.write(false, async (tx) => recordReading(tx, request.heldCallId));
    return reply;
  }),
};

function isConcerned(tx: Transaction, row: HeldCallRow): boolean {
  return manages(tx, row.lineage) || row.callerMemberId === tx.caller.id;
}

export function holdRpcs(
  deps: HoldDeps,
): SomeRpcs<typeof ResolverService, `${"await" | "claim" | "release"}HeldCall` | "holdCall"> {
  return {
    holdCall: forEdges((_edge, request) => holdCall(deps, request)),
    awaitHeldCall: forEdges(({ signal }, request) => awaitHeldCall(deps, request, signal)),
    claimHeldCall: forEdges((_edge, request) => claimHeldCall(deps, request)),
    releaseHeldCall: forEdges((_edge, request) => releaseHeldCall(deps, request)),
  };
}
