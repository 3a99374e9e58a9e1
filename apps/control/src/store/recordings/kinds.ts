import * as api from "@teamgate/api";
import { defineKind, touchNothing } from "../../kernel/kinds.ts";
import { reachOfScoped } from "../../kernel/reach.ts";
import { scopesInFile } from "../scopes/scope.ts";
import { describeOwner } from "../specs/specs.ts";
import { contextOfPayload } from "./payloads.ts";
import { allArguments, hasKey, type RecordingRow, recordingSpec, selectRecordings } from "./recordings.ts";

export const recordingKind = defineKind({
  name: "recording",
  schema: api.RecordingSchema,
  reach: ({ states }) => reachOfScoped({ states: states.map((it) => ({ ...it, agentId: "" })) }),
  touch: touchNothing,
  loosens: (before, after) => (before && !after ? [`The recording of ${before.summary} ends.`] : []),
  file: {
    key: "recordings",
    // A file has the recording of all arguments as a setting of the org.
    load: (tx) => tx.sql<RecordingRow[]>`
      ${selectRecordings(tx.sql)} where ${scopesInFile(tx)} and not (${hasKey(tx.sql, allArguments)})
      order by server_name, owner_name, r.pattern collate "C", r.direction`,
    describe(row, names) {
      const { server = "every server", tool = "*", direction, unit } = recordingSpec(row, names);
      return [`${direction} of ${tool} on ${server} for ${describeOwner({ unit })}`, {}];
    },
  },
});

export const payloadReadingKind = defineKind({
  name: "payload_reading",
  schema: api.PayloadReadingSchema,
  reach: () => [],
  touch: touchNothing,
  sealed: { table: "payloads", key: "request_id", contextOf: contextOfPayload },
});
