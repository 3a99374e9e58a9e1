import { Severity } from "@teamgate/api";
import { bridgeProblem } from "../../store/servers/bridge-state.ts";
import type { ServerRow } from "../../store/servers/servers.ts";
import type { Check, Finding } from "./check.ts";

export const bridgedServers: Check<ServerRow> = {
  subjects: (sql) => sql`select * from servers where status = 'approved' and starts_with(url, 'bridge://')`,
  examine: (_sql, servers) =>
    servers.flatMap((server): Finding | [] => {
      const subjectId = server.id;
      const problem = bridgeProblem(server);
      if (problem) return { kind: "bridged_server_unserved", severity: Severity.ERROR, subjectId, ...problem };
      const failure = server.bridgeReport?.entry?.failure;
      if (!failure) return [];
      return {
        kind: "bridged_server_failed",
        severity: Severity.WARNING,
        subjectId,
        message: `A process of ${server.name} ${failure.what}, at ${failure.at}.`,
        details: failure.stderr,
        remedy:
          "The next call starts it again. Check its credential, and its entry's paths and network in the bridge's file.",
      };
    }),
};
