import { create } from "@bufbuild/protobuf";
import { isRecorded, type Model, type ServerAccess } from "@teamgate/access";
import { type ExplanationStep, ExplanationStepSchema, StepOutcome } from "@teamgate/api";
import type { Sql } from "../../platform/database/database.ts";
import { describeRecording, loadRecordingsOver } from "../../store/recordings/recordings.ts";

/** An explanation's step about recordings. There is none for a tool of which nothing is recorded. */
export async function recordingSteps(
  sql: Sql,
  model: Model,
  access: ServerAccess,
  tool: string,
): Promise<ExplanationStep[]> {
  const over = await loadRecordingsOver(sql, model.lineage(access.unitId), access.server.id);
  const recordings = over.filter(({ pattern }) => isRecorded([pattern], [tool]));
  if (recordings.length === 0) return [];
  const what = [...new Set(recordings.map(({ direction }) => direction))].join(" and ");
  const message = `Its ${what} are recorded, redacted. Admins, auditors and the team's managers can read them.`;
  const notes = recordings.map((it) => `Recording: ${describeRecording(it)}.`);
  return [create(ExplanationStepSchema, { step: "recording", outcome: StepOutcome.PASSED, message, notes })];
}
