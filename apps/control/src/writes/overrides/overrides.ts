import { lostFixes } from "@teamgate/access";
import { refusal, type SetToolOverrideRequest, type ToolOverrideService } from "@teamgate/api";
import { printable } from "@teamgate/mcp";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import { only } from "../../platform/database/database.ts";
import {
  deleteOverrides,
  describeOverride,
  getOverride,
  lockOfOverride,
  type OverrideRow,
  overrideMessage,
  selectOverrides,
} from "../../store/overrides/overrides.ts";
import { storedAuthority } from "../../store/roles/authority.ts";
import { demandUnlocked } from "../../store/roles/locks.ts";
import { isAdmin } from "../../store/roles/roles.ts";
import { newLock, ownedScope } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import { checkOverride, storedFixes, type WantedOverride } from "./checks.ts";

type Content = Pick<OverrideRow, "name" | "description" | "fixedArguments">;

const nothing: Content = { name: "", description: "", fixedArguments: "" };

/** Whoever is in charge of the scope may fix further arguments. All else takes more. */
function allowChange(tx: Transaction, before: OverrideRow | undefined, after: Content): void {
  const { name, description, fixedArguments } = before ?? nothing;
  if ((name !== after.name || description !== after.description) && !isAdmin(tx)) {
    throw refusal("role_required", "Only an admin changes a tool's name or description, since models read them.");
  }
  const [lost] = lostFixes(fixedArguments, after.fixedArguments);
  if (!before || !lost) return;
  const deed = `change or remove the fixed argument ${printable(lost.key)} of ${describeOverride(before)}`;
  demandUnlocked(tx, lockOfOverride(before), deed);
}

async function allowSet(
  tx: Transaction,
  request: SetToolOverrideRequest,
): Promise<{ before: OverrideRow | undefined; wanted: WantedOverride }> {
  const { sql } = tx;
  const { tool, fixedArgumentsJson } = request;
  const { id: serverId } = await getServer(sql, request.serverId);
  const unitId = request.unitId || null;
  await ownedScope(tx, { unitId, agentId: null });
  const [before] = await sql<OverrideRow[]>`
    ${selectOverrides(sql)}
    where r.server_id = ${serverId} and r.unit_id is not distinct from ${unitId}::uuid and r.tool = ${tool}`;
  const present = before ?? nothing;
  const wanted = {
    serverId,
    unitId,
    tool,
    name: request.name ?? present.name,
    description: request.description ?? present.description,
    fixedArguments: fixedArgumentsJson === undefined ? present.fixedArguments : storedFixes(fixedArgumentsJson),
  };
  allowChange(tx, before, wanted);
  return { before, wanted };
}

export const overrideWrites: SomeRpcs<typeof ToolOverrideService, "setToolOverride" | "deleteToolOverride"> = {
  setToolOverride: write({
    changesAccess: "as recorded",
    allow: allowSet,
    async run(tx, _request, { before, wanted }) {
      const { sql } = tx;
      const warnings = await checkOverride(sql, wanted, before);
      // New words leave the fixed arguments with whoever set them.
      const authority =
        before?.fixedArguments === wanted.fixedArguments
          ? storedAuthority(before.authority)
          : (await newLock(tx, { unitId: wanted.unitId, agentId: null }, before && lockOfOverride(before))).authority;
      const row = { ...wanted, authority, setBy: actorOf(tx.caller) };
      const saved = await sql<{ id: string }[]>`
        insert into tool_overrides ${sql(row)}
        on conflict (server_id, unit_id, md5(tool)) do update
        set name = excluded.name, description = excluded.description, fixed_arguments = excluded.fixed_arguments,
          authority = excluded.authority, set_by = excluded.set_by, set_at = now()
        returning id`;
      const override = overrideMessage(await getOverride(sql, only(saved).id));
      tx.record(before && overrideMessage(before), override);
      return { override, warnings };
    },
  }),

  deleteToolOverride: write({
    changesAccess: "as recorded",
    async allow(tx, { overrideId }) {
      const override = await getOverride(tx.sql, overrideId);
      await ownedScope(tx, { unitId: override.unitId, agentId: null });
      allowChange(tx, override, nothing);
      return override;
    },
    async run(tx, _request, override) {
      await deleteOverrides(tx, tx.sql`r.id = ${override.id}`);
      return { override: overrideMessage(override) };
    },
  }),
};
