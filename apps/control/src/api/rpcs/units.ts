import type { OrgService, UnitSummary } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import { all, type Sql } from "../../platform/database/database.ts";
import { anyMember, canRead } from "../../store/roles/roles.ts";
import { getUnit, type UnitRow, unitMessage } from "../../store/units/units.ts";

type SummaryRow = Pick<UnitSummary, "unitId" | "agentCount" | "serverNames">;

function summariesOf(sql: Sql, units: readonly UnitRow[]): Promise<SummaryRow[]> {
  return sql<SummaryRow[]>`
    select asked.id as unit_id,
      (select count(*)::int from agent_units join agents a on a.id = agent_id
        where unit_id = asked.id and a.offboarded_at is null) as agent_count,
      array(select s.name from bindings b join servers s on s.id = b.server_id
        where b.unit_id = asked.id and b.status = 'approved' order by b.created_at, b.id) as server_names
    from unnest(${units.map(({ id }) => id)}::uuid[]) asked (id)`;
}

export const unitRpcs: SomeRpcs<typeof OrgService, "getUnit" | "listUnits"> = {
  getUnit: read({
    allow: anyMember,
    run: async ({ sql }, { unitId }) => ({ unit: unitMessage(await getUnit(sql, unitId)) }),
  }),

  listUnits: read({
    allow: anyMember,
    async run(tx, request) {
      const { sql } = tx;
      const parent = request.parentId ? await getUnit(sql, request.parentId) : undefined;
      const filter = all(
        sql,
        request.name && sql`name = ${request.name}`,
        parent && sql`parent_id = ${parent.id}`,
        request.unitIds.length > 0 && sql`id = any(${request.unitIds}::uuid[])`,
      );
      const page = await listPage<UnitRow>(sql, request, "path", sql`select * from units where ${filter}`);
      const summaries = request.summarize
        ? await summariesOf(
            sql,
            page.rows.filter((unit) => canRead(tx, unit)),
          )
        : [];
      return { units: page.rows.map(unitMessage), summaries, nextPageToken: page.nextPageToken };
    },
  }),
};
