import { Model, type Route } from "@teamgate/access";
import type { Route as NamedRoute } from "@teamgate/api";
import type { Stamp } from "../../kernel/revisions.ts";
import { loadModel } from "../../model/load-model.ts";
import { findRoute } from "../../model/load-route.ts";
import type { Sql } from "../../platform/database/database.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import { type RuleRow, selectRuleFacts } from "../../store/rules/rules.ts";
import { rowsOver } from "../../store/scopes/scoped-rows.ts";
import { CompiledRoute, OrgPart } from "./compiled-route.ts";

/** A route, and the units in which its callers may act. */
export interface Cohort {
  readonly named: NamedRoute;
  readonly unitIds: readonly string[];
}

export interface Entry {
  readonly unitIds: Cohort["unitIds"];
  readonly compiled: CompiledRoute;
  /** No change up to this revision has touched it. */
  checked: bigint;
}

/** Routes that were loaded together. They share memory, so they are evicted together. */
export interface Load {
  readonly part: OrgPart;
  readonly revision: bigint;
  readonly entries: Map<string, Entry>;
}

/** Loads teams' routes, or the cohorts of one other route. */
export async function loadCohorts(
  sql: Sql,
  stamp: Stamp,
  cohorts: readonly (readonly [key: string, Cohort])[],
  unreadable: ReadonlySet<string>,
): Promise<Load> {
  const named = cohorts[0]?.[1].named as NamedRoute;
  const first = await findRoute(sql, named);
  const serverIds = first.kind === "team" ? undefined : first.serverIds;
  const unitIds = cohorts.flatMap(([, cohort]) => cohort.unitIds);
  const [org, model] = await Promise.all([getOrg(sql), loadModel(sql, { unitIds, serverIds, forViews: true })]);
  const part = new OrgPart(stamp.epoch, org, model, unreadable);
  const units = new Set(model.facts.units.map(({ id }) => id));
  const entries = new Map<string, Entry>();
  for (const [key, { named, unitIds }] of cohorts) {
    const route: Route = first.kind === "team" ? { kind: "team", unitId: named.id } : first;
    const exists =
      route.kind === "team" ? units.has(named.id) : route.kind === "group" || model.facts.servers.length > 0;
    if (exists)
      entries.set(key, { unitIds, compiled: new CompiledRoute(part, route, unitIds), checked: stamp.revision });
  }
  return { part, revision: stamp.revision, entries };
}

/** Compiles routes again for which nothing has changed but the org's guardrails for all servers. Only those are read. */
export async function withPresentOrgRules(sql: Sql, stamp: Stamp, { part, entries }: Load): Promise<Load> {
  const nothingElse = { serverIds: [], unitIds: [], agentIds: [] };
  const present = await sql<RuleRow[]>`${selectRuleFacts(sql, rowsOver(sql, "rules", nothingElse))}`;
  const { facts } = part.model;
  const rules = facts.rules.filter(({ serverId, unitId, agentId }) => serverId || unitId || agentId).concat(present);
  const renewed = new OrgPart(stamp.epoch, part.org, new Model({ ...facts, rules }), part.unreadable);
  const compiledAgain = entries
    .entries()
    .map(([key, { compiled, unitIds }]): [string, Entry] => [
      key,
      { unitIds, compiled: new CompiledRoute(renewed, compiled.route, unitIds), checked: stamp.revision },
    ]);
  return { part: renewed, revision: stamp.revision, entries: new Map(compiledAgain) };
}
