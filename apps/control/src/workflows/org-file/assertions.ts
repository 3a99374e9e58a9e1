import { create } from "@bufbuild/protobuf";
import { type Action, matchesPattern, serverAccessOf } from "@teamgate/access";
import { type AssertionResult, AssertionResultSchema, AssertionViolationSchema } from "@teamgate/api";
import type { AssertionSpec, Path } from "@teamgate/org-file";
import { verdicts } from "../../kernel/convert.ts";
import { inSlices } from "../../kernel/slices.ts";
import { loadModel, particularAgents, type StoredModel } from "../../model/load-model.ts";
import type { Columns } from "../../platform/database/columns.ts";
import type { AgentRow } from "../../store/agents/agents.ts";
import { adminsAndAuditors, canRead, managersOf, readsEverything } from "../../store/roles/roles.ts";
import type { UnitRow } from "../../store/units/units.ts";
import type { Draft } from "./draft.ts";
import { leniency, type Outcome, possibleOutcomes } from "./outcomes.ts";
import { problem } from "./problems.ts";
import type { Stored } from "./stored.ts";

const violationsShown = 10;

/** Someone who calls as a unit. Without an agent, it is any that joins the unit with nothing of its own. */
interface Caller {
  readonly unit: UnitRow;
  readonly agent: AgentRow | undefined;
  /** It may get less than the assertion accepts, but not more. */
  readonly atMost: boolean;
}

/** Judges the file's assertions in the state that the draft has brought about. */
export async function judgeAssertions(draft: Draft, after: Stored): Promise<AssertionResult[]> {
  const { assertions = [] } = draft.file;
  if (assertions.length === 0) return [];
  const { sql } = draft.tx;
  const serverIds = assertions.map((it, index) => draft.idOf("server", it.server, ["assertions", index, "server"]));
  const agentIds = (await sql<Columns<"agents", "id">[]>`${particularAgents(sql, serverIds)}`).map(({ id }) => id);
  const model = await loadModel(sql, { unitIds: after.units.map(({ id }) => id), serverIds, agentIds, resumed: true });
  const particularIds = new Set(agentIds);
  const results: AssertionResult[] = [];
  for (const [index, spec] of assertions.entries()) {
    await draft.limits.checkTime();
    // The database ends a transaction that is idle for long.
    await sql`select`;
    const at = ["assertions", index];
    const serverId = serverIds[index] ?? "";
    const tools = toolsOf(spec, [...model.server(serverId).tools, ...(draft.reset.get(serverId) ?? [])], at);
    const callers = await callersOf(draft, after, spec, at);
    const outcomesOf = outcomeFinder(model, serverId, tools, particularIds);
    results.push(await judge(spec, callers, tools, outcomesOf, draft.deps.stopping));
  }
  return results;
}

function toolsOf(spec: AssertionSpec, known: readonly string[], at: Path): string[] {
  const { tool: pattern, except = [] } = spec;
  const tools = [...new Set(spec.undiscovered ? [pattern] : known)].filter(
    (tool) => matchesPattern(pattern, tool) && !except.some((it) => matchesPattern(it, tool)),
  );
  if (tools.length > 0) return tools;
  const cause = known.length > 0 ? "Check the spelling, without the server's prefix" : "The server has shown none yet";
  throw problem(
    [...at, "tool"],
    `It matches no tool of the server, so it would assert nothing. ${cause}. For a tool that is still to come, give its exact name and undiscovered: true.`,
  );
}

