import { EventEmitter } from "node:events";
import { LRUCache } from "lru-cache";
import type { Fields, SessionRef, SessionStore, StoreLimits } from "./store.ts";

/** For a single edge. Its sessions end with the process. */
export class MemoryStore implements SessionStore {
  readonly #limits: StoreLimits;
  readonly #agents: LRUCache<string, Map<string, { fields: Fields; usedAt: number }>>;
  readonly #claims = new LRUCache<string, string>({ maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #channels = new EventEmitter();

  constructor(limits: StoreLimits) {
    this.#limits = limits;
    this.#agents = new LRUCache({ ttl: limits.sessionIdleMs, ttlAutopurge: true });
  }

  async create(session: SessionRef, fields: Fields): Promise<string[]> {
    const sessions = this.#touch(session, { ...fields, ...this.#find(session) });
    const evicted: string[] = [];
    for (const id of sessions.keys()) {
      // This also sweeps out the expired ones, which come first.
      if (!this.#find({ agentId: session.agentId, id })) continue;
      if (sessions.size - evicted.length <= this.#limits.maxSessionsPerAgent) break;
      evicted.push(id);
    }
    return evicted;
  }

  async read(session: SessionRef, touch: boolean): Promise<Fields | undefined> {
    const fields = this.#find(session);
    if (fields && touch) this.#touch(session, fields);
    return fields && { ...fields };
  }

  async swap(
    session: SessionRef,
    field: string,
    expected: string | undefined,
    next: string | undefined,
  ): Promise<string | undefined> {
    const fields = this.#find(session) ?? {};
    const before = fields[field];
    if (before !== expected) return before;
    if (next === undefined) delete fields[field];
    else fields[field] = next;
    return before;
  }

  async remove(session: SessionRef): Promise<Fields | undefined> {
    const fields = this.#find(session);
    this.#agents.get(session.agentId)?.delete(session.id);
    return fields;
  }

  async claim(key: string, value: string, lifeMs: number): Promise<boolean> {
    if (this.#claims.has(key)) return false;
    this.#claims.set(key, value, { ttl: lifeMs });
    return true;
  }

  async recall(key: string): Promise<string | undefined> {
    return this.#claims.get(key);
  }

  async publish(channel: string, message: string): Promise<boolean> {
    return this.#channels.emit(channel, message);
  }

  async subscribe(channel: string, listener: (message: string) => void): Promise<void> {
    this.#channels.on(channel, listener);
  }

  async close(): Promise<void> {
    this.#agents.clear();
    this.#channels.removeAllListeners();
  }

  #find({ agentId, id }: SessionRef): Fields | undefined {
    const sessions = this.#agents.get(agentId);
    const entry = sessions?.get(id);
    if (entry && performance.now() - entry.usedAt < this.#limits.sessionIdleMs) return entry.fields;
    sessions?.delete(id);
    return undefined;
  }

  /** Moves the session to the end, so that each agent's map is in order of use. */
  #touch({ agentId, id }: SessionRef, fields: Fields): ReadonlyMap<string, unknown> {
    const sessions = this.#agents.get(agentId) ?? new Map();
    sessions.delete(id);
    this.#agents.set(agentId, sessions.set(id, { fields, usedAt: performance.now() }));
    return sessions;
  }
}
