import { type RecordingService, refusal } from "@teamgate/api";
import { read, type SomeRpcs, write } from "../../kernel/declare.ts";
import { found, notFound } from "../../kernel/failures.ts";
import { listPage } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import { callRow, type StoredCall, withParts } from "../../store/call-records/call-row.ts";
import { keptPayloads, openPayloads, recordReading } from "../../store/recordings/payloads.ts";
import { type RecordingRow, recordingMessage, selectRecordings } from "../../store/recordings/recordings.ts";
import { anyMember } from "../../store/roles/roles.ts";
import { readableScopes } from "../../store/scopes/scope.ts";
import { readableCalls } from "./call-records.ts";

export const recordingRpcs: SomeRpcs<typeof RecordingService, "listRecordings" | "readPayload"> = {
  listRecordings: read({
    allow: anyMember,
    async run(tx, request) {
      const { sql } = tx;
      const rows = sql`${selectRecordings(sql)} where ${all(sql, readableScopes(tx))}`;
      const page = await listPage<RecordingRow>(sql, request, "createdAt", rows);
      return { recordings: page.rows.map(recordingMessage), nextPageToken: page.nextPageToken };
    },
  }),

  // A write, so that the reading is on the record before anything is returned.
  readPayload: write({
    changesAccess: false,
    async allow(tx, { requestId }) {
      const { sql } = tx;
      const own = sql`select * from audit_calls where request_id = ${requestId}`;
      const call = callRow(found(await sql<StoredCall[]>`select * from ${withParts(sql, own)}`, "call record"));
      const unitIds = await readableCalls(tx, "");
      if (unitIds && !unitIds.includes(call.unitId ?? "")) {
        throw refusal("role_required", "This needs an admin, an auditor, or a manager of the team that made the call.");
      }
      return call;
    },
    async run(tx, _request, { requestId, arguments: inRecord, argumentsCut, details }) {
      if (inRecord) {
        recordReading(tx, requestId);
        return { arguments: inRecord, argumentsCut };
      }
      if (!details?.recorded) throw notFound("recorded payload");
      const kept = await keptPayloads(tx.sql, [requestId]);
      const payload = (await openPayloads(tx, kept)).get(requestId);
      if (payload) return { ...payload, argumentsCut };
      const why = kept.length > 0 ? "cannot be opened: its row was altered" : "was deleted at the end of its retention";
      throw refusal("not_found", `This call's payload ${why}.`);
    },
  }),
};
