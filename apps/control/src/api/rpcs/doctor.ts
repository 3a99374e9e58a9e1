import type { EntitlementService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { pagePosition, pageSize, pageToken, uuidShape } from "../../kernel/paging.ts";
import { all, type Sql } from "../../platform/database/database.ts";
import { adminsAndAuditors } from "../../store/roles/roles.ts";
import type { Check, DoctorDeps, Finding } from "../../workflows/doctor/check.ts";
import { checks } from "../../workflows/doctor/checks.ts";

/** Ends a page early in a large and healthy org, so that no request holds the database for long. */
const maxExamined = 2000;

const anyId = new RegExp(`^$|${uuidShape.source}`);

function nextSubjects(
  sql: Sql,
  check: Check,
  after: { group: string; id: string } | undefined,
  limit: number,
): Promise<{ id: string; placeGroup: string }[]> {
  const group = sql(check.groupedBy ?? "id");
  // Not a comparison of rows, which an index on the first column alone could not serve.
  const further = after && sql`${group} >= ${after.group} and (${group} > ${after.group} or id > ${after.id})`;
  return sql<{ id: string; placeGroup: string }[]>`
    select *, ${group} as place_group from (${check.subjects(sql)}) subjects
    where ${all(sql, further)} order by ${group}, id limit ${limit}`;
}

export function doctorRpcs(deps: DoctorDeps): SomeRpcs<typeof EntitlementService, "listFindings"> {
  return {
    listFindings: read({
      awaitsDiscovery: true,
      allow: adminsAndAuditors,
      async run({ sql }, request) {
        const [first = "0", group = "", id = ""] = pagePosition(request, /^\d\d?$/, anyId, anyId);
        const size = pageSize(request);
        const findings: Finding[] = [];
        let after = group && id ? { group, id } : undefined;
        let examined = 0;
        for (let index = Number(first), check = checks[index]; check; check = checks[index]) {
          if (findings.length === size || examined >= maxExamined) {
            return {
              findings,
              nextPageToken: pageToken(request, [String(index), after?.group ?? "", after?.id ?? ""]),
            };
          }
          const room = size - findings.length;
          const subjects = await nextSubjects(sql, check, after, room);
          if (subjects.length > 0) findings.push(...(await check.examine(sql, subjects, deps)));
          examined += subjects.length;
          const last = subjects[room - 1];
          after = last && { group: last.placeGroup, id: last.id };
          if (!after) index++;
        }
        return { findings };
      },
    }),
  };
}
