import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Egress } from "@teamgate/egress";
import { bind, createWebServer, Probes } from "@teamgate/listener";
import type { Secret } from "@teamgate/secret";
import type { Telemetry } from "@teamgate/telemetry";
import type { Logger } from "pino";
import { SpoolFolder } from "../audit/folder.ts";
import { AuditTrail, troubles } from "../audit/trail.ts";
import { DiskCounters } from "../budgets/disk-counters.ts";
import { RedisCounters } from "../budgets/redis-counters.ts";
import { completeLimits, type EdgeLimits } from "../core/limits.ts";
import { Sealer } from "../core/sealer.ts";
import { StateFolder } from "../core/state/folder.ts";
import { Site, type SiteOptions } from "../http/site.ts";
import { DiskStore } from "../sessions/disk-store.ts";
import { RedisStore } from "../sessions/redis-store.ts";
import { observeCalls } from "../telemetry/calls.ts";
import { measureEdge } from "../telemetry/state.ts";
import { Lease } from "../views/lease.ts";
import { type ControlOptions, connectResolver } from "../views/resolver.ts";
import { assemble } from "./assemble.ts";

export interface EdgeOptions extends SiteOptions, ControlOptions {
  /** The edge's id, which is new for each process. Random unless given. */
  readonly edgeId?: string;
  /** The folder for the audit spool and, without Redis, for sessions and counts. Several edges may share it. */
  readonly dataDir: string;
  readonly port: number;
  /** Without Redis, sessions and the counts of budgets are kept in the data directory. */
  readonly redisUrl?: Secret;
  readonly redisCaFile?: string;
  /** The guarded way to servers. The caller closes it after the edge. */
  readonly egress: Egress;
  readonly logger: Logger;
  readonly telemetry?: Telemetry;
  readonly limits?: Partial<EdgeLimits>;
}

export interface RunningEdge {
  /** The URL at which the edge listens. */
  readonly url: string;
  /** Readiness fails from now on, so that load balancers turn away. Requests are still served. */
  drain(): void;
  /** Lets running calls finish, and then gives the lease up. */
  close(): Promise<void>;
}

/** Resolves once the edge holds a lease. Rejects with a message fit to print. */
export async function startEdge(options: EdgeOptions): Promise<RunningEdge> {
  const { logger, redisUrl, edgeId = randomUUID(), telemetry = {} } = options;
  const limits = completeLimits(options.limits);
  const site = new Site(options);
  const control = connectResolver(options);
  const lease = new Lease(control.resolver, edgeId, logger);
  const sealer = new Sealer(() => lease.settings.stateKey);
  const redis = redisUrl && { url: redisUrl, caFile: options.redisCaFile };
  const store = redis ? await RedisStore.connect(redis, limits, logger) : new DiskStore(limits, sealer, logger);
  const folder = await SpoolFolder.create(options.dataDir).catch(async (error: unknown) => {
    await store.close();
    throw error;
  });
  const observe = observeCalls(telemetry);
  const report = (trouble = ""): void => lease.report(trouble);
  const audit = new AuditTrail({ folder, edgeId, resolver: control.resolver, limits, logger, observe, report });
  const counters =
    store instanceof RedisStore ? await RedisCounters.open(store.client) : new DiskCounters(sealer, logger);
  lease.counters = counters;
  const resources = {
    site,
    resolver: control.resolver,
    lease,
    egress: options.egress,
    sealer,
    store,
    counters,
    audit,
    limits,
    logger,
  };
  const { handler, peers, holds, marker, parking, sessions, streams } = assemble(resources);
  const probes = new Probes(() => {
    if (audit.trouble) return troubles[audit.trouble];
    return lease.held ? undefined : "no lease from a control plane";
  });
  const countResponse =
    telemetry.metrics &&
    measureEdge(telemetry.metrics, {
      leaseHeld: () => lease.held,
      openRequests: () => handler.open.size,
      spooledBytes: () => audit.spooledBytes,
    });
  const server = createWebServer(options.certificate, {}, (request, response) => {
    if (options.egress.turnAway(request, response) || probes.take(request, response)) return;
    countResponse?.(response);
    handler.take(response);
  });
  const keepAlive = setInterval(() => {
    for (const reply of handler.open.items) reply.keepAlive();
  }, limits.keepAliveMs);

  async function openState(port: number): Promise<void> {
    const state = new StateFolder(options.dataDir, lease.settings.stateKey);
    try {
      if (store instanceof DiskStore) await store.open(state, port);
      if (counters instanceof DiskCounters) await counters.open(state);
    } catch (cause) {
      const advice = "Let the edge read and write it, or move it away to start sessions and budgets afresh.";
      throw new Error(`Cannot keep the edge's state in ${state.path} (${(cause as Error).message}). ${advice}`, {
        cause,
      });
    }
  }

  async function shutDown(): Promise<void> {
    probes.drain();
    server.close();
    holds.stopping = true;
    const giveUpAt = performance.now() + limits.drainMs;
    // The retry of a parked call can still come through another edge.
    while (handler.open.size + (redis ? parking.size : 0) > 0 && performance.now() < giveUpAt) {
      for (const stream of streams) stream.cancel();
      await sleep(20);
    }
    clearInterval(keepAlive);
    server.closeAllConnections();
    parking.close();
    sessions.close();
    await marker.close();
    await lease.release();
    await Promise.all([counters.close(), audit.close()]);
    await store.close();
    control.close();
  }

  try {
    const { port, local } = await bind(server, "the edge", options);
    options.egress.forbidListener(options.host, port);
    const url = `${site.scheme}://${local}`;
    await lease.acquire(site.publicUrl ?? url, redis ? undefined : () => openState(port));
    options.egress.joinInstance(lease.settings.stateKey.reveal());
    audit.start(lease.settings.stateKey);
    await peers.join();
    logger.info({ edgeId, url }, "holding a lease");
    let closing: Promise<void> | undefined;
    return { url, drain: () => probes.drain(), close: () => (closing ??= shutDown()) };
  } catch (error) {
    await shutDown();
    throw error;
  }
}
