import type { Terms } from "@teamgate/access";
import { Verdict, type ViewPrompt, type ViewTool } from "@teamgate/api";
import type { Catalog } from "./catalog.ts";

/** What an agent may see of one server. Agents with the same rights share it. */
export interface ServerListing {
  readonly digest: string;
  readonly catalog: Catalog | undefined;
  readonly tools: readonly ViewTool[];
  readonly prompts: readonly ViewPrompt[];
  /** The position of each tool and prompt, by its exposed name. */
  readonly positions: Readonly<Record<"tools" | "prompts", ReadonlyMap<string, number>>>;
  /** Why prompts and resources are closed, or empty. */
  readonly contentReason: string;
  readonly terms?: Terms;
  readonly monitorTerms?: Terms;
  readonly messages?: Readonly<Record<string, string>>;
}

export interface ListingEntry<Item> {
  /** The position of the item's server in `View.servers`. */
  readonly serverIndex: number;
  readonly item: Item;
}

export function isCallable({ verdict }: ViewTool): boolean {
  return verdict === Verdict.ALLOW || verdict === Verdict.REQUIRE_APPROVAL;
}

/** A suspended tool stays listed, since many clients read the list only once and would miss it after the resumption. */
export function isListed(tool: ViewTool): boolean {
  return isCallable(tool) || tool.reason === "suspended";
}
