import { randomUUID } from "node:crypto";
import { type OrgService, refusal, type Unit } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction, WriteTransaction } from "../../kernel/transaction.ts";
import { only } from "../../platform/database/database.ts";
import { deleteBudgets } from "../../store/budgets/budgets.ts";
import { deleteInspections } from "../../store/inspections/inspections.ts";
import { endUnitRoles } from "../../store/members/members.ts";
import { deleteOverrides } from "../../store/overrides/overrides.ts";
import { deleteGroupMappings } from "../../store/providers/group-mappings.ts";
import { deleteRecordings } from "../../store/recordings/recordings.ts";
import { admins, managersOf } from "../../store/roles/roles.ts";
import { deleteRules } from "../../store/rules/rules.ts";
import { checkStaysSuspended } from "../../store/suspensions/lifting.ts";
import { deleteSuspensions } from "../../store/suspensions/suspensions.ts";
import { getUnit, retraceSubtree, type UnitRow, unitMessage } from "../../store/units/units.ts";

async function administeredUnit(tx: Transaction, { unitId }: { unitId: string }): Promise<UnitRow> {
  const unit = await getUnit(tx.sql, unitId);
  admins(tx);
  return unit;
}

export const unitWrites: SomeRpcs<typeof OrgService, "createUnit" | "updateUnit" | "moveUnit" | "deleteUnit"> = {
  createUnit: write({
    changesAccess: false,
    async allow(tx, { parentId }) {
      const parent = parentId ? await getUnit(tx.sql, parentId) : undefined;
      if (parent) managersOf(tx, parent);
      else admins(tx);
      return parent;
    },
    async run(tx, { name }, parent) {
      const id = randomUUID();
      const [lineage, path] = parent ? [[...parent.lineage, id], `${parent.path}/${name}`] : [[id], name];
      checkDepth(tx, lineage.length);
      const rows = await tx.sql<UnitRow[]>`
        insert into units (id, parent_id, name, lineage, path)
        values (${id}, ${parent?.id ?? null}, ${name}, ${lineage}::uuid[], ${path}) returning *`;
      const unit = unitMessage(only(rows));
      tx.record(undefined, unit);
      return { unit };
    },
  }),

  // It changes access, since the path is in the delegated identities of the unit's agents.
  updateUnit: write({
    changesAccess: "as recorded",
    allow: administeredUnit,
    async run(tx, { name }, unit) {
      await tx.sql`update units set name = ${name} where id = ${unit.id}`;
      return placeUnit(tx, unit);
    },
  }),

  moveUnit: write({
    allow: administeredUnit,
    async run(tx, { destination }, unit) {
      const parent = destination.case === "parentId" ? await getUnit(tx.sql, destination.value) : undefined;
      if (parent?.lineage.includes(unit.id)) {
        throw refusal("unit_cycle", `${parent.path} is ${unit.path} or lies below it. Choose a parent outside it.`);
      }
      await checkStaysSuspended(tx.sql, unit, parent);
      await tx.sql`update units set parent_id = ${parent?.id ?? null} where id = ${unit.id}`;
      return placeUnit(tx, unit);
    },
  }),

  deleteUnit: write({
    changesAccess: "as recorded",
    allow: administeredUnit,
    async run(tx, _request, unit) {
      const { sql } = tx;
      const counts = await sql<Record<string, number>[]>`
        select
          (select count(*)::int from units where parent_id = ${unit.id}) as units,
          (select count(*)::int from agent_units join agents on id = agent_id
            where unit_id = ${unit.id} and offboarded_at is null and not personal) as agents,
          (select count(*)::int from bindings where unit_id = ${unit.id}) as bindings`;
      const left = Object.entries(only(counts)).filter(([, count]) => count > 0);
      if (left.length > 0) {
        const what = left.map(([kind, count]) => `${kind}: ${count}`).join(", ");
        throw refusal("unit_not_empty", `${unit.path} is not empty (${what}). Move or delete those first.`);
      }
      tx.record(unitMessage(unit), undefined);
      await deleteRules(tx, sql`r.unit_id = ${unit.id}`);
      await deleteBudgets(tx, sql`r.unit_id = ${unit.id}`);
      await deleteInspections(tx, sql`r.unit_id = ${unit.id}`);
      await deleteRecordings(tx, sql`r.unit_id = ${unit.id}`);
      await deleteOverrides(tx, sql`r.unit_id = ${unit.id}`);
      await deleteSuspensions(tx, sql`r.unit_id = ${unit.id}`);
      await deleteGroupMappings(tx, sql`unit_id = ${unit.id}`);
      await endUnitRoles(tx, unit.id);
      await sql`delete from units where id = ${unit.id}`;
      return {};
    },
  }),
};

function checkDepth(tx: Transaction, depth: number): void {
  const { maxUnitDepth } = tx.deps.settings;
  if (depth <= maxUnitDepth) return;
  throw refusal("unit_too_deep", `Units nest at most ${maxUnitDepth} deep. Choose a parent further up.`);
}

async function placeUnit(tx: WriteTransaction, before: UnitRow): Promise<{ unit: Unit }> {
  checkDepth(tx, await retraceSubtree(tx.sql, before.id));
  const unit = unitMessage(await getUnit(tx.sql, before.id));
  tx.record(unitMessage(before), unit);
  return { unit };
}
