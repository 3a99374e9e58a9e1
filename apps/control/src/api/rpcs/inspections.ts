import { inspectionsOver } from "@teamgate/access";
import type { InspectionService } from "@teamgate/api";
import { refusal } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import { type DetectorRow, detectorMessage } from "../../store/inspections/detectors.ts";
import {
  getInspection,
  type InspectionRow,
  inspectionMessage,
  loadInspections,
  selectInspections,
} from "../../store/inspections/inspections.ts";
import { anyMember, readsEverything } from "../../store/roles/roles.ts";
import { readableScopes } from "../../store/scopes/scope.ts";
import { scopedFilter } from "./scoped-lists.ts";

export const inspectionRpcs: SomeRpcs<typeof InspectionService, "getInspection" | "listInspections" | "listDetectors"> =
  {
    getInspection: read({
      async allow(tx, { inspectionId }) {
        const { sql } = tx;
        const row = await getInspection(sql, inspectionId);
        const readable =
          await sql`select from inspections r where ${all(sql, sql`r.id = ${row.id}`, readableScopes(tx))}`;
        if (readable.count === 0)
          throw refusal("role_required", "Only the members of the teams that it binds can read it.");
        return row;
      },
      run: async (_tx, _request, row) => ({ inspection: inspectionMessage(row) }),
    }),

    listInspections: read({
      allow: anyMember,
      async run(tx, request) {
        const { sql } = tx;
        const filter = all(sql, ...(await scopedFilter(tx, request, { load: loadInspections, over: inspectionsOver })));
        const query = sql`${selectInspections(sql)} where ${filter}`;
        const { rows, nextPageToken } = await listPage<InspectionRow>(sql, request, "createdAt", query);
        return { inspections: rows.map(inspectionMessage), nextPageToken };
      },
    }),

    listDetectors: read({
      allow: anyMember,
      async run(tx, request) {
        const { sql } = tx;
        const { rows, nextPageToken } = await listPage<DetectorRow>(
          sql,
          request,
          "createdAt",
          sql`select * from detectors`,
        );
        // A list of words is often as secret as what it protects.
        const hidden = readsEverything(tx) ? {} : { pattern: "", words: [], url: "" };
        return { detectors: rows.map((row) => detectorMessage({ ...row, ...hidden })), nextPageToken };
      },
    }),
  };
