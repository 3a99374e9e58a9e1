import type { Sql } from "../platform/database/database.ts";
import { appendAudit } from "./audit-log.ts";
import type { MemberRow } from "./caller.ts";
import { bumpRevision } from "./revisions.ts";
import type { WriteTransaction } from "./transaction.ts";
import { announceWrite, runRecorded, type UnitOfWorkDeps } from "./unit-of-work.ts";

export interface MemberWrite {
  readonly orgId: string;
  /** For the audit log. */
  readonly action: string;
  /**
   * Whether edges must hear of the write. "if recorded" is "as recorded", but a write that records nothing is not
   * audited.
   */
  readonly changesAccess: false | "as recorded" | "if recorded";
  /** As in an RPC's declaration. */
  readonly revokes?: true;
  /** Finds the member who makes the write, in the same transaction. Without one, nothing is done. */
  member(sql: Sql): Promise<MemberRow | undefined>;
}

/** A write that is no RPC, such as a sign-in. It is audited and reaches the edges just as one does. */
export async function writeAsMember<T>(
  deps: UnitOfWorkDeps,
  how: MemberWrite,
  work: (tx: WriteTransaction) => Promise<T>,
): Promise<T | undefined> {
  const { orgId, action } = how;
  const database = deps.database.inLane(how.revokes ? "revocation" : "other");
  const done = await database.write(orgId, async (sql) => {
    const caller = await how.member(sql);
    if (!caller) return undefined;
    const changesAccess = how.changesAccess === "if recorded" ? "as recorded" : how.changesAccess;
    const { result, changes, reach } = await runRecorded(deps.kinds, { sql, orgId, deps, caller }, changesAccess, work);
    if (how.changesAccess === "if recorded" && changes.length === 0) return { result };
    await appendAudit(sql, { action, actor: caller, subjectIds: [caller.id], changes });
    return { result, revision: how.changesAccess && changes.length > 0 ? await bumpRevision(sql, reach) : undefined };
  });
  if (done) await announceWrite({ ...deps, database }, orgId, done.revision);
  return done?.result;
}
