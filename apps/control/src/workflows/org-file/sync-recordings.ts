import { isDeepStrictEqual } from "node:util";
import { directions } from "../../store/inspections/inspections.ts";
import { allArguments, type RecordingKey } from "../../store/recordings/recordings.ts";
import { recordingKeyOf } from "../../writes/recordings/recordings.ts";
import type { Draft } from "./draft.ts";
import { problem } from "./problems.ts";
import { steps } from "./steps.ts";
import { matcher } from "./sync-rules.ts";

export async function syncRecordings(draft: Draft): Promise<void> {
  const find = matcher(draft, draft.stored.recordings, (key: RecordingKey) => [
    key.serverId,
    key.unitId,
    key.pattern,
    key.direction,
  ]);
  for (const [index, spec] of (draft.file.recordings ?? []).entries()) {
    const at = ["recordings", index];
    const { server = "*", tool = "" } = spec;
    const request = {
      unitId: draft.scopeOf(spec, at).unitId ?? "",
      serverId: server === "*" ? "" : draft.idOf("server", server, [...at, "server"]),
      tool,
      direction: directions.value(spec.direction),
    };
    const key = recordingKeyOf(request);
    if (isDeepStrictEqual(key, allArguments)) {
      throw problem(at, "To record all arguments of the org, write audit_arguments: true under org.");
    }
    if (!find(key, at)) draft.warn(at, (await draft.perform(at, steps.setRecording, request)).warnings);
  }
}
