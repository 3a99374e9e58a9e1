// A verdict that depends on arguments is worked out on the spot if that is quick, and on another thread if not.
import { type Terms, withinSteps } from "@teamgate/access";
import type { ViewTool } from "@teamgate/api";
import { type Json, longTextLength } from "@teamgate/mcp";
import { quickSteps } from "@teamgate/mcp/judge-thread";
import { judgeOnThread } from "./judge-thread.ts";
import type { Job } from "./judge-worker.ts";

// A call is decided again after every wait, and the answer stays the same for as long as its terms or tool do.
const verdicts = new WeakMap<Json, { readonly under: Terms | ViewTool; readonly verdict: unknown }>();

/** Thrown in place of a decision that would hold up other calls. After `settle`, the same decision can be made. */
export class Undecided extends Error {
  readonly #job: Job;
  readonly #keep: (answer: unknown) => unknown;

  /** `keep` puts the thread's answer where the next decision finds it. */
  constructor(job: Job, keep: (answer: unknown) => unknown) {
    super("The verdict has yet to be worked out.");
    this.#job = job;
    this.#keep = keep;
  }

  async settle(orgId: string, isWanted: () => boolean): Promise<void> {
    const answer = await judgeOnThread(orgId, this.#job, isWanted);
    if (answer) await this.#keep(answer);
  }
}

/** What `judge` gives for a tool's conditions or, with terms, for a dispatcher. Throws `Undecided`. */
export function verdictOf<Verdict>(
  tool: ViewTool,
  terms: Terms | undefined,
  params: Json,
  judge: () => Verdict,
): Verdict {
  const under = terms ?? tool;
  const known = verdicts.get(params);
  if (known?.under === under) return known.verdict as Verdict;
  const verdict = params.text.length > longTextLength ? undefined : withinSteps(quickSteps, judge);
  if (!verdict) {
    const job = { tool, terms, argumentsText: params.get("arguments")?.text };
    throw new Undecided(job, (answer) => verdicts.set(params, { under, verdict: answer }));
  }
  verdicts.set(params, { under, verdict });
  return verdict;
}
