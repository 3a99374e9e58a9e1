import { type Era, type Json, jsonArray, jsonObject } from "@teamgate/mcp";
import { answer } from "../clients/answer.ts";
import type { Incoming } from "../clients/incoming.ts";
import { badArguments, readArguments } from "../compact/arguments.ts";
import type { Indexes } from "../compact/indexes.ts";
import type { ToolIndex } from "../compact/tool-index.ts";
import { defaultResults, maxQueryLength, maxResults, searchTool } from "../compact/tools.ts";
import { unavailable } from "../core/refusal.ts";
import type { Gate } from "../views/gate.ts";
import { presentTool } from "../views/present.ts";
import { shapedDefinition } from "../views/shaped.ts";
import { withoutApp } from "../views/tool-ui.ts";
import type { View } from "../views/view.ts";

export interface SearchServices {
  readonly gate: Pick<Gate, "isCurrent" | "renew">;
  readonly indexes: Indexes;
}

const maxRounds = 10;
/** A page ends early past this, since it all goes into a model's context. It always has one tool. */
const maxPageLength = 64 * 1024;

function wholeNumber(key: string, json: Json | undefined, least: number): number | undefined {
  if (json && !(Number.isInteger(json.number) && Number(json.number) >= least)) {
    throw badArguments(searchTool, `needs "${key}" as a whole number of at least ${least}.`);
  }
  return json?.number;
}

function definitionOf({ listing }: View, exposedName: string, client: Era): string | undefined {
  const entry = listing.tools.get(exposedName);
  const catalog = entry && listing.serverListings[entry.serverIndex]?.catalog;
  const text = entry && shapedDefinition(catalog, entry.item);
  // Presented as on a team's route, since a client can neither load an app nor start a task for an unlisted tool.
  return (
    catalog && text && presentTool(text, exposedName, { client, upstream: catalog.era, aggregated: true }, withoutApp)
  );
}

/** The index of the caller's view as it is now. Building one takes time, in which access can change. */
async function currentIndex({ gate, indexes }: SearchServices, { caller }: Incoming): Promise<ToolIndex> {
  for (let round = 0; round < maxRounds; round++) {
    const index = await indexes.of(caller.access.view);
    if (gate.isCurrent(caller.access)) return index;
    caller.access = await gate.renew(caller.access);
  }
  throw unavailable("access kept changing during a search");
}

/** Answers `search_tools`. Like `tools/list`, it reaches no server. */
export async function search(services: SearchServices, incoming: Incoming): Promise<void> {
  const { caller, request } = incoming;
  const given = readArguments(searchTool, request.params, ["query", "limit", "offset"]);
  const query = given.query ? given.query.string : "";
  if (query === undefined || query.length > maxQueryLength) {
    throw badArguments(searchTool, `needs "query" as a string of at most ${maxQueryLength} characters.`);
  }
  const limit = Math.min(wholeNumber("limit", given.limit, 1) ?? defaultResults, maxResults);
  const offset = wholeNumber("offset", given.offset, 0) ?? 0;

  const matches = (await currentIndex(services, incoming)).find(query);
  const page: (string | undefined)[] = [];
  let length = 0;
  for (const name of matches.slice(offset, offset + limit)) {
    const definition = definitionOf(caller.access.view, name, caller.era);
    length += definition?.length ?? 0;
    if (page.length > 0 && length > maxPageLength) break;
    page.push(definition);
  }
  const next = offset + page.length;
  const found = jsonObject({
    tools: jsonArray(page),
    total: String(matches.length),
    nextOffset: next < matches.length ? String(next) : undefined,
    hint: matches.length === 0 ? '"No tool matches. Try other words, or an empty query for every tool."' : undefined,
  });
  answer(incoming, { content: JSON.stringify([{ type: "text", text: found }]) });
}
