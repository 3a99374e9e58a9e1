import { refusal } from "@teamgate/api";
import { type Link, recordLine } from "@teamgate/audit";
import { type EventRow, eventRecord } from "../../kernel/audit-chain.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { Sql } from "../../platform/database/database.ts";
import {
  callRecord,
  callRow,
  isFindable,
  type StoredCall,
  searchKeys,
  withParts,
} from "../../store/call-records/call-row.ts";

type Stored = Columns<"audit_calls", "sequence" | "hash">;

export async function linkAt(sql: Sql, sequence: number): Promise<Link> {
  const [row] = await sql<Columns<"audit_calls", "hash">[]>`
    select hash from audit_calls where sequence = ${sequence}
    union all select hash from audit_events where sequence = ${sequence}`;
  if (!row) throw refusal("no_such_record", `The log has no record ${sequence}. Export from an earlier one.`);
  return { sequence, hash: row.hash.toString("hex") };
}

/** Reads export lines from the tables as they are now. Only the verifier checks that they still form a chain. */
export async function readLines(
  sql: Sql,
  orgId: string,
  after: string,
  through: string,
  limit: number,
): Promise<[number, string][]> {
  const range = sql`sequence > ${after} and sequence <= ${through}`;
  const calls = await sql<StoredCall[]>`
    select * from ${withParts(sql, sql`select * from audit_calls where ${range} order by sequence`)}
    order by sequence limit ${limit}`;
  const near = sql`${range} and sequence <= ${calls.length === limit ? (calls.at(-1)?.sequence ?? 0) : through}`;
  const events = await sql<
    (Stored & EventRow)[]
  >`select * from audit_events where ${near} order by sequence limit ${limit}`;
  const checkpoints = await sql<Columns<"audit_checkpoints", "sequence" | "line">[]>`
    select sequence, line from audit_checkpoints where kind = 'checkpoint' and ${near} order by sequence limit ${limit}`;
  const signed = new Map(checkpoints.map(({ sequence, line }) => [Number(sequence), `${line}\n`]));
  const entry = ({ sequence, hash }: Stored, record: object): [number, string] => [
    Number(sequence),
    `${recordLine(hash.toString("hex"), record)}\n${signed.get(Number(sequence)) ?? ""}`,
  ];
  const keyOf = searchKeys(orgId);
  // A record that was hidden from searches is marked, and so no longer matches its hash.
  const callEntries = calls
    .map(callRow)
    .map((row) =>
      entry(row, isFindable(row, keyOf) ? callRecord(row) : { ...callRecord(row), hiddenFromSearches: true }),
    );
  return [...callEntries, ...events.map((row) => entry(row, eventRecord(row)))]
    .sort(([a], [b]) => a - b)
    .slice(0, limit);
}
