import { randomUUID } from "node:crypto";
import { type OrgService, refusal } from "@teamgate/api";
import { lockOrg, visit } from "../database/database.ts";
import { everyOrg } from "../database/lookups.ts";
import { admins, anyMember, operators } from "../members/roles.ts";
import { bumpRevision } from "../resolver/revisions.ts";
import { read, type SomeRpcs, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import { foundOrg, getOrg, type OrgRow, orgMessage } from "./orgs.ts";

export const orgRpcs: SomeRpcs<typeof OrgService, `${"create" | "get" | "update" | "delete"}Org` | "listOrgs"> = {
  createOrg: write({
    changesAccess: false,
    allow: operators,
    async run({ sql, record }, { name }) {
      // The new org's log does not name a member of another org.
      const { org, adminToken } = await foundOrg(
        sql,
        { id: randomUUID(), name, operator: false },
        { name: "operator" },
      );
      record(undefined, org);
      return { org, adminToken: adminToken.reveal() };
    },
  }),

  getOrg: read({
    allow: anyMember,
    run: async ({ sql }) => ({ org: orgMessage(await getOrg(sql)) }),
  }),

  listOrgs: read({
    allow: operators,
    async run({ sql }, request) {
      const page = await visit(sql, null, () => listPage<OrgRow>(sql, request, "name", everyOrg(sql)));
      return { orgs: page.rows.map(orgMessage), nextPageToken: page.nextPageToken };
    },
  }),

  updateOrg: write({
    allow: admins,
    async run({ sql, record }, request) {
      const before = await getOrg(sql);
      await sql`update orgs set ${sql({
        name: request.name ?? before.name,
        forbidSelfApproval: request.forbidSelfApproval ?? before.forbidSelfApproval,
        maxToolNameLength: request.maxToolNameLength ?? before.maxToolNameLength,
        auditArguments: request.auditArguments ?? before.auditArguments,
        auditRetentionDays: request.auditRetentionDays ?? before.auditRetentionDays,
      })}`;
      const org = orgMessage(await getOrg(sql));
      record(orgMessage(before), org);
      return { org };
    },
  }),

  deleteOrg: write({
    allow: operators,
    async run({ sql, orgId, record }, request) {
      if (request.orgId === orgId) {
        throw refusal("last_operator", "The operators are members of this org, so it cannot be deleted.");
      }
      await visit(sql, request.orgId, async () => {
        await lockOrg(sql);
        const org = await getOrg(sql);
        if (request.confirmName !== org.name) {
          throw refusal("confirmation_required", "This deletes all of the org, for good. Confirm with its exact name.");
        }
        await sql`delete from orgs`;
        await bumpRevision(sql);
        record(orgMessage(org), undefined);
      });
      return {};
    },
  }),
};
