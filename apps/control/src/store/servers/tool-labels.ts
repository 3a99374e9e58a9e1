import { allLabels, allMarks, type Label, type Mark } from "@teamgate/access";
import { type ToolLabel, ToolLabelSchema } from "@teamgate/api";
import { enumCodec } from "../../kernel/convert.ts";

export const labelNames = enumCodec<Label, ToolLabel>(ToolLabelSchema);

/** Each once and in one order, so that equal sets are equal. */
export function labelSet(given: readonly ToolLabel[]): Label[] {
  return allLabels.filter((label) => given.includes(labelNames.value(label)));
}

/** Views name the marks that something does not set, so that saying nothing is both short and safe. */
export function withoutMarks(marks: readonly Mark[]): ToolLabel[] | undefined {
  const lacking = allMarks.filter((mark) => !marks.includes(mark));
  return lacking.length > 0 ? lacking.map(labelNames.value) : undefined;
}
