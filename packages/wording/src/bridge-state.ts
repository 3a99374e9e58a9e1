import type { BridgeState } from "@teamgate/api";

/** A bridged server's state in one line. */
export function bridgeSummary({ entry, problem }: BridgeState): string {
  if (problem || !entry) return problem;
  const running = entry.processes === 1 ? "1 process" : `${entry.processes} processes`;
  return `${running}, ${entry.sandboxed ? "in a sandbox" : "with no sandbox"}`;
}
