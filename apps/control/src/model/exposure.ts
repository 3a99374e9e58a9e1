// Loads what some agents can read and send, in all their units, and finds their paths.

import { findPath, type PathStep, pathSteps, serverAccessOf, winningBinding } from "@teamgate/access";
import type { Columns } from "../platform/database/columns.ts";
import type { Sql } from "../platform/database/database.ts";
import type { AgentRow } from "../store/agents/agents.ts";
import type { UnitRow } from "../store/units/units.ts";
import { isUndiscovered } from "./agent-catalogs.ts";
import { loadModel, type StoredModel } from "./load-model.ts";

interface PlacedStep extends PathStep {
  readonly unit: UnitRow;
  readonly serverName: string;
  readonly serverId: string;
}

export interface Exposed {
  readonly agent: AgentRow;
  readonly path: readonly [PlacedStep, PlacedStep, PlacedStep];
  /** Every outbound tool that no rule covers. */
  readonly exits: readonly PlacedStep[];
}

/** As if nothing were suspended, since a suspension ends with no review. The result needs no transaction. */
export async function loadExposure(
  sql: Sql,
  agents: readonly AgentRow[],
): Promise<(agent: AgentRow) => Exposed | undefined> {
  if (agents.length === 0) return () => undefined;
  const [unitIds, agentIds] = [agents.flatMap((it) => it.unitIds), agents.map(({ id }) => id)];
  const model = await loadModel(sql, { unitIds, agentIds, resumed: true });
  const offering = await sql<Columns<"catalog_contents", "digest">[]>`
    select digest from catalog_contents
    where server_id = any(${model.facts.servers.map(({ id }) => id)}::uuid[])
      and (prompts <> '{}' or position(${'\\"resources\\":'} in left(content, 2000)) > 0)`;
  return exposureFinder(model, new Set(offering.map(({ digest }) => digest)));
}

function exposureFinder(model: StoredModel, offering: ReadonlySet<string>): (agent: AgentRow) => Exposed | undefined {
  // Most agents have their team's access, and most teams their parent's.
  const known = new Map<string, PathStep[]>();
  const ofUnits = new Map<string, PlacedStep[]>();
  const { rules, credentials, catalogs } = model.facts;
  const particular = new Set([...rules, ...credentials, ...catalogs].map(({ agentId }) => agentId));

  const stepsIn = (unitId: string, agent: AgentRow): PlacedStep[] =>
    model
      .serversNear(unitId)
      .filter((server) => winningBinding(model, server, unitId))
      .sort((a, b) => a.name.localeCompare(b.name))
      .flatMap((server) => {
        const access = serverAccessOf(model, server, unitId, agent);
        const digest = access.identity && model.catalog(server, access.identity.credentialId, agent.id)?.digest;
        const listed = access.allowlist === "whole_server" || [...access.allowlist];
        const ruleIds = access.levels.map((it) => [it.lender, it.rules.map(({ id }) => id)]);
        const key = JSON.stringify([server.id, listed, ruleIds, !access.identity, digest, [...access.shapes]]);
        // As in every review, an identity that is yet to be used is taken to see all that the server has shown.
        const terms = isUndiscovered(model, access) ? { ...access, discovered: new Set(server.tools) } : access;
        const steps = known.get(key) ?? pathSteps(terms, offering.has(digest ?? ""));
        known.set(key, steps);
        return steps.map((step) => ({
          ...step,
          unit: model.unit(unitId),
          serverId: server.id,
          serverName: server.name,
        }));
      });

  return (agent) => {
    const steps = agent.unitIds.flatMap((unitId) => {
      if (agent.allowlist || particular.has(agent.id)) return stepsIn(unitId, agent);
      const usual = ofUnits.get(unitId) ?? stepsIn(unitId, agent);
      ofUnits.set(unitId, usual);
      return usual;
    });
    const path = findPath(steps);
    return path && { agent, path, exits: steps.filter(({ label }) => label === "outbound") };
  };
}

/** Those of the agents that hold all three kinds of tool with no rule between. */
export async function findExposed(sql: Sql, agents: readonly AgentRow[]): Promise<Exposed[]> {
  const exposureOf = await loadExposure(sql, agents);
  return agents.flatMap((agent) => exposureOf(agent) ?? []);
}
