import type { Egress } from "@teamgate/egress";
import type { Logger } from "pino";
import { Hold } from "../approvals/hold.ts";
import { Holds } from "../approvals/holds.ts";
import type { AuditTrail } from "../audit/trail.ts";
import { Budgets } from "../budgets/budgets.ts";
import type { Counters } from "../budgets/counters.ts";
import { Calls } from "../call/calls.ts";
import { Refuser } from "../clients/refuser.ts";
import { Indexes } from "../compact/indexes.ts";
import type { EdgeLimits } from "../core/limits.ts";
import type { Sealer } from "../core/sealer.ts";
import { Marker } from "../decisions/marks/marker.ts";
import { Handler } from "../http/handler.ts";
import type { Site } from "../http/site.ts";
import { LoadLimiter } from "../load/limiter.ts";
import type { MethodServices } from "../methods/serve.ts";
import { Parking } from "../questions/parking.ts";
import { Questions } from "../questions/questions.ts";
import { RequestStates } from "../questions/request-state.ts";
import { Peers } from "../sessions/peers.ts";
import { Sessions } from "../sessions/sessions.ts";
import type { SessionStore } from "../sessions/store.ts";
import { ClientStream } from "../streams/client-stream.ts";
import { Listens } from "../streams/listens.ts";
import { RunningTasks } from "../tasks/running-tasks.ts";
import { TaskOwners } from "../tasks/task-owners.ts";
import { createUpstreams } from "../upstreams/kinds.ts";
import { ChangeReporter } from "../views/change-reporter.ts";
import { Gate } from "../views/gate.ts";
import type { Lease } from "../views/lease.ts";
import { Lookups } from "../views/lookups.ts";
import type { Resolver } from "../views/resolver.ts";
import { ViewBuilder } from "../views/view-builder.ts";

/** What start-up has opened before the parts that serve requests are put together. */
interface Resources {
  readonly site: Site;
  readonly resolver: Resolver;
  readonly lease: Lease;
  readonly egress: Egress;
  readonly sealer: Sealer;
  readonly store: SessionStore;
  readonly counters: Counters;
  readonly audit: AuditTrail;
  readonly limits: EdgeLimits;
  readonly logger: Logger;
}

/** The parts that start-up and shutdown have to reach. */
interface Parts {
  readonly handler: Handler;
  readonly peers: Peers;
  readonly holds: Holds;
  readonly marker: Marker;
  readonly parking: Parking;
  readonly sessions: Sessions;
  readonly streams: ReadonlySet<ClientStream>;
}

/** Builds the parts that serve requests, from the bottom layer up, and hands each what it needs. */
export function assemble(resources: Resources): Parts {
  const { site, resolver, lease, egress, sealer, store, counters, audit, limits, logger } = resources;
  const gate = new Gate(
    lease,
    new Lookups(resolver, lease, new ViewBuilder(resolver, egress.dispatcher, limits), limits),
  );
  const reporter = new ChangeReporter(resolver, logger);
  const limiter = new LoadLimiter(limits, logger);
  const peers = new Peers(store, sealer, logger);
  const sessions = new Sessions({ gate, audit, store, peers, sealer, reporter, limits, logger });
  const refuser = new Refuser(audit, logger);
  const states = new RequestStates(sealer, limits.inputTimeoutMs);
  const questions = new Questions(peers, limits.inputTimeoutMs);
  const parking = new Parking({ peers, refuser, limits, logger });
  const holds = new Holds(resolver, limits);
  const marker = new Marker({ resolver, lease });
  const taskOwners = new TaskOwners(store);

  const calls = new Calls(
    {
      gate,
      audit,
      refuser,
      limiter,
      limits,
      reporter,
      states,
      questions,
      parking,
      taskOwners,
      marker,
      runningTasks: new RunningTasks(),
      budgets: new Budgets(counters, lease, logger),
      upstreamOf: createUpstreams(gate, sessions),
      newHold: (incoming, previous) => new Hold({ holds, gate, limits, logger }, incoming, previous),
    },
    logger,
  );
  lease.on("stops", (stops) => calls.stop(stops));

  const streams = new Set<ClientStream>();
  const streamServices = {
    gate,
    audit,
    marker,
    questions,
    refuser,
    reporter,
    limits,
    listens: new Listens(),
    open: streams,
  };
  const methods: MethodServices = {
    gate,
    audit,
    refuser,
    limits,
    calls,
    states,
    parking,
    sessions,
    sealer,
    peers,
    taskOwners,
    indexes: new Indexes(limits.maxSearchIndexBytes),
    newStream: (...stream) => new ClientStream(streamServices, ...stream),
  };
  const messages = { gate, questions, peers, limiter };
  const handler = new Handler({ gate, limiter, sessions, lease, refuser, limits, methods, messages }, site);
  return { handler, peers, holds, marker, parking, sessions, streams };
}
