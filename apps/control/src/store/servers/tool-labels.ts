import { allLabels, type Label } from "@teamgate/access";
import { type ToolLabel, ToolLabelSchema } from "@teamgate/api";
import { enumCodec } from "../../kernel/convert.ts";

export const labelNames = enumCodec<Label, ToolLabel>(ToolLabelSchema);

/** Each once and in one order, so that equal sets are equal. */
export function labelSet(given: readonly ToolLabel[]): Label[] {
  return allLabels.filter((label) => given.includes(labelNames.value(label)));
}
