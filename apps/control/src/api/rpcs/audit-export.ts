import { type AuditService, refusal } from "@teamgate/api";
import { argumentsDigester, chainStart, exportFormat } from "@teamgate/audit";
import { getHead } from "../../kernel/audit-chain.ts";
import type { AuditSigner } from "../../kernel/audit-signer.ts";
import { read, type SomeRpcs, write } from "../../kernel/declare.ts";
import { cutPage, pagePosition, pageSize } from "../../kernel/paging.ts";
import { admins, adminsAndAuditors } from "../../store/roles/roles.ts";
import { newestStatement, statedLink } from "../../workflows/audit/checkpoints.ts";
import { linkAt, readLines } from "../../workflows/audit/export.ts";
import { readEvents } from "../../workflows/audit/read-events.ts";

export function exportRpcs(
  auditSigner: AuditSigner,
): SomeRpcs<typeof AuditService, "getAuditKey" | "getAuditExport" | "listAuditLines" | "digestArguments"> {
  return {
    getAuditKey: read({
      allow: adminsAndAuditors,
      run: () => ({ publicKey: auditSigner.publicKey.export({ type: "spki", format: "pem" }).toString() }),
    }),

    getAuditExport: readEvents(async ({ sql, orgId }, request) => {
      const asked = Math.min(Number(request.afterSequence), Number.MAX_SAFE_INTEGER);
      const head = await getHead(sql);
      const retention = await newestStatement(sql, "retention");
      const retained = retention && retention.sequence >= asked ? retention.line : null;
      const after = retained ? statedLink(retained) : asked === 0 ? chainStart(orgId) : await linkAt(sql, asked);
      // If the head was set back to hide the newest records, their checkpoint still says that they are due.
      const checkpoint = await newestStatement(sql, "checkpoint");
      const { sequence, hash } = checkpoint && checkpoint.sequence > head.sequence ? statedLink(checkpoint.line) : head;
      const firstLine = auditSigner.sign({
        kind: "export",
        format: exportFormat,
        orgId,
        at: head.now.toISOString(),
        sequence,
        hash,
        after,
        retention: retained,
      });
      return { firstLine, afterSequence: BigInt(after.sequence), throughSequence: BigInt(sequence) };
    }),

    listAuditLines: readEvents(async ({ sql, orgId }, request) => {
      const [after = String(request.afterSequence)] = pagePosition(request, /^\d{1,18}$/);
      if (((await newestStatement(sql, "retention"))?.sequence ?? 0) > Number(after)) {
        throw refusal("no_such_record", "Retention has deleted records that this export needs. Begin it again.");
      }
      const size = pageSize(request);
      const fetched = await readLines(sql, orgId, after, String(request.throughSequence || 2n ** 63n - 1n), size + 1);
      const { rows, nextPageToken } = cutPage(request, fetched, size, ([sequence]) => [String(sequence)]);
      return { lines: rows.map(([, text]) => text), nextPageToken };
    }),

    // A write, so that whoever tries guesses against a digest leaves a record of each.
    digestArguments: write({
      changesAccess: false,
      allow: admins,
      run({ orgId }, request) {
        try {
          JSON.parse(Buffer.from(request.arguments).toString());
        } catch {
          throw refusal("invalid_request", 'arguments must be JSON, such as {"path":"/tmp"}.');
        }
        return { digest: argumentsDigester(auditSigner.digestKey(orgId))(Buffer.from(request.arguments).toString()) };
      },
    }),
  };
}
