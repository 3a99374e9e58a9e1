import { capMemory } from "@teamgate/testkit";
import type { Finding, Verdict } from "./checker.ts";

/** Puts a process under a cap on its resident memory until the trial ends. Past the cap it is killed. */
export type Cap = (service: { pid: number }, megabytes: number) => void;

/** A claim about harm to others that needs a gateway of its own. It starts that, caps it, and stops it. */
export interface Trial {
  promise: number;
  claim: string;
  run(cap: Cap): Promise<Finding>;
}

export async function runTrial({ promise, claim, run }: Trial): Promise<Verdict> {
  const caps: ReturnType<typeof capMemory>[] = [];
  const finding = await run(({ pid }, megabytes) => void caps.push(capMemory(pid, megabytes * 1e6))).catch(
    (error): Finding => ({ judged: 0, violations: [`it broke off: ${error.stack}`] }),
  );
  const violations = [...caps.flatMap((cap) => cap.lift() ?? []), ...finding.violations];
  return { promise, claim, judged: finding.judged, violations, passed: finding.judged > 0 && violations.length === 0 };
}
