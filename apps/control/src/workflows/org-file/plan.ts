import { createHash } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { create } from "@bufbuild/protobuf";
import { type OrgPlan, OrgPlanSchema, refusal } from "@teamgate/api";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { interruptionOf } from "../../platform/database/database.ts";
import { checkKeepsSuspensions } from "../../store/suspensions/lifting.ts";
import { type ImpactOptions, measure, type Reader } from "../impact/measure.ts";
import { type Trial, tryOut } from "../impact/trial.ts";
import { judgeAssertions } from "./assertions.ts";
import { Draft, type Proposal } from "./draft.ts";
import { judgeExposure } from "./flows.ts";
import { mustGiveWay, type OrgFileDeps } from "./limits.ts";
import { problem } from "./problems.ts";
import { namesOf } from "./specs.ts";
import { loadStored, type Stored } from "./stored.ts";
import { syncFile } from "./sync.ts";
import type { Secrets } from "./sync-credentials.ts";
import { changesBetween, objectChangeOf, type Thing, thingsOf } from "./things.ts";

const mostListed = 100;

interface Present {
  readonly stored: Stored;
  readonly things: readonly Thing[];
}

interface Findings extends Pick<OrgPlan, "secrets" | "changes" | "assertions">, Pick<Draft, "warnings" | "loosenings"> {
  readonly unlisted: readonly Thing[];
}

interface Tried extends Pick<Present, "things"> {
  readonly trial: Trial<Findings>;
  readonly proposal: Proposal;
}

async function loadPresent(tx: Transaction): Promise<Present> {
  const stored = await loadStored(tx);
  return { stored, things: thingsOf(stored, namesOf(stored)) };
}

/** A file that was applied with stand-ins for its secrets, looked at, and taken back. */
export async function tryFile(
  deps: OrgFileDeps,
  tx: Transaction,
  proposal: Proposal,
  givesWay: boolean,
  present?: Present,
): Promise<Tried> {
  const { stored, things } = present ?? (await loadPresent(tx));
  const trial = await tryOut(tx, async (trying) => {
    const draft = new Draft(deps, trying, stored, proposal, givesWay);
    const secrets = await syncFile(draft, things, proposal.rotate, () => "stand-in");
    const after = draft.changedAnything ? await loadStored(trying) : stored;
    const changes = draft.changedAnything ? changesBetween(stored, after) : [];
    const unlisted = proposal.prune ? [] : things.filter(({ id }) => draft.unlisted.has(id));
    const warnings = draft.warnings.slice(0, mostListed);
    const assertions = [...(await judgeAssertions(draft, after)), ...(await judgeExposure(draft, after))];
    return { secrets, changes, unlisted, warnings, assertions, loosenings: draft.loosenings };
  });
  checkKeepsSuspensions(trial.recorded.map(({ before, after }) => (after ? undefined : before)));
  return { trial, proposal, things };
}

export async function planOf(
  { trial, proposal, things }: Tried,
  reader: Reader,
  options?: ImpactOptions,
): Promise<OrgPlan> {
  const { loosenings, ...result } = trial.result;
  const impact = await measure(trial, reader, options, loosenings);
  await nextTurn();
  const basis = JSON.stringify([things, proposal, result.changes, result.secrets, impact.digest]);
  return create(OrgPlanSchema, {
    ...result,
    digest: createHash("sha256").update(basis).digest("hex").slice(0, 32),
    impact,
    unlisted: result.unlisted.slice(0, mostListed).flatMap((thing) => objectChangeOf(thing, undefined) ?? []),
    unlistedCount: result.unlisted.length,
  });
}

/** Plans again under the org's lock, so that what is checked is what is committed. */
export async function applyOrg(
  deps: OrgFileDeps,
  tx: WriteTransaction,
  proposal: Proposal,
  digest: string,
  secrets: Secrets,
): Promise<OrgPlan> {
  const present = await loadPresent(tx);
  const givesWay = mustGiveWay(tx);
  const signal = AbortSignal.any([deps.stopping, interruptionOf(tx.sql)]);
  const reader: Reader = { deps: tx.deps, signal, read: (work) => work(tx) };
  const plan = await planOf(await tryFile(deps, tx, proposal, givesWay, present), reader, { days: 0 });
  if (plan.digest !== digest) {
    throw refusal(
      "stale_plan",
      "The org, its tools, the file or the options have changed since that plan. Nothing was applied. Plan again.",
    );
  }
  const failed = plan.assertions.findIndex(({ violationCount }) => violationCount > 0);
  const listed = proposal.file.assertions?.length ?? 0;
  const at = failed < listed ? ["assertions", failed] : ["assert_no_exposure", failed - listed];
  if (failed !== -1) throw problem(at, "It does not hold. Nothing was applied.", "assertion_failed");
  await syncFile(new Draft(deps, tx, present.stored, proposal, givesWay), present.things, proposal.rotate, secrets);
  return plan;
}
