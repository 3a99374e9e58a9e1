import { refusal } from "@teamgate/api";
import type { Match } from "@teamgate/detect";
import { inTurns, type Json, type Steps, slicesOf } from "@teamgate/mcp";
import type { Sql } from "../platform/database/database.ts";
import type { DetectorRow } from "../store/inspections/detectors.ts";

export type Found = Omit<Match, "value">;

const maxFound = 20;

/** What these detectors find in arguments: the first few, and the first of each. Outside inspectors are not asked. */
export async function findInArguments(sql: Sql, args: Json, names: readonly string[]): Promise<Found[]> {
  const { builtInDetectors, patternDetector, Scanner, TooLongToScan, wordsDetector } = await import("@teamgate/detect");
  const own = await sql<DetectorRow[]>`select * from detectors where name = any(${[...names]}::text[]) and url = ''`;
  const detectors = [
    ...names.flatMap((name) => builtInDetectors.get(name) ?? []),
    ...own.map(({ name, pattern, words }) => (pattern ? patternDetector(name, pattern) : wordsDetector(name, words))),
  ];
  const found: Found[] = [];
  const scanner = new Scanner(detectors, ({ detector, kind, place }) => {
    if (found.length < maxFound || !found.some((it) => it.detector === detector)) found.push({ detector, kind, place });
    return "keep";
  });
  function* read(): Steps {
    for (const slice of slicesOf(`{"arguments":${args.text}}`, 4096)) yield void scanner.write(Buffer.from(slice));
    scanner.end();
  }
  await inTurns(read()).catch((error: unknown) => {
    if (!(error instanceof TooLongToScan)) throw error;
    throw refusal("invalid_request", `These arguments cannot be inspected: ${error.message}.`);
  });
  return found;
}
