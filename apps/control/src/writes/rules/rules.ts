import type { ToolPolicyService } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { deleteRules, getRule } from "../../store/rules/rules.ts";
import { allowPromoteRule, promoteRule } from "./promote-rule.ts";
import { allowDeleteRule, allowSetRule, setRule } from "./set-rule.ts";

export const ruleWrites: SomeRpcs<
  typeof ToolPolicyService,
  "setToolPolicy" | "deleteToolPolicy" | "promoteToolPolicy"
> = {
  setToolPolicy: write({ changesAccess: "as recorded", allow: allowSetRule, run: setRule }),

  promoteToolPolicy: write({ changesAccess: "as recorded", allow: allowPromoteRule, run: promoteRule }),

  deleteToolPolicy: write({
    changesAccess: "as recorded",
    allow: async (tx, { policyId }) => allowDeleteRule(tx, await getRule(tx.sql, policyId)),
    async run(tx, { policyId }) {
      await deleteRules(tx, tx.sql`r.id = ${policyId}`);
      return {};
    },
  }),
};
