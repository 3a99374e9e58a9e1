import { RouteKind, routePath } from "@teamgate/api";
import { bindServer } from "@teamgate/testkit";
import type { System } from "@teamgate/testkit/system";
import type { Fixture } from "./fixture/start.ts";
import { learnNaming } from "./naming.ts";
import type { Pair } from "./pairs.ts";
import type { Target } from "./relay.ts";

/** Puts a fixture behind the gateway as an admin would, in a team and with an agent of the pair's own. */
export async function expose({ admin, edgeUrl }: System, pair: Pair, fixture: Fixture): Promise<Target> {
  const name = pair.name.replace("/", "-");
  const unitId = (await admin.orgs.createUnit({ name })).unit.id;
  const { serverId } = await bindServer(admin, { name, url: fixture.url, unitId, secret: fixture.token });
  // The suite changes a definition and expects clients to hear of it, with no admin there to accept it.
  await admin.servers.updateMCPServer({ serverId, autoAccept: true });
  const { apiKey: token } = await admin.agents.registerAgent({ name, unitIds: [unitId] });

  if (pair.route === "server") return { url: edgeUrl + routePath(RouteKind.SERVER, serverId), token };
  const url = edgeUrl + routePath(RouteKind.TEAM, unitId);
  return { url, token, naming: await learnNaming(url, token) };
}
