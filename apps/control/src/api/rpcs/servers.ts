import type { MCPServerService } from "@teamgate/api";
import { redirectUri } from "../../auth/upstream-oauth/paths.ts";
import { statuses } from "../../kernel/convert.ts";
import { read, type SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, listPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { all } from "../../platform/database/database.ts";
import { getDocument } from "../../store/openapi/documents.ts";
import { operationsOf } from "../../store/openapi/operations.ts";
import { anyManagerOrAuditor, anyMember, readsEverything } from "../../store/roles/roles.ts";
import { bridgeStateFields } from "../../store/servers/bridge-state.ts";
import { getServer, type ServerRow, serverMessage } from "../../store/servers/servers.ts";
import { findClient, upstreamClientMessage } from "../../store/upstream-clients/clients.ts";

export const serverRpcs: SomeRpcs<
  typeof MCPServerService,
  "getMCPServer" | "listMCPServers" | "listMCPServerOperations" | "getMCPServerDocument"
> = {
  getMCPServer: read({
    allow: anyMember,
    async run(tx, { serverId }) {
      const { sql, deps } = tx;
      const server = await getServer(sql, serverId);
      const client = await findClient(sql, serverId);
      return {
        server: serverMessage(server),
        redirectUri: server.oauth?.grantType === "authorization_code" ? redirectUri(deps, serverId) : "",
        oauthClient: client && upstreamClientMessage(client),
        // Its stderr may be of any team's process.
        bridge: readsEverything(tx) ? bridgeStateFields(server) : undefined,
      };
    },
  }),

  listMCPServers: read({
    allow: anyMember,
    async run({ sql }, request) {
      const status = statuses.name(request.status);
      const filter = all(sql, request.name && sql`name = ${request.name}`, status && sql`status = ${status}`);
      const page = await listPage<ServerRow>(sql, request, "name", sql`select * from servers where ${filter}`);
      return { servers: page.rows.map(serverMessage), nextPageToken: page.nextPageToken };
    },
  }),

  listMCPServerOperations: read({
    awaitsDiscovery: true,
    allow: anyManagerOrAuditor,
    async run({ sql }, request) {
      const [after = ""] = pagePosition(request, anyText);
      const operations = await operationsOf(sql, await getServer(sql, request.serverId));
      const rest = operations.filter(({ name }) => name > after).sort((a, b) => (a.name < b.name ? -1 : 1));
      const { rows, nextPageToken } = cutPage(request, rest, pageSize(request), ({ name }) => [name]);
      return { operations: rows.map((row) => ({ ...row, tags: [...row.tags] })), nextPageToken };
    },
  }),

  getMCPServerDocument: read({
    allow: anyManagerOrAuditor,
    run: async ({ sql }, { serverId }) => ({ document: await getDocument(sql, (await getServer(sql, serverId)).id) }),
  }),
};
