import type { Org } from "@teamgate/api";
import type { Secret } from "@teamgate/secret";
import { type AuditEntry, appendAudit } from "../../kernel/audit-log.ts";
import { changeOf } from "../../kernel/kinds.ts";
import { only, type Sql, visit } from "../../platform/database/database.ts";
import { memberKind, memberTokenKind } from "../members/kinds.ts";
import { issueMemberToken } from "../members/member-tokens.ts";
import { insertMember, memberMessage } from "../members/members.ts";
import { orgKind } from "./kind.ts";
import { type OrgRow, orgMessage } from "./orgs.ts";

/** Creates an org with its first admin, and begins its audit log. */
export function createOrgWithAdmin(
  sql: Sql,
  { id, name, operator }: { id: string; name: string; operator: boolean },
  actor: AuditEntry["actor"],
): Promise<{ org: Org; adminToken: Secret }> {
  return visit(sql, id, async () => {
    const org = orgMessage(only(await sql<OrgRow[]>`insert into orgs (name) values (${name}) returning *`));
    await sql`insert into audit_chains default values`;
    const admin = await insertMember(sql, { name: "admin", kind: "person", orgRole: "admin", operator });
    // The first operator's token goes to a file on the host. Any other org's passes through an operator's hands.
    const { memberToken, token } = await issueMemberToken(sql, admin.id, "first token", null, { personal: operator });
    const changes = [
      changeOf(orgKind, undefined, org),
      changeOf(memberKind, undefined, memberMessage(admin)),
      changeOf(memberTokenKind, undefined, memberToken),
    ];
    await appendAudit(sql, { action: "CreateOrg", actor, changes });
    return { org, adminToken: token };
  });
}
