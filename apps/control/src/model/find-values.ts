import { refusal } from "@teamgate/api";
import type { Match } from "@teamgate/detect";
import { inTurns, type Json, type Steps, slicesOf } from "@teamgate/mcp";
import type { Sql } from "../platform/database/database.ts";
import type { DetectorRow } from "../store/inspections/detectors.ts";

export type Found = Omit<Match, "value">;

const maxFound = 20;

/** The JSON with all that these detectors find redacted, or nothing if a match is too long. It asks no outside inspector. */
export async function redactInTurns(
  sql: Sql,
  json: string,
  names: readonly string[],
  onMatch?: (match: Match) => void,
): Promise<string | undefined> {
  const { builtInDetectors, patternDetector, Scanner, TooLongToScan, wordsDetector } = await import("@teamgate/detect");
  const own = await sql<DetectorRow[]>`select * from detectors where name = any(${[...names]}::text[]) and url = ''`;
  const detectors = [
    ...[...new Set(names)].flatMap((name) => builtInDetectors.get(name) ?? []),
    ...own.map(({ name, pattern, words }) => (pattern ? patternDetector(name, pattern) : wordsDetector(name, words))),
  ];
  const scanner = new Scanner(detectors, (match) => {
    onMatch?.(match);
    return "redact";
  });
  function* read(): Steps<string> {
    const pieces: Buffer[] = [];
    for (const slice of slicesOf(json, 4096)) yield void pieces.push(Buffer.concat(scanner.write(Buffer.from(slice))));
    return Buffer.concat([...pieces, Buffer.concat(scanner.end())]).toString();
  }
  return inTurns(read()).catch((error: unknown) => {
    if (error instanceof TooLongToScan) return undefined;
    throw error;
  });
}

/** What these detectors find in arguments: the first few, and the first of each. */
export async function findInArguments(sql: Sql, args: Json, names: readonly string[]): Promise<Found[]> {
  const found: Found[] = [];
  const redacted = await redactInTurns(sql, `{"arguments":${args.text}}`, names, ({ detector, kind, place }) => {
    if (found.length < maxFound || !found.some((it) => it.detector === detector)) found.push({ detector, kind, place });
  });
  if (redacted !== undefined) return found;
  throw refusal(
    "invalid_request",
    "These arguments cannot be inspected: they have a match or an escape of more than 1 MiB.",
  );
}
