import { deepStrictEqual as same } from "node:assert";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { decideContent, decideTool, Model, serverAccessOf } from "../src/index.ts";
import { randomOrg, toolNames } from "./random-org.ts";

function suspensionsIn({ units, agents, servers }) {
  const ofOrg = { id: "stop", agentId: null, unitId: null, serverId: null, tool: null };
  const targets = [
    {},
    ...agents.map(({ id }) => ({ agentId: id })),
    ...units.map(({ id }) => ({ unitId: id })),
    ...servers.flatMap(({ id }) => [null, ...toolNames].map((tool) => ({ serverId: id, tool }))),
  ];
  return fc.subarray(
    targets.map((target) => ({ ...ofOrg, ...target })),
    { maxLength: 3 },
  );
}

test("a suspension denies all that it covers, and changes no other verdict", async () => {
  let stopped = 0;
  const holds = ([org, suspensions]) => {
    const [before, after] = [new Model(org), new Model({ ...org, suspensions })];
    const above = (id) => (id ? [id, ...above(org.units.find((unit) => unit.id === id).parentId)] : []);
    const callers = org.agents.flatMap((agent) => agent.unitIds.map((unitId) => ({ agent, unitId })));
    for (const { agent, unitId } of callers) {
      for (const [server, tool] of org.servers.flatMap((it) => [undefined, ...toolNames].map((name) => [it, name]))) {
        const decide = (model) => {
          const standing = serverAccessOf(model, server, unitId, agent);
          return tool ? decideTool(standing, tool) : decideContent(standing);
        };
        const covered = suspensions.some((it) => {
          if (it.agentId) return it.agentId === agent.id;
          if (it.unitId) return above(unitId).includes(it.unitId);
          return !it.serverId || (it.serverId === server.id && (!it.tool || it.tool === tool));
        });
        const stops = covered && decide(before).verdict !== "deny";
        same(decide(after), stops ? { verdict: "deny", reason: "suspended" } : decide(before));
        if (stops) stopped++;
      }
    }
  };
  const cases = randomOrg.chain((org) => fc.tuple(fc.constant(org), suspensionsIn(org)));
  await fc.assert(fc.property(cases, holds), { seed: 3, numRuns: 200 });
  expect(stopped).toBeGreaterThan(50);
});
