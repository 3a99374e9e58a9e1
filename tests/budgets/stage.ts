import { rawClient } from "../protocol/raw-client.ts";
import { ok, scriptedServer } from "../protocol/scripted-server.ts";

/** "ok", or the reason of a refusal in either of its forms. */
export function reasonIn({ result, error }) {
  return (error?.data ?? result._meta?.["teamgate/refusal"] ?? result._meta?.["teamgate/heldCall"])?.reason ?? "ok";
}

export const unitOf = (team) => ({ case: "unitId", value: team.unitId });

/** A team with one server, and ways to limit and to call it. */
export async function budgetedTeam(gateway, era = "modern", script = {}) {
  const server = await scriptedServer(era, { tools: { read: ok, write: ok }, ...script });
  const team = await gateway.team({ a: server });
  const { a } = team.servers;
  const { budgets } = gateway.system.admin;
  return {
    ...{ server, team, a },
    client: await rawClient(team.url, team.token, era, { capabilities: { elicitation: {} } }),
    limit: async (calls, more = {}) =>
      (await budgets.setBudget({ calls, windowSeconds: 3600, scope: unitOf(team), ...more })).budget,
    call: async (client, tool) => reasonIn(await client.call(a.tool(tool))),
  };
}

export function tally(reasons) {
  return Object.fromEntries(Object.entries(Object.groupBy(reasons, (it) => it)).map(([key, all]) => [key, all.length]));
}
