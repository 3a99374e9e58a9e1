import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import * as api from "@teamgate/api";
import type { BindingSpec } from "@teamgate/org-file";
import { actorOf } from "../../kernel/caller.ts";
import { timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, only, type Sql } from "../../platform/database/database.ts";
import { type Approvable, approvalFields } from "../servers/approval.ts";
import { settingColumns, settingFields, settingsSpec } from "./settings.ts";

export interface BindingRow
  extends Columns<
      "bindings",
      | "id"
      | "serverId"
      | "unitId"
      | "status"
      | "approvedByAdmin"
      | keyof access.BindingSettings
      | "decidedBy"
      | "decidedAt"
      | "decisionNote"
      | "everApprovedByAdmin"
      | "closedByAdmin"
      | "requestedBy"
      | "createdAt"
    >,
    access.Binding,
    Approvable {
  readonly serverName: Columns<"servers">["name"];
  readonly unitPath: Columns<"units">["path"];
}

/** The binding is `b`, its server `s` and its unit `owner`. */
export function selectBindings(sql: Sql): Fragment {
  return sql`
    select b.id, b.sequence::float8, b.server_id, b.unit_id, ${settingColumns(sql)},
      b.status, b.decided_by, b.decided_at, b.decision_note, b.approved_by_admin, b.ever_approved_by_admin,
      b.closed_by_admin, b.requested_by, b.created_at, s.name as server_name, owner.path as unit_path
    from bindings b join servers s on s.id = b.server_id join units owner on owner.id = b.unit_id`;
}

export async function getBinding(sql: Sql, id: string): Promise<BindingRow> {
  return found(await sql<BindingRow[]>`${selectBindings(sql)} where b.id = ${id}`, "binding");
}

/** The agents within sight of the bindings `b` that meet a condition. It narrows a search; the model decides. */
export function agentsNear(sql: Sql, condition: Fragment): Fragment {
  const owners = (key: Fragment, which: Fragment): Fragment => sql`
    select ${key} from bindings b join units owner on owner.id = b.unit_id where (${condition}) and ${which}`;
  // Three sets to look each unit up in. A join would compare every binding of a popular server with every unit.
  return sql`
    select agent_id from agent_units where unit_id in (
      select id from units u
      where u.id in (${owners(sql`owner.id`, sql`true`)})
        or coalesce(u.parent_id, u.org_id) in (
          ${owners(sql`coalesce(owner.parent_id, owner.org_id)`, sql`b.visibility = 'shared_siblings'`)}
        )
        or u.id in (
          select id from (select id, unnest(lineage) as above from units) lines
          where above in (${owners(sql`owner.id`, sql`b.visibility = 'inherit_down'`)})
        )
    )`;
}

export async function insertBinding(
  { sql, caller, record }: WriteTransaction,
  serverId: string,
  unitId: string,
  settings: access.BindingSettings,
): Promise<api.MCPServerBinding> {
  const columns = { ...settings, serverId, unitId, requestedBy: actorOf(caller) };
  const { id } = only(await sql<Columns<"bindings", "id">[]>`insert into bindings ${sql(columns)} returning id`);
  const binding = bindingMessage(await getBinding(sql, id));
  record(undefined, binding);
  return binding;
}

/** Deletes and records the bindings that meet a condition, and returns how many. */
export async function deleteBindings({ sql, record }: WriteTransaction, condition: Fragment): Promise<number> {
  const rows = await sql<BindingRow[]>`${selectBindings(sql)} where ${condition}`;
  // A connect link names a unit, so its OAuth grant would otherwise be stored on that unit's next binding.
  await sql`
    delete from connect_links where (server_id, unit_id) in (
      select server_id, unit_id from bindings where id = any(${rows.map(({ id }) => id)}::uuid[]))`;
  await sql`delete from bindings where id = any(${rows.map(({ id }) => id)}::uuid[])`;
  for (const row of rows) record(bindingMessage(row), undefined);
  return rows.length;
}

export function bindingMessage(row: BindingRow): api.MCPServerBinding {
  const { id, serverId, unitId, approvedByAdmin, requestedBy, serverName, unitPath } = row;
  return create(api.MCPServerBindingSchema, {
    id,
    serverId,
    unitId,
    approvedByAdmin,
    requestedBy,
    serverName,
    unitPath,
    everApprovedByAdmin: row.everApprovedByAdmin,
    closedByAdmin: row.closedByAdmin,
    ...settingFields(row),
    approval: approvalFields(row),
    createdAt: timestamp(row.createdAt),
  });
}

export function bindingSpec(binding: BindingRow): BindingSpec {
  return { status: binding.status, ...settingsSpec(binding) };
}
