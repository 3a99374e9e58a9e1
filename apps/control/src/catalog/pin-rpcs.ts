import { type PinService, refusal } from "@teamgate/api";
import type { Fragment, Sql } from "../database/database.ts";
import { adminsAndAuditors } from "../members/roles.ts";
import { administeredServer, getServer, type ServerRow } from "../registry/servers.ts";
import { timestamp } from "../rpc/convert.ts";
import { type Rpcs, read, write } from "../rpc/declare.ts";
import { anyText, cutPage, listPage, type PageRequest, pagePosition, pageSize } from "../rpc/paging.ts";
import type { Call } from "../rpc/session.ts";
import { accept, type PinRow, pinColumns, pinMessage, waitingDigests } from "./pins.ts";
import { describeChanges, type ReviewRow, selectReviews } from "./reviews.ts";

const maxPageBytes = 2 * 1024 * 1024;

type Positioned = Pick<PinRow, "kind" | "name" | "digest">;

async function overseenServer(call: Call, { serverId }: { serverId: string }): Promise<ServerRow> {
  const server = await getServer(call.sql, serverId);
  adminsAndAuditors(call);
  return server;
}

function positionOf({ kind, name, digest }: Positioned): string[] {
  return [kind, name, digest];
}

/** The end of a query on definitions, for one page and a row to spare. */
function onPage(sql: Sql, request: PageRequest): Fragment {
  const [kind = "", name = "", digest = ""] = pagePosition(request, anyText, anyText, anyText);
  return sql`(kind, name, digest) > (${kind}, ${name}, ${digest}) order by kind, name, digest limit ${pageSize(request) + 1}`;
}

export const pinRpcs: Rpcs<typeof PinService> = {
  listPendingReviews: read({
    awaitsDiscovery: true,
    allow: adminsAndAuditors,
    async run({ sql }, request) {
      const { rows, nextPageToken } = await listPage<ReviewRow>(sql, request, "name", selectReviews(sql));
      const reviews = rows.map(({ id, name, newCount, changedCount, since }) => ({
        serverId: id,
        serverName: name,
        newCount,
        changedCount,
        since: timestamp(since),
      }));
      return { reviews, nextPageToken };
    },
  }),

  listDefinitionChanges: read({
    awaitsDiscovery: true,
    allow: overseenServer,
    async run({ sql }, request, server) {
      const waiting = await sql<(Positioned & { bytes: number })[]>`
        select kind, name, digest, octet_length(json) + coalesce(
          (select octet_length(json) from definitions where server_id = d.server_id and digest = d.replaces), 0
        ) as bytes
        from definitions d
        where server_id = ${server.id} and digest = any(${await waitingDigests(sql, server.id)}::text[])
          and ${onPage(sql, request)}`;
      let size = 0;
      for (let bytes = 0; size < pageSize(request) && bytes < maxPageBytes; size++) bytes += waiting[size]?.bytes ?? 0;
      const { rows, nextPageToken } = cutPage(request, waiting, size, positionOf);
      const digests = rows.map(({ digest }) => digest);
      return { changes: await describeChanges(sql, server.id, digests), nextPageToken };
    },
  }),

  acceptDefinitionChanges: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(call, { digests }, server) {
      const { sql } = call;
      const pinned = await sql<Positioned[]>`
        select digest from definitions where server_id = ${server.id} and digest = any(${digests}::text[]) and basis is not null`;
      const acceptable = new Set([...(await waitingDigests(sql, server.id)), ...pinned.map(({ digest }) => digest)]);
      const gone = digests.findIndex((digest) => !acceptable.has(digest));
      if (gone >= 0) {
        // By its place, since the refusal is recorded, and a secret may have been put there.
        throw refusal(
          "definition_not_offered",
          `${server.name} does not offer the definition with digest ${gone + 1} of ${digests.length}, or no longer. Nothing was accepted. Review its changes again.`,
        );
      }
      const pins = await accept(call, server, digests, "review");
      return { pins, waitingCount: (await waitingDigests(sql, server.id)).length };
    },
  }),

  listPins: read({
    awaitsDiscovery: true,
    allow: overseenServer,
    async run({ sql }, request, server) {
      const pins = await sql<PinRow[]>`
        select ${pinColumns(sql)} from definitions where server_id = ${server.id} and basis is not null and ${onPage(sql, request)}`;
      const { rows, nextPageToken } = cutPage(request, pins, pageSize(request), positionOf);
      return { pins: rows.map(pinMessage), nextPageToken };
    },
  }),
};
