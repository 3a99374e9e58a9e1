import type { AllowlistEntry } from "@teamgate/api";

/** A server that an agent's teams have. */
export interface Offer {
  readonly serverId: string;
  readonly serverName: string;
  /** With whether a guardrail denies it in every one of those teams. */
  readonly tools: ReadonlyMap<string, boolean>;
  /** Those of the teams whose binding takes no agent's own secret. */
  readonly teamSecretIn: readonly string[];
}

/** For each server, all of it (tools that it gains later too) or some tools. Undefined inherits everything. */
export type Selection = ReadonlyMap<string, "all" | ReadonlySet<string>> | undefined;

type Entry = Pick<AllowlistEntry, "serverId" | "tool">;

export function selectionOf(allowlist: { entries: readonly Entry[] } | undefined): Selection {
  if (!allowlist) return undefined;
  const byServer = Map.groupBy(allowlist.entries, ({ serverId }) => serverId);
  return new Map(
    [...byServer].map(([serverId, entries]) => {
      const tools = entries.flatMap(({ tool }) => tool ?? []);
      return [serverId, tools.length < entries.length ? "all" : new Set(tools)];
    }),
  );
}

/** It names only servers on offer, since an entry for any other would be refused. */
export function allowlistOf(selection: Selection, offers: readonly Offer[]): { entries: Entry[] } | undefined {
  if (!selection) return undefined;
  const entries = offers.flatMap(({ serverId }): Entry[] => {
    const chosen = selection.get(serverId) ?? [];
    return chosen === "all" ? [{ serverId }] : [...chosen].map((tool) => ({ serverId, tool }));
  });
  return { entries };
}

export function chosenOf(selection: Selection, serverId: string): "all" | ReadonlySet<string> {
  return selection ? (selection.get(serverId) ?? new Set()) : "all";
}

/** The chosen tools that the server does not list: misspelt, withdrawn, or yet to come. */
export function unlistedOf(selection: Selection, offer: Offer): string[] {
  const chosen = chosenOf(selection, offer.serverId);
  return chosen === "all" ? [] : [...chosen].filter((tool) => !offer.tools.has(tool));
}

/** Ticks or clears a whole server, or one tool of it. Only a tick of the server itself makes it whole again. */
export function toggled(
  selection: Selection,
  offers: readonly Offer[],
  offer: Offer,
  on: boolean,
  tool?: string,
): Selection {
  const next = new Map(selection ?? offers.map(({ serverId }) => [serverId, "all"] as const));
  if (tool === undefined) return next.set(offer.serverId, on ? "all" : new Set());
  const before = chosenOf(selection, offer.serverId);
  const tools = new Set(
    before === "all" ? [...offer.tools].filter(([, denied]) => !denied).map(([name]) => name) : before,
  );
  if (on) tools.add(tool);
  else tools.delete(tool);
  return next.set(offer.serverId, tools);
}
