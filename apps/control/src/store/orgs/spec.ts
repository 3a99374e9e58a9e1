import type { OrgSpec } from "@teamgate/org-file";
import type { OrgRow } from "./orgs.ts";

export function orgSpec(org: OrgRow): OrgSpec {
  return {
    name: org.name,
    forbid_self_approval: org.forbidSelfApproval,
    max_tool_name_length: org.maxToolNameLength,
    audit_arguments: org.auditArguments,
    audit_retention_days: org.auditRetentionDays,
    payload_retention_days: org.payloadRetentionDays,
  };
}
