import { create } from "@bufbuild/protobuf";
import { type Org, OrgSchema } from "@teamgate/api";
import { timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import { allArguments, hasKey } from "../recordings/recordings.ts";

export type OrgRow = Columns<
  "orgs",
  | "id"
  | "name"
  | "forbidSelfApproval"
  | "maxToolNameLength"
  | "auditRetentionDays"
  | "payloadRetentionDays"
  | "createdAt"
> & { readonly auditArguments: boolean };

/** The transaction's org: row-level security shows no other. */
export async function getOrg(sql: Sql): Promise<OrgRow> {
  const recorded = sql`exists (select from recordings r where ${hasKey(sql, allArguments)})`;
  return found(await sql<OrgRow[]>`select *, ${recorded} as audit_arguments from orgs`, "org");
}

export function orgMessage(row: OrgRow): Org {
  const { id, name, forbidSelfApproval, maxToolNameLength, auditArguments, auditRetentionDays } = row;
  return create(OrgSchema, {
    id,
    name,
    forbidSelfApproval,
    maxToolNameLength,
    auditArguments,
    auditRetentionDays,
    payloadRetentionDays: row.payloadRetentionDays,
    createdAt: timestamp(row.createdAt),
  });
}

/** Whether audit records would be kept for less time. Both are in days, and 0 keeps them for good. */
export function shortensRetention(before: number, after: number): boolean {
  return (after || Infinity) < (before || Infinity);
}

export async function homeOrgId(sql: Sql): Promise<string> {
  return only(await sql<Columns<"instance", "home">[]>`select home from instance`).home;
}
