// The ways in which an agent could shed a lock without anyone touching the locked rule or budget.
import { type Fix, fixesInForce, inspectsAsMuch } from "@teamgate/access";
import { printable } from "@teamgate/mcp";
import type { Transaction } from "../../kernel/transaction.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import { type BudgetRow, ofOrgAnd, selectBudgets } from "../../store/budgets/budgets.ts";
import { describeInspection, type InspectionRow, selectInspections } from "../../store/inspections/inspections.ts";
import {
  describeOverride,
  lockOfOverride,
  type OverrideRow,
  ofOrgOr,
  selectOverrides,
} from "../../store/overrides/overrides.ts";
import { type Authority, demandAuthority, selectAuthority, storedAuthority } from "../../store/roles/authority.ts";
import { demandUnlocked, type Lock, mayLoosen } from "../../store/roles/locks.ts";
import { isAdmin } from "../../store/roles/roles.ts";
import { describeRule, lockOf, type RuleRow, selectRules } from "../../store/rules/rules.ts";
import { suspensionsOver } from "../../store/suspensions/suspensions.ts";
import { getUnits, type UnitRow } from "../../store/units/units.ts";
import { isAsStrict } from "../rules/replacement.ts";

/**
 * Refuses to add an agent to a unit in which it would escape a locked rule, fixed argument or inspection that
 * binds it in all of its present units.
 */
export async function checkNewUnits(tx: Transaction, agent: AgentRow, units: readonly UnitRow[]): Promise<void> {
  if (isAdmin(tx)) return;
  const { sql } = tx;
  const present = await getUnits(sql, agent.unitIds);
  const above = [...present, ...units].flatMap(({ lineage }) => lineage);
  const rules = await sql<RuleRow[]>`
    ${selectRules(sql)}
    where r.unit_id = any(${above}::uuid[]) or r.agent_id = ${agent.id} or coalesce(r.unit_id, r.agent_id) is null
    order by r.created_at, r.id`;
  const locked = rules.filter((rule) => !mayLoosen(tx, lockOf(rule)));
  for (const rule of locked.filter(({ unitId }) => unitId !== null)) {
    const equals = locked.filter((other) => isAsStrict(other, rule));
    const binds = ({ lineage }: UnitRow): boolean => equals.some(({ unitId }) => !unitId || lineage.includes(unitId));
    const way = present.every(binds) ? units.find((unit) => !binds(unit)) : undefined;
    if (way) {
      demandUnlocked(
        tx,
        lockOf(rule),
        `put ${agent.name} in ${way.path}, out of reach of the rule ${describeRule(rule)}`,
      );
    }
  }
  await checkFixesKept(tx, agent, present, units);
  await checkInspectionsKept(tx, agent, present, units);
}

async function checkInspectionsKept(
  tx: Transaction,
  agent: AgentRow,
  present: readonly UnitRow[],
  units: readonly UnitRow[],
): Promise<void> {
  const { sql } = tx;
  const above = [...present, ...units].flatMap(({ lineage }) => lineage);
  const all = await sql<InspectionRow[]>`
    ${selectInspections(sql)} where ${ofOrgAnd(sql, above, [agent.id])} order by r.created_at, r.id`;
  const locked = all.filter((it) => !mayLoosen(tx, it));
  for (const inspection of locked.filter(({ unitId }) => unitId !== null)) {
    const equals = locked.filter((other) => inspectsAsMuch(other, inspection));
    const binds = ({ lineage }: UnitRow): boolean => equals.some(({ unitId }) => !unitId || lineage.includes(unitId));
    const way = present.every(binds) ? units.find((unit) => !binds(unit)) : undefined;
    if (!way) continue;
    const deed = `put ${agent.name} in ${way.path}, out of reach of the inspection "${describeInspection(inspection)}"`;
    demandUnlocked(tx, inspection, deed);
  }
}

