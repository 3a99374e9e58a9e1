import { isDeepStrictEqual } from "node:util";
import { create } from "@bufbuild/protobuf";
import { SetInspectionRequestSchema } from "@teamgate/api";
import { defaultTimeoutMs, tidyWords } from "../../store/inspections/detectors.ts";
import { directions, inspectionActions } from "../../store/inspections/inspections.ts";
import { type InspectionKey, inspectionKeyOf } from "../../writes/inspections/inspections.ts";
import { type Draft, requestScope } from "./draft.ts";
import { steps } from "./steps.ts";
import { matcher } from "./sync-rules.ts";

export async function syncDetectors(draft: Draft): Promise<void> {
  for (const [name, spec] of Object.entries(draft.file.detectors ?? {})) {
    const at = ["detectors", name];
    const { pattern = "", url = "", timeout_ms: timeoutMs = url ? defaultTimeoutMs : 0 } = spec;
    const words = tidyWords(spec.words ?? []);
    const before = draft.claim(draft.stored.detectors.find((it) => it.name === name));
    const wanted = { pattern, words, url: URL.parse(url)?.href ?? url, timeoutMs };
    if (before && isDeepStrictEqual({ ...before, ...wanted }, { ...before })) continue;
    const { signingSecret } = await draft.perform(at, steps.setDetector, { ...wanted, name });
    if (signingSecret) {
      draft.warn(at, [`A file has no secrets. Get this inspector's with \`teamgate detector rotate ${name}\`.`]);
    }
  }
}

export async function syncInspections(draft: Draft): Promise<void> {
  const find = matcher(draft, draft.stored.inspections, (key: InspectionKey) => [
    key.serverId,
    key.unitId,
    key.agentId,
    key.pattern,
    key.direction,
    key.detectors,
  ]);
  for (const [index, spec] of (draft.file.inspections ?? []).entries()) {
    const at = ["inspections", index];
    const { server = "*", tool, detectors } = spec;
    const request = create(SetInspectionRequestSchema, {
      scope: requestScope(draft.scopeOf(spec, at)),
      serverId: server === "*" ? "" : draft.idOf("server", server, [...at, "server"]),
      tool,
      detectors,
      direction: directions.value(spec.direction),
      action: inspectionActions.value(spec.action),
    });
    if (find(inspectionKeyOf(request), at)?.action === spec.action) continue;
    draft.warn(at, (await draft.perform(at, steps.setInspection, request)).warnings);
  }
}
