import { builtInDetectorNames, type Inspection, inspectionCovers, isStricter, weakens } from "@teamgate/access";
import { type InspectionService, refusal, type SetInspectionRequest } from "@teamgate/api";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { only, type Sql } from "../../platform/database/database.ts";
import { getAgent } from "../../store/agents/agents.ts";
import { ofOrgAnd } from "../../store/budgets/budgets.ts";
import { contentsOf } from "../../store/catalogs/catalogs.ts";
import {
  deleteInspections,
  describeInspection,
  directions,
  getInspection,
  type InspectionRow,
  inspectionActions,
  inspectionMessage,
  selectInspections,
} from "../../store/inspections/inspections.ts";
import { demandUnlocked } from "../../store/roles/locks.ts";
import { checkPatterns, serverIdsOf } from "../../store/rules/rules.ts";
import { inScope, newLock, ownedScope, scopeOf } from "../../store/scopes/scope.ts";
import { getServer } from "../../store/servers/servers.ts";
import { getUnits } from "../../store/units/units.ts";

/** What tells one inspection from another. */
export type InspectionKey = Omit<Inspection, "id" | "action">;

/** Bounds the work of one call at an edge, which all orgs share. */
const maxPerScopeAndServer = 50;

export function inspectionKeyOf(request: SetInspectionRequest): InspectionKey {
  return {
    ...scopeOf(request),
    serverId: request.serverId || null,
    pattern: request.tool || "*",
    direction: directions.requiredName(request.direction),
    detectors: [...new Set(request.detectors)].sort(),
  };
}

function checkUnlocked(tx: Transaction, row: InspectionRow): void {
  demandUnlocked(tx, row, `loosen the inspection "${describeInspection(row)}"`);
}

async function allowSet(tx: Transaction, request: SetInspectionRequest): Promise<InspectionRow | undefined> {
  const { sql } = tx;
  const key = inspectionKeyOf(request);
  if (key.serverId) await getServer(sql, key.serverId);
  await ownedScope(tx, key);
  const beside = await sql<InspectionRow[]>`
    ${selectInspections(sql)} where ${inScope(sql, key)} and r.server_id is not distinct from ${key.serverId}`;
  const before = beside.find(
    (it) => it.pattern === key.pattern && it.direction === key.direction && `${it.detectors}` === `${key.detectors}`,
  );
  if (before && weakens(before.action, inspectionActions.requiredName(request.action))) checkUnlocked(tx, before);
  if (!before && beside.length >= maxPerScopeAndServer) {
    throw refusal(
      "invalid_request",
      `One scope has at most ${maxPerScopeAndServer} inspections for one server. Delete some, or join their detectors.`,
    );
  }
  return before;
}

async function checkDetectors(sql: Sql, names: readonly string[]): Promise<void> {
  const own = await sql<Columns<"detectors", "name">[]>`select name from detectors order by name`;
  const known = [...builtInDetectorNames, ...own.map(({ name }) => name)];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown)
    throw refusal("invalid_request", `There is no detector named ${unknown}. There are: ${known.join(", ")}.`);
}

async function warningsAbout(sql: Sql, row: InspectionRow): Promise<string[]> {
  const unitIds = row.agentId ? (await getAgent(sql, row.agentId)).unitIds : row.unitId ? [row.unitId] : [];
  const above = (await getUnits(sql, unitIds)).flatMap(({ lineage }) => lineage);
  const others = await sql<InspectionRow[]>`
    ${selectInspections(sql)}
    where (${ofOrgAnd(sql, above, row.agentId ? [row.agentId] : [])}) and r.direction = ${row.direction}
      and (r.server_id is null or r.server_id = ${row.serverId}) and r.pattern in ('*', ${row.pattern})
      and r.detectors && ${[...row.detectors]}::text[]
    order by r.created_at, r.id`;
  const warnings = others
    .filter(({ action }) => isStricter(action, row.action))
    .map((other) => `The inspection "${describeInspection(other)}" is stricter, and wins where both apply.`);
  if (inspectionCovers(row, [])) return warnings;
  const contents = await contentsOf(sql, await serverIdsOf(sql, [row]));
  if (contents.some(({ tools }) => inspectionCovers(row, tools))) return warnings;
  return [...warnings, "No discovered tool matches the pattern. A pattern goes without the server's prefix."];
}

export const inspectionWrites: SomeRpcs<typeof InspectionService, "setInspection" | "deleteInspection"> = {
  setInspection: write({
    changesAccess: "as recorded",
    allow: allowSet,
    async run(tx, request, before) {
      const { sql } = tx;
      const key = inspectionKeyOf(request);
      const action = inspectionActions.requiredName(request.action);
      if (action === "require_approval" && key.direction === "results") {
        throw refusal("invalid_request", "Only arguments can be held for approval. For results, redact or block.");
      }
      checkPatterns(key.pattern);
      await checkDetectors(sql, key.detectors);
      const columns = { action, setBy: actorOf(tx.caller), ...(await newLock(tx, key, before)) };
      const saved = await sql<Columns<"inspections", "id">[]>`${
        before
          ? sql`update inspections set ${sql(columns)}, set_at = now() where id = ${before.id}`
          : sql`insert into inspections ${sql({ ...columns, ...key, detectors: [...key.detectors] })}`
      } returning id`;
      const row = await getInspection(sql, only(saved).id);
      const inspection = inspectionMessage(row);
      tx.record(before && inspectionMessage(before), inspection);
      return { inspection, warnings: await warningsAbout(sql, row) };
    },
  }),

  deleteInspection: write({
    changesAccess: "as recorded",
    async allow(tx, { inspectionId }) {
      const row = await getInspection(tx.sql, inspectionId);
      await ownedScope(tx, row);
      checkUnlocked(tx, row);
      return row;
    },
    async run(tx, _request, row) {
      await deleteInspections(tx, tx.sql`r.id = ${row.id}`);
      return { inspection: inspectionMessage(row) };
    },
  }),
};