async function checkFixesKept(
  tx: Transaction,
  agent: AgentRow,
  present: readonly UnitRow[],
  units: readonly UnitRow[],
): Promise<void> {
  const { sql } = tx;
  const above = [...present, ...units].flatMap(({ lineage }) => lineage);
  const overrides = await sql<OverrideRow[]>`
    ${selectOverrides(sql)} where r.fixed_arguments <> '' and ${ofOrgOr(sql, above)} order by r.created_at, r.id`;
  for (const ofTool of Map.groupBy(overrides, ({ serverId, tool }) => `${serverId} ${tool}`).values()) {
    const lockedIn = ({ lineage }: UnitRow): (Fix & { override: OverrideRow })[] =>
      fixesInForce([null, ...lineage].flatMap((id) => ofTool.filter(({ unitId }) => unitId === id))).filter(
        ({ override }) => !mayLoosen(tx, lockOfOverride(override)),
      );
    const before = present.flatMap(lockedIn);
    for (const { key, override } of before) {
      // The agent's teams may fix it differently, and any of those values is no gain.
      const values = before.filter((fix) => fix.key === key).map(({ value }) => value.text);
      const binds = (unit: UnitRow): boolean =>
        lockedIn(unit).some((fix) => fix.key === key && values.includes(fix.value.text));
      const way = present.every(binds) ? units.find((unit) => !binds(unit)) : undefined;
      if (!way) continue;
      const deed = `put ${agent.name} in ${way.path}, out of reach of the fixed argument ${printable(key)} of ${describeOverride(override)}`;
      demandUnlocked(tx, lockOfOverride(override), deed);
    }
  }
}

/** The locks on an agent's own rules, budgets, inspections and suspensions that the caller cannot loosen. */
async function locksAgainst(tx: Transaction, agent: AgentRow): Promise<Lock[]> {
  const { sql } = tx;
  const [rules, budgets, inspections, suspensions] = await Promise.all([
    sql<RuleRow[]>`${selectRules(sql)} where r.agent_id = ${agent.id}`,
    sql<BudgetRow[]>`${selectBudgets(sql)} where r.agent_id = ${agent.id}`,
    sql<InspectionRow[]>`${selectInspections(sql)} where r.agent_id = ${agent.id}`,
    suspensionsOver(sql, [agent.id]),
  ]);
  const stops = suspensions.flatMap(({ agentId, authority }) => (agentId ? { authority, imposedOn: null } : []));
  return [...rules.flatMap((rule) => lockOf(rule) ?? []), ...budgets, ...inspections, ...stops].filter(
    (lock) => !mayLoosen(tx, lock),
  );
}

/**
 * Refuses to rename an agent that is under a lock. People, org files and servers know an agent by its name, and an
 * unrestricted agent could then take that name.
 */
export async function checkRename(tx: Transaction, agent: AgentRow): Promise<void> {
  const [lock] = await locksAgainst(tx, agent);
  demandUnlocked(tx, lock, `rename ${agent.name}, which is suspended or has a locked rule, budget or inspection`);
}

/**
 * Reserves the name of a locked agent that is about to be offboarded. No lock stops offboarding, which only takes
 * access away.
 */
export async function reserveName(tx: Transaction, agent: AgentRow): Promise<void> {
  const needed = (await locksAgainst(tx, agent)).map(({ authority = [] }) => storedAuthority(authority));
  if (needed.length === 0 || agent.personal) return;
  const ids = needed.some(({ length }) => length === 0) ? [] : [...new Set(needed.flat())];
  await tx.sql`update agents set name_authority = ${ids}::uuid[] where id = ${agent.id}`;
}

/** Takes over the names that offboarded agents reserved, and throws unless the caller has the authority for that. */
export async function claimNames(tx: Transaction, names: string[]): Promise<void> {
  const { sql } = tx;
  const reserved = await sql<{ name: string; authority: Authority }[]>`
    update agents a set name_authority = null from agents former
    where former.id = a.id and a.name = any(${names}::text[]) and a.name_authority is not null
    returning a.name, ${selectAuthority(sql, sql`former.name_authority`)} as authority`;
  for (const { name, authority } of reserved) {
    demandAuthority(
      tx,
      authority,
      `reuse the name ${name}, whose agent was offboarded while suspended or with a locked rule, budget or inspection`,
    );
  }
}
