// A host keeps an app to its own server by keeping it to one connection, and it takes a team's or group's route for one
// server. An app's requests look like the host's own, so on such a route the edge offers a host that shows apps only
// what every one of those apps may have.
import type { ViewTool } from "@teamgate/api";
import { appsExtension, type Json } from "@teamgate/mcp";
import { isListed, type ListingEntry, type ServerListing } from "./server-listing.ts";
import { appScheme, appUri, plainUi, type ToolUi, type UiEdits, withoutApp } from "./tool-ui.ts";

/** A name under which a tool is listed. */
export interface ToolOffer {
  readonly name: string;
  /** Absent if the tool's `_meta` stays as it is. */
  readonly ui?: UiEdits;
}

export function knowsApps(capabilities: Json): boolean {
  return capabilities.get("extensions")?.get(appsExtension)?.isObject ?? false;
}

function uiOf({ catalog }: ServerListing, tool: ViewTool): ToolUi {
  return catalog?.ui.tools.get(tool.upstreamName) ?? plainUi;
}

/** Whether a model may learn of the tool. */
export function isForModel(serverListing: ServerListing, tool: ViewTool): boolean {
  return isListed(tool) && uiOf(serverListing, tool).forModel;
}

const noApps: ReadonlyMap<string, ViewTool[]> = new Map();

function openApps(serverListing: ServerListing): ReadonlyMap<string, ViewTool[]> {
  const { catalog, tools, contentReason } = serverListing;
  if (!catalog?.hasResources || catalog.ui.apps.size === 0) return noApps;
  const apps = new Map<string, ViewTool[]>();
  for (const tool of tools) {
    if (!isListed(tool) || (contentReason && !tool.opensApp)) continue;
    for (const uri of uiOf(serverListing, tool).apps) apps.set(uri, [...(apps.get(uri) ?? []), tool]);
  }
  return apps;
}

/** The MCP Apps that an agent has on a route. */
export class RouteApps {
  /** For each server: the apps that the agent may read, by the server's own URI, with the tools that name each. */
  readonly open: readonly ReadonlyMap<string, readonly ViewTool[]>[];
  readonly any: boolean;
  /** The position of the only server with apps. If several have some, nothing tells whose app is asking. */
  readonly soleServer: number | undefined;
  /** On a team's or group's route: that server's tools by its own names, which are those that its apps call. */
  readonly ownNames = new Map<string, ListingEntry<ViewTool>>();
  readonly #serverListings: readonly ServerListing[];
  readonly #aggregated: boolean;

  constructor(serverListings: readonly ServerListing[], aggregated: boolean) {
    this.#serverListings = serverListings;
    this.#aggregated = aggregated;
    this.open = serverListings.map(openApps);
    const withApps = this.open.flatMap((apps, index) => (apps.size > 0 ? index : []));
    this.any = withApps.length > 0;
    const serverIndex = withApps.length === 1 ? withApps[0] : undefined;
    this.soleServer = serverIndex;
    if (!aggregated || serverIndex === undefined) return;
    const sole = serverListings[serverIndex] as ServerListing;
    for (const item of sole.tools) {
      // A server must not take over another's tool by giving its own that name, also once the other has gone.
      if (item.upstreamName.includes("__") || !uiOf(sole, item).forApps) continue;
      this.ownNames.set(item.upstreamName, { serverIndex, item });
    }
  }

  /** How a listed tool appears in a client's list: not at all, once, or once for the model and once for apps. */
  offersOf(serverIndex: number, tool: ViewTool, toAppsHost: boolean): ToolOffer[] {
    const serverListing = this.#serverListings[serverIndex] as ServerListing;
    const { forModel } = uiOf(serverListing, tool);
    const name = tool.exposedName;
    const isOpen = (uri: string): boolean => this.open[serverIndex]?.has(uri) ?? false;
    if (!this.#aggregated) {
      const link = (uri: string): string | undefined => (isOpen(uri) || !uri.startsWith(appScheme) ? uri : undefined);
      return forModel || toAppsHost ? [{ name, ui: serverListing.contentReason ? { link } : undefined }] : [];
    }
    if (!toAppsHost || !this.any) return forModel ? [{ name, ui: withoutApp }] : [];
    // A server's name has no underscore, and an exposed name always starts with the whole of it.
    const serverName = name.slice(0, name.indexOf("__"));
    const link = (uri: string): string | undefined => (isOpen(uri) ? appUri(serverName, uri) : undefined);
    const isSole = serverIndex === this.soleServer;
    const offers: ToolOffer[] = forModel ? [{ name, ui: { link, onlyFor: isSole ? undefined : "model" } }] : [];
    if (isSole && this.ownNames.has(tool.upstreamName)) {
      offers.push({ name: tool.upstreamName, ui: { link, onlyFor: "app" } });
    }
    return offers;
  }
}
