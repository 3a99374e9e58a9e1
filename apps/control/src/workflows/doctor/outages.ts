import { Severity } from "@teamgate/api";
import type { Columns } from "../../platform/database/columns.ts";
import { fromNow, visit } from "../../platform/database/database.ts";
import { outdatedSilenceMs } from "../../store/edges/outdated.ts";
import { bridgedServers } from "./bridged.ts";
import type { Check } from "./check.ts";

const mostNamed = 5;

const fullDatabase: Check = {
  subjects: (sql) => sql`select id from orgs`,
  examine: (_sql, orgs, { database }) =>
    (database.diskIsFull ? orgs : []).map(({ id }) => ({
      kind: "database_disk_full",
      severity: Severity.ERROR,
      subjectId: id,
      message: "The database's disk is full, so writes fail and audit records wait on the edges.",
      remedy: "Free some room on it. The embedded database is in the data directory.",
    })),
};

/** `kind` is the trouble on the edges' rows. `graceMs` takes in those whose lease ended that long ago. */
function troubledEdges(kind: string, cause: string, remedy: string, graceMs = 0): Check {
  return {
    subjects: (sql) => sql`select id from orgs`,
    async examine(sql, orgs) {
      const edges = await visit(
        sql,
        null,
        () => sql<Columns<"edge_leases", "url">[]>`
          select distinct url from edge_leases
          where trouble = ${kind} and not released and expires_at > ${fromNow(sql, -graceMs)} order by url`,
      );
      if (edges.length === 0) return [];
      const more = edges.length > mostNamed ? ` and ${edges.length - mostNamed} more` : "";
      const urls = edges.slice(0, mostNamed).map(({ url }) => url);
      const message = `An edge at ${urls.join(", ")}${more} refuses calls, because ${cause}.`;
      return orgs.map(({ id }) => ({ kind, severity: Severity.ERROR, subjectId: id, message, remedy }));
    },
  };
}

export const outageChecks: readonly Check[] = [
  fullDatabase,
  troubledEdges(
    "audit_spool_unwritable",
    "the disk of its data directory is full or fails",
    'Free some room there, and it goes on by itself. "teamgate edges" has its id, and its log the cause.',
  ),
  troubledEdges(
    "audit_spool_full",
    "the audit records that wait on its disk have reached --max-spool-bytes",
    "Its log says why the control plane does not take them. It goes on by itself once they are shipped.",
  ),
  troubledEdges(
    "edge_outdated",
    "it is too old to enforce all that the control plane may send, and gets no lease",
    "Upgrade it to the control plane's version.",
    outdatedSilenceMs,
  ),
  bridgedServers,
];
