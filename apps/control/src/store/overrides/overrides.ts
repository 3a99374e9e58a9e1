import { create } from "@bufbuild/protobuf";
import type { Override } from "@teamgate/access";
import { type ToolOverride, ToolOverrideSchema } from "@teamgate/api";
import { printable } from "@teamgate/mcp";
import { timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { type Authority, selectAuthority } from "../roles/authority.ts";
import { type Lock, lockMessage } from "../roles/locks.ts";
import { readableUnits } from "../roles/roles.ts";

export interface OverrideRow extends Columns<"tool_overrides", "setBy" | "setAt" | "createdAt">, Override {
  readonly authority: Authority;
  readonly serverName: string;
  readonly ownerName: string;
}

/** The override is `r`. */
export function selectOverrides(sql: Sql): Fragment {
  return sql`
    select r.id, r.server_id, r.unit_id, r.tool, r.name, r.description, r.fixed_arguments, r.set_by, r.set_at,
      r.created_at, ${selectAuthority(sql, sql`r.authority`)} as authority,
      (select name from servers where id = r.server_id) as server_name,
      coalesce((select path from units where id = r.unit_id), '') as owner_name
    from tool_overrides r`;
}

/** The overrides `r` of the org and of some units. */
export function ofOrgOr(sql: Sql, unitIds: readonly string[]): Fragment {
  return sql`(r.unit_id is null or r.unit_id = any(${[...unitIds]}::uuid[]))`;
}

/** People see the overrides that come down on their own units. */
export function readableOverrides(tx: Transaction): Fragment | undefined {
  const units = readableUnits(tx, "lineage");
  return units && tx.sql`r.unit_id is null or r.unit_id in (${units})`;
}

export async function getOverride(sql: Sql, id: string): Promise<OverrideRow> {
  return found(await sql<OverrideRow[]>`${selectOverrides(sql)} where r.id = ${id}`, "override");
}

/** The lock on an override's fixed arguments. Its words are the admins' anyway. */
export function lockOfOverride({ fixedArguments, authority }: OverrideRow): Lock | undefined {
  return fixedArguments ? { authority, imposedOn: null } : undefined;
}

/** Deletes and records the overrides that meet a condition. */
export async function deleteOverrides({ sql, record }: WriteTransaction, condition: Fragment): Promise<void> {
  const rows = await sql<OverrideRow[]>`${selectOverrides(sql)} where ${condition}`;
  await sql`delete from tool_overrides where id = any(${rows.map(({ id }) => id)}::uuid[])`;
  for (const row of rows) record(overrideMessage(row), undefined);
}

export function overrideMessage(row: OverrideRow): ToolOverride {
  const { id, serverId, tool, name, description, serverName, ownerName, setBy } = row;
  return create(ToolOverrideSchema, {
    id,
    serverId,
    tool,
    name,
    description,
    serverName,
    ownerName,
    setBy,
    unitId: row.unitId ?? "",
    fixedArgumentsJson: row.fixedArguments,
    setAt: timestamp(row.setAt),
    lock: lockMessage(lockOfOverride(row)),
  });
}

/** Such as `search on tracker for eng`. */
export function describeOverride({ tool, serverName, ownerName }: OverrideRow): string {
  return `${printable(tool)} on ${serverName} for ${ownerName || "the org"}`;
}

/** The sentence by which a preview says that a fixed argument is removed or changed. */
export function describeLostFix(serverName: string, tool: string, key: string): string {
  return `Some calls of ${printable(tool)} on ${serverName} no longer have ${printable(key)} fixed as it is now.`;
}
