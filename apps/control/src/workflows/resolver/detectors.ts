import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ViewDetectorSchema } from "@teamgate/api";
import type { Sql } from "../../platform/database/database.ts";
import type { Vault } from "../../platform/vault/vault.ts";
import { contextOfDetector, type DetectorRow, detectorVersion } from "../../store/inspections/detectors.ts";
import type { Member } from "./member.ts";

/** The org's own detectors that these members' inspections name, each once, with the secrets of outside inspectors. */
export async function detectorsOf(
  sql: Sql,
  vault: Vault,
  members: readonly Member[],
): Promise<MessageInitShape<typeof ViewDetectorSchema>[]> {
  const versions = new Set(members.flatMap(({ message }) => message.detectorVersions ?? []));
  const ids = Array.from(versions, (version) => version.slice(0, version.indexOf(" ")));
  if (ids.length === 0) return [];
  const [open, rows] = await Promise.all([
    vault.opener(sql),
    sql<
      (DetectorRow & { state: string })[]
    >`select *, ${detectorVersion(sql)} as state from detectors d where id = any(${ids}::uuid[])`,
  ]);
  const opening = rows.map(async (row) => {
    const { state, name, pattern, words, url, timeoutMs, ciphertext } = row;
    const signingSecret = ciphertext ? (await open(contextOfDetector(row), ciphertext)).reveal() : "";
    return { version: state, name, pattern, words: [...words], url, timeoutMs, signingSecret };
  });
  return Promise.all(opening);
}
