// Only an admin starts or ends a recording. Starting one shows a team's managers what its people's agents read and
// write, and ending one takes evidence away.
import { isCatchAll, matchesPattern } from "@teamgate/access";
import type { RecordingService, SetRecordingRequest } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Sql } from "../../platform/database/database.ts";
import { contentsOf, unionOfTools } from "../../store/catalogs/catalogs.ts";
import { directions } from "../../store/inspections/inspections.ts";
import {
  deleteRecordings,
  getRecording,
  type RecordingKey,
  recordingMessage,
  saveRecording,
} from "../../store/recordings/recordings.ts";
import { admins } from "../../store/roles/roles.ts";
import { checkPatterns, serverIdsOf } from "../../store/rules/rules.ts";
import { getServer } from "../../store/servers/servers.ts";
import { getUnit } from "../../store/units/units.ts";

export function recordingKeyOf({
  unitId,
  serverId,
  tool,
  direction,
}: Omit<SetRecordingRequest, "$typeName">): RecordingKey {
  const pattern = tool === "" || isCatchAll(tool) ? "*" : tool;
  return { unitId: unitId || null, serverId: serverId || null, pattern, direction: directions.requiredName(direction) };
}

async function warningsOf(sql: Sql, key: RecordingKey): Promise<string[]> {
  if (key.pattern === "*") return [];
  const tools = unionOfTools(await contentsOf(sql, await serverIdsOf(sql, [key])));
  if (tools.length === 0 || tools.some((tool) => matchesPattern(key.pattern, tool))) return [];
  return ["It matches no discovered tool. A pattern goes without the server's prefix."];
}

export const recordingWrites: SomeRpcs<typeof RecordingService, "setRecording" | "deleteRecording"> = {
  setRecording: write({
    changesAccess: "as recorded",
    async allow(tx, { unitId, serverId }) {
      if (unitId) await getUnit(tx.sql, unitId);
      if (serverId) await getServer(tx.sql, serverId);
      admins(tx);
    },
    async run(tx, request) {
      const key = recordingKeyOf(request);
      checkPatterns(key.pattern);
      return { recording: recordingMessage(await saveRecording(tx, key)), warnings: await warningsOf(tx.sql, key) };
    },
  }),

  deleteRecording: write({
    changesAccess: "as recorded",
    async allow(tx, { recordingId }) {
      await getRecording(tx.sql, recordingId);
      admins(tx);
    },
    async run(tx, { recordingId }) {
      await deleteRecordings(tx, tx.sql`r.id = ${recordingId}`);
      return {};
    },
  }),
};
