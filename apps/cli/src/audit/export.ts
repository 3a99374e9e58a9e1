import { type ListAuditLinesResponse, pages } from "@teamgate/api";
import { count } from "@teamgate/wording";
import { command } from "../command/definition.ts";
import { optional } from "../command/parameters.ts";
import { integer, path } from "../command/values.ts";
import type { Session } from "../session/session.ts";
import { fillNewFile } from "../terminal/new-file.ts";

async function* exportText({ api, out, progress }: Session, after: number): AsyncGenerator<string> {
  const { firstLine, afterSequence, throughSequence } = await api.audit.getAuditExport({
    afterSequence: BigInt(after),
  });
  yield `${firstLine}\n`;
  const request = { afterSequence, throughSequence, pageSize: 1000 };
  const records = count(Number(throughSequence - afterSequence), "record");
  let done = 0;
  const nextPage = (pageToken: string): Promise<ListAuditLinesResponse> =>
    progress.during(`Exporting ${records}: ${done} lines so far`, () =>
      api.audit.listAuditLines({ ...request, pageToken }),
    );
  for await (const { lines } of pages(nextPage)) {
    done += lines.length;
    yield lines.join("");
  }
  out.note(`Exported ${records}. To go on from here next time, add --after ${throughSequence}`);
}

export const exportLog = command({
  summary: "Print the org's whole chain of calls and changes as signed JSON Lines",
  details:
    "An export has no filters, since a gap would not verify. For a selection, use `audit calls` or `audit changes`.",
  flags: {
    after: optional(
      integer(0, Number.MAX_SAFE_INTEGER),
      "Only the records after this one, where an earlier export ended",
    ),
    output: optional(path("file"), "A new file to write", "stdout"),
  },
  async run({ after = 0, output }, session) {
    if (output) return fillNewFile(output, (file) => file.writeFile(exportText(session, after)));
    for await (const text of exportText(session, after)) if (!(await session.out.write(text))) return;
  },
});
