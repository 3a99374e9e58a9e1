import { annotationsOf } from "./annotations.ts";
import type { Label } from "./facts.ts";
import { allLabels, type Labelled } from "./labels.ts";

const wordsOf = (text: string): ReadonlySet<string> => new Set(text.split(" "));

const web = wordsOf("web url http browse browser navigate crawl scrape page fetch");
const fromOutsiders = wordsOf("mail email inbox message comment issue ticket review thread channel feed pull");
const reading = wordsOf("get read list search find query describe show view download export lookup");
const sending = wordsOf("send post publish share upload push reply forward invite tweet create update add write edit");

/** A guess from a tool's name and hints, for an admin to review. With no clue, it is all three. */
export function suggestLabels(server: Labelled, tool: string): readonly Label[] {
  const words = tool
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z]+/)
    .map((word) => word.replace(/s$/, ""));
  const has = (known: ReadonlySet<string>): boolean => words.some((word) => known.has(word));
  const hints = annotationsOf(server, tool);
  const reads = hints.includes("read_only") || has(reading);
  if (hints.includes("not_open_world")) return reads && has(fromOutsiders) ? ["private", "untrusted"] : ["private"];
  if (has(sending) && !reads) return ["outbound"];
  // An address that the agent chooses carries data out.
  if (has(web)) return ["untrusted", "outbound"];
  if (!reads || (has(sending) && !hints.includes("read_only"))) return allLabels;
  return has(fromOutsiders) ? ["private", "untrusted"] : ["private"];
}
