import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { CallFilterSchema, CallOutcome, OverviewWindow, Verdict } from "@teamgate/api";
import { Secret } from "@teamgate/secret";
import { Database, only, type Sql } from "../../../apps/control/src/platform/database/database.ts";
import { connectDatabase } from "../../../apps/control/src/platform/database/open.ts";
import { findCalls, searchWindow } from "../../../apps/control/src/store/call-records/search.ts";
import type { Gateway } from "../harness/gateway.ts";
import { figure } from "../harness/report.ts";
import { costOfEach } from "./control-cost.ts";
import { seededId } from "./seed.ts";

type Filter = MessageInitShape<typeof CallFilterSchema>;

/** As in audit-log.sql. */
export const kinds = { department: 8, team: 2, agent: 3, server: 4, key: 5, binding: 6 } as const;
/** Enough for Postgres to try a generic plan too. */
const runs = 8;

function filters(requestId: string): Record<string, Filter> {
  const until = timestampFromMs(Date.now() - 21 * 86_400_000);
  const [agentId, unitId] = [seededId(kinds.agent, 7), seededId(kinds.department, 3)];
  return {
    "no filter": {},
    "request id": { requestId },
    "three weeks ago": { until },
    agent: { agentId },
    "agent without calls": { agentId: seededId(kinds.agent, 5000) },
    team: { unitId: seededId(kinds.team, 7) },
    "department of ten teams": { unitId },
    server: { serverId: seededId(kinds.server, 7) },
    "tool, three weeks ago": { tool: "tool141", until },
    denied: { verdict: Verdict.DENY },
    "outcome that no call has": { outcome: CallOutcome.UNKNOWN },
    "reason that no call has": { reason: "credential_missing" },
    "department and failed": { unitId, outcome: CallOutcome.FAILED },
    "agent and a tool that it never called": { agentId, tool: "tool900" },
    "method that no call has": { method: "prompts/get" },
  };
}

/** The most index entries that a search reads. Throws if it scans the table, or reads more than one search may. */
async function checkPlan(sql: Sql, orgId: string, name: string, filter: Filter): Promise<number> {
  const units = filter.unitId && (await sql`select id from units where ${filter.unitId}::uuid = any(lineage)`);
  const search = {
    orgId,
    filter: create(CallFilterSchema, filter),
    unitIds: units ? units.map((it) => it.id) : undefined,
  };
  const counters = async (): Promise<{ entries: number; scans: number }> =>
    only(
      await sql<{ entries: number; scans: number }[]>`
        select sum(pg_stat_get_xact_tuples_returned(indexrelid))::float8 as entries,
          pg_stat_get_xact_numscans('audit_calls'::regclass)::float8 as scans
        from pg_index where indrelid = 'audit_calls'::regclass`,
    );
  let most = 0;
  for (let run = 0; run < runs; run++) {
    const before = await counters();
    await findCalls(sql, search, undefined, 100);
    const after = await counters();
    most = Math.max(most, after.entries - before.entries);
    if (after.scans > before.scans || most > 2.1 * searchWindow) {
      const read = after.scans > before.scans ? "the whole table" : `${most} index entries`;
      throw new Error(`The search "${name}" read ${read}, which is more than one search may.`);
    }
  }
  return most;
}

/** Returns a table's rows. */
export async function measureSearches(gateway: Gateway, orgId: string): Promise<string[][]> {
  const { audit } = gateway.admin;
  const connection = await connectDatabase(gateway.dataDir, new Secret(gateway.databaseUrl));
  const database = new Database(connection.pool);
  const rows = [["", "CPU ms", "Index entries read"]];
  async function measure(name: string, request: () => Promise<unknown>, entries = Number.NaN): Promise<void> {
    await request();
    rows.push([name, figure((await costOfEach(gateway, 3, request)).cpu / 1000), figure(entries)]);
  }

  const { id } = only(await gateway.sql`select request_id as id from audit_calls where sequence = 5000`);
  for (const [name, filter] of Object.entries(filters(id))) {
    const entries = await database.read(orgId, (sql) => checkPlan(sql, orgId, name, filter));
    await measure(`List: ${name}`, () => audit.listCallRecords({ filter }), entries);
  }
  const { cursor } = await audit.listCallRecords({ pageSize: 1 });
  await measure("100 new records for a follower", () => audit.listNewCallRecords({ cursor: cursor - 100n }));
  await measure("1,000 lines of an export", () => audit.listAuditLines({ afterSequence: cursor / 2n, pageSize: 1000 }));
  for (const span of ["HOUR", "DAY", "MONTH"] as const) {
    await measure(`The overview's ${span.toLowerCase()}`, () =>
      audit.getCallOverview({ window: OverviewWindow[span] }),
    );
  }
  await connection.close();
  return rows;
}
