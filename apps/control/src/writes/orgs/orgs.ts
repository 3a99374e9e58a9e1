import { randomUUID } from "node:crypto";
import { type OrgService, refusal } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { bumpRevision } from "../../kernel/revisions.ts";
import { lockOrg, visit } from "../../platform/database/database.ts";
import { createOrgWithAdmin } from "../../store/orgs/create-org.ts";
import { getOrg, orgMessage } from "../../store/orgs/orgs.ts";
import { allArguments, deleteRecordings, hasKey, saveRecording } from "../../store/recordings/recordings.ts";
import { admins, operators } from "../../store/roles/roles.ts";

export const orgWrites: SomeRpcs<typeof OrgService, "createOrg" | "updateOrg" | "deleteOrg"> = {
  createOrg: write({
    changesAccess: false,
    allow: operators,
    async run({ sql, record }, { name }) {
      // The new org's log does not name a member of another org.
      const { org, adminToken } = await createOrgWithAdmin(
        sql,
        { id: randomUUID(), name, operator: false },
        { name: "operator" },
      );
      record(undefined, org);
      return { org, adminToken: adminToken.reveal() };
    },
  }),

  updateOrg: write({
    allow: admins,
    async run(tx, request) {
      const { sql, record } = tx;
      const before = await getOrg(sql);
      await sql`update orgs set ${sql({
        name: request.name ?? before.name,
        forbidSelfApproval: request.forbidSelfApproval ?? before.forbidSelfApproval,
        maxToolNameLength: request.maxToolNameLength ?? before.maxToolNameLength,
        payloadRetentionDays: request.payloadRetentionDays ?? before.payloadRetentionDays,
        auditRetentionDays: request.auditRetentionDays ?? before.auditRetentionDays,
      })}`;
      if (request.auditArguments) await saveRecording(tx, allArguments);
      else if (request.auditArguments === false) await deleteRecordings(tx, hasKey(sql, allArguments));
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
