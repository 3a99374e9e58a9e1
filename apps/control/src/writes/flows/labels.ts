import { matchesPattern, type ToolLabels } from "@teamgate/access";
import { refusal, type ToolLabelService } from "@teamgate/api";
import { type SomeRpcs, write } from "../../kernel/declare.ts";
import type { WriteTransaction } from "../../kernel/transaction.ts";
import { contentsOf, unionOfTools } from "../../store/catalogs/catalogs.ts";
import { labelsMessage } from "../../store/flows/labels.ts";
import { checkPatterns } from "../../store/rules/rules.ts";
import { administeredServer, type ServerRow } from "../../store/servers/servers.ts";
import { labelSet } from "../../store/servers/tool-labels.ts";

const maxPatterns = 1000;

async function replace(tx: WriteTransaction, server: ServerRow, pattern: string, entry?: ToolLabels): Promise<void> {
  const { sql } = tx;
  const before = server.toolLabels.find((it) => it.pattern === pattern);
  if (!before && !entry) throw refusal("not_found", `${server.name} has no labels for that pattern.`);
  const entries = server.toolLabels
    .filter((it) => it !== before)
    .concat(entry ?? [])
    .sort((a, b) => (a.pattern < b.pattern ? -1 : 1));
  if (entries.length > maxPatterns) {
    throw refusal(
      "invalid_request",
      `A server can have labels for ${maxPatterns} patterns. Use * to fit several tools.`,
    );
  }
  const stored = sql.json(entries.map((it) => ({ ...it })));
  await sql`update servers set tool_labels = ${stored} where id = ${server.id}`;
  tx.record(before && labelsMessage(server, before), entry && labelsMessage(server, entry));
}

export const labelWrites: SomeRpcs<typeof ToolLabelService, "setToolLabels" | "deleteToolLabels"> = {
  setToolLabels: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { tool: pattern, labels }, server) {
      checkPatterns(pattern);
      const entry = { pattern, labels: labelSet(labels) };
      await replace(tx, server, pattern, entry);
      const tools = unionOfTools(await contentsOf(tx.sql, [server.id]));
      const matchedTools = tools.filter((tool) => matchesPattern(pattern, tool)).length;
      return { toolLabels: labelsMessage(server, entry), matchedTools };
    },
  }),

  deleteToolLabels: write({
    changesAccess: "as recorded",
    allow: administeredServer,
    async run(tx, { tool }, server) {
      await replace(tx, server, tool);
      return {};
    },
  }),
};