async function callersOf(draft: Draft, after: Stored, spec: AssertionSpec, at: Path): Promise<Caller[]> {
  const { tx } = draft;
  const { unitId, agentId } = draft.scopeOf(spec, at);
  const units = new Map(after.units.map((unit) => [unit.id, unit]));
  const spared = new Set(draft.idsOf("unit", spec.except_units ?? [], [...at, "except_units"]));
  const excused = new Set(draft.idsOf("agent", spec.except_agents ?? [], [...at, "except_agents"]));
  const counts = (unit: UnitRow): boolean => !unit.lineage.some((id) => spared.has(id));
  const inScope = (unit: UnitRow): boolean => counts(unit) && (!unitId || unit.lineage.includes(unitId));

  const callers = after.agents.flatMap((agent): Caller[] => {
    if (excused.has(agent.id) || (agentId && agent.id !== agentId)) return [];
    const own = agent.unitIds.flatMap((id) => units.get(id) ?? []).filter(counts);
    // The same key works in the agent's other units, so what it may do there counts against it too.
    return own.some(inScope) ? own.map((unit) => ({ unit, agent, atMost: !inScope(unit) })) : [];
  });
  const peopled = new Set(callers.map(({ unit }) => unit.id));
  const teams = agentId ? [] : after.units.filter(inScope);
  const all = teams.map((unit): Caller => ({ unit, agent: undefined, atMost: peopled.has(unit.id) })).concat(callers);

  await draft.about(at, () => {
    if (readsEverything(tx)) return;
    const root = units.get(unitId ?? "");
    if (root) managersOf(tx, root);
    if (!(root || agentId) || all.some(({ unit }) => !canRead(tx, unit))) adminsAndAuditors(tx);
  });
  if (all.length === 0) throw problem(at, "It speaks of no unit and no agent, so it would assert nothing.");
  return all;
}

/**
 * Returns a function for a caller's outcomes. It is cached for callers with the same access, so a large org takes few
 * decisions.
 */
function outcomeFinder(
  model: StoredModel,
  serverId: string,
  tools: readonly string[],
  particularIds: ReadonlySet<string>,
): (caller: Caller) => Outcome[][] {
  const server = model.server(serverId);
  const [byCaller, byAccess] = [new Map<string, Outcome[][]>(), new Map<string, Outcome[][]>()];
  return ({ unit, agent }) => {
    const listed = agent?.allowlist?.filter((entry) => entry.serverId === serverId).map(({ tool }) => tool);
    const own = JSON.stringify([listed, agent && particularIds.has(agent.id) && agent.id]);
    return remembered(byCaller, unit.id + own, () => {
      const access = serverAccessOf(model, server, unit.id, agent);
      const rules = access.levels.map((it) => [it.lender, it.rules.map(({ id }) => id)]);
      const key = JSON.stringify([own, access.binding?.id, rules]);
      return remembered(byAccess, key, () => possibleOutcomes(model, access, tools));
    });
  };
}

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

async function judge(
  spec: AssertionSpec,
  callers: readonly Caller[],
  tools: readonly string[],
  outcomesOf: (caller: Caller) => Outcome[][],
  signal: AbortSignal,
): Promise<AssertionResult> {
  const accepted: readonly Action[] = [spec.verdict].flat();
  const most = Math.max(...accepted.map((verdict) => leniency[verdict]));
  const breaches = (outcomes: Outcome[][], atMost: boolean): (Outcome & { tool: string })[] =>
    tools.flatMap((tool, index) => {
      const wrong = outcomes[index]?.find(({ verdict }) =>
        atMost ? leniency[verdict] > most : !accepted.includes(verdict),
      );
      return wrong ? [{ ...wrong, tool }] : [];
    });
  const [loose, strict] = [
    new Map<Outcome[][], ReturnType<typeof breaches>>(),
    new Map<Outcome[][], ReturnType<typeof breaches>>(),
  ];
  const result = create(AssertionResultSchema, { title: spec.name ?? titleOf(spec, accepted) });
  await inSlices(callers, signal, (caller) => {
    const { unit, agent, atMost } = caller;
    const outcomes = outcomesOf(caller);
    const found = remembered(atMost ? loose : strict, outcomes, () => breaches(outcomes, atMost));
    result.violationCount = Math.min(result.violationCount + found.length, 2 ** 31 - 1);
    for (const { tool, verdict, reason } of found.slice(0, violationsShown - result.violations.length)) {
      const who = { unitPath: unit.path, agentName: agent?.name };
      const what = { tool, verdict: verdicts.value(verdict), reason: verdict === "deny" ? reason : "" };
      result.violations.push(create(AssertionViolationSchema, { ...who, ...what }));
    }
  });
  return result;
}

function titleOf({ unit, agent, server, tool }: AssertionSpec, accepted: readonly Action[]): string {
  return `${unit ?? agent ?? "everyone"} gets ${accepted.join(" or ")} for ${tool} on ${server}`;
}
