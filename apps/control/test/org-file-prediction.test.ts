// What a plan says of access, against the matrix before and after it is applied. The matrix shares the decision
// function with the plan, but none of its scoping, grouping or comparing.
import { actingUnit, Model, reachesAgent, withinLimit } from "@teamgate/access";
import { AccessLevel, AccessLevelSchema, Verdict } from "@teamgate/api";
import { startUpstream } from "@teamgate/testkit";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { randomOrg, toolNames } from "../../../packages/access/test/random-org.ts";
import { startPlane } from "./harness.ts";
import { apply, exported, plan } from "./org-files.ts";

let plane;
let upstream;
beforeAll(async () => {
  [plane, upstream] = await Promise.all([startPlane(), startUpstream({ era: "modern", tools: toolNames })]);
});
afterAll(() => Promise.all([plane.close(), upstream.close()]));

const credential = { env: "TEAMGATE_SECRET_ANY" };
const levelName = (level) => AccessLevelSchema.value[level].localName;
const entries = (rows, entry) => Object.fromEntries(rows.map(entry));
/** Units move and agents are renamed, so they are known by `u3` and `a1`. */
const stem = (name) => /[^/]*$/.exec(name)[0].split(" ")[0];

/** Its fallback credentials have every tool discovered from the start, so that a plan can name them all. */
const serverOf = (id) => ({
  url: upstream.url,
  ...(id === "s0" ? { auth: "none" } : { auth: "bearer", bindings: { anchor: { credential } } }),
});

/** The random org as a file, without what the API would refuse. */
function fileOf(facts, round, former) {
  const servers = facts.servers.map((it) => ({ ...it, status: it.status === "approved" ? it.status : "revoked" }));
  const everything = new Model({ ...facts, servers });
  const bindings = facts.bindings.filter((it) => withinLimit(everything, everything.server(it.serverId), it.unitId));
  const model = new Model({ ...facts, servers, bindings });
  const path = (id) => model.lineage(id).toReversed().join("/");
  const name = (id) => `${id} ${round >> 2}`;
  const renamed = (section, id) => ({ renamed_from: Object.keys(former[section]).find((it) => stem(it) === id) });
  const has = (serverId, bindingId, agentId) =>
    serverId !== "s0" &&
    facts.credentials.some((it) => it.serverId === serverId && it.bindingId === bindingId && it.agentId === agentId);
  const everywhere = facts.units.map(({ id }) => id);
  const agents = facts.agents.filter((_, n) => (round + n) % 7 !== 0);
  return {
    units: { anchor: {}, ...entries(facts.units, ({ id }) => [path(id), renamed("units", id)]) },
    servers: entries(servers, ({ id, status, transport, limitUnitIds }) => [
      id,
      {
        ...serverOf(id),
        status,
        transport,
        limit: (limitUnitIds ?? (status === "revoked" ? everywhere : undefined))?.map(path),
        fallback_credential: has(id, null, null) ? credential : undefined,
        bindings: {
          ...serverOf(id).bindings,
          ...entries(
            bindings.filter((it) => it.serverId === id),
            (it) => [
              path(it.unitId),
              {
                visibility: it.visibility,
                credential_mode: it.credentialMode,
                require_per_agent: it.requirePerAgent,
                status: it.status === "approved" ? "approved" : "revoked",
                credential: has(id, it.id, null) ? credential : undefined,
              },
            ],
          ),
        },
      },
    ]),
    agents: entries(agents, (agent) => {
      const listed = agent.allowlist?.filter(({ serverId }) => actingUnit(model, model.server(serverId), agent));
      const held = servers.filter((it) => has(it.id, null, agent.id) && reachesAgent(model, it, agent));
      const allowlist =
        listed &&
        entries([...Map.groupBy(listed, ({ serverId }) => serverId)], ([id, own]) => [
          id,
          own.some(({ tool }) => tool === null) ? "all" : own.map(({ tool }) => tool),
        ]);
      const credentials = entries(held, ({ id }) => [id, credential]);
      return [
        name(agent.id),
        { ...renamed("agents", agent.id), units: agent.unitIds.map(path), allowlist, credentials },
      ];
    }),
    rules: facts.rules
      .filter(({ agentId }) => !agentId || agents.some(({ id }) => id === agentId))
      .slice(0, 10)
      .map(({ serverId, unitId, agentId, pattern, except, action }, n) => ({
        server: n === 0 ? "*" : serverId,
        tool: pattern,
        except,
        action,
        unit: unitId ? path(unitId) : undefined,
        agent: agentId ? name(agentId) : undefined,
        condition: n === 1 && action !== "allow" ? "args.amount > 5" : undefined,
        enforced: n === 2 && action === "require_approval",
      })),
  };
}

