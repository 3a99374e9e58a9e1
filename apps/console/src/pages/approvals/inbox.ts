import type { UseQueryResult } from "@tanstack/react-query";
import { ApprovalStatus, type MCPServer, type MCPServerBinding, MCPServerService } from "@teamgate/api";
import { useList } from "../../api/lists.ts";
import { useViewer } from "../../api/viewer.ts";

export interface Inbox {
  readonly servers: UseQueryResult<MCPServer[]>;
  readonly bindings: UseQueryResult<MCPServerBinding[]>;
  /** How many requests the viewer can approve. */
  readonly forViewer: number;
}

export function useInbox(): Inbox {
  const viewer = useViewer();
  const pending = { status: ApprovalStatus.PENDING };
  const servers = useList(MCPServerService.method.listMCPServers, pending, (page) => page.servers);
  const bindings = useList(MCPServerService.method.listMCPServerBindings, pending, (page) => page.bindings);
  const mine = [
    ...((viewer.isAdmin && servers.data) || []),
    ...(bindings.data ?? []).filter((binding) => !viewer.otherApprover(binding)),
  ];
  return { servers, bindings, forViewer: mine.length };
}
