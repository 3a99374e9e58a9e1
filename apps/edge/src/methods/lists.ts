import { hash } from "node:crypto";
import { inTurns, type Json, jsonArray, jsonObject } from "@teamgate/mcp";
import type { Calls } from "../call/calls.ts";
import { answerPrivately, answerWithList } from "../clients/answer.ts";
import type { Incoming } from "../clients/incoming.ts";
import { compactList } from "../compact/tools.ts";
import type { EdgeLimits } from "../core/limits.ts";
import { Refusal } from "../core/refusal.ts";
import type { Sealer } from "../core/sealer.ts";
import { listableServers } from "../decisions/app-boundary.ts";
import type { ListKind } from "../views/listing.ts";

export interface ListServices {
  readonly calls: Pick<Calls, "start" | "collect">;
  readonly sealer: Sealer;
  readonly limits: Pick<EdgeLimits, "listTimeoutMs">;
}

/** How far the listing of one server has come. */
interface Position {
  readonly serverId: string;
  /** JSON text. */
  readonly cursor?: string;
  /** Short digests of its cursors so far, to notice a loop. */
  readonly trail: readonly string[];
}

const maxPages = 500;
const cursorLifeMs = 3_600_000;

function invalidCursor(): Refusal {
  return new Refusal("invalid_cursor", "This cursor has expired, or is not from this list. Start from the first page.");
}

/** Tools and prompts come from the stored catalog, all in one page. */
export function listStored(incoming: Incoming, kind: ListKind): void {
  const { caller, request } = incoming;
  if (request.params.get("cursor")?.string) throw invalidCursor();
  const { view } = caller.access;
  if (kind === "tools" && view.compact) answerPrivately(incoming, { tools: compactList(view) });
  else answerWithList(incoming, kind, view.listing.list(kind, caller));
}

function nextPosition({ serverId, trail }: Position, cursor: Json | undefined): Position[] {
  if (cursor?.string === undefined) return [];
  const digest = hash("sha256", cursor.string, "base64url").slice(0, 8);
  return trail.includes(digest) || trail.length + 1 >= maxPages
    ? []
    : [{ serverId, cursor: cursor.text, trail: [...trail, digest] }];
}

function isWellFormed(item: Json, key: string): boolean {
  return [key === "resources" ? "uri" : "uriTemplate", "name"].every((field) => item.get(field)?.string !== undefined);
}

/**
 * Resources and templates are listed live. Each page of a team or group has the next page of every server that has
 * one. A server that fails or is slow is left out, and logged.
 */
export async function listLive(
  { calls, sealer, limits }: ListServices,
  incoming: Incoming,
  key: "resources" | "resourceTemplates",
): Promise<void> {
  const { caller, request } = incoming;
  const { agent, route, view } = caller.access;
  const open = listableServers(view, caller.capabilities);
  if (!view.aggregated && open.length > 0) return calls.start(incoming, { serverId: open[0] });
  const context = ["cursor", agent.id, route.path, key];
  const sealed = request.params.get("cursor")?.string;
  const positions = sealed
    ? sealer.open<Position[]>(sealed, context)
    : open.map((serverId) => ({ serverId, trail: [] }));
  if (!positions) throw invalidCursor();
  // The pages stay counted even if the client leaves.
  const holding = incoming.reply.holding?.keep();
  const pages = await Promise.all(
    positions
      .filter(({ serverId }) => open.includes(serverId))
      .map(async (position: Position) => {
        const options = { serverId: position.serverId, timeoutMs: limits.listTimeoutMs, holding };
        const response = await calls.collect(caller, request.method, jsonObject({ cursor: position.cursor }), options);
        const items: string[] = [];
        const page = response?.result?.get(key);
        if (page) await inTurns(page.eachItem((item) => void (isWellFormed(item, key) && items.push(item.text))));
        return { items, next: nextPosition(position, response?.result?.get("nextCursor")) };
      }),
  ).finally(() => holding?.release());
  const next = pages.flatMap((page) => page.next);
  answerPrivately(incoming, {
    [key]: jsonArray(pages.flatMap(({ items }) => items)),
    nextCursor: next.length > 0 ? `"${sealer.seal(next, context, cursorLifeMs)}"` : undefined,
  });
}
