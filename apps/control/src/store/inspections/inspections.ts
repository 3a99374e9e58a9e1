import { create } from "@bufbuild/protobuf";
import type * as access from "@teamgate/access";
import * as api from "@teamgate/api";
import { enumCodec, timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { type Lockable, lockColumns, lockMessage } from "../roles/locks.ts";
import { rowsOver, scopeNames } from "../scopes/scoped-rows.ts";
import { detectorVersion } from "./detectors.ts";

export const directions = enumCodec<access.Direction, api.Direction>(api.DirectionSchema);
export const inspectionActions = enumCodec<access.InspectionAction, api.InspectionAction>(api.InspectionActionSchema);

export interface InspectionRow
  extends Columns<"inspections", "setBy" | "setAt" | "createdAt">,
    access.Inspection,
    Lockable {
  readonly serverName: string;
  readonly ownerName: string;
}

/** An inspection as views need it. */
export interface InspectionFacts extends access.Inspection {
  /** Of the org's own detectors that it names, as `detectorVersion` gives them. */
  readonly versions: readonly string[];
}

function ownColumns(sql: Sql): Fragment {
  return sql`r.id, r.unit_id, r.agent_id, r.server_id, r.pattern, r.direction, r.detectors, r.action`;
}

/** The inspection is `r`, as the conditions on scopes expect. */
export function selectInspections(sql: Sql, rows: Fragment = sql`inspections`): Fragment {
  return sql`
    select ${ownColumns(sql)}, r.set_by, r.set_at, r.created_at, ${scopeNames(sql)}, ${lockColumns(sql)} from ${rows} r`;
}

export function selectInspectionFacts(sql: Sql, rows: Fragment): Fragment {
  return sql`
    select ${ownColumns(sql)},
      array(select ${detectorVersion(sql)} from detectors d where d.name = any(r.detectors) order by d.id) as versions
    from ${rows} r`;
}

export async function getInspection(sql: Sql, id: string): Promise<InspectionRow> {
  return found(await sql<InspectionRow[]>`${selectInspections(sql)} where r.id = ${id}`, "inspection");
}

/** Every inspection that can apply to the agent's use of this model's servers. */
export function loadInspections(sql: Sql, { facts }: access.Model, agentId?: string): Promise<InspectionRow[]> {
  const [unitIds, serverIds] = [facts.units.map(({ id }) => id), facts.servers.map(({ id }) => id)];
  const near = rowsOver(sql, "inspections", { serverIds, unitIds, agentIds: agentId ? [agentId] : [] });
  return sql<InspectionRow[]>`${selectInspections(sql, near)}`;
}

/** Deletes and records the inspections that meet a condition. */
export async function deleteInspections({ sql, record }: WriteTransaction, condition: Fragment): Promise<void> {
  for (const row of await sql<InspectionRow[]>`${selectInspections(sql)} where ${condition}`) {
    record(inspectionMessage(row), undefined);
  }
  await sql`delete from inspections r where ${condition}`;
}

/** Such as `redact secrets in results of get_* on github (team eng)`. */
export function describeInspection(row: InspectionRow): string {
  const { action, detectors, direction, pattern, serverName, ownerName } = row;
  const what = [pattern !== "*" && pattern, serverName || "every server"].filter(Boolean).join(" on ");
  const scope = row.unitId ? `team ${ownerName}` : row.agentId ? `agent ${ownerName}` : "org";
  return `${action === "require_approval" ? "hold" : action} ${detectors.join(", ")} in ${direction} of ${what} (${scope})`;
}

export function inspectionMessage(row: InspectionRow): api.Inspection {
  const { id, setBy, serverName, ownerName } = row;
  return create(api.InspectionSchema, {
    id,
    setBy,
    serverName,
    ownerName,
    unitId: row.unitId ?? "",
    agentId: row.agentId ?? "",
    serverId: row.serverId ?? "",
    tool: row.pattern,
    direction: directions.value(row.direction),
    detectors: [...row.detectors],
    action: inspectionActions.value(row.action),
    setAt: timestamp(row.setAt),
    summary: describeInspection(row),
    lock: lockMessage(row),
  });
}
