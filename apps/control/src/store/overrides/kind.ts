import { lostFixes } from "@teamgate/access";
import * as api from "@teamgate/api";
import { defineKind } from "../../kernel/kinds.ts";
import { presentIds } from "../../kernel/reach.ts";
import { touchScoped } from "../../kernel/touches.ts";
import { all } from "../../platform/database/database.ts";
import { describeHolders } from "../roles/authority.ts";
import { describeOwner } from "../specs/specs.ts";
import {
  describeLostFix,
  getOverride,
  lockOfOverride,
  type OverrideRow,
  overrideMessage,
  readableOverrides,
  selectOverrides,
} from "./overrides.ts";
import { overrideSpec } from "./spec.ts";

export const overrideKind = defineKind({
  name: "override",
  schema: api.ToolOverrideSchema,
  reach: ({ states }) => states.map(({ unitId, serverId }) => presentIds(unitId, serverId)),
  touch: touchScoped,
  loosens: (before, after) =>
    before
      ? lostFixes(before.fixedArgumentsJson, after?.fixedArgumentsJson ?? "").map(({ key }) =>
          describeLostFix(before.serverName, before.tool, key),
        )
      : [],
  etag: {
    ignored: ["serverName", "ownerName", "summary"],
    current: async (sql, id) => overrideMessage(await getOverride(sql, id)),
  },
  file: {
    key: "overrides",
    defaults: { lock: "admins" },
    load: (tx) => tx.sql<OverrideRow[]>`
      ${selectOverrides(tx.sql)} where ${all(tx.sql, readableOverrides(tx))}
      order by server_name, owner_name, r.tool collate "C"`,
    describe(override, names) {
      const { server, unit, tool, name, description } = overrideSpec(override, names);
      const lock = describeHolders(lockOfOverride(override)?.authority, names);
      return [
        `${tool} on ${server} for ${describeOwner({ unit })}`,
        { name, description, fixed_arguments: override.fixedArguments || undefined, lock },
      ];
    },
  },
});
