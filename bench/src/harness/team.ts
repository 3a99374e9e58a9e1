import { PolicyAction, RouteKind, routePath } from "@teamgate/api";
import { bindServer, type Era } from "@teamgate/testkit";
import { type Caller, openCaller } from "./caller.ts";
import type { BenchEdge, Gateway } from "./gateway.ts";
import { upstreamSecret } from "./peers.ts";

export interface Team {
  readonly unitId: string;
  /** A new agent at the team's URL, whose calls go to the named server. */
  caller(edge: Pick<BenchEdge, "url">, era: Era, server: string, token?: "key" | "jwt"): Promise<Caller>;
  /** The same with many sessions. */
  callers(edge: Pick<BenchEdge, "url">, era: Era, server: string, sessions: number): Promise<Caller[]>;
}

/** A team below a department, with a secret of its own for each server, and rules at both levels and the org's. */
export async function createTeam(
  { admin, controlUrl }: Pick<Gateway, "admin" | "controlUrl">,
  teamName: string,
  servers: Readonly<Record<string, string>>,
): Promise<Team> {
  const parentId = (await admin.orgs.createUnit({ name: teamName })).unit?.id ?? "";
  const unitId = (await admin.orgs.createUnit({ name: "team", parentId })).unit?.id ?? "";
  for (const [name, url] of Object.entries(servers)) {
    const { serverId } = await bindServer(admin, { name, url, unitId, secret: upstreamSecret });
    const scope = { case: "unitId", value: unitId } as const;
    await admin.policies.setToolPolicy({ serverId, tool: "drop*", action: PolicyAction.DENY });
    await admin.policies.setToolPolicy({
      serverId,
      tool: "purge",
      action: PolicyAction.DENY,
      scope: { ...scope, value: parentId },
    });
    await admin.policies.setToolPolicy({ serverId, tool: "*", action: PolicyAction.ALLOW, scope });
  }

  async function accessToken(agentId: string | undefined, resource: string): Promise<string> {
    const { clientId, clientSecret } = await admin.agents.createAgentOAuthClient({ agentId });
    const response = await fetch(`${controlUrl}/oauth/token`, {
      method: "POST",
      headers: { authorization: `Basic ${btoa(`${clientId}:${clientSecret}`)}` },
      body: new URLSearchParams({ grant_type: "client_credentials", resource }),
    });
    if (!response.ok) throw new Error(`No access token was issued: ${await response.text()}`);
    return ((await response.json()) as { access_token: string }).access_token;
  }

  let agents = 0;
  /** Returns the way to open a session. */
  async function newAgent(
    edge: Pick<BenchEdge, "url">,
    era: Era,
    server: string,
    kind = "key",
  ): Promise<() => Promise<Caller>> {
    const { agent, apiKey } = await admin.agents.registerAgent({ name: `${teamName}-${++agents}`, unitIds: [unitId] });
    const url = edge.url + routePath(RouteKind.TEAM, unitId);
    const token = kind === "key" ? apiKey : await accessToken(agent?.id, url);
    return () => openCaller(url, token, era, `${server}__`);
  }

  return {
    unitId,
    caller: async (edge, era, server, token) => (await newAgent(edge, era, server, token))(),
    async callers(edge, era, server, sessions) {
      const open = await newAgent(edge, era, server);
      const callers: Caller[] = [];
      while (callers.length < sessions) callers.push(await open());
      return callers;
    },
  };
}
