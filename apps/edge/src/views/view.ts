import type { MetFlow, Terms } from "@teamgate/access";
import type { ToolLabel, ViewBudget } from "@teamgate/api";
import type { Digester } from "@teamgate/audit";
import type { FlowRule, TargetServer } from "../core/target.ts";
import type { Inspections } from "../inspect/content/inspections.ts";
import type { Exit } from "../inspect/exit.ts";
import type { Catalog } from "./catalog.ts";
import type { Basis } from "./changes.ts";
import type { RouteListing } from "./listing.ts";
import type { MintedToken } from "./minted-token.ts";

/** A budget with the name of its count. For one that counts each agent apart, a charge names the agent's. */
export type CountedBudget = ViewBudget & { readonly counter: string };

/** One server of a route, as bound for one agent. */
export interface Server extends TargetServer {
  /** The way to the server. Absent when the agent may use nothing of it. */
  readonly exit: Exit | undefined;
  /** Present where the credential is an OAuth access token. Nothing may be sent unless it is `ready`. */
  readonly token: MintedToken | undefined;
  /** Absent until a discovery has succeeded. */
  readonly catalog: Catalog | undefined;
  readonly catalogId: string;
  /** Why the server's prompts and resources are closed to the agent, or empty if they are open. */
  readonly contentReason: string;
  /** The marks that its resources and prompts, and what it sends outside any call, do not set. */
  readonly contentWithoutMarks: readonly ToolLabel[];
  /** The marks that its list of resources sets. */
  readonly listMarks: readonly ToolLabel[];
  /** The flow rules that a resource's URI or a prompt's arguments meet. Absent if there are none. */
  readonly contentFlows: readonly MetFlow<FlowRule>[] | undefined;
  /** Whether the server's first discovery is still running. */
  readonly discovering: boolean;
  /**
   * Clients still see what a suspended server offers, but only cancellations go to it, and nothing is taken from it.
   */
  readonly suspended: boolean;
  readonly budgets: readonly CountedBudget[];
  /** Absent if no inspection applies to this server. */
  readonly inspections: Inspections | undefined;
  /** The rules by which a dispatcher's inner tools are decided. Present only where the agent has a dispatcher. */
  readonly terms: Terms | undefined;
  /** Present only where a monitored rule applies. */
  readonly monitorTerms?: Terms;
}

/** A server to which something may be sent. */
export interface UsableServer extends Server {
  readonly exit: Exit;
  readonly catalog: Catalog;
}

/** What one agent may do on one route, as the control plane compiled it. */
export interface View {
  readonly basis: Basis;
  /** Whether the route is a team's or a group's, where names and URIs say which server they belong to. */
  readonly aggregated: boolean;
  readonly servers: readonly Server[];
  readonly listing: RouteListing;
  /** Whether the agent is shown only two tools, to search the listing and to call what is in it. */
  readonly compact: boolean;
  /** Until this time on the monotonic clock, a first discovery is worth waiting for. */
  readonly waitUntil: number;
  /** The id under which budgets count the agent's calls. */
  readonly countedAs: string;
  /** The shortest quiet time of the flow rules over the agent. With zero there are none, and its reads set no marks. */
  readonly quietSeconds: number;
  /** Those flow rules are all monitored, so nothing is withheld for want of a mark. */
  readonly marksOptional: boolean;
  /** Whether all arguments are recorded, also those of a request that is about no server. */
  readonly auditArguments: boolean;
  readonly digestArguments: Digester;
}

export function isUsable(server: Server | undefined): server is UsableServer {
  return server?.exit !== undefined && server.catalog !== undefined;
}

export function opensResources(server: Server | undefined): server is UsableServer {
  return isUsable(server) && server.contentReason === "" && server.catalog.hasResources;
}

/** The server, if the agent still has it with the same URL and credential, be it suspended or not. */
export function boundServer(view: View, id: string, identity: string): UsableServer | undefined {
  const server = view.servers.find((candidate) => candidate.id === id);
  return isUsable(server) && server.identity === identity ? server : undefined;
}

/** The server, if the agent may still use it with the same URL and credential. */
export function sameServer(view: View, id: string, identity: string): UsableServer | undefined {
  const server = boundServer(view, id, identity);
  return server?.suspended ? undefined : server;
}
