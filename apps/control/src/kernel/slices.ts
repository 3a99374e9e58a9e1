import { setImmediate as nextTurn } from "node:timers/promises";
import { refusal } from "@teamgate/api";

const sliceMs = 10;

/** Throws if the preview was cancelled, as the console does whenever its form changes. */
export function checkWanted(signal: AbortSignal): void {
  if (signal.aborted) throw refusal("unavailable", "The comparison was given up. Try again.");
}

/** Lets other orgs' requests, and the edges' leases, be served during long work. */
export async function inSlices<T>(
  items: Iterable<T>,
  signal: AbortSignal | undefined,
  work: (item: T) => void,
): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    work(item);
    if (performance.now() - since < sliceMs) continue;
    await nextTurn();
    if (signal) checkWanted(signal);
    since = performance.now();
  }
}
