import { query, type Rpc } from "../../kernel/declare.ts";
import { checkWanted } from "../../kernel/slices.ts";
import type { Transaction } from "../../kernel/transaction.ts";
import type { Reader } from "./measure.ts";

/** By org, the end of its last preview. */
const queues = new Map<string, Promise<unknown>>();

/**
 * A trial, in which `attempt` checks the caller's role, and then work on its outcome for which writes do not wait.
 * An org's previews run one at a time: that bounds their memory, and a revocation never queues behind several.
 */
export function preview<In, Out, Outcome>(rpc: {
  /** As for a write. */
  prepare?(request: NoInfer<In>): Promise<void> | undefined;
  attempt(tx: Transaction, request: NoInfer<In>): Promise<Outcome>;
  run(unitOfWork: Reader, request: In, outcome: Outcome): Promise<NoInfer<Out>>;
}): Rpc<In, Out> {
  return query({ awaitsDiscovery: true }, (unitOfWork, request) =>
    inTurn(unitOfWork.orgId, async () => {
      await rpc.prepare?.(request);
      checkWanted(unitOfWork.signal);
      return rpc.run(unitOfWork, request, await unitOfWork.trial((tx) => rpc.attempt(tx, request)));
    }),
  );
}

async function inTurn<T>(orgId: string, work: () => Promise<T>): Promise<T> {
  const turn = (queues.get(orgId) ?? Promise.resolve()).then(work, work);
  queues.set(orgId, turn);
  try {
    return await turn;
  } finally {
    if (queues.get(orgId) === turn) queues.delete(orgId);
  }
}
