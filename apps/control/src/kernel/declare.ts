import type { DescMessage, DescMethod, DescService, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { pause } from "../platform/background.ts";
import type { Lane } from "../platform/database/lanes.ts";
import type { Transaction, WriteTransaction } from "./transaction.ts";
import type { ChangesAccess, UnitOfWork } from "./unit-of-work.ts";

type Awaitable<T> = T | Promise<T>;

/** A request from an edge, whose token has been checked. */
export interface EdgeContext {
  readonly edgeTokenId: string;
  readonly signal: AbortSignal;
}

/** A request from the bridge of this name, whose token has been checked. */
export interface BridgeContext {
  readonly bridge: string;
  readonly signal: AbortSignal;
}

/** Who may call an RPC, and what it does. There is no other way to give an RPC a handler. */
export type Rpc<In, Out> =
  | { readonly audience: "edge"; readonly lane: Lane; handle(edge: EdgeContext, request: In): Promise<Out> }
  | { readonly audience: "bridge"; readonly lane: Lane; handle(bridge: BridgeContext, request: In): Promise<Out> }
  | {
      readonly audience: "member";
      readonly lane: Lane;
      readonly writes: boolean;
      readonly changesAccess: boolean;
      handle(unitOfWork: UnitOfWork, request: In): Promise<Out>;
      /** A `write`'s checks and body, as one step of another RPC's transaction. */
      step?(tx: WriteTransaction, request: In): Promise<Out>;
      /** To be run before the transaction that `step` is in. */
      prepare?(request: In): Promise<void>;
    };

export type Rpcs<Service extends DescService> = {
  readonly [Name in keyof Service["method"]]: RpcOf<Service["method"][Name]>;
};

type RpcOf<Method extends DescMethod> = Rpc<MessageShape<Method["input"]>, MessageInitShape<Method["output"]>>;

/** Some of a service's RPCs, for a service that is spread over several files. */
export type SomeRpcs<Service extends DescService, Name extends keyof Service["method"]> = Pick<Rpcs<Service>, Name>;

export type AnyRpc = Rpc<MessageShape<DescMessage>, MessageInitShape<DescMessage>>;

interface Declaration<In, Subject> {
  /** Loads what the request is about and throws unless the caller may go on. It runs in `run`'s transaction. */
  allow(tx: Transaction, request: NoInfer<In>): Awaitable<Subject>;
  /** The answer depends on catalogs, so it first gives any first discovery a moment to end. */
  readonly awaitsDiscovery?: boolean;
}

/** `work`, after `allow` in the same transaction. */
function allowed<In, Subject, Of extends Transaction, T>(
  rpc: Pick<Declaration<In, Subject>, "allow">,
  request: In,
  work: (tx: Of, subject: Subject) => Awaitable<T>,
): (tx: Of) => Promise<T> {
  return async (tx) => work(tx, await rpc.allow(tx, request));
}

/** An RPC that changes nothing. */
export function query<In, Out>(
  { awaitsDiscovery }: { readonly awaitsDiscovery?: boolean },
  answer: (unitOfWork: UnitOfWork, request: In) => Promise<Out>,
): Rpc<In, Out> {
  return {
    audience: "member",
    lane: "other",
    writes: false,
    changesAccess: false,
    async handle(unitOfWork, request) {
      if (awaitsDiscovery) await unitOfWork.awaitDiscovery();
      return answer(unitOfWork, request);
    },
  };
}

/** Answers from one snapshot. */
export function read<In, Out, Subject>(
  rpc: Declaration<In, Subject> & { run(tx: Transaction, request: In, subject: Subject): Awaitable<NoInfer<Out>> },
): Rpc<In, Out> {
  return query(rpc, (unitOfWork, request) =>
    unitOfWork.read(allowed(rpc, request, (tx, subject) => rpc.run(tx, request, subject))),
  );
}

const pollIntervalMs = 500;

/** A read that is repeated, with the request that it gives as `again`, until it gives none or the wait is over. */
export function poll<In extends { waitMs: number }, Out, Subject>(
  rpc: Declaration<In, Subject> & {
    run(tx: Transaction, request: In, subject: Subject): Promise<{ reply: NoInfer<Out>; again?: NoInfer<In> }>;
  },
): Rpc<In, Out> {
  return query(rpc, async (unitOfWork, first) => {
    const endAt = performance.now() + first.waitMs;
    for (let request = first; ; ) {
      const { reply, again } = await unitOfWork.read(
        allowed(rpc, request, (tx, subject) => rpc.run(tx, request, subject)),
      );
      const waitMs = Math.min(endAt - performance.now(), pollIntervalMs);
      if (!again || waitMs <= 0 || !(await pause(waitMs, unitOfWork.signal))) return reply;
      request = again;
    }
  });
}

/** One transaction with its audit record. It returns once every edge has the change, unless edges have no stake. */
export function write<In, Out, Subject>(
  rpc: Declaration<In, Subject> & {
    /** By default, edges drop all that they hold of the org. */
    readonly changesAccess?: Exclude<ChangesAccess, true>;
    /** Does slow work whose result `run` finds in a cache, so that no lock is held meanwhile. It changes nothing. */
    prepare?(request: NoInfer<In>): Promise<void>;
    /** Its purpose is to take access away. It goes ahead of other writes, and long work gives way to it. */
    readonly revokes?: true;
    run(tx: WriteTransaction, request: In, subject: Subject): Awaitable<NoInfer<Out>>;
  },
): Rpc<In, Out> {
  const changesAccess = rpc.changesAccess ?? true;
  const step = (tx: WriteTransaction, request: In): Promise<Out> => {
    // This RPC's records may omit changes, so it outdates the whole org, even as a step of a larger write.
    if (changesAccess === true) tx.reachWholeOrg();
    return allowed(rpc, request, (_tx, subject) => rpc.run(tx, request, subject))(tx);
  };
  return {
    audience: "member",
    lane: rpc.revokes ? "revocation" : "other",
    writes: true,
    changesAccess: changesAccess !== false,
    async handle(unitOfWork, request) {
      await rpc.prepare?.(request);
      if (rpc.awaitsDiscovery) await unitOfWork.awaitDiscovery();
      return unitOfWork.write(changesAccess, (tx) => step(tx, request));
    },
    step,
    prepare: rpc.prepare,
  };
}

/** The transactions of a job. Each checks `allow` again. */
export interface Job<Subject> {
  readonly orgId: string;
  readonly signal: AbortSignal;
  read<T>(work: (tx: Transaction, subject: Subject) => Promise<T>): Promise<T>;
  write<T>(changesAccess: ChangesAccess, work: (tx: WriteTransaction, subject: Subject) => Promise<T>): Promise<T>;
}

/** A write that takes several transactions, or waits for something between them. */
export function job<In, Out, Subject>(
  rpc: Pick<Declaration<In, Subject>, "allow"> & {
    /** As for a `write`. */
    readonly revokes?: true;
    run(job: Job<Subject>, request: In): Promise<NoInfer<Out>>;
  },
): Rpc<In, Out> {
  return {
    audience: "member",
    lane: rpc.revokes ? "revocation" : "other",
    writes: true,
    changesAccess: true,
    async handle(unitOfWork, request) {
      await unitOfWork.read(async (tx) => rpc.allow(tx, request));
      const steps: Job<Subject> = {
        orgId: unitOfWork.orgId,
        signal: unitOfWork.signal,
        read: (work) => unitOfWork.read(allowed(rpc, request, work)),
        write: (changesAccess, work) => unitOfWork.write(changesAccess, allowed(rpc, request, work)),
      };
      return rpc.run(steps, request);
    },
  };
}

/** A read that waits or computes outside its transactions. Each of those checks `allow` again. */
export function survey<In, Out, Subject>(
  rpc: Declaration<In, Subject> & {
    run(survey: Pick<Job<Subject>, "signal" | "read">, request: In): Promise<NoInfer<Out>>;
  },
): Rpc<In, Out> {
  return query(rpc, (unitOfWork, request) => {
    const read: Job<Subject>["read"] = (work) => unitOfWork.read(allowed(rpc, request, work));
    return rpc.run({ signal: unitOfWork.signal, read }, request);
  });
}

/** For edge tokens only. The token is looked up in `lane`, which should be the one that `handle` works in. */
export function forEdges<In, Out>(
  handle: (edge: EdgeContext, request: In) => Promise<NoInfer<Out>>,
  lane: Lane = "other",
): Rpc<In, Out> {
  return { audience: "edge", lane, handle };
}

/** For bridge tokens only. */
export function forBridges<In, Out>(
  handle: (bridge: BridgeContext, request: In) => Promise<NoInfer<Out>>,
): Rpc<In, Out> {
  return { audience: "bridge", lane: "other", handle };
}
