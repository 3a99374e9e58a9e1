// The writes by which an admin first lets a document's URL be fetched. Previews and org files contact no server, and use
// the plain ones.
import type { MCPServerService } from "@teamgate/api";
import type { Rpc, SomeRpcs } from "../../kernel/declare.ts";
import type { UnitOfWork } from "../../kernel/unit-of-work.ts";
import { checkUrl } from "../../kernel/urls.ts";
import { administeredServer, type ServerRow } from "../../store/servers/servers.ts";
import { stopsContact } from "../../store/suspensions/suspensions.ts";
import type { Discovery } from "../../workflows/discovery/discovery.ts";
import { serverWrites } from "../../writes/servers/servers.ts";

export function documentCheckingWrites(
  discovery: Discovery,
): SomeRpcs<typeof MCPServerService, "approveMCPServer" | "updateMCPServer"> {
  /** The write, after a check of the document at the URL that `urlOf` gives, if any. No lock is held meanwhile. */
  function checking<In extends { serverId: string }, Out>(
    rpc: Rpc<In, Out>,
    urlOf: (server: ServerRow, request: In) => string | undefined,
  ): Rpc<In, Out> {
    if (rpc.audience !== "member") return rpc;
    return {
      ...rpc,
      async handle(unitOfWork: UnitOfWork, request: In) {
        const due = await unitOfWork.read(async (tx) => {
          const server = await administeredServer(tx, request);
          const url = server.openapi && urlOf(server, request);
          return url && !(await stopsContact(tx.sql, server.id)) ? { server, url } : undefined;
        });
        if (due) await discovery.checkDocument(due.server, due.url, unitOfWork.signal);
        return rpc.handle(unitOfWork, request);
      },
    };
  }

  return {
    approveMCPServer: checking(serverWrites.approveMCPServer, ({ status, openapi }) =>
      status === "approved" ? undefined : openapi?.url,
    ),
    // A reset returns the server to pending, and its next approval checks the document.
    updateMCPServer: checking(serverWrites.updateMCPServer, (server, { openapi, confirmReset }) =>
      server.status === "approved" && !confirmReset && openapi?.url && openapi.url !== server.openapi?.url
        ? checkUrl("openapi.url", openapi.url)
        : undefined,
    ),
  };
}
