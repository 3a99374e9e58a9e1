import { annotationsOf } from "./annotations.ts";
import type { Label, Mark, Server } from "./facts.ts";
import { isCatchAll, matchesPattern } from "./pattern.ts";

export const allMarks: readonly Mark[] = ["private", "untrusted"];
export const allLabels: readonly Label[] = [...allMarks, "outbound"];

/** What a tool's labels follow from. */
export type Labelled = Pick<Server, "annotations" | "toolLabels">;

/** The labels that an admin gave a tool: those under its exact name, or else those of every pattern that fits it. */
export function givenLabels({ toolLabels = [] }: Labelled, tool: string): readonly Label[] | undefined {
  const fitting = toolLabels.filter(({ pattern }) => matchesPattern(pattern, tool));
  if (fitting.length === 0) return undefined;
  const exact = fitting.find(({ pattern }) => pattern === tool && !tool.includes("*"));
  return exact?.labels ?? allLabels.filter((label) => fitting.some(({ labels }) => labels.includes(label)));
}

/**
 * An unlabelled tool counts as the worst that its pinned hints allow. Only a closed world rules anything out, and only
 * sending: it may well hold tickets or mail from outsiders. A tool that just reads the open world sends its arguments there.
 */
export function labelsOf(server: Labelled, tool: string): readonly Label[] {
  return givenLabels(server, tool) ?? (annotationsOf(server, tool).includes("open_world") ? allLabels : allMarks);
}

/** The marks that an agent takes on from what a tool returns. */
export function marksOf(server: Labelled, tool: string): Mark[] {
  const labels = labelsOf(server, tool);
  return allMarks.filter((mark) => labels.includes(mark));
}

/** The marks of a server's resources and prompts: both, until `*` is labelled, and then all that any pattern has. */
export function contentMarks({ toolLabels = [] }: Labelled): readonly Mark[] {
  if (!toolLabels.some(({ pattern }) => isCatchAll(pattern))) return allMarks;
  return allMarks.filter((mark) => toolLabels.some(({ labels }) => labels.includes(mark)));
}

/** The marks of a server's list of resources. Clients ask for it as they start, so only a label of `*` gives it any. */
export function listMarks(server: Labelled): Mark[] {
  return allMarks.filter((mark) => givenLabels(server, "*")?.includes(mark));
}

/** Whether an admin has said that all of a server can send data out, and so its resources' URIs and prompts too. */
export function isContentOutbound(server: Labelled): boolean {
  return givenLabels(server, "*")?.includes("outbound") ?? false;
}
