import type { ConnectError } from "@connectrpc/connect";
import type { Sql } from "../platform/database/database.ts";
import { appendAudit, type Change } from "./audit-log.ts";
import type { AuditSigner } from "./audit-signer.ts";
import type { Caller } from "./caller.ts";
import type { Precondition } from "./etags.ts";
import type { Kinds, Recorded } from "./kinds.ts";
import { type Reach, wholeOrg } from "./reach.ts";
import { announceRevision, bumpRevision, orgRevision, type RevisionDeps } from "./revisions.ts";
import { inSlices } from "./slices.ts";
import type { Transaction, TransactionDeps, WriteTransaction } from "./transaction.ts";

/** The discoveries that are due. A write may have made some due, and a read may depend on their results. */
export interface DueDiscoveries {
  /** Says that a catalog is due now, or will be soon. */
  wake(inMs?: number): void;
  /** Waits, for a few seconds at most, until the org has no first discovery running. */
  awaitFirst(orgId: string, signal: AbortSignal): Promise<void>;
}

/** What running a member's transactions needs. The layers above supply the last three. */
export interface UnitOfWorkDeps extends TransactionDeps, RevisionDeps {
  readonly auditSigner: AuditSigner;
  readonly discoveryQueue: DueDiscoveries;
  /** Throws unless the hash is that of a live token or browser session. */
  loadCaller(sql: Sql, tokenHash: string): Promise<Caller>;
  readonly kinds: Kinds;
}

/**
 * With "as recorded", edges drop only what rests on the things that the write recorded. It is for a write that
 * records all that it changes of access, and whose kinds of change tests/access/reach.test.ts makes.
 */
export type ChangesAccess = boolean | "as recorded";

/** Runs a write's body. With its result come the changes for its audit record, and how far they reach. */
export async function runRecorded<T>(
  kinds: Kinds,
  tx: Transaction,
  changesAccess: ChangesAccess,
  work: (tx: WriteTransaction) => Promise<T>,
): Promise<{ result: T; changes: Change[]; reach: Reach }> {
  const recorded: Recorded[] = [];
  let narrow = changesAccess === "as recorded";
  const result = await work({
    ...tx,
    record: (before, after) => recorded.push({ before, after }),
    reachWholeOrg() {
      narrow = false;
    },
  });
  const changes: Change[] = [];
  await inSlices(recorded, undefined, (change) => changes.push(kinds.changeOf(change)));
  if (!narrow) return { result, changes, reach: wholeOrg };
  const reach = await kinds.reachOf(tx.sql, recorded);
  return { result, changes, reach: reach.concat(await kinds.deleteOrphans(tx.sql, recorded)) };
}

/** Tells the other parts of a committed write. With a revision, it returns once every edge has that. */
export async function announceWrite(deps: UnitOfWorkDeps, orgId: string, revision: bigint | undefined): Promise<void> {
  deps.auditSigner.notice(orgId);
  if (revision === undefined) return deps.signals.changed.fire();
  deps.discoveryQueue.wake();
  await announceRevision(deps, revision);
}

export interface MemberRequest {
  readonly orgId: string;
  /** Of a member's token, or of a browser's session. */
  readonly tokenHash: string;
  /** The RPC's name. */
  readonly action: string;
  readonly subjectIds: readonly string[];
  readonly signal: AbortSignal;
}

/** The refusals that a deletion, or a write with a precondition, gets when it is sent a second time. */
const alreadyDone = new Set(["not_found", "not_in_unit", "nothing_to_backfill", "stale_etag"]);

/**
 * The unit of work: runs the transactions of one member's request. A write commits together with its audit record and
 * revision. Each transaction loads the caller anew, so a revoked token gets no further. One that takes long may be
 * rolled back for a revocation and run again, checks and all, so its `work` has no effect outside the database.
 */
export class UnitOfWork {
  readonly deps: UnitOfWorkDeps;
  readonly orgId: string;
  readonly signal: AbortSignal;
  readonly #start: MemberRequest;
  #precondition: Precondition | undefined;

  constructor(deps: UnitOfWorkDeps, start: MemberRequest) {
    this.deps = deps;
    this.orgId = start.orgId;
    this.signal = start.signal;
    this.#start = start;
  }

  /**
   * Sets the precondition of the request's first write. Later writes skip it, since the first may have changed what it
   * names.
   */
  expect(precondition: Precondition | undefined): void {
    this.#precondition = precondition;
  }

  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.#run("read", work);
  }

  async write<T>(changesAccess: ChangesAccess, work: (tx: WriteTransaction) => Promise<T>): Promise<T> {
    const { result, revision } = await this.#run("write", async (tx) => {
      const { sql } = tx;
      await this.#precondition?.checkBefore(sql);
      const { result, changes, reach } = await runRecorded(this.deps.kinds, tx, changesAccess, work);
      this.#precondition?.checkAfter(changes);
      await appendAudit(sql, { ...this.#start, actor: tx.caller, changes });
      // The revision is taken last, since all orgs' writes queue for its row.
      return { result, revision: changesAccess ? await bumpRevision(sql, reach) : undefined };
    });
    this.#precondition = undefined;
    await announceWrite(this.deps, this.orgId, revision);
    return result;
  }

  /** Runs writes under the org's lock, and takes them all back. */
  trial<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this.#run("write", async (tx) => {
      await tx.sql`savepoint trial`;
      const result = await work(tx);
      await tx.sql`rollback to savepoint trial`;
      return result;
    });
  }

  /** Records a refusal. Only ids are kept of the request, because a secret may have been put in any other field. */
  async refuse(reason: string, error: ConnectError, changesAccess: boolean): Promise<void> {
    const revision = await this.deps.database.write(this.orgId, async (sql) => {
      const caller = await this.deps.loadCaller(sql, this.#start.tokenHash);
      await appendAudit(sql, { ...this.#start, actor: caller, refusal: { reason, message: error.rawMessage } });
      return orgRevision(sql);
    });
    this.deps.auditSigner.notice(this.orgId);
    // This may be the retry of a deletion whose first reply was lost, and its caller will take it as done.
    if (changesAccess && alreadyDone.has(reason)) await announceRevision(this.deps, revision);
  }

  awaitDiscovery(): Promise<void> {
    return this.deps.discoveryQueue.awaitFirst(this.orgId, this.signal);
  }

  #run<T>(kind: "read" | "write", work: (tx: Transaction) => Promise<T>): Promise<T> {
    const { deps, orgId } = this;
    const attempt = async (sql: Sql): Promise<T> =>
      work({ sql, orgId, deps, caller: await deps.loadCaller(sql, this.#start.tokenHash) });
    return deps.database[kind](orgId, attempt, this.signal);
  }
}
