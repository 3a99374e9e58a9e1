import { probeBesideWaitingWrites, revokeDuringApply, type Setup } from "@teamgate/testkit/contention";
import type { Trial } from "../trial.ts";

const capMegabytes = 2000;

function revocationGoesFirst(setup: Setup): Trial {
  return {
    promise: 1,
    claim: `A revocation overtakes an apply: ${setup}`,
    async run(cap) {
      // The units make the apply long on any machine, since each takes statements of its own.
      const sizes = { agents: 3000, units: 300 };
      const { wentFirst, statuses, coldCall } = await revokeDuringApply(setup, sizes, (it) => cap(it, capMegabytes));
      const violations = [
        !wentFirst && "the revocation waited for the apply",
        statuses.join() !== "200,401" && `the key's calls got ${statuses.join(" and then ")}`,
        coldCall.result !== 200 && `a first call got ${coldCall.result}`,
      ];
      return { judged: 1, violations: violations.filter((it) => it !== false) };
    },
  };
}

export const lockTrials: Trial[] = [
  revocationGoesFirst("embedded"),
  revocationGoesFirst("two control planes"),
  {
    promise: 6,
    claim: "Others are served while an org's writes wait",
    async run(cap) {
      const probes = await probeBesideWaitingWrites(20, (it) => cap(it, capMegabytes));
      const violations = probes.flatMap(({ what, failure }) => (failure ? `${what}: ${failure}` : []));
      return { judged: probes.length, violations };
    },
  },
];
