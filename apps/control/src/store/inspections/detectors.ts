import { create } from "@bufbuild/protobuf";
import { type Detector, DetectorSchema } from "@teamgate/api";
import { timestamp } from "../../kernel/convert.ts";
import { found } from "../../kernel/failures.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Fragment, Sql } from "../../platform/database/database.ts";
import type { EncryptionContext } from "../../platform/vault/envelope.ts";

export type DetectorRow = Columns<"detectors">;

export const defaultTimeoutMs = 2000;

export async function getDetector(sql: Sql, id: string): Promise<DetectorRow> {
  return found(await sql<DetectorRow[]>`select * from detectors where id = ${id}`, "detector");
}

/** The secret is bound to the URL, so that a change of that in the database opens nothing. */
export function contextOfDetector({ orgId, id, url }: Pick<DetectorRow, "orgId" | "id" | "url">): EncryptionContext {
  return ["detector", orgId, id, url];
}

/** Names one state of the detector `d`, and starts with its id. The time tells versions apart after a restore. */
export function detectorVersion(sql: Sql): Fragment {
  return sql`concat_ws(' ', d.id, d.version, extract(epoch from d.set_at))`;
}

/** Words as they are stored and compared. */
export function tidyWords(words: readonly string[]): string[] {
  return [...new Set(words.map((word) => word.trim()).filter(Boolean))].sort();
}

export function detectorMessage(row: DetectorRow): Detector {
  const { id, name, pattern, words, url, timeoutMs, version, setBy, setAt } = row;
  const fields = { id, name, pattern, url, timeoutMs, version, setBy };
  return create(DetectorSchema, { ...fields, words: [...words], setAt: timestamp(setAt) });
}
