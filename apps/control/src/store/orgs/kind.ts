import * as api from "@teamgate/api";
import { defineKind, touchNothing } from "../../kernel/kinds.ts";
import { getOrg, shortensRetention } from "./orgs.ts";
import { orgSpec } from "./spec.ts";

export const orgKind = defineKind({
  name: "org",
  schema: api.OrgSchema,
  touch: touchNothing,
  loosens: (before, after) => [...selfApproval(before, after), ...shorterMemory(before, after)],
  file: { key: "orgs", load: async ({ sql }) => [await getOrg(sql)], describe: (org) => ["settings", orgSpec(org)] },
});

function selfApproval(before?: api.Org, after?: api.Org): string[] {
  return before?.forbidSelfApproval && !after?.forbidSelfApproval ? ["Admins may approve their own requests."] : [];
}

function shorterMemory(before?: api.Org, after?: api.Org): string[] {
  const shortens = (days: "auditRetentionDays" | "payloadRetentionDays"): boolean =>
    before !== undefined && after !== undefined && shortensRetention(before[days], after[days]);
  return [
    ...(shortens("auditRetentionDays") ? ["Audit records are deleted sooner."] : []),
    ...(shortens("payloadRetentionDays") ? ["Recorded arguments and results are deleted sooner."] : []),
  ];
}
