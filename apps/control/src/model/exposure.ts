// Loads what some agents can read and send, in all their units, and finds their paths.

import { type Agent, findPath, type PathStep, pathSteps, serverAccessOf, winningBinding } from "@teamgate/access";
import { inSlices } from "../kernel/slices.ts";
import type { Columns } from "../platform/database/columns.ts";
import type { Sql } from "../platform/database/database.ts";
import type { AgentRow } from "../store/agents/agents.ts";
import type { UnitRow } from "../store/units/units.ts";
import { isUndiscovered } from "./agent-catalogs.ts";
import { loadModel, type ModelServer, type StoredModel } from "./load-model.ts";
import { LevelKeys } from "./rule-content.ts";

interface PlacedStep extends PathStep {
  readonly unit: UnitRow;
  readonly serverName: string;
  readonly serverId: string;
}

export interface Exposed {
  readonly agent: AgentRow;
  readonly path: readonly [PlacedStep, PlacedStep, PlacedStep];
  /** Every outbound tool that no rule covers. */
  exits(): PlacedStep[];
}

/** As if nothing were suspended, since a suspension ends with no review. The result needs no transaction. */
export async function loadExposure(
  sql: Sql,
  agents: readonly AgentRow[],
): Promise<(agent: AgentRow) => Exposed | undefined> {
  if (agents.length === 0) return () => undefined;
  const [unitIds, agentIds] = [agents.flatMap((it) => it.unitIds), agents.map(({ id }) => id)];
  const model = await loadModel(sql, { unitIds, agentIds, resumed: true, bareRules: true });
  const offering = await sql<Columns<"catalog_contents", "digest">[]>`
    select digest from catalog_contents
    where server_id = any(${model.facts.servers.map(({ id }) => id)}::uuid[])
      and (prompts <> '{}' or position(${'\\"resources\\":'} in left(content, 2000)) > 0)`;
  return exposureFinder(model, new Set(offering.map(({ digest }) => digest)));
}

/** What a caller holds at one server. */
interface Reach {
  /** The first step of each label, reviewed and assumed. A path has no other. */
  readonly firsts: readonly PathStep[];
  readonly exits: readonly PathStep[];
}

interface Holding extends Reach {
  readonly unit: UnitRow;
  readonly server: ModelServer;
}

function reachOf(steps: readonly PathStep[]): Reach {
  const alike = Map.groupBy(steps, ({ label, assumed }) => (assumed ? label : `reviewed ${label}`));
  return {
    firsts: [...alike.values()].flatMap((group) => group.slice(0, 1)),
    exits: steps.filter(({ label }) => label === "outbound"),
  };
}

function pathThrough(holdings: readonly Holding[]): Omit<Exposed, "agent"> | undefined {
  const placed = (kind: keyof Reach): PlacedStep[] =>
    holdings.flatMap(({ [kind]: steps, unit, server }) =>
      steps.map(({ label, tool, assumed }) => ({
        label,
        tool,
        assumed,
        unit,
        serverId: server.id,
        serverName: server.name,
      })),
    );
  const path = findPath(placed("firsts"));
  return path && { path, exits: () => placed("exits") };
}

function exposureFinder(model: StoredModel, offering: ReadonlySet<string>): (agent: AgentRow) => Exposed | undefined {
  // Most agents have their team's access at most servers, and most teams their parent's.
  const reaches = new Map<string, Reach>();
  const ofUnits = new Map<string, Holding[]>();
  const ofUsualAgents = new Map<string, ReturnType<typeof pathThrough>>();
  const levelKeys = new LevelKeys();
  const { rules, credentials, catalogs } = model.facts;
  const ownFacts = Map.groupBy([...rules, ...credentials, ...catalogs], ({ agentId }) => agentId);

  const holdingOf = (server: ModelServer, unit: UnitRow, agent: Agent): Holding => {
    const access = serverAccessOf(model, server, unit.id, agent);
    const digest = access.identity && model.catalog(server, access.identity.credentialId, agent.id)?.digest;
    const listed = access.allowlist === "whole_server" || [...access.allowlist];
    const levels = levelKeys.of(access.levels);
    const undiscovered = isUndiscovered(model, access);
    const key = JSON.stringify([server.id, listed, levels, !access.identity, digest, undiscovered, [...access.shapes]]);
    // As in every review, an identity that is yet to be used is taken to see all that the server has shown.
    const terms = undiscovered ? { ...access, discovered: new Set(server.tools) } : access;
    const reach = kept(reaches, key, () => reachOf(pathSteps(terms, offering.has(digest ?? ""))));
    return { firsts: reach.firsts, exits: reach.exits, unit, server };
  };

  const usualIn = (unitId: string): Holding[] =>
    kept(ofUnits, unitId, () =>
      model
        .serversNear(unitId)
        .filter((server) => winningBinding(model, server, unitId))
        .sort((a, b) => a.name.localeCompare(b.name))
        .map((server) => holdingOf(server, model.unit(unitId), { id: "usual", unitIds: [unitId], allowlist: null })),
    );

  const ofParticular = (agent: AgentRow): ReturnType<typeof pathThrough> => {
    const own = new Set(ownFacts.get(agent.id)?.map(({ serverId }) => serverId));
    const differsAt = ({ id }: ModelServer): boolean => !!agent.allowlist || own.has(null) || own.has(id);
    const usual = agent.unitIds.flatMap(usualIn);
    return pathThrough(usual.map((it) => (differsAt(it.server) ? holdingOf(it.server, it.unit, agent) : it)));
  };

  return (agent) => {
    const found =
      agent.allowlist || ownFacts.has(agent.id)
        ? ofParticular(agent)
        : kept(ofUsualAgents, agent.unitIds.join(), () => pathThrough(agent.unitIds.flatMap(usualIn)));
    return found && { agent, path: found.path, exits: found.exits };
  };
}

function kept<Value>(known: Map<string, Value>, key: string, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

/** Those of the agents that hold all three kinds of tool with no rule between. */
export async function findExposed(sql: Sql, agents: readonly AgentRow[]): Promise<Exposed[]> {
  const exposureOf = await loadExposure(sql, agents);
  const found: Exposed[] = [];
  await inSlices(agents, undefined, (agent) => {
    const exposed = exposureOf(agent);
    if (exposed) found.push(exposed);
  });
  return found;
}
