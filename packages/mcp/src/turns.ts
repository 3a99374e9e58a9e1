// Long work shares the event loop: it runs in short turns, between which all other requests are served.

/** Work that yields wherever it may be interrupted, which should be every millisecond or so. */
export type Steps<Value = void> = Generator<void, Value>;

const turnMs = 8;
const waiting: (() => void)[] = [];

function giveTurn(): void {
  waiting.shift()?.();
  if (waiting.length > 0) setImmediate(giveTurn);
}

/** Resolves in a later pass of the event loop. Each pass lets one waiter go on, so many delay others no more than one. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) setImmediate(giveTurn);
  });
}

/** Runs steps to their end, in turns. */
export async function inTurns<Value>(steps: Steps<Value>): Promise<Value> {
  for (;;) {
    await nextTurn();
    const endsAt = performance.now() + turnMs;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < endsAt);
  }
}

/** A shorter chunk takes no time worth measuring. */
export const longChunkBytes = 8 * 1024;

let passEndsAt = 0;

/** For work that events drive: whether a turn's time has gone by since this was first asked in this pass of the loop. */
export function isTurnOver(): boolean {
  const now = performance.now();
  if (passEndsAt > 0) return now > passEndsAt;
  passEndsAt = now + turnMs;
  setImmediate(() => {
    passEndsAt = 0;
  });
  return false;
}

/** A text in slices that share its memory. None ends inside a surrogate pair, so each can be encoded alone. */
export function* slicesOf(text: string, length = 32 * 1024): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const splitsPair = (text.charCodeAt(start + length - 1) & 0xfc00) === 0xd800;
    const end = start + length + Number(splitsPair);
    yield text.slice(start, end);
    start = end;
  }
}
