import type { ViewMember } from "@teamgate/api";
import { addedSecrets, type ReplyLimits } from "@teamgate/mcp";
import { Secret } from "@teamgate/secret";
import type { Dispatcher } from "undici";
import type { Inspections } from "../inspect/content/inspections.ts";
import { Exit, type ExitOptions } from "../inspect/exit.ts";
import type { KnownSecrets } from "../inspect/known-secrets.ts";
import type { MintedToken } from "./minted-token.ts";
import type { ServerListing } from "./server-listing.ts";
import type { Server } from "./view.ts";
import { ruleOf } from "./view-rules.ts";

export interface LinkServices {
  readonly dispatcher: Dispatcher;
  readonly limits: ReplyLimits;
  readonly secrets: KnownSecrets;
  tokenOf(member: ViewMember): MintedToken;
}

function hidden({ name, value }: { name: string; value: string }): { name: string; value: Secret } {
  return { name, value: new Secret(value) };
}

/** How one server is reached, and in whose name. Agents with the same credential share it, whatever their verdicts. */
export class Link {
  readonly digest: string;
  readonly discoveryWaitMs: number;
  readonly #options: Omit<ExitOptions, "sealsState">;
  readonly #fields: Omit<Server, "exit" | "catalog" | "terms" | "contentReason">;
  #first: Server | undefined;

  constructor(
    member: ViewMember,
    { dispatcher, limits, secrets, tokenOf }: LinkServices,
    inspections: Inspections | undefined,
  ) {
    const { url, catalogId, actingUnitId, bindingId, identityRung } = member;
    const token = member.minted ? tokenOf(member) : undefined;
    const credential = token ?? (member.credential && hidden(member.credential));
    const additions = {
      plainHeaders: member.plainHeaders,
      secretHeaders: member.secretHeaders.map(hidden),
      secretParameters: member.secretParameters.map(hidden),
    };
    const hasSecrets = credential !== undefined || addedSecrets(additions).length > 0;
    // A catalog belongs to one credential, and keeps its id when that gets a new value.
    const history = hasSecrets ? secrets.of(catalogId || member.upstreamIdentity) : undefined;
    this.digest = member.digest;
    this.discoveryWaitMs = member.discoveryWaitMs;
    this.#options = { dispatcher, url, credential, additions, limits, history };
    this.#fields = {
      id: member.serverId,
      name: member.serverName,
      identity: member.upstreamIdentity,
      budgets: member.budgets.map((budget) => ({ ...budget, counter: budget.id })),
      inspections,
      recordedArguments: member.recordedArguments.length > 0 ? member.recordedArguments : undefined,
      recordedResults: member.recordedResults.length > 0 ? member.recordedResults : undefined,
      suspended: member.suspended,
      contentWithoutMarks: member.contentWithoutMarks,
      listMarks: member.listMarks,
      contentFlows:
        member.contentFlows.length > 0 ? member.contentFlows.map((it) => ({ rule: ruleOf(it) })) : undefined,
      discovering: member.discoveryWaitMs > 0,
      token,
      catalogId,
      actingUnitId,
      bindingId,
      identityRung,
    };
  }

  /** The server for an agent with this listing. */
  serverFor({ catalog, terms, monitorTerms, messages, contentReason }: ServerListing): Server {
    const first = this.#first;
    const sameCatalog = first !== undefined && first.catalog === catalog;
    const sameRules =
      sameCatalog && first.terms === terms && first.monitorTerms === monitorTerms && first.messages === messages;
    if (sameRules && first.contentReason === contentReason) return first;
    const exit = sameCatalog ? first.exit : this.#exit(catalog?.era === "modern");
    const server = { ...this.#fields, exit, catalog, terms, monitorTerms, messages, contentReason };
    if (!sameCatalog) this.#first = server;
    return server;
  }

  #exit(sealsState: boolean): Exit | undefined {
    return this.#options.url ? new Exit({ ...this.#options, sealsState }) : undefined;
  }
}
