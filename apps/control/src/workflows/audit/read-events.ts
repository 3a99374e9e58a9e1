import { withChain } from "../../kernel/audit-chain.ts";
import { query, type Rpc } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { outageOf } from "../../platform/database/outage.ts";
import { adminsAndAuditors } from "../../store/roles/roles.ts";

/** A read for admins and auditors that finds every write which has returned, since their events join the chain first. */
export function readEvents<In, Out>(run: (tx: Transaction, request: In) => Promise<NoInfer<Out>>): Rpc<In, Out> {
  return query({}, async (unitOfWork, request) => {
    const answer = await unitOfWork.read(async (tx) => {
      adminsAndAuditors(tx);
      const waiting = await tx.sql`select from audit_events where sequence is null order by sequence limit 1`;
      return waiting.length === 0 && { reply: await run(tx, request) };
    });
    if (answer) return answer.reply;
    await withChain(unitOfWork.deps.database, unitOfWork.orgId, async () => {}).catch((error: unknown) => {
      // Reads go on while the disk is full.
      if (outageOf(error) !== "disk_full") throw error;
    });
    return unitOfWork.read((tx) => {
      adminsAndAuditors(tx);
      return run(tx, request);
    });
  });
}
