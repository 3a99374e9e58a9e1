import { startGateway } from "../harness/gateway.ts";
import { startPeer, upstreamSecret } from "../harness/peers.ts";
import { figure, type Goal, printTable } from "../harness/report.ts";
import type { Pace } from "../harness/rounds.ts";
import { type Cost, costCells, costColumns, costOf, medianCosts } from "./control-cost.ts";

const [unitCount, serverCount, agentCount, departments] = [1000, 50, 20_000, 20];
const reference = "TEAMGATE_SECRET_BENCH";

const pathOf = (n: number): string => (n < departments ? `d${n}` : `d${n % departments}/t${n}`);

function recordOf<Value>(length: number, entry: (n: number) => [string, Value]): Record<string, Value> {
  return Object.fromEntries(Array.from({ length }, (_, n) => entry(n)));
}

/** Exports, plans and applies the file of a large org. */
export async function orgFile({ rounds }: Pace): Promise<Goal[]> {
  const [gateway, upstream] = await Promise.all([startGateway(), startPeer("upstream")]);
  const api = gateway.admin.orgFile;
  const proposalOf = (file: object): { orgJson: string } => ({ orgJson: JSON.stringify({ version: 1, ...file }) });
  async function plan(file: object, changes: number): Promise<string> {
    const { plan } = await api.planOrgFile({ proposal: proposalOf(file) });
    if (plan?.changes.length !== changes)
      throw new Error(`The plan has ${plan?.changes.length} of ${changes} changes.`);
    return plan.digest;
  }
  async function apply(file: object, changes: number): Promise<Cost> {
    const request = { proposal: proposalOf(file), planDigest: await plan(file, changes) };
    const secrets = [{ reference: `env:${reference}`, value: upstreamSecret }];
    return costOf(gateway, 1, () => api.applyOrgFile({ ...request, secrets }));
  }

  const binding = { status: "approved", credential: { env: reference } };
  const server = { url: upstream.url, auth: "bearer", status: "approved" };
  const creation = await apply({ units: recordOf(unitCount, (n) => [pathOf(n), {}]) }, unitCount);
  const servers = recordOf(serverCount, (n) => [
    `s${n}`,
    { ...server, bindings: { [`d${n % departments}`]: binding } },
  ]);
  await apply({ servers }, 3 * serverCount);
  await gateway.sql`
    with added as (
      insert into agents (org_id, name)
      select org_id, 'a' || n || ' ' || id from units, generate_series(1, ${agentCount / unitCount}::int) n
      returning org_id, id, name
    )
    insert into agent_units (org_id, agent_id, unit_id, position) select org_id, id, right(name, 36)::uuid, 1 from added`;
  await gateway.sql`analyze`;

  const whole = JSON.parse((await api.getOrgFile({})).orgJson);
  const rules = [{ server: "s0", tool: "*", action: "require_approval" }];
  const assertions = Object.keys(servers).map((name) => ({ server: name, tool: "*", verdict: ["allow", "deny"] }));
  const jobs: Record<string, () => Promise<unknown>> = {
    Export: () => api.getOrgFile({}),
    "Plan, no change": () => plan(whole, 0),
    "Plan, one rule for 1,000 agents": () => plan({ ...whole, rules }, 1),
    "Plan, 10 assertions about everyone": () => plan({ ...whole, assertions: assertions.slice(0, 10) }, 0),
  };
  const turns = Object.values(jobs).map((job) => () => costOf(gateway, 1, job));
  const costs = [...(await medianCosts(rounds, turns)), await apply({ ...whole, rules }, 1), creation];
  const names = [...Object.keys(jobs), "Apply that rule", `Apply ${figure(unitCount)} new units`];
  printTable(
    `The file of an org with ${figure(unitCount)} units, ${serverCount} servers and ${figure(agentCount)} agents`,
    [["", ...costColumns], ...costs.map((cost, n) => [names[n] ?? "", ...costCells(cost)])],
  );
  await Promise.all([gateway.stop(), upstream.stop()]);
  return [];
}
