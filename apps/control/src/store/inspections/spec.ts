import type { DetectorSpec, InspectionSpec } from "@teamgate/org-file";
import type { Names } from "../../kernel/kinds.ts";
import { nameOf, scopeSpec, unlessEmpty } from "../specs/specs.ts";
import { type DetectorRow, defaultTimeoutMs } from "./detectors.ts";
import type { InspectionRow } from "./inspections.ts";

export function inspectionSpec(row: InspectionRow, names: Names): InspectionSpec {
  return {
    server: row.serverId ? nameOf(names, row.serverId) : undefined,
    ...scopeSpec(row, names),
    tool: row.pattern === "*" ? undefined : row.pattern,
    direction: row.direction,
    detectors: [...row.detectors],
    action: row.action,
  };
}

export function detectorSpec({ pattern, words, url, timeoutMs }: DetectorRow): DetectorSpec {
  return {
    pattern: pattern || undefined,
    words: unlessEmpty(words),
    url: url || undefined,
    timeout_ms: url && timeoutMs !== defaultTimeoutMs ? timeoutMs : undefined,
  };
}
