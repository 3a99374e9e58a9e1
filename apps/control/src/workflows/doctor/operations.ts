import { Severity } from "@teamgate/api";
import { operationsOf } from "../../store/openapi/operations.ts";
import type { ServerRow } from "../../store/servers/servers.ts";
import type { Check, Finding } from "./check.ts";

/** REST APIs with picked operations that cannot be served, or with none picked. */
export const unservedOperations: Check<ServerRow> = {
  subjects: (sql) => sql`select * from servers where transport = 'openapi' and status in ('pending', 'approved')`,
  async examine(sql, servers) {
    const findings: Finding[] = [];
    for (const server of servers) {
      const { id: subjectId, name } = server;
      const operations = await operationsOf(sql, server);
      const picked = operations.filter((it) => it.picked);
      const [first, ...others] = picked.filter(({ problem }) => problem);
      const about = { severity: Severity.WARNING, subjectId };
      if (first) {
        findings.push({
          ...about,
          kind: "operations_not_served",
          message: `The operation ${first.name} of ${name} cannot be served, because ${first.problem}.${others.length > 0 ? ` Nor can ${others.length} more.` : ""}`,
          remedy: `See "teamgate server operations ${name} --problems". Mend the document, or leave them out with "teamgate server pick".`,
        });
      } else if (picked.length === 0 && operations.length > 0) {
        findings.push({
          ...about,
          kind: "no_operation_picked",
          message: `None of the operations of ${name} is picked, so it has no tools.`,
          remedy: `Compare "teamgate server operations ${name}" with "teamgate server get ${name}".`,
        });
      }
    }
    return findings;
  },
};
