import { weakens } from "@teamgate/access";
import * as api from "@teamgate/api";
import { defineKind, touchNothing } from "../../kernel/kinds.ts";
import { reachOfScoped } from "../../kernel/reach.ts";
import { describeHolders } from "../roles/authority.ts";
import { readsEverything } from "../roles/roles.ts";
import { scopesInFile } from "../scopes/scope.ts";
import { describeOwner } from "../specs/specs.ts";
import { contextOfDetector, type DetectorRow, detectorMessage, getDetector } from "./detectors.ts";
import {
  getInspection,
  type InspectionRow,
  inspectionActions,
  inspectionMessage,
  selectInspections,
} from "./inspections.ts";
import { detectorSpec, inspectionSpec } from "./spec.ts";

export const inspectionKind = defineKind({
  name: "inspection",
  schema: api.InspectionSchema,
  reach: reachOfScoped,
  touch: touchNothing,
  loosens: weakenedInspection,
  etag: {
    ignored: ["serverName", "ownerName", "summary"],
    current: async (sql, id) => inspectionMessage(await getInspection(sql, id)),
  },
  file: {
    key: "inspections",
    defaults: { lock: "admins" },
    load: (tx) => tx.sql<InspectionRow[]>`
      ${selectInspections(tx.sql)} where ${scopesInFile(tx)}
      order by server_name, r.agent_id is not null, owner_name, r.pattern collate "C", r.direction,
        array_to_string(r.detectors, ' ') collate "C"`,
    describe(row, names) {
      const {
        server = "every server",
        tool = "*",
        direction,
        detectors,
        action,
        ...owner
      } = inspectionSpec(row, names);
      return [
        `${detectors.join(", ")} in ${direction} of ${tool} on ${server} for ${describeOwner(owner)}`,
        { action, lock: describeHolders(row.authority, names) },
      ];
    },
  },
});

function weakenedInspection(before?: api.Inspection, after?: api.Inspection): string[] {
  if (!before) return [];
  if (!after) return [`The inspection "${before.summary}" is removed.`];
  const weaker = weakens(inspectionActions.requiredName(before.action), inspectionActions.requiredName(after.action));
  return weaker ? [`The inspection "${before.summary}" is weakened to "${after.summary}".`] : [];
}

export const detectorKind = defineKind({
  name: "detector",
  schema: api.DetectorSchema,
  touch: touchNothing,
  loosens: narrowedDetector,
  etag: {
    ignored: ["pattern", "words", "url"],
    current: async (sql, id) => detectorMessage(await getDetector(sql, id)),
  },
  sealed: { table: "detectors", contextOf: contextOfDetector },
  file: {
    key: "detectors",
    load: (tx) => tx.sql<DetectorRow[]>`select * from detectors where ${readsEverything(tx)} order by name collate "C"`,
    describe: (row) => [row.name, detectorSpec(row)],
  },
});

/** An outside inspector gets all that it inspects, so a new address for that widens too. */
function narrowedDetector(before?: api.Detector, after?: api.Detector): string[] {
  if (!after) return [];
  if (after.url && after.url !== before?.url)
    return [`What the detector ${after.name} inspects is sent to ${after.url}.`];
  if (!before) return [];
  const kept = new Set(after.words);
  const findsAll =
    before.pattern === after.pattern && before.url === after.url && before.words.every((it) => kept.has(it));
  return findsAll ? [] : [`The detector ${after.name} changes, and may find less.`];
}
