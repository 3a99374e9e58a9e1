import { type Client, createClient, type Interceptor, type Transport } from "@connectrpc/connect";
import {
  AgentService,
  AuditService,
  BridgeService,
  BudgetService,
  CompactModeService,
  EntitlementService,
  FlowService,
  GroupService,
  HeldCallService,
  IdentityService,
  InspectionService,
  InstanceService,
  MCPServerService,
  MemberService,
  OrgFileService,
  OrgService,
  PinService,
  PreviewService,
  RecordingService,
  ResolverService,
  SuspensionService,
  TeamViewService,
  ToolLabelService,
  ToolOverrideService,
  ToolPolicyService,
} from "./schemas.ts";

/** Every service of the control plane, under the name that its client has. */
export const services = {
  orgs: OrgService,
  members: MemberService,
  agents: AgentService,
  identity: IdentityService,
  servers: MCPServerService,
  pins: PinService,
  policies: ToolPolicyService,
  overrides: ToolOverrideService,
  labels: ToolLabelService,
  flows: FlowService,
  suspensions: SuspensionService,
  budgets: BudgetService,
  recordings: RecordingService,
  inspections: InspectionService,
  compactMode: CompactModeService,
  groups: GroupService,
  entitlements: EntitlementService,
  previews: PreviewService,
  orgFile: OrgFileService,
  teamViews: TeamViewService,
  heldCalls: HeldCallService,
  audit: AuditService,
  instance: InstanceService,
  resolver: ResolverService,
  bridges: BridgeService,
} as const;

export type Clients = { readonly [Name in keyof typeof services]: Client<(typeof services)[Name]> };

export function createClients(transport: Transport): Clients {
  const clients = Object.entries(services).map(([name, service]) => [name, createClient(service, transport)]);
  return Object.fromEntries(clients) as Clients;
}

/** Sends the token with every call of a transport. */
export function bearerAuth(token: string): Interceptor {
  return (next) => (request) => {
    request.header.set("authorization", `Bearer ${token}`);
    return next(request);
  };
}

/** Yields each page of a list RPC. A page may be empty and still have a next one. */
export async function* pages<Page extends { nextPageToken: string }>(
  fetchPage: (pageToken: string) => Promise<Page>,
): AsyncGenerator<Page> {
  let pageToken = "";
  do {
    const page = await fetchPage(pageToken);
    yield page;
    pageToken = page.nextPageToken;
  } while (pageToken !== "");
}
