import { type AuditService, refusal } from "@teamgate/api";
import { argumentsDigester, chainStart, exportFormat, type Link, recordLine } from "@teamgate/audit";
import type { Sql } from "../database/database.ts";
import { admins, adminsAndAuditors } from "../members/roles.ts";
import { read, type SomeRpcs, write } from "../rpc/declare.ts";
import { cutPage, pagePosition, pageSize } from "../rpc/paging.ts";
import { type CallRow, callRecord, type EventRow, eventRecord, getHead } from "./chain.ts";
import { newestStatement, statedLink } from "./checkpoints.ts";

type Stored<Row> = Row & { readonly hash: Buffer };

async function linkAt(sql: Sql, sequence: number): Promise<Link> {
  const [row] = await sql<{ hash: Buffer }[]>`
    select hash from audit_calls where sequence = ${sequence}
    union all select hash from audit_events where sequence = ${sequence}`;
  if (!row) throw refusal("no_such_record", `The log has no record ${sequence}. Export from an earlier one.`);
  return { sequence, hash: row.hash.toString("hex") };
}

/** The lines as the tables have them now. Whether they still form a chain is for the verifier to say. */
async function readLines(sql: Sql, after: string, through: string, limit: number): Promise<[number, string][]> {
  const range = sql`sequence > ${after} and sequence <= ${through}`;
  const calls = await sql<Stored<CallRow>[]>`select * from audit_calls where ${range} order by sequence limit ${limit}`;
  const near = sql`${range} and sequence <= ${calls.length === limit ? (calls.at(-1)?.sequence ?? 0) : through}`;
  const events = await sql<
    Stored<EventRow>[]
  >`select * from audit_events where ${near} order by sequence limit ${limit}`;
  const checkpoints = await sql<{ sequence: string; line: string }[]>`
    select sequence, line from audit_checkpoints where kind = 'checkpoint' and ${near} order by sequence limit ${limit}`;
  const signed = new Map(checkpoints.map(({ sequence, line }) => [Number(sequence), `${line}\n`]));
  const entry = ({ sequence, hash }: Stored<CallRow | EventRow>, record: object): [number, string] => [
    Number(sequence),
    `${recordLine(hash.toString("hex"), record)}\n${signed.get(Number(sequence)) ?? ""}`,
  ];
  return [...calls.map((row) => entry(row, callRecord(row))), ...events.map((row) => entry(row, eventRecord(row)))]
    .sort(([a], [b]) => a - b)
    .slice(0, limit);
}

export const exportRpcs: SomeRpcs<
  typeof AuditService,
  "getAuditKey" | "getAuditExport" | "listAuditLines" | "digestArguments"
> = {
  getAuditKey: read({
    allow: adminsAndAuditors,
    run: ({ plane }) => ({ publicKey: plane.notary.publicKey.export({ type: "spki", format: "pem" }).toString() }),
  }),

  getAuditExport: read({
    allow: adminsAndAuditors,
    async run({ sql, orgId, plane }, request) {
      const asked = Math.min(Number(request.afterSequence), Number.MAX_SAFE_INTEGER);
      const head = await getHead(sql);
      const retention = await newestStatement(sql, "retention");
      const retained = retention && retention.sequence >= asked ? retention.line : null;
      const after = retained ? statedLink(retained) : asked === 0 ? chainStart(orgId) : await linkAt(sql, asked);
      // If the head was set back to hide the newest records, their checkpoint still says that they are due.
      const checkpoint = await newestStatement(sql, "checkpoint");
      const { sequence, hash } = checkpoint && checkpoint.sequence > head.sequence ? statedLink(checkpoint.line) : head;
      const firstLine = plane.notary.sign({
        kind: "export",
        format: exportFormat,
        orgId,
        at: head.now.toISOString(),
        sequence,
        hash,
        after,
        retention: retained,
      });
      return { firstLine, afterSequence: BigInt(after.sequence), throughSequence: BigInt(sequence) };
    },
  }),

  listAuditLines: read({
    allow: adminsAndAuditors,
    async run({ sql }, request) {
      const [after = String(request.afterSequence)] = pagePosition(request, /^\d{1,18}$/);
      if (((await newestStatement(sql, "retention"))?.sequence ?? 0) > Number(after)) {
        throw refusal("no_such_record", "Retention has deleted records that this export needs. Begin it again.");
      }
      const size = pageSize(request);
      const fetched = await readLines(sql, after, String(request.throughSequence || 2n ** 63n - 1n), size + 1);
      const { rows, nextPageToken } = cutPage(request, fetched, size, ([sequence]) => [String(sequence)]);
      return { lines: rows.map(([, text]) => text), nextPageToken };
    },
  }),

  // A write, so that whoever tries guesses against a digest leaves a record of each.
  digestArguments: write({
    changesAccess: false,
    allow: admins,
    run({ plane, orgId }, request) {
      try {
        JSON.parse(Buffer.from(request.arguments).toString());
      } catch {
        throw refusal("invalid_request", 'arguments must be JSON, such as {"path":"/tmp"}.');
      }
      return { digest: argumentsDigester(plane.notary.digestKey(orgId))(Buffer.from(request.arguments).toString()) };
    },
  }),
};
