import { exposedName, serverObstacle } from "@teamgate/access";
import { type MCPServerService, refusal } from "@teamgate/api";
import { job, read, type SomeRpcs } from "../../kernel/declare.ts";
import { anyText, cutPage, listPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { announceRevision, orgRevision, type RevisionDeps } from "../../kernel/revisions.ts";
import { ofAbsentPerson } from "../../model/agent-catalogs.ts";
import { describeServerObstacle } from "../../model/wording.ts";
import type { Columns } from "../../platform/database/columns.ts";
import { all } from "../../platform/database/database.ts";
import {
  type CatalogRow,
  catalogMessage,
  contentsOf,
  getDefinitions,
  selectCatalogs,
  unionOfTools,
} from "../../store/catalogs/catalogs.ts";
import { dispatchersOf, recognizeIn } from "../../store/catalogs/dispatchers.ts";
import { waitingDigests } from "../../store/catalogs/pins.ts";
import { getOrg } from "../../store/orgs/orgs.ts";
import { anyManagerOrAuditor, readableAgents, readableUnits } from "../../store/roles/roles.ts";
import { dispatcherMessages } from "../../store/servers/dispatcher-settings.ts";
import { administeredServer, getServer } from "../../store/servers/servers.ts";
import { stopsContact } from "../../store/suspensions/suspensions.ts";
import type { Discovery } from "../../workflows/discovery/discovery.ts";
import { documentCheckingWrites } from "./document-checks.ts";

export function catalogRpcs(
  deps: RevisionDeps & { readonly discovery: Discovery },
): SomeRpcs<typeof MCPServerService, "refreshMCPServerTools" | "listMCPServerTools" | "listMCPServerCatalogs"> &
  ReturnType<typeof documentCheckingWrites> {
  return {
    // These take the place of the plain writes.
    ...documentCheckingWrites(deps.discovery),

    refreshMCPServerTools: job({
      allow: administeredServer,
      async run({ orgId, signal, read, write }) {
        const catalogIds = await write(false, async ({ sql }, server) => {
          const obstacle = serverObstacle(server);
          if (obstacle) throw refusal(obstacle, describeServerObstacle(server, obstacle));
          if (await stopsContact(sql, server.id))
            throw refusal("suspended", `Nothing is sent to ${server.name} while it, or the org, is suspended.`);
          // A token's scopes can grow at its issuer, and only the next refused call would show that they have not.
          await sql`update catalogs set missing_scopes = '{}' where server_id = ${server.id} and missing_scopes <> '{}'`;
          const rows = await sql<Columns<"catalogs", "id">[]>`
          select id from catalogs where server_id = ${server.id} and not (${ofAbsentPerson(sql)})`;
          return rows.map(({ id }) => id);
        });
        await deps.discovery.refresh(orgId, catalogIds, signal);
        if (signal.aborted) throw refusal("unavailable", "The discovery was cut short. Send the request again.");
        const { revision, ...reply } = await read(async ({ sql }, server) => {
          const failures = await sql<CatalogRow[]>`
          ${selectCatalogs(sql)} where k.server_id = ${server.id} and k.error <> '' order by k.created_at, k.id`;
          return {
            revision: await orgRevision(sql),
            toolCount: unionOfTools(await contentsOf(sql, [server.id])).length,
            waitingCount: (await waitingDigests(sql, server.id)).length,
            catalogCount: catalogIds.length,
            failures: failures.map(catalogMessage),
          };
        });
        await announceRevision(deps, revision);
        return reply;
      },
    }),

    listMCPServerTools: read({
      awaitsDiscovery: true,
      allow: anyManagerOrAuditor,
      async run({ sql }, request) {
        const server = await getServer(sql, request.serverId);
        const { maxToolNameLength } = await getOrg(sql);
        const contents = await contentsOf(sql, [server.id]);
        const [after = ""] = pagePosition(request, anyText);
        const rest = unionOfTools(contents).filter((name) => name > after);
        const { rows: names, nextPageToken } = cutPage(request, rest, pageSize(request), (name) => [name]);

        const missing = new Set(names);
        const definitions = new Map<string, string>();
        for (const { digest, tools } of contents) {
          if (!tools.some((name) => missing.has(name))) continue;
          for (const { name, json } of (await getDefinitions(sql, digest)).tools) {
            if (missing.delete(name)) definitions.set(name, json);
          }
        }
        const dispatchers = dispatchersOf([], contents, await recognizeIn(sql, contents));
        const tools = names.map((name) => {
          const definitionJson = definitions.get(name) ?? "{}";
          const { description } = JSON.parse(definitionJson) as { description?: unknown };
          return {
            name,
            exposedName: exposedName(server.name, name, maxToolNameLength),
            description: typeof description === "string" ? description.toWellFormed() : "",
            definitionJson,
            dispatchers: dispatcherMessages(name, server.dispatcherSettings, dispatchers.get(name)),
          };
        });
        return { tools, nextPageToken };
      },
    }),

    listMCPServerCatalogs: read({
      awaitsDiscovery: true,
      allow: anyManagerOrAuditor,
      async run(tx, request) {
        const { sql } = tx;
        const server = await getServer(sql, request.serverId);
        const [units, agents] = [readableUnits(tx), readableAgents(tx)];
        const filter = all(
          sql,
          sql`k.server_id = ${server.id}`,
          units &&
            agents &&
            sql`k.credential_id is null or credential.unit_id in (${units}) or credential.agent_id in (${agents})`,
          agents && sql`k.agent_id is null or k.agent_id in (${agents})`,
        );
        const page = await listPage<CatalogRow>(sql, request, "createdAt", sql`${selectCatalogs(sql)} where ${filter}`);
        return { catalogs: page.rows.map(catalogMessage), nextPageToken: page.nextPageToken };
      },
    }),
  };
}
