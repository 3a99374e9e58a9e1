import { AuthMode, Transport } from "@teamgate/api";
import { afterAll, onTestFinished } from "vitest";
import { rawClient } from "../protocol/raw-client.ts";
import { startStage, team } from "../upstream-auth/stage.ts";
import { petsDocument, startApi } from "./pets.ts";

export const secret = "made-up-secret-of-the-team";

export async function useApi() {
  const api = await startApi();
  onTestFinished(api.close);
  return api;
}

/** One control plane and edge for a test file. `scene` makes an org whose team has the REST API `pets`. */
export async function startRestStage() {
  const { plane, edge, close } = await startStage();
  afterAll(close);
  async function scene(settingsFor = (_api) => ({}), era = "modern") {
    const [org, api] = await Promise.all([plane.newOrg(), useApi()]);
    const unitId = await org.unit("eng");
    const own = await settingsFor(api);
    const openapi = { document: JSON.stringify(petsDocument()) };
    const settings = { authMode: AuthMode.BEARER, transport: Transport.OPENAPI, openapi, ...own };
    const serverId = await org.server("pets", api.base, settings);
    onTestFinished(async () => void (await org.servers.deleteMCPServer({ serverId, confirm: true })));
    await org.bind(serverId, unitId);
    const refresh = () => org.servers.refreshMCPServerTools({ serverId });
    if (settings.authMode === AuthMode.BEARER && !own.namedSecrets) await org.setSecret(serverId, team(unitId), secret);
    await refresh();
    const agent = await org.agent("bot", [unitId]);
    const client = await rawClient(`${edge.url}/mcp/team/${unitId}`, agent.apiKey, era);
    return {
      org,
      api,
      unitId,
      serverId,
      agent,
      client,
      refresh,
      update: (openapi) => org.servers.updateMCPServer({ serverId, openapi }),
      call: (tool, args = {}) => client.call(`pets__${tool}`, { arguments: args }),
      tools: async () =>
        (await client.request("tools/list")).result.tools.map(({ name }) => name.replace("pets__", "")).sort(),
    };
  }
  return { plane, edge, scene };
}
