import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { CallDetails } from "@teamgate/audit";
import type { Secret } from "@teamgate/secret";
import type { Logger } from "pino";
import type { EdgeLimits } from "../core/limits.ts";
import type { TargetServer } from "../core/target.ts";
import type { Access } from "../views/gate.ts";
import type { Resolver } from "../views/resolver.ts";
import type { FindingsRecorder } from "../views/unasked.ts";
import { CallRecord, type Observe, type ObservedRequest, type Recorders } from "./call-record.ts";
import type { SpoolFolder } from "./folder.ts";
import { Refusals } from "./refusals.ts";
import { Shipper } from "./shipper.ts";
import { Spool } from "./spool.ts";

/** On a busy edge each step of shipping takes a long turn of the event loop, which would leave the database idle. */
const filesAtOnce = 3;
/** How long a record may wait to be synced, and an outcome to be written. */
const tendMs = 100;
const foldMs = 5000;
const adoptMs = 10_000;
const checkRoomMs = 1000;

/** Why calls cannot be recorded, by the reason that they are refused with. */
export const troubles = {
  audit_spool_unwritable: "the disk of the audit spool is full or fails",
  audit_spool_full: "the audit spool is full",
} as const;

type Trouble = keyof typeof troubles;

export interface TrailOptions {
  readonly folder: SpoolFolder;
  readonly edgeId: string;
  readonly resolver: Resolver;
  readonly limits: EdgeLimits;
  readonly logger: Logger;
  readonly observe?: Observe;
  /** Is told the spool's trouble at short intervals, also when there is none. */
  readonly report: (trouble: Trouble | undefined) => void;
}

/** An edge's part of the audit trail: it records decisions, and ships its own spool and those of dead edges. */
export class AuditTrail implements FindingsRecorder {
  readonly #options: TrailOptions;
  readonly #recorders: Recorders;
  readonly #shipper: Shipper;
  readonly #stop = new AbortController();
  /** Folders that were reported as left alone, so that each is reported once. */
  readonly #reported = new Set<string>();
  /** By path, the sealed files that are on their way or have arrived out of turn. */
  readonly #shipments = new Map<string, Promise<void>>();
  #loops: Promise<void>[] = [];
  #hasRoom = true;

  constructor(options: TrailOptions) {
    const { folder, edgeId, resolver, limits, logger } = options;
    const spool = new Spool(folder, limits.maxSpoolBytes, logger);
    this.#options = options;
    this.#recorders = { edgeId, spool, refusals: new Refusals(spool), recentParts: new Map() };
    this.#shipper = new Shipper(resolver, logger);
  }

  /** The size of the records that wait to be shipped. */
  get spooledBytes(): number {
    return this.#recorders.spool.bytes;
  }

  get trouble(): Trouble | undefined {
    const { spool } = this.#recorders;
    if (!this.#hasRoom) return "audit_spool_unwritable";
    if (spool.bytes >= this.#options.limits.maxSpoolBytes) return "audit_spool_full";
    return spool.fullness >= 1 ? "audit_spool_unwritable" : undefined;
  }

  newRecord(observed?: ObservedRequest): CallRecord {
    return new CallRecord(this.#recorders, this.#options.observe?.(observed));
  }

  recordFindings(access: Access, server: TargetServer, method: string, details: CallDetails, reason: string): void {
    new CallRecord(this.#recorders, undefined).noteFindings(access, server, method, details, reason);
  }

  /** Starts the background work. The key that an instance's edges share tells its spools from another instance's. */
  start(stateKey: Secret<Uint8Array>): void {
    const { spool, refusals } = this.#recorders;
    const instance = createHmac("sha256", stateKey.reveal()).update("audit spool").digest("hex").slice(0, 32);
    this.#options.folder.label(instance);
    this.#loops = [
      this.#every(tendMs, () => spool.tend().then(() => this.#options.report(this.trouble))),
      this.#every(checkRoomMs, () => this.#checkRoom()),
      this.#every(tendMs, () => this.#shipOwn()),
      this.#every(foldMs, () => refusals.writeFolds()),
      this.#every(adoptMs, () => this.#adopt(instance)),
    ];
  }

  /** Ships the remaining records. What the control plane does not take in time stays for the next edge. */
  async close(): Promise<void> {
    const { folder, limits, logger } = this.#options;
    this.#stop.abort();
    await Promise.all(this.#loops);
    this.#recorders.refusals.writeFolds(true);
    await this.#recorders.spool.close();
    await this.#shipper.shipFolder(folder, AbortSignal.timeout(limits.drainMs), false).catch(({ message }: Error) => {
      logger.warn({ folder: folder.path, cause: message }, "left audit records for the next edge on this directory");
    });
    folder.release();
  }

  async #every(ms: number, work: () => void | Promise<void>): Promise<void> {
    const { signal } = this.#stop;
    let lastCause: string | undefined;
    do {
      try {
        await work();
        lastCause = undefined;
      } catch (error) {
        const { message: cause } = error as Error;
        if (!signal.aborted && cause !== lastCause) this.#options.logger.error({ cause }, "cannot read an audit spool");
        lastCause = cause;
      }
    } while (await sleep(ms, true, { signal }).catch(() => false));
  }

  /** Probes the disk, since an edge that gets no calls would never learn that it is full, or has room again. */
  async #checkRoom(): Promise<void> {
    const { folder, logger } = this.#options;
    const cause = await folder.checkRoom().catch(({ message }: Error) => message);
    if (cause && this.#hasRoom) logger.error({ cause, folder: folder.path }, troubles.audit_spool_unwritable);
    this.#hasRoom = !cause;
  }

  async #shipOwn(): Promise<void> {
    const { spool } = this.#recorders;
    const shipments = this.#shipments;
    try {
      for (let file = spool.sealed[0]; file; file = spool.sealed[0]) {
        for (const { path } of spool.sealed.slice(0, filesAtOnce)) {
          if (!shipments.has(path)) shipments.set(path, this.#shipSealed(path));
          // A failure is thrown when its file comes first.
          shipments.get(path)?.catch(() => {});
        }
        const { path } = file;
        await shipments.get(path)?.finally(() => shipments.delete(path));
        spool.shipped();
      }
    } finally {
      await Promise.allSettled(shipments.values());
    }
  }

  async #shipSealed(path: string): Promise<void> {
    try {
      await this.#shipper.shipFile(path, this.#stop.signal, true);
    } catch (error) {
      // A file that someone deleted must not hold up those after it. If its folder is gone, that may come back.
      if ((await this.#options.folder.files()).includes(path)) throw error;
      this.#options.logger.error({ file: path }, "a file of audit records was deleted before it was shipped");
    }
  }

  async #adopt(instance: string): Promise<void> {
    const { folder: own, logger } = this.#options;
    const { signal } = this.#stop;
    for await (const folder of own.abandoned()) {
      try {
        if ((await folder.files()).length > 0 && !(await folder.hasLabel(instance))) {
          throw new Error("it is of another Teamgate instance, or in another version's format");
        }
        await this.#shipper.shipFolder(folder, signal, true);
        logger.info({ folder: folder.path }, "shipped the audit spool of an edge that is gone");
      } catch (error) {
        if (signal.aborted) return;
        const about = { folder: folder.path, cause: (error as Error).message };
        if (!this.#reported.has(folder.path)) logger.warn(about, "cannot ship the audit spool of an edge that is gone");
        this.#reported.add(folder.path);
      }
    }
  }
}
