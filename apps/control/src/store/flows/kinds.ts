import { allLabels } from "@teamgate/access";
import * as api from "@teamgate/api";
import { defineKind, touchNothing } from "../../kernel/kinds.ts";
import { reachOfOwnId } from "../../kernel/reach.ts";
import { labelNames } from "../servers/tool-labels.ts";

export const labelsKind = defineKind({
  name: "tool_labels",
  schema: api.ToolLabelsSchema,
  reach: ({ states }) => states.map(({ serverId }) => [serverId]),
  touch({ states }, touches) {
    for (const { serverId } of states) touches.wholeServerIds.add(serverId);
  },
  // Without this entry, a tool may count as anything from harmless to the worst.
  loosens(before, after) {
    const had = before?.labels.map(labelNames.requiredName) ?? allLabels;
    const lost = had.filter((label) => !after?.labels.includes(labelNames.value(label)));
    const { tool, serverName } = after ?? before ?? {};
    return lost.length > 0 ? [`Guardrails may no longer take ${tool} on ${serverName} for ${lost.join(" or ")}.`] : [];
  },
});

/** Only clearing is recorded. An edge trusts a mark that it has stored for as long as nothing reaches its agent. */
export const marksKind = defineKind({
  name: "marks",
  schema: api.AgentMarksSchema,
  reach: reachOfOwnId,
  touch: touchNothing,
});
