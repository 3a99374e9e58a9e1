// Lets a caller that must not be held up try a decision, and make it elsewhere if its conditions turn out to be slow.

/** Ends a decision that has run out of patience. It says nothing of the verdict. */
class OutOfPatience extends Error {}

let left = Number.POSITIVE_INFINITY;

/** Runs a decision. Returns nothing if its conditions would take more steps than these. */
export function withinSteps<Value>(steps: number, decide: () => Value): Value | undefined {
  left = steps;
  try {
    return decide();
  } catch (error) {
    if (error instanceof OutOfPatience) return undefined;
    throw error;
  } finally {
    left = Number.POSITIVE_INFINITY;
  }
}

export function spendPatience(steps: number): void {
  left -= steps;
  if (left < 0) throw new OutOfPatience();
}
