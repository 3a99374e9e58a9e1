// A REST API's document and its pick of operations, in words.
import type { OpenAPISettings, OperationPick } from "@teamgate/api";

export function documentLine({ url, sha256 }: OpenAPISettings): string {
  return url || `stored, with the SHA-256 ${sha256}`;
}

export function pickLine(pick: OperationPick | undefined): string {
  const { tags = [], methods = [], patterns = [], except = [] } = pick ?? {};
  const named = (lead: string, list: readonly string[]): string[] =>
    list.length > 0 ? [`${lead} ${list.join(", ")}`] : [];
  const wanted = [...named("tags", tags), ...named("methods", methods), ...named("patterns", patterns)];
  return [wanted.join("; ") || "all", ...named("except", except)].join("; ");
}