/** A small change, which is the kind that a plan may scope too narrowly. */
function nudged(file, round) {
  const next = structuredClone(file);
  const bindings = (id) =>
    Object.entries(next.servers[id].bindings).flatMap(([path, it]) => (path === "anchor" ? [] : it));
  if (round % 3 === 0) next.rules = next.rules.filter((_, n) => n % 2);
  if (round % 3 === 1)
    for (const it of bindings("s0")) it.visibility = it.visibility === "private" ? "shared_siblings" : "private";
  if (round % 3 !== 2) return next;
  for (const id of ["s1", "s2"]) {
    next.servers[id].fallback_credential = credential;
    for (const it of bindings(id)) {
      Object.assign(it, {
        credential: it.credential ? undefined : credential,
        credential_mode: "team_shared",
        require_per_agent: false,
      });
    }
  }
  return next;
}

/** By `unit agent server tool`, for all that is not denied. The agent `*` is one with nothing of its own. */
async function measure(org) {
  const [{ units }, { agents }] = await Promise.all([org.orgs.listUnits({}), org.agents.listAgents({})]);
  const cells = new Map();
  const callers = units.flatMap((unit) =>
    [{ name: "*" }, ...agents.filter(({ unitIds }) => unitIds.includes(unit.id))].map((agent) => [unit, agent]),
  );
  const read = async ([unit, agent]) => {
    const page = await org.entitlements.getTeamEntitlementMatrix({
      unitId: unit.id,
      agentId: agent.id,
      pageSize: 1000,
    });
    for (const { serverName, tool, verdict, conditions, identityRung } of page.entries) {
      if (verdict === Verdict.DENY) continue;
      const level = verdict !== Verdict.ALLOW ? "HELD" : conditions.length > 0 ? "CONDITIONAL" : "ALLOWED";
      cells.set(`${unit.name} ${stem(agent.name)} ${serverName} ${tool}`, { level, rung: identityRung });
    }
  };
  await Promise.all(callers.map(read));
  return cells;
}

function realDifference(before, after) {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((cell) => {
    const [from, to] = [before, after].map((cells) => cells.get(cell)?.level ?? "DENIED");
    return from === to ? [] : [`${cell}: ${from} ${to}`];
  });
}

const placesOf = ({ unitPath, agentNames, wholeTeam, serverName }) =>
  [...agentNames, ...(wholeTeam ? ["*"] : [])].map((agent) => `${stem(unitPath)} ${stem(agent)} ${serverName}`);

function predictedDifference({ changes }) {
  return changes.flatMap((change) =>
    change.transitions
      .filter(({ before, after }) => before !== after)
      .flatMap(({ before, after, tools }) =>
        placesOf(change).flatMap((place) =>
          tools.map((it) => `${place} ${it}: ${levelName(before)} ${levelName(after)}`),
        ),
      ),
  );
}

test("the gains and losses that a plan predicts are those that applying it brings", async () => {
  const org = await plane.newOrg();
  const servers = entries(["s0", "s1", "s2"], (id) => [id, { ...serverOf(id), status: "approved" }]);
  let file = { units: { anchor: {} }, agents: {}, servers };
  await apply(org, file);
  let cells = await measure(org);
  const seen = { gains: 0, losses: 0, rungs: 0 };

  const orgs = await fc.sample(randomOrg, {
    seed: Number(process.env.SEED ?? 9),
    numRuns: Number(process.env.RUNS ?? 6),
  });
  for (const [round, facts] of orgs.entries()) {
    const whole = fileOf(facts, round, file);
    for (const next of [whole, nudged(whole, round)]) {
      const planned = await plan(org, next, { prune: true });
      await apply(org, next, { prune: true }, planned);
      const now = await measure(org);
      const real = realDifference(cells, now).sort();
      expect(predictedDifference(planned.impact).sort(), `round ${round}`).toEqual(real);

      const gains = real.filter((it) => AccessLevel[it.split(" ").at(-1)] > AccessLevel[it.split(" ").at(-2)]);
      if (gains.length > 0) expect(planned.impact.widens).toBe(true);
      const announced = planned.impact.changes.flatMap((change) =>
        placesOf(change).map((place) => `${place} ${change.rungBefore} ${change.rungAfter}`),
      );
      for (const [cell, { rung }] of now) {
        const former = cells.get(cell)?.rung ?? rung;
        if (former === rung) continue;
        expect(announced).toContain(`${cell.replace(/ \S+$/, "")} ${former} ${rung}`);
        seen.rungs++;
      }
      seen.gains += gains.length;
      seen.losses += real.length - gains.length;
      [file, cells] = [next, now];
    }
    for (const again of [file, await exported(org)])
      expect((await plan(org, again, { prune: true })).changes).toEqual([]);
  }
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(0);
}, 600_000);
