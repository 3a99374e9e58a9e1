import { loosens } from "@teamgate/access";
import * as api from "@teamgate/api";
import { defineKind } from "../../kernel/kinds.ts";
import { presentIds } from "../../kernel/reach.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { all, type Sql } from "../../platform/database/database.ts";
import { hasFlowRule } from "../flows/flow-rules.ts";
import { readableUnits } from "../roles/roles.ts";
import { isApproved } from "../servers/approval.ts";
import { nameOf } from "../specs/specs.ts";
import { type BindingRow, bindingMessage, bindingSpec, getBinding, selectBindings } from "./bindings.ts";
import { defaultBindingSettings, settingsOfMessage, settingsSpec } from "./settings.ts";

export const bindingKind = defineKind({
  name: "binding",
  schema: api.MCPServerBindingSchema,
  reach: ({ states }, sql) => Promise.all(states.filter(isApproved).map((binding) => idsReachedBy(sql, binding))),
  touch({ states }, touches) {
    for (const binding of states) {
      touches.scoped(binding);
      if (binding.visibility === api.Visibility.SHARED_SIBLINGS) touches.lenderIds.add(binding.unitId);
    }
  },
  loosens: loosenedBinding,
  etag: { ignored: ["serverName", "unitPath"], current: async (sql, id) => bindingMessage(await getBinding(sql, id)) },
  file: {
    key: "bindings",
    defaults: { status: "pending", ...settingsSpec(defaultBindingSettings) },
    load(tx) {
      const { sql } = tx;
      const units = readableUnits(tx);
      return sql<BindingRow[]>`
        ${selectBindings(sql)} where ${all(sql, units && sql`b.unit_id in (${units})`)}
        order by s.name, string_to_array(owner.path, '/')`;
    },
    describe: (it, names) => [`${nameOf(names, it.serverId)} in ${nameOf(names, it.unitId)}`, bindingSpec(it)],
  },
});

/** A looser binding also applies to units and credentials that do not exist yet. */
function loosenedBinding(before?: api.MCPServerBinding, after?: api.MCPServerBinding): string[] {
  if (!before || !after || ![before, after].every(isApproved)) return [];
  if (!loosens(settingsOfMessage(before), settingsOfMessage(after))) return [];
  return [`The binding of ${after.serverName} to ${after.unitPath} reaches further, or accepts more credentials.`];
}

/** A binding goes by its unit and not by its server, since a view does not rest on a server until that is bound. */
async function idsReachedBy(sql: Sql, { unitId, visibility }: api.MCPServerBinding): Promise<string[]> {
  if (visibility !== api.Visibility.SHARED_SIBLINGS) return [unitId];
  // A lender's flow rule has its borrowers marked on every route.
  if (await hasFlowRule(sql, unitId)) return [];
  // The same write may have deleted the unit.
  const [unit] = await sql<Columns<"units", "parentId">[]>`select parent_id from units where id = ${unitId}`;
  return presentIds(unit?.parentId ?? null);
}
