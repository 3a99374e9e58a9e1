import { create } from "@bufbuild/protobuf";
import { timestampDate, timestampFromDate } from "@bufbuild/protobuf/wkt";
import { allMarks, defaultQuietSeconds, type Mark, type Marks } from "@teamgate/access";
import { MarkChange, type MarkSource, MarkSourceSchema, type SetMarkRequest, ToolLabel } from "@teamgate/api";
import type { MarkingCall } from "@teamgate/audit";
import type { Columns } from "../../platform/database/columns.ts";
import { type Fragment, fromNow, msUntil, type Sql } from "../../platform/database/database.ts";
import { labelNames } from "../servers/tool-labels.ts";
import { quietSecondsOf } from "./flow-rules.ts";

/** How many closed rows of one label an agent keeps, and how many calls a chain names for each label. */
const kept = 10;

export interface StoredMarks {
  readonly marks: Marks;
  /** Oldest first. */
  readonly markedBy: MarkingCall[];
}

function readerOf(sql: Sql, agentId: string): Fragment {
  return sql`(select coalesce(first_id, id) from agents where id = ${agentId})`;
}

export function sourceMessage({ label, readAt, ...names }: MarkingCall): MarkSource {
  const { serverName, tool, requestId } = names;
  const fields = { serverName, tool, requestId, readAt: timestampFromDate(new Date(readAt)) };
  return create(MarkSourceSchema, { ...fields, label: labelNames.value(label) });
}

function markingCall({ label, serverName, tool, requestId, readAt }: MarkSource): MarkingCall {
  const at = (readAt ? timestampDate(readAt) : new Date()).toISOString();
  return { label: label === ToolLabel.PRIVATE ? "private" : "untrusted", serverName, tool, requestId, readAt: at };
}

export function markMessages(marks: Marks): { label: ToolLabel; quietMs: bigint }[] {
  return allMarks.flatMap((mark) =>
    marks[mark] === undefined ? [] : { label: labelNames.value(mark), quietMs: BigInt(marks[mark]) },
  );
}

/** Returns whether the mark is stored. One that was cleared is not brought back by extending it. */
export async function storeMark(sql: Sql, request: SetMarkRequest): Promise<boolean> {
  const { agentId, markId, change, ms, callDigest } = request;
  const calls = request.sources.map(markingCall);
  const [markedBy, label] = [sql.json(calls), calls[0]?.label ?? "untrusted"];
  if (change !== MarkChange.OPEN) {
    const until = change === MarkChange.CLOSE ? fromNow(sql, -ms) : sql`greatest(read_until, ${fromNow(sql, ms)})`;
    const rows =
      await sql`update marks set read_until = ${until}, marked_by = ${markedBy} where id = ${markId} returning 1`;
    return rows.length > 0;
  }
  // Only rows that later ones stand for are dropped. A locked one is being changed or dropped already.
  const rows = await sql`
    with dropped as (
      delete from marks where id in (
        select id from marks where id in (
          select id from marks
          where reader_id = ${readerOf(sql, agentId)} and label = ${label} and read_until < now()
            and (call_digest = '') = ${callDigest === ""}
          order by read_until desc offset ${kept}
        ) for update skip locked
      )
    )
    insert into marks (id, reader_id, label, read_until, call_digest, marked_by)
    select ${markId}, coalesce(first_id, id), ${label}, ${fromNow(sql, ms)}, ${callDigest}, ${markedBy}
    from agents where id = ${agentId}
    on conflict (id) do update set read_until = greatest(marks.read_until, excluded.read_until) returning 1`;
  return rows.length > 0;
}

/**
 * The marks that have not lapsed for every flow rule over the agent. Times go by the database's clock alone, so edges
 * agree on them.
 */
export async function loadMarks(sql: Sql, agentId: string, exceptCall = ""): Promise<StoredMarks> {
  const rows = await sql<(Columns<"marks", "markedBy"> & { label: Mark; quietMs: number })[]>`
    select label, marked_by, greatest(0, floor(-${msUntil(sql, sql`read_until`)}))::float8 as quiet_ms from marks
    where reader_id = ${readerOf(sql, agentId)} and (call_digest = '' or call_digest <> ${exceptCall})
      and read_until > now() - interval '1 second'
        * coalesce(${quietSecondsOf(sql, sql`${agentId}::uuid`, "max")}, ${defaultQuietSeconds})
    order by read_until`;
  const calls = rows.flatMap(({ markedBy }) => markedBy).sort((a, b) => a.readAt.localeCompare(b.readAt));
  const latest = allMarks.flatMap((mark) => {
    const ofLabel = calls.filter(({ label }) => label === mark);
    // A call has two rows where it sent progress ahead of its answer.
    return [...new Map(ofLabel.map((it) => [it.requestId || it.readAt, it])).values()].slice(-kept);
  });
  return {
    marks: Object.fromEntries(rows.map(({ label, quietMs }) => [label, quietMs])),
    markedBy: calls.filter((call) => latest.includes(call)),
  };
}

export async function deleteMarks(sql: Sql, agentId: string): Promise<void> {
  await sql`delete from marks where reader_id = ${readerOf(sql, agentId)}`;
}
