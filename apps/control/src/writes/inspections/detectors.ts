import { randomUUID } from "node:crypto";
import { builtInDetectorNames } from "@teamgate/access";
import { type InspectionService, refusal, type SetDetectorRequest } from "@teamgate/api";
import { newSigningSecret } from "@teamgate/secret";
import { actorOf } from "../../kernel/caller.ts";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import { checkUrl } from "../../kernel/urls.ts";
import { only } from "../../platform/database/database.ts";
import {
  contextOfDetector,
  type DetectorRow,
  defaultTimeoutMs,
  detectorMessage,
  getDetector,
  tidyWords,
} from "../../store/inspections/detectors.ts";
import { describeInspection, type InspectionRow, selectInspections } from "../../store/inspections/inspections.ts";
import { admins } from "../../store/roles/roles.ts";

/** Bounds the work of one call at an edge, which all orgs share. */
const maxDetectors = 30;

type Definition = Pick<DetectorRow, "pattern" | "url" | "timeoutMs"> & { readonly words: string[] };

async function definitionOf(request: SetDetectorRequest): Promise<Definition> {
  const { name, pattern, url, timeoutMs, rotateSecret } = request;
  const words = tidyWords(request.words);
  if (builtInDetectorNames.includes(name)) throw refusal("invalid_request", `${name} is built in. Pick another name.`);
  if ([pattern, words.length, url].filter(Boolean).length !== 1) {
    throw refusal("invalid_request", "A detector takes exactly one of a pattern, words and a URL.");
  }
  if (!url && (timeoutMs || rotateSecret)) {
    throw refusal("invalid_request", "Only an outside inspector, which has a URL, has a timeout and a secret.");
  }
  if (pattern) {
    const { patternDetector } = await import("@teamgate/detect");
    try {
      patternDetector(name, pattern);
    } catch (error) {
      throw refusal("invalid_request", `The pattern is refused: ${(error as Error).message}.`);
    }
  }
  return { pattern, words, url: url && checkUrl("url", url), timeoutMs: url ? timeoutMs || defaultTimeoutMs : 0 };
}

export const detectorWrites: SomeRpcs<typeof InspectionService, "setDetector" | "deleteDetector"> = {
  setDetector: write({
    allow: admins,
    async run({ sql, deps: { vault }, orgId, caller, record }, request) {
      const definition = await definitionOf(request);
      const { url } = definition;
      const all = await sql<DetectorRow[]>`select * from detectors`;
      const before = all.find(({ name }) => name === request.name);
      if (!before && all.length >= maxDetectors) {
        throw refusal("invalid_request", `An org has at most ${maxDetectors} detectors of its own. Join some.`);
      }
      const id = before?.id ?? randomUUID();
      const kept =
        url && before?.ciphertext && !request.rotateSecret
          ? await (await vault.opener(sql))(contextOfDetector(before), before.ciphertext)
          : undefined;
      const fresh = url && !kept ? newSigningSecret() : undefined;
      const secret = kept ?? fresh;
      const sealed = secret
        ? await vault.seal(sql, contextOfDetector({ orgId, id, url }), secret)
        : { ciphertext: null, keyVersion: null };
      const columns = { ...definition, ...sealed, version: (before?.version ?? 0) + 1, setBy: actorOf(caller) };
      const saved = await (before
        ? sql<DetectorRow[]>`update detectors set ${sql(columns)}, set_at = now() where id = ${id} returning *`
        : sql<DetectorRow[]>`insert into detectors ${sql({ ...columns, id, name: request.name })} returning *`);
      const detector = detectorMessage(only(saved));
      record(before && detectorMessage(before), detector);
      return { detector, signingSecret: fresh?.reveal() };
    },
  }),

  deleteDetector: write({
    changesAccess: false,
    async allow(tx, { detectorId }) {
      const row = await getDetector(tx.sql, detectorId);
      admins(tx);
      return row;
    },
    async run({ sql, record }, _request, row) {
      const [user] = await sql<InspectionRow[]>`
        ${selectInspections(sql)} where ${row.name} = any(r.detectors) order by r.created_at, r.id limit 1`;
      if (user)
        throw refusal("detector_in_use", `The inspection "${describeInspection(user)}" names it. Delete that first.`);
      await sql`delete from detectors where id = ${row.id}`;
      record(detectorMessage(row), undefined);
      return {};
    },
  }),
};
