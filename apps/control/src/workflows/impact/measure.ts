import type { AccessImpact } from "@teamgate/api";
import { inSlices } from "../../kernel/slices.ts";
import type { Transaction, TransactionDeps } from "../../kernel/transaction.ts";
import type { UnitRow } from "../../store/units/units.ts";
import { Comparer, closedGroups } from "./compare.ts";
import { looseningsOf } from "./loosenings.ts";
import { newPaths, unseenPaths } from "./new-paths.ts";
import { loadRecordedCalls } from "./recorded-calls.ts";
import { replay, type Stopped } from "./replay.ts";
import { report } from "./report.ts";
import { uuids } from "./scope.ts";
import type { Trial } from "./trial.ts";

export interface ImpactOptions {
  readonly days?: number | undefined;
  readonly limit?: number | undefined;
}

const defaults = { days: 7, limit: 100 };

/** Reads for a comparison: in new transactions for a preview, and in its own for a write. */
export interface Reader {
  readonly deps: TransactionDeps;
  readonly signal: AbortSignal;
  read<T>(work: (tx: Transaction) => Promise<T>): Promise<T>;
}

/**
 * The comparison itself needs no transaction, so the org's writes need not wait for it. `loosenings` are those that
 * the trial's records do not show.
 */
export async function measure(
  trial: Trial<unknown>,
  reader: Reader,
  { days = defaults.days, limit }: ImpactOptions = {},
  loosenings: readonly string[] = [],
): Promise<AccessImpact> {
  const { deps, signal } = reader;
  const comparer = new Comparer(trial, deps.settings.maxImpactSteps);
  await inSlices(trial.scope.unitIds, signal, (unitId) => comparer.addTeam(unitId));
  await inSlices(trial.cohorts, signal, (cohort) => comparer.addCohort(cohort));
  const { changes, incomplete } = comparer;
  const paths = newPaths(...trial.exposures);
  const unseen = unseenPaths(trial.recorded, trial.exposures[1]);

  return reader.read(async (tx) => {
    const { sql } = tx;
    const { calls, sampled } = await loadRecordedCalls(sql, trial, changes, days);
    const stopped: Stopped[] = [];
    await inSlices(calls, signal, (alike) => {
      const stop = replay(trial, comparer, alike);
      if (stop) stopped.push(stop);
    });
    const units = await sql<UnitRow[]>`
      select * from units where id = any(${uuids(sql, new Set(stopped.map((it) => it.calls.unitId)))})`;
    const findings = {
      changes,
      stopped,
      days,
      incomplete,
      callsSampled: sampled,
      loosenings: [
        ...new Set([...loosenings, ...looseningsOf(trial.recorded), ...comparer.loosenings, ...unseen]),
      ].sort(),
      closedGroups: closedGroups(trial),
      paths,
      units: new Map(units.map((unit) => [unit.id, unit])),
    };
    return report(tx, findings, limit || defaults.limit);
  });
}
