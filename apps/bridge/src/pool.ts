import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Json, printable } from "@teamgate/mcp";
import type { Logger } from "pino";
import { type Caller, isDiscovery, ownerOf } from "./caller.ts";
import { Crashes, type Failure } from "./crashes.ts";
import type { Entry } from "./entry.ts";
import type { BridgeLimits } from "./limits.ts";
import { errorCodes, type Request } from "./message.ts";
import type { Peer } from "./peer.ts";
import { Refusal } from "./refusal.ts";
import { Session } from "./session.ts";
import { SharedServer } from "./shared-server.ts";
import type { Source } from "./source.ts";

/** A process, or a connection to an HTTP+SSE server. It counts against the limit until it has gone. */
interface Instance {
  readonly key: string;
  readonly entry: string;
  /** A discovery's, which ends by itself as soon as it has listed what the server has. */
  readonly isBrief: boolean;
  readonly sessions: Set<Session>;
  /** Those who have used it and still may. It ends with the last of them. */
  readonly owners: Set<string>;
  /** When its last session ended, on the monotonic clock. */
  leftAt: number;
  gone?: Promise<void>;
  /** The peer for a new session. */
  attach(): Peer;
  stop(failure?: string): Promise<void>;
}

export interface EntryState {
  readonly processes: number;
  readonly failure: Failure | undefined;
}

interface PoolOptions {
  readonly sources: ReadonlyMap<string, Source>;
  readonly lastsWhileListening: boolean;
  readonly limits: BridgeLimits;
  readonly logger: Logger;
  /** Called when a process has started, failed or gone. */
  onChange?(): void;
}

/** A caller waits this long for a restart, and is told to come back if it is further off. */
const maxRestartWaitMs = 2000;
/** At the limit, a caller waits this long for a discovery to end. */
const maxTurnWaitMs = 15_000;
const turnPollMs = 50;
/** A discovery that has asked nothing for this long has been given up. */
const abandonedMs = 5000;
const maxSessionsOfInstance = 1000;
const keptLines = 20;

/** The servers' running instances and their sessions. */
export class Pool {
  readonly sessions = new Map<string, Session>();

