import { refusal, type ToolOverrideService } from "@teamgate/api";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { listPage } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import {
  getOverride,
  type OverrideRow,
  ofOrgOr,
  overrideMessage,
  readableOverrides,
  selectOverrides,
} from "../../store/overrides/overrides.ts";
import { anyMember } from "../../store/roles/roles.ts";
import { getServer } from "../../store/servers/servers.ts";
import { getUnit } from "../../store/units/units.ts";

export const overrideRpcs: SomeRpcs<typeof ToolOverrideService, "getToolOverride" | "listToolOverrides"> = {
  getToolOverride: read({
    async allow(tx, { overrideId }) {
      const { sql } = tx;
      const override = await getOverride(sql, overrideId);
      const [readable] = await sql`
        select 1 from tool_overrides r where ${all(sql, sql`r.id = ${override.id}`, readableOverrides(tx))}`;
      if (!readable) throw refusal("role_required", "This needs a member of a unit that the override applies to.");
      return override;
    },
    run: (_tx, _request, override) => ({ override: overrideMessage(override) }),
  }),

  listToolOverrides: read({
    allow: anyMember,
    async run(tx, request) {
      const { sql } = tx;
      const server = request.serverId ? await getServer(sql, request.serverId) : undefined;
      const unit = request.unitId ? await getUnit(sql, request.unitId) : undefined;
      const filter = all(
        sql,
        readableOverrides(tx),
        server && sql`r.server_id = ${server.id}`,
        unit && ofOrgOr(sql, unit.lineage),
      );
      const page = await listPage<OverrideRow>(sql, request, "createdAt", sql`${selectOverrides(sql)} where ${filter}`);
      return { overrides: page.rows.map(overrideMessage), nextPageToken: page.nextPageToken };
    },
  }),
};
