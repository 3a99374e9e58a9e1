import type { AccessImpact } from "@teamgate/api";
import {
  changeAudience,
  changeEffects,
  impactHeadline,
  impactOmissions,
  impactSummary,
  outcomeWords,
} from "@teamgate/wording";
import { time } from "../admin/cells.ts";
import type { Output } from "../terminal/output.ts";

const maxToolsNamed = 20;

/** Prints a change in effective access for a person to read. */
export async function printImpact(out: Output, impact: AccessImpact): Promise<void> {
  for (const sentence of [impactHeadline(impact), ...impactSummary(impact)]) out.line(sentence);
  for (const change of [...impact.changes, ...impact.reroutes]) {
    out.line("");
    out.line(`${change.serverName} in ${change.unitPath}, for ${changeAudience(change)}`);
    for (const { sign, text, tools, moreTools } of changeEffects(change, maxToolsNamed)) {
      out.line(`  ${sign} ${text}`);
      if (tools.length > 0) out.line(`      ${tools.join(", ")}${moreTools > 0 ? ` and ${moreTools} more` : ""}`);
    }
  }
  for (const omission of impactOmissions(impact)) out.text(`\n${omission}`);
  if (impact.stoppedCalls.length === 0) return;
  out.line("");
  await out.table(
    impact.stoppedCalls,
    {
      calls: ({ count }) => count,
      agent: ({ agentName }) => agentName,
      unit: ({ unitPath }) => unitPath,
      server: ({ serverName }) => serverName,
      tool: ({ method, tool }) => (method === "tools/call" ? tool : method),
      "would be": outcomeWords,
      last: ({ lastAt }) => time(lastAt),
    },
    "",
  );
}
