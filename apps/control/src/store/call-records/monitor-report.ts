import type { MessageInitShape } from "@bufbuild/protobuf";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import type { GetMonitorReportResponseSchema } from "@teamgate/api";
import { firstRequestIdAt, timeOfRequest } from "@teamgate/audit";
import type { Columns } from "../../platform/database/columns.ts";
import { all, type Sql } from "../../platform/database/database.ts";
import { withParts } from "./call-row.ts";
import { fromRequest, hasMonitored, namesMonitored } from "./search.ts";

/** The most records that are read, of all the org's monitored rules together. */
const window = 200_000;
const maxCallers = 100;

interface Group extends Columns<"audit_callers", "agentId" | "agentName" | "unitPath"> {
  readonly serverName: string;
  readonly tool: string;
  readonly calls: number;
  readonly last: string;
  readonly allCalls: number;
  readonly allUnanswered: number;
}

/** What a monitored rule would have stopped in the last days. Without `unitIds`, in the whole org. */
export async function readMonitorReport(
  sql: Sql,
  policyId: string,
  days: number,
  unitIds: string[] | undefined,
): Promise<MessageInitShape<typeof GetMonitorReportResponseSchema>> {
  const since = fromRequest(sql, firstRequestIdAt(Date.now() - days * 86_400_000));
  const newest = sql`from audit_calls where ${hasMonitored(sql)} and ${since} order by second desc`;
  // A record that stands for many refusals has no details, so each of these is one call.
  const counted = sql`
    select caller, target, tool, count(*) as calls, max(request_id::text collate "C") as last,
      count(*) filter (where details ~ ${`"policyId":"${policyId}","verdict":"[a-z_]+","fault"`}) as unanswered
    from (select caller, target, tool, request_id, details ${newest} limit ${window}) newest
    where ${namesMonitored(sql, policyId)} group by 1, 2, 3`;
  const [groups, older] = await Promise.all([
    sql<Group[]>`
      select agent_id, max(agent_name) as agent_name, unit_path, server_name, tool, sum(calls.calls)::int as calls,
        max(last) as last, (sum(sum(calls.calls)) over ())::int as all_calls,
        (sum(sum(unanswered)) over ())::int as all_unanswered
      from ${withParts(sql, counted)} where ${all(sql, unitIds && sql`unit_id = any(${unitIds}::uuid[])`)}
      group by agent_id, unit_path, server_name, tool order by 6 desc, 7 desc limit ${maxCallers}`,
    sql`select ${newest} offset ${window} limit 1`,
  ]);
  return {
    days,
    calls: groups[0]?.allCalls,
    unanswered: groups[0]?.allUnanswered,
    partial: older.length > 0,
    callers: groups.map((group) => ({ ...group, lastAt: timestampFromMs(timeOfRequest(group.last)) })),
  };
}
