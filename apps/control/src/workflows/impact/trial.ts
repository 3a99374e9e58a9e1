import type { Recorded } from "../../kernel/kinds.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { kinds } from "../../store/kinds/kinds.ts";
import { type Cohort, loadCohorts } from "./cohorts.ts";
import type { Comparison } from "./compare.ts";
import { type Exposures, loadExposures } from "./new-paths.ts";
import { impactScopeOf } from "./scope.ts";
import { takeSnapshot } from "./snapshot.ts";

/** A change that was made and taken back, with the part of the org that it bears on as it was and as it would be. */
export interface Trial<T> extends Comparison {
  readonly result: T;
  /** What the change would have put in its audit record. */
  readonly recorded: readonly Recorded[];
  readonly cohorts: readonly Cohort[];
  readonly exposures: readonly [before: Exposures, after: Exposures];
}

/**
 * Needs a transaction that may write, and leaves it as it was. `change` must `record` all that it changes on the call
 * that it is given, as every write does: only the part of the org that those things bear on is loaded.
 * Access is compared as if all were `resumed`, or a suspension would hide what a change grants.
 */
export async function tryOut<T>(
  tx: Transaction,
  change: (tx: WriteTransaction) => Promise<T>,
  { resumed = true } = {},
): Promise<Trial<T>> {
  const { sql } = tx;
  const recorded: Recorded[] = [];
  await sql`savepoint tried`;
  const result = await change({
    ...tx,
    record: (before, after) => recorded.push({ before, after }),
    reachWholeOrg() {},
  });
  const scope = await impactScopeOf(sql, kinds.touchesOf(recorded));
  const after = await takeSnapshot(sql, scope, resumed);
  const exposedAfter = await loadExposures(sql, scope);
  await sql`rollback to savepoint tried`;
  await sql`release savepoint tried`;
  const before = await takeSnapshot(sql, scope, resumed);
  const exposures = [await loadExposures(sql, scope, exposedAfter), exposedAfter] as const;
  return { result, recorded, exposures, scope, before, after, cohorts: await loadCohorts(sql, scope, before, after) };
}
