import { type GroupService, type MCPProxyGroup, RouteKind, type RouteProblem } from "@teamgate/api";
import { all, only, type Sql } from "../database/database.ts";
import { loadRoute } from "../entitlements/load-route.ts";
import { problemMessage } from "../entitlements/wording.ts";
import { admins, anyMember } from "../members/roles.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { listPage } from "../rpc/paging.ts";
import type { Call } from "../rpc/session.ts";
import { type GroupRow, getGroup, groupMessage, selectGroups, setGroupServers } from "./groups.ts";

async function administeredGroup(call: Call, { groupId }: { groupId: string }): Promise<GroupRow> {
  const group = await getGroup(call.sql, groupId);
  admins(call);
  return group;
}

export const groupRpcs: Rpcs<typeof GroupService> = {
  createMCPProxyGroup: write({
    changesAccess: false,
    awaitsDiscovery: true,
    allow: admins,
    async run({ sql, record }, { name, serverIds }) {
      const { id } = only(await sql<{ id: string }[]>`insert into groups (name) values (${name}) returning id`);
      await setGroupServers(sql, id, serverIds);
      const reply = await describeGroup(sql, id);
      record(undefined, reply.group);
      return reply;
    },
  }),

  getMCPProxyGroup: read({
    awaitsDiscovery: true,
    allow: anyMember,
    run: ({ sql }, { groupId }) => describeGroup(sql, groupId),
  }),

  listMCPProxyGroups: read({
    allow: anyMember,
    async run({ sql }, request) {
      const query = sql`${selectGroups(sql)} where ${all(sql, request.name && sql`g.name = ${request.name}`)}`;
      const { rows, nextPageToken } = await listPage<GroupRow>(sql, request, "name", query);
      return { groups: rows.map(groupMessage), nextPageToken };
    },
  }),

  updateMCPProxyGroup: write({
    changesAccess: "as recorded",
    awaitsDiscovery: true,
    allow: administeredGroup,
    async run({ sql, record }, { name, servers }, before) {
      await sql`update groups set name = ${name ?? before.name} where id = ${before.id}`;
      if (servers) await setGroupServers(sql, before.id, servers.serverIds);
      const reply = await describeGroup(sql, before.id);
      record(groupMessage(before), reply.group);
      return reply;
    },
  }),

  deleteMCPProxyGroup: write({
    changesAccess: "as recorded",
    allow: administeredGroup,
    async run({ sql, record }, _request, group) {
      await sql`delete from groups where id = ${group.id}`;
      record(groupMessage(group), undefined);
      return {};
    },
  }),
};

async function describeGroup(sql: Sql, id: string): Promise<{ group: MCPProxyGroup; problems: RouteProblem[] }> {
  const group = groupMessage(await getGroup(sql, id));
  const { gate } = await loadRoute(sql, { kind: RouteKind.GROUP, id });
  return { group, problems: gate.problems.map(problemMessage) };
}
