// A held call's arguments are stored whole, since they are what is approved and then sent. Someone who has no part in
// that decision sees them only as a recorded payload.
import { builtInDetectorNames, isRecorded } from "@teamgate/access";
import type { Transaction } from "../../kernel/transaction.ts";
import { redactInTurns } from "../../model/find-values.ts";
import type { Sql } from "../../platform/database/database.ts";
import type { HeldCallRow } from "../../store/held-calls/held-calls.ts";
import { loadRecordingsOver } from "../../store/recordings/recordings.ts";
import { inspectingOf } from "./findings.ts";

/** The redacted arguments, if a recording covers them. */
export async function argumentsForAuditor(sql: Sql, row: HeldCallRow, text: string): Promise<string | undefined> {
  const recordings = await loadRecordingsOver(sql, row.lineage, row.serverId);
  const patterns = recordings.flatMap(({ direction, pattern }) => (direction === "arguments" ? pattern : []));
  if (!isRecorded(patterns, [row.tool, ...row.innerTools])) return undefined;
  const { detectors, outside } = await inspectingOf(sql, row);
  // An outside inspector does not say where a value is.
  return outside.length > 0 ? undefined : redactInTurns(sql, text, [...builtInDetectorNames, ...detectors]);
}

/** The console asks again after every write, so to record each reading would never end. */
export async function hasReadLately({ sql, caller }: Transaction, { id }: HeldCallRow): Promise<boolean> {
  const readings = await sql`
    select from audit_events
    where subject_ids @> ${[id]}::uuid[] and action = 'GetHeldCall' and outcome = 'done' and member_id = ${caller.id}
      and at > now() - interval '10 minutes'
    limit 1`;
  return readings.length > 0;
}
