import { randomUUID } from "node:crypto";
import { bindServer } from "@teamgate/testkit";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rawClient, reasonIn } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";
import { ALLOW, DENY, flowRule, OUTBOUND, PRIVATE, REQUIRE_APPROVAL, startFleet, UNTRUSTED } from "./stage.ts";

const { system, admin, second } = await startFleet();
const allLabels = [PRIVATE, UNTRUSTED, OUTBOUND];
const names = ["a", "b", "c"];
const index = (length: number) => fc.nat(length - 1);
const often = (value, other) => fc.oneof({ arbitrary: value, weight: 3 }, { arbitrary: other, weight: 1 });

/** A parent and two teams below it. Each team has a server, and the agent is in one team or both. */
const orgs = fc.record({
  labels: fc.array(often(fc.subarray(allLabels, { maxLength: 2 }), fc.constant(undefined)), {
    minLength: 6,
    maxLength: 6,
  }),
  teams: fc.shuffledSubarray([0, 1], { minLength: 1 }),
  ruleAt: fc.constantFrom("nowhere", "parent", "agent", 0, 1),
  action: fc.constantFrom(DENY, REQUIRE_APPROVAL),
  plain: fc.record({ team: index(2), tool: index(3), action: fc.constantFrom(ALLOW, DENY, REQUIRE_APPROVAL) }),
  // The calls of one round race.
  rounds: fc.array(
    fc.array(fc.record({ edge: index(2), team: index(2), tool: index(3), direct: fc.boolean() }), {
      minLength: 1,
      maxLength: 3,
    }),
    { minLength: 3, maxLength: 6 },
  ),
});

test("no outbound call runs after both marks under a rule, and exposure says where one can", async () => {
  const upstream = await scriptedServer("modern", { tools: { a: ok, b: ok, c: ok } });
  const seen = { stopped: 0, exposed: 0, safe: 0 };
  let run = 0;

  async function check({ labels, teams, ruleAt, action, plain, rounds }) {
    const parentId = (await admin.orgs.createUnit({ name: `org-${++run}` })).unit.id;
    const places = [];
    for (const team of [0, 1]) {
      const [unitId, name] = [(await admin.orgs.createUnit({ name: `t${team}`, parentId })).unit.id, `s${run}-${team}`];
      const { serverId } = await bindServer(admin, { name, url: upstream.url, unitId });
      for (const [at, tool] of names.entries()) {
        if (labels[3 * team + at]) await admin.labels.setToolLabels({ serverId, tool, labels: labels[3 * team + at] });
      }
      places.push({ unitId, serverId, name });
    }
    const { agent, apiKey } = await admin.agents.registerAgent({
      name: `agent-${run}`,
      unitIds: teams.map((it) => places[it].unitId),
    });
    const ofAgent = { case: "agentId", value: agent.id };
    await admin.policies.setToolPolicy({
      serverId: places[plain.team].serverId,
      tool: names[plain.tool],
      action: plain.action,
      scope: ofAgent,
    });
    const scope = ruleAt === "agent" ? ofAgent : { case: "unitId", value: places[ruleAt]?.unitId ?? parentId };
    if (ruleAt !== "nowhere") await admin.policies.setToolPolicy({ ...flowRule, action, scope });
    const covered = ruleAt === "agent" || ruleAt === "parent" || teams.includes(ruleAt);

    const read = new Set();
    let leaked = false;
    async function call({ edge, team: wanted, tool, direct }, alone: boolean) {
      const team = teams.includes(wanted) ? wanted : teams[0];
      const { unitId, serverId, name } = places[team];
      const own = labels[3 * team + tool] ?? allLabels;
      const url = `${[system, second][edge].edgeUrl}/mcp/${direct ? serverId : `team/${unitId}`}`;
      const client = await rawClient(url, apiKey, "modern");
      const [marker, armed] = [randomUUID(), read.has(PRIVATE) && read.has(UNTRUSTED) && own.includes(OUTBOUND)];
      const reason = reasonIn(
        await client.call(direct ? names[tool] : `${name}__${names[tool]}`, { arguments: { marker } }),
      );
      const ran = upstream.got("tools/call").some(({ body }) => body.includes(marker));
      expect(ran).toBe(reason === "ok");
      const isBarred = plain.team === team && plain.tool === tool && plain.action !== ALLOW;
      if (isBarred || (armed && covered)) expect(ran).toBe(false);
      else if (alone || !covered) expect(reason).toBe("ok");
      if (armed && covered && !isBarred) seen.stopped++;
      leaked ||= armed && ran;
      if (ran) for (const label of own) read.add(label);
      // Exposure counts a read that needs approval.
      else if (isBarred && plain.action === REQUIRE_APPROVAL && !covered) for (const label of own) read.add(label);
    }
    for (const round of rounds) await Promise.all(round.map((it) => call(it, round.length === 1)));
    // Twice through every tool finds any path that there is.
    const everyTool = teams.flatMap((team) => names.map((_, tool) => ({ edge: tool % 2, team, tool, direct: false })));
    for (const it of [...everyTool, ...everyTool]) await call(it, true);
    const { exposures } = await admin.flows.listExposures({ unitId: parentId });
    expect(exposures.length > 0).toBe(leaked);
    seen[leaked ? "exposed" : "safe"]++;
  }

  await fc.assert(fc.asyncProperty(orgs, check), { seed: 7, numRuns: 14, endOnFailure: true });
  expect(Object.values(seen)).not.toContain(0);
}, 180_000);
