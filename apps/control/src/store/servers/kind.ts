import { isDeepStrictEqual } from "node:util";
import { equals } from "@bufbuild/protobuf";
import { mayPickMore } from "@teamgate/access/operation-pick";
import * as api from "@teamgate/api";
import { defineKind } from "../../kernel/kinds.ts";
import { presentIds, type Reach, reachOfOwnId } from "../../kernel/reach.ts";
import type { Sql } from "../../platform/database/database.ts";
import { isApproved } from "./approval.ts";
import { getServer, type ServerRow, serverMessage } from "./servers.ts";
import { serverSpec } from "./spec.ts";

export const serverKind = defineKind({
  name: "server",
  schema: api.MCPServerSchema,
  async reach(change, sql) {
    const { before, after } = change;
    const ofTeams = before && after && !servesAlike(before, after) ? await reachOfBindings(sql, after.id) : [];
    return [...reachOfOwnId(change), ...ofTeams];
  },
  touch({ states }, touches) {
    for (const { id } of states) touches.wholeServerIds.add(id);
  },
  loosens: (before, after) =>
    [openedServer, unreviewedServer, widerScopes, otherParams, looserDispatchers, moreOperations].flatMap((judge) =>
      judge(before, after),
    ),
  etag: { current: async (sql, id) => serverMessage(await getServer(sql, id)) },
  file: {
    key: "servers",
    defaults: {
      description: "",
      bearer_header: "",
      transport: "streamable_http",
      status: "pending",
      auto_accept: false,
    },
    load: ({ sql }) => sql<ServerRow[]>`select * from servers order by name`,
    describe: (server, names) => [server.name, serverSpec(server, names)],
  },
});

/** Asking for no scopes counts as wider, since the authorization server then chooses them. */
function widerScopes(before?: api.MCPServer, after?: api.MCPServer): string[] {
  if (!before?.oauth || !after?.oauth || !isApproved(after)) return [];
  const [old, now] = [before.oauth.scopes, after.oauth.scopes];
  const wider = now.length === 0 ? old.length > 0 : now.some((scope) => !old.includes(scope));
  return wider ? [`Tokens for ${after.name} may have scopes that they did not have.`] : [];
}

/** Some parameters choose an audience or more scopes, and only the authorization server knows which. */
function otherParams(before?: api.MCPServer, after?: api.MCPServer): string[] {
  if (!before?.oauth || !after?.oauth || !isApproved(after)) return [];
  const same = isDeepStrictEqual(before.oauth.authorizationParams, after.oauth.authorizationParams);
  return same ? [] : [`Grants for ${after.name} are asked for with other parameters, which may allow more.`];
}

/** The new tools are not known before the next discovery, so no verdict shows them. */
function moreOperations(before?: api.MCPServer, after?: api.MCPServer): string[] {
  const [old, now] = [before?.openapi, after?.openapi];
  if (!old?.pick || !now?.pick || !after || !isApproved(after)) return [];
  const unreviewed = after.autoAccept && (old.url !== now.url || old.sha256 !== now.sha256);
  return unreviewed || mayPickMore(old.pick, now.pick) ? [`More operations of ${after.name} may become tools.`] : [];
}

function unreviewedServer(before?: api.MCPServer, after?: api.MCPServer): string[] {
  return after?.autoAccept && !before?.autoAccept ? [`${after.name} may add and change tools with no review.`] : [];
}

/** Dispatchers are checked less if one is dismissed, or if a declaration is changed or removed. */
function looserDispatchers(before?: api.MCPServer, after?: api.MCPServer): string[] {
  if (!after) return [];
  const { DECLARED, DISMISSED } = api.DispatcherMode;
  const without = (one: api.MCPServer | undefined, other: api.MCPServer | undefined): api.Dispatcher[] =>
    one?.dispatchers.filter((it) => !other?.dispatchers.some((same) => equals(api.DispatcherSchema, it, same))) ?? [];
  return [
    ...without(after, before).filter(({ mode }) => mode === DISMISSED),
    ...without(before, after).filter(({ mode }) => mode === DECLARED),
  ].map(({ tool }) => `Calls of ${tool} on ${after.name} may escape the rules of the tools that they name.`);
}

/** Once a server is approved, a manager can bind it without an admin. */
function openedServer(before?: api.MCPServer, after?: api.MCPServer): string[] {
  if (!after || !isApproved(after)) return [];
  if (!isApproved(before)) return [`Managers may grant the server ${after.name} to their units.`];
  const [old = [], now = []] = [before?.limit?.unitIds, after.limit?.unitIds];
  const wider = old.length > 0 && (now.length === 0 || now.some((id) => !old.includes(id)));
  return wider ? [`The server ${after.name} may be granted in more units.`] : [];
}

/** Whether the same teams have the server. */
function servesAlike(before: api.MCPServer, after: api.MCPServer): boolean {
  const terms = ({ approval, transport, limit }: api.MCPServer): unknown => [
    approval?.status,
    transport,
    limit?.unitIds,
  ];
  return isDeepStrictEqual(terms(before), terms(after));
}

/**
 * The units that a server's approved bindings supply. A team's route does not rest on its servers, nor does a view on a
 * server that it lacks.
 */
async function reachOfBindings(sql: Sql, serverId: string): Promise<Reach> {
  const rows = await sql<{ id: string | null }[]>`
    select distinct case when b.visibility = 'shared_siblings' then u.parent_id else u.id end as id
    from bindings b join units u on u.id = b.unit_id where b.server_id = ${serverId} and b.status = 'approved'`;
  return rows.map(({ id }) => presentIds(id));
}
