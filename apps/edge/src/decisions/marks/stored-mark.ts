import { randomUUID } from "node:crypto";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import type { Mark } from "@teamgate/access";
import { MarkChange, ToolLabel } from "@teamgate/api";
import type { Basis } from "../../views/changes.ts";
import type { Lease } from "../../views/lease.ts";
import type { Resolver } from "../../views/resolver.ts";

/** Where something that an agent reads comes from. */
export interface Source {
  readonly serverName: string;
  readonly tool: string;
  readonly requestId: string;
}

export interface MarkServices {
  readonly resolver: Pick<Resolver, "setMark" | "getMarks">;
  readonly lease: Pick<Lease, "held" | "basisOf" | "isCurrent">;
}

export interface MarkName {
  readonly orgId: string;
  readonly agentId: string;
  readonly mark: Mark;
  readonly callDigest: string;
}

const maxSources = 10;
/** The share of its span after which a mark in use is extended. An idle one is closed that long before it runs out. */
const slack = 0.1;

/**
 * One row of the control plane's marks, which only this edge writes. The row is stored ahead of time, so reads within
 * its span need no round trip. Once they stop, the edge moves its end back to the last of them. If the edge dies first,
 * the mark lapses late by at most one span, and never early.
 */
export class StoredMark {
  /** Settles once the row is stored. */
  readonly opened: Promise<void>;
  readonly #services: MarkServices;
  readonly #name: MarkName;
  readonly #spanMs: number;
  readonly #id = randomUUID();
  readonly #sources = new Map<string, { readonly source: Source; readonly at: number }>();
  readonly #idle: NodeJS.Timeout;
  readonly #onClose: () => void;
  /** A clearing is a change of the agent, which outdates this. */
  #basis: Basis | undefined;
  #untilMonotonic = 0;
  #untilWall = 0;
  #lastRead = performance.now();
  #extending = false;
  #hasNews = false;
  #closing: Promise<void> | undefined;

  constructor(services: MarkServices, name: MarkName, spanMs: number, source: Source, onClose: () => void) {
    this.#services = services;
    this.#name = name;
    this.#spanMs = spanMs;
    this.#onClose = onClose;
    this.#note(source);
    this.#idle = setTimeout(() => void this.close(), spanMs * (1 - slack)).unref();
    this.opened = this.#cover(MarkChange.OPEN).catch((error: unknown) => {
      void this.close();
      throw error;
    });
  }

  get isOpening(): boolean {
    return this.#untilMonotonic === 0 && !this.#closing;
  }

  /** Whether the row stands for a read made now. Like the lease, it goes by both clocks. */
  get covers(): boolean {
    const { lease } = this.#services;
    if (this.#closing || !this.#basis || !lease.held || !lease.isCurrent(this.#basis)) return false;
    return performance.now() < this.#untilMonotonic && Date.now() < this.#untilWall;
  }

  /** Whether a change has reached its agent. No read counts for it after that. */
  get isOutdated(): boolean {
    const { lease } = this.#services;
    return this.#basis !== undefined && lease.held && !lease.isCurrent(this.#basis);
  }

  get quietMs(): number {
    return performance.now() - this.#lastRead;
  }

  /** Counts a read that it covers. */
  read(source: Source): void {
    this.#lastRead = performance.now();
    this.#idle.refresh();
    this.#note(source);
    if (this.#hasNews || this.#untilMonotonic - this.#lastRead < this.#spanMs * (1 - slack)) void this.#extend();
  }

  /** Never rejects. If it fails, the mark only lapses later. */
  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    clearTimeout(this.#idle);
    this.#closing = this.#send(MarkChange.CLOSE, this.quietMs).then(ignore, ignore);
    this.#onClose();
    return this.#closing;
  }

  /** The chain names the latest call of each tool. One that is new to it is reported at once. */
  #note(source: Source): void {
    const key = `${source.serverName} ${source.tool}`;
    this.#hasNews ||= !this.#sources.delete(key) && this.#sources.size > 0;
    this.#sources.delete(key);
    this.#sources.set(key, { source, at: Date.now() });
    if (this.#sources.size > maxSources) this.#sources.delete(this.#sources.keys().next().value as string);
  }

  async #extend(): Promise<void> {
    if (this.#extending) return;
    this.#extending = true;
    try {
      do {
        this.#hasNews = false;
        await this.#cover(MarkChange.EXTEND);
      } while (this.#hasNews && !this.#closing);
    } catch {
      // The next read tries again, and waits for a new row if this one has run out by then.
    }
    this.#extending = false;
  }

  async #cover(change: MarkChange): Promise<void> {
    // Noted before sending: the control plane counts the span from a later moment.
    const [monotonic, wall] = [performance.now(), Date.now()];
    const { stamp, stored } = await this.#send(change, this.#spanMs);
    const { orgId, agentId } = this.#name;
    this.#basis = stored ? this.#services.lease.basisOf(stamp, orgId, [agentId]) : undefined;
    this.#untilMonotonic = monotonic + this.#spanMs;
    this.#untilWall = wall + this.#spanMs;
  }

  #send(change: MarkChange, ms: number): ReturnType<Resolver["setMark"]> {
    const { mark, ...name } = this.#name;
    const label = mark === "private" ? ToolLabel.PRIVATE : ToolLabel.UNTRUSTED;
    const sources = Array.from(this.#sources.values(), (it) => ({
      ...it.source,
      label,
      readAt: timestampFromMs(it.at),
    }));
    return this.#services.resolver.setMark({ ...name, markId: this.#id, change, ms: Math.floor(ms), sources });
  }
}

function ignore(): void {}
