import { PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { bindServer, type Era, eras } from "@teamgate/testkit";
import { type System, startSystem } from "@teamgate/testkit/system";
import { afterAll } from "vitest";
import { rawClient } from "./raw-client.ts";

export const pairs = eras.flatMap((client) => eras.map((upstream) => ({ client, upstream })));
export const secret = "canary-upstream-secret";

let count = 0;

/** One system for a whole test file. */
export function startGateway(...args: string[]) {
  return startGatewayIn({}, ...args);
}

export async function startGatewayIn(env: Record<string, string>, ...args: string[]) {
  const system = await startSystem({ args, env });
  afterAll(system.stop);
  return {
    system,
    team: (upstreams: Record<string, { url: string }>) => createTeam(system, upstreams),
    /** A new team that has this server as `a`, and a client of its agent at the team's URL. */
    async connect<Server extends { url: string }>(era: Era, server: Server, options?: Parameters<typeof rawClient>[3]) {
      const team = await createTeam(system, { a: server });
      return { server, team, a: team.servers.a, client: await rawClient(team.url, team.token, era, options) };
    },
  };
}

/** A new team with one agent. Each upstream is approved for it, under a name that starts with its key. */
async function createTeam({ admin, edgeUrl }: System, upstreams: Record<string, { url: string }>) {
  const unitId = (await admin.orgs.createUnit({ name: `team-${++count}` })).unit.id;

  async function addAgent(allowlist?) {
    const { agent, apiKey, key } = await admin.agents.registerAgent({
      name: `agent-${++count}`,
      unitIds: [unitId],
      allowlist,
    });
    return { agentId: agent.id, token: apiKey, keyId: key.id };
  }

  async function addServer(key: string, { url }: { url: string }) {
    const name = `${key}-${++count}`;
    const { serverId, bindingId, setSecret } = await bindServer(admin, { name, url, unitId, secret });
    return {
      name,
      serverId,
      bindingId,
      setSecret,
      url: edgeUrl + routePath(RouteKind.SERVER, serverId),
      tool: (tool: string) => `${name}__${tool}`,
      rule: (tool: string, action = PolicyAction.DENY) => admin.policies.setToolPolicy({ serverId, tool, action }),
      revoke: () => admin.servers.revokeMCPServerBinding({ bindingId }),
    };
  }

  const servers: Record<string, Awaited<ReturnType<typeof addServer>>> = {};
  for (const [key, upstream] of Object.entries(upstreams)) servers[key] = await addServer(key, upstream);

  async function addGroup(...keys: string[]) {
    const serverIds = keys.map((key) => servers[key].serverId);
    const { group } = await admin.groups.createMCPProxyGroup({ name: `group-${++count}`, serverIds });
    return edgeUrl + routePath(RouteKind.GROUP, group.id);
  }

  return {
    scope: { case: "unitId", value: unitId } as const,
    url: edgeUrl + routePath(RouteKind.TEAM, unitId),
    servers,
    addServer,
    addAgent,
    addGroup,
    ...(await addAgent()),
  };
}