  readonly #options: PoolOptions;
  readonly #instances = new Set<Instance>();
  readonly #crashes = new Crashes();
  readonly #sweeper: NodeJS.Timeout;
  #isClosing = false;

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#sweeper = setInterval(() => this.#endIdle(), Math.min(options.limits.sessionIdleMs / 4, 5000)).unref();
  }

  /** A new session for this handshake, on the instance that the caller may share or else on a new one. */
  async open(caller: Caller, handshake: Request): Promise<Session> {
    const { sources, limits } = this.#options;
    const source = sources.get(caller.entry);
    if (!source) throw new Refusal(404, `The bridge's file has no entry ${caller.entry}.`);
    const key = sharingKey(source.entry, caller, handshake);
    const waitsUntil = performance.now() + maxTurnWaitMs;
    for (;;) {
      if (this.#isClosing) throw new Refusal(503, "The bridge is shutting down.");
      const running = this.#instances.values().find((it) => it.key === key && !it.gone);
      if (running) return this.#join(running, source.entry, caller);
      const waitMs = this.#crashes.waitMs(ownerOf(caller));
      if (waitMs > maxRestartWaitMs) {
        const seconds = Math.ceil(waitMs / 1000);
        const why = `The bridged server keeps failing, and may start again in ${seconds} s.`;
        throw new Refusal(503, why, errorCodes.transport, seconds);
      }
      if (waitMs > 0) await sleep(waitMs);
      else if (this.#instances.size >= limits.maxSessions) await this.#makeRoom(waitsUntil);
      else return this.#join(this.#start(source, caller, key), source.entry, caller);
    }
  }

  /** The owners of sessions and processes. */
  owners(): Set<string> {
    return new Set(this.#instances.values().flatMap(({ owners }) => owners));
  }

  /** Ends the sessions of everybody else, and the processes that were theirs alone. */
  keepOnly(owners: ReadonlySet<string>, why: string): void {
    for (const session of this.sessions.values()) if (!owners.has(session.owner)) void session.end(why);
    for (const instance of this.#instances) {
      for (const owner of instance.owners) if (!owners.has(owner)) instance.owners.delete(owner);
      if (instance.owners.size === 0) void this.#end(instance, why);
    }
  }

  stateOf(entry: string): EntryState {
    const processes = [...this.#instances].filter((it) => it.entry === entry).length;
    return { processes, failure: this.#crashes.latest(entry) };
  }

  /** Resolves once every process has gone. */
  async close(): Promise<void> {
    this.#isClosing = true;
    clearInterval(this.#sweeper);
    await Promise.all([...this.#instances].map((instance) => this.#end(instance, "The bridge is shutting down.")));
  }

  #start(source: Source, caller: Caller, key: string | undefined): Instance {
    const { limits, onChange } = this.#options;
    const { name: entry, isolation } = source.entry;
    const logger = this.#options.logger.child(entry ? { server: entry, agentId: caller.agentId || undefined } : {});
    const lines: string[] = [];
    const startedAt = performance.now();
    const peer = source.open(caller.values, (line) => {
      logger.info({ stderr: line }, "the server wrote to stderr");
      if (lines.push(line) > keptLines) lines.shift();
    });
    const stop = (failure?: string): Promise<void> => {
      if (failure && !instance.gone) {
        logger.warn(`the server ${failure}`);
        this.#crashes.note(
          entry,
          [...instance.owners],
          { what: printable(failure, 500), lines },
          performance.now() - startedAt,
        );
        onChange?.();
      }
      instance.gone ??= peer.close().then(() => {
        this.#instances.delete(instance);
        onChange?.();
      });
      return instance.gone;
    };
    const own = { ...peer, close: stop };
    const shared = key === undefined ? undefined : new SharedServer(own, limits, isolation === "credential");
    const instance: Instance = {
      key: key ?? randomUUID(),
      entry,
      isBrief: isDiscovery(caller),
      sessions: new Set(),
      owners: new Set(),
      leftAt: startedAt,
      attach: () => shared?.attach() ?? own,
      stop,
    };
    this.#instances.add(instance);
    if (entry) logger.info("started a server");
    onChange?.();
    return instance;
  }

  #join(instance: Instance, { relayRoots }: Entry, caller: Caller): Session {
    if (instance.sessions.size >= maxSessionsOfInstance) {
      const idlest = longestIdle(instance.sessions, ({ idleSince, isEnded }) => (isEnded ? undefined : idleSince));
      if (!idlest) throw new Refusal(503, `The server's process has ${maxSessionsOfInstance} busy sessions.`);
      void idlest.end("The session made room for a new one.");
    }
    const owner = ownerOf(caller);
    const session = new Session(instance.attach(), { ...this.#options, owner, relaysRoots: relayRoots });
    instance.owners.add(owner);
    instance.sessions.add(session);
    this.sessions.set(session.id, session);
    void session.closed.then(() => {
      this.sessions.delete(session.id);
      instance.sessions.delete(session);
      instance.leftAt = Math.max(instance.leftAt, session.idleSince ?? performance.now());
    });
    return session;
  }

  /** Few clients end their sessions, and an edge keeps a stream open on each, so only an open request protects one. */
  #makeRoom(waitsUntil: number): Promise<void> {
    const leaving = this.#instances.values().find(({ gone }) => gone);
    const now = performance.now();
    const isDiscovering = (it: Instance): boolean => it.isBrief && (idleSince(it) ?? now) > now - abandonedMs;
    const idlest = leaving ?? longestIdle(this.#instances, (it) => (isDiscovering(it) ? undefined : idleSince(it)));
    if (idlest) return this.#end(idlest, "The session made room for a new one.");
    if (now < waitsUntil && this.#instances.values().some(isDiscovering)) return sleep(turnPollMs);
    const limit = this.#options.limits.maxSessions;
    throw new Refusal(503, `The bridge is at its limit of ${limit} processes, and all are busy. Try again later.`);
  }

  /** Sessions expire by themselves. This ends the shared processes that they have left. */
  #endIdle(): void {
    const before = performance.now() - this.#options.limits.sessionIdleMs;
    for (const instance of this.#instances) {
      if (instance.sessions.size === 0 && instance.leftAt <= before) void instance.stop();
    }
  }

  #end(instance: Instance, why: string): Promise<void> {
    for (const session of instance.sessions) void session.end(why);
    return instance.stop();
  }
}

/** Equal for the sessions that share a process, and undefined for one that has its own. */
function sharingKey({ isolation }: Entry, caller: Caller, handshake: Request): string | undefined {
  if (isolation === "session" || caller.agentId === "") return undefined;
  // A server is greeted once, so clients that it must treat differently cannot share it.
  const params = Json.parse(handshake.text).get("params");
  const version = params?.get("protocolVersion")?.string;
  if (isolation === "credential") return JSON.stringify([caller.entry, caller.identity, version]);
  const answers = ["elicitation", "sampling"].filter((name) => params?.get("capabilities")?.get(name));
  return JSON.stringify([ownerOf(caller), version, answers]);
}

function idleSince({ sessions, leftAt }: Instance): number | undefined {
  const times = [...sessions].map((session) => session.idleSince ?? Number.POSITIVE_INFINITY);
  const latest = Math.max(leftAt, ...times);
  return Number.isFinite(latest) ? latest : undefined;
}

function longestIdle<Item>(items: Iterable<Item>, sinceOf: (item: Item) => number | undefined): Item | undefined {
  const idle = [...items].filter((item) => sinceOf(item) !== undefined);
  return idle.sort((one, other) => (sinceOf(one) ?? 0) - (sinceOf(other) ?? 0))[0];
}
