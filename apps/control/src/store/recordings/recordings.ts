import { create } from "@bufbuild/protobuf";
import { type Recording, recordingsOver } from "@teamgate/access";
import * as api from "@teamgate/api";
import type { RecordingSpec } from "@teamgate/org-file";
import { actorOf } from "../../kernel/caller.ts";
import { timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { Names } from "../../kernel/kinds.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import { directions } from "../inspections/inspections.ts";
import { rowsOver, scopeNames } from "../scopes/scoped-rows.ts";
import { nameOf } from "../specs/specs.ts";

export interface RecordingRow extends Recording, Columns<"recordings", "setBy" | "setAt" | "createdAt"> {
  readonly agentId: null;
  readonly serverName: string;
  readonly ownerName: string;
}

export type RecordingKey = Omit<Recording, "id">;

/** The recording that an org's `auditArguments` stands for. */
export const allArguments: RecordingKey = { unitId: null, serverId: null, pattern: "*", direction: "arguments" };

/** The recording is `r`. */
export function selectRecordings(sql: Sql, rows: Fragment = sql`recordings`): Fragment {
  return sql`select r.*, ${scopeNames(sql)} from ${rows} r`;
}

export function hasKey(sql: Sql, { unitId, serverId, pattern, direction }: RecordingKey): Fragment {
  return sql`
    ${unitId ? sql`r.unit_id = ${unitId}` : sql`r.unit_id is null`}
    and ${serverId ? sql`r.server_id = ${serverId}` : sql`r.server_id is null`}
    and r.pattern = ${pattern} and r.direction = ${direction}`;
}

export async function getRecording(sql: Sql, id: string): Promise<RecordingRow> {
  return found(await sql<RecordingRow[]>`${selectRecordings(sql)} where r.id = ${id}`, "recording");
}

export async function loadRecordingsOver(
  sql: Sql,
  lineage: readonly string[],
  serverId: string,
): Promise<RecordingRow[]> {
  const near = rowsOver(sql, "recordings", { serverIds: [serverId], unitIds: lineage, agentIds: [] });
  return recordingsOver(
    await sql<RecordingRow[]>`${selectRecordings(sql, near)} order by r.direction, r.id`,
    lineage,
    serverId,
  );
}

/** Adds and records a recording, unless it exists. */
export async function saveRecording(
  { sql, caller, record }: WriteTransaction,
  key: RecordingKey,
): Promise<RecordingRow> {
  const { count } = await sql`insert into recordings ${sql({ ...key, setBy: actorOf(caller) })} on conflict do nothing`;
  const row = found(await sql<RecordingRow[]>`${selectRecordings(sql)} where ${hasKey(sql, key)}`, "recording");
  if (count > 0) record(undefined, recordingMessage(row));
  return row;
}

/** Deletes and records the recordings that meet a condition. */
export async function deleteRecordings({ sql, record }: WriteTransaction, condition: Fragment): Promise<void> {
  for (const row of await sql<RecordingRow[]>`${selectRecordings(sql)} where ${condition}`) {
    record(recordingMessage(row), undefined);
  }
  await sql`delete from recordings r where ${condition}`;
}

/** Such as `results of get_* on github (team eng)`. */
export function describeRecording({ direction, pattern, serverName, unitId, ownerName }: RecordingRow): string {
  const what = [pattern !== "*" && pattern, serverName || "every server"].filter(Boolean).join(" on ");
  return `${direction} of ${what} (${unitId ? `team ${ownerName}` : "org"})`;
}

export function recordingMessage(row: RecordingRow): api.Recording {
  return create(api.RecordingSchema, {
    id: row.id,
    unitId: row.unitId ?? "",
    serverId: row.serverId ?? "",
    tool: row.pattern,
    direction: directions.value(row.direction),
    setBy: row.setBy,
    setAt: timestamp(row.setAt),
    summary: describeRecording(row),
  });
}

export function recordingSpec({ serverId, unitId, pattern, direction }: RecordingRow, names: Names): RecordingSpec {
  return {
    server: serverId ? nameOf(names, serverId) : undefined,
    unit: unitId ? nameOf(names, unitId) : undefined,
    tool: pattern === "*" ? undefined : pattern,
    direction,
  };
}
