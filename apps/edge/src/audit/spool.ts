import { spoolEnd } from "@teamgate/audit";
import { LogFile } from "@teamgate/files";
import type { Logger } from "pino";
import { InFlight } from "../core/in-flight.ts";
import { Refusal } from "../core/refusal.ts";
import type { SpoolFolder } from "./folder.ts";
import { Unwritten } from "./unwritten.ts";

const mebibyte = 1024 * 1024;
/** How long records gather before they are shipped, when the shipper has nothing else to do. */
const gatherMs = 300;
const compactAfterMs = 10_000;
/** Ended records are written once this much has gathered. */
const maxUnwrittenBytes = 64 * 1024;

/** A call's place in the journal. Only the spool reads and writes it. */
export interface Running {
  start: string;
  leave?: () => void;
}

const notEnded = spoolEnd({ outcome: "unknown", reason: "", durationUs: null, count: 1 });
const resolved = Promise.resolve();

function unwritable(): Refusal {
  const message = "The gateway cannot write its audit spool, and forwards no call without a record. Tell an operator.";
  return new Refusal("audit_spool_unwritable", message);
}

/**
 * An edge's records on their way to the control plane.
 *
 * A call is written to the journal before it leaves, and again, with its outcome, to a file that is shipped. The
 * journal is shipped only if the edge dies, and the control plane then passes over the calls that it already has.
 */
export class Spool {
  /** Full files, the oldest first. Whoever ships one calls `shipped`. */
  readonly sealed: LogFile[] = [];
  readonly #folder: SpoolFolder;
  readonly #maxBytes: number;
  readonly #logger: Logger;
  /** The calls that have not ended. */
  readonly #running = new InFlight<Running>();
  /** The journal files. The last is in use, and the others wait until it and the ended records are synced. */
  readonly #journals: LogFile[] = [];
  #ended: LogFile | undefined;
  readonly #unwrittenBegun = new Unwritten();
  readonly #unwrittenEnded = new Unwritten();
  #nextWrite: Promise<void> | undefined;
  #sealedBytes = 0;
  #compactedBytes = 0;
  #endedInJournal = false;
  #broken = false;
  #full = false;
  #closed = false;

  constructor(folder: SpoolFolder, maxBytes: number, logger: Logger) {
    this.#folder = folder;
    this.#maxBytes = maxBytes;
    this.#logger = logger;
  }

  get bytes(): number {
    const unwritten = this.#unwrittenBegun.size + this.#unwrittenEnded.size;
    return this.#sealedBytes + (this.#journals.at(-1)?.size ?? 0) + (this.#ended?.size ?? 0) + unwritten;
  }

  /** The share of the limit that is used. A spool that cannot be written has no room. */
  get fullness(): number {
    return this.#broken || this.#closed ? 1 : this.bytes / this.#maxBytes;
  }

  /** Resolves once the line with this start is in the journal. Requests are handled in batches, and those of one share a write. */
  begin(call: Running, start: string): Promise<void> {
    if (this.#broken || this.#closed) throw unwritable();
    if (this.bytes >= this.#maxBytes) {
      const message = `The gateway's audit spool is full, at its limit of ${this.#maxBytes} bytes, and it forwards no call without a record. Try again later.`;
      throw new Refusal("audit_spool_full", message);
    }
    call.start = start;
    call.leave ??= this.#running.add(call);
    this.#unwrittenBegun.add(start);
    this.#unwrittenBegun.add(notEnded);
    this.#nextWrite ??= resolved.then(this.#writeBegun);
    return this.#nextWrite;
  }

  /** Leaves a call out of the next journal. Its whole record must be given to `end` in the same step. */
  forget(call: Running): void {
    if (!call.leave) return;
    call.leave();
    call.leave = undefined;
    this.#endedInJournal = true;
  }

  /** Takes a whole record, in two parts that need not be joined. It is written with the next `flush` or `tend` at the latest. */
  end(start: string, end: string): void {
    if (this.#closed) return;
    this.#unwrittenEnded.add(start);
    this.#unwrittenEnded.add(end);
    if (this.#unwrittenEnded.size > maxUnwrittenBytes) this.flush();
  }

  flush(): void {
    try {
      if (!this.#broken) this.#writeEnded();
    } catch (error) {
      this.#break(error);
    }
  }

  shipped(): void {
    this.#sealedBytes -= this.sealed.shift()?.size ?? 0;
  }

  /** Writes and syncs, seals a file for shipping, and mends a broken spool. Call it often, one call at a time. */
  async tend(last = false): Promise<void> {
    const mending = this.#broken;
    try {
      this.#writeEnded();
      if (mending || this.#journalIsDue(last)) this.#replaceJournal();
      const ended = this.#ended;
      const sealing = ended && this.#sealIsDue(ended);
      if (sealing) this.#ended = undefined;
      try {
        await Promise.all([ended?.sync(), this.#journals.at(-1)?.sync()]);
      } finally {
        if (sealing) this.#seal(ended);
      }
      for (const journal of this.#journals.splice(0, this.#journals.length - 1)) await journal.remove();
      if (mending) {
        this.#broken = false;
        this.#logger.info("the audit spool can be written again");
      }
    } catch (error) {
      this.#break(error);
    }
    this.#reportFullness();
  }

  /** Leaves the calls that are still running in the journal. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.tend(true);
    for (const file of [...this.#journals, this.#ended]) file?.close();
  }

  readonly #writeBegun = (): void => {
    const { bytes } = this.#unwrittenBegun;
    this.#unwrittenBegun.clear();
    this.#nextWrite = undefined;
    if (this.#broken || this.#closed) throw unwritable();
    try {
      const journal = this.#journals.at(-1);
      if (journal) journal.append(bytes);
      else this.#replaceJournal();
    } catch (error) {
      this.#break(error);
      throw unwritable();
    }
  };

  #writeEnded(): void {
    if (this.#unwrittenEnded.size === 0) return;
    this.#ended ??= new LogFile(this.#folder.newFile("ended"));
    this.#ended.append(this.#unwrittenEnded.bytes);
    this.#unwrittenEnded.clear();
  }

  #journalIsDue(last: boolean): boolean {
    const journal = this.#journals.at(-1);
    if (!journal || !this.#endedInJournal) return false;
    const room = Math.min(4 * mebibyte, this.#maxBytes / 8);
    const old = performance.now() - journal.createdAt > compactAfterMs;
    return last || old || this.#full || journal.size > 2 * this.#compactedBytes + room;
  }

  /** Starts a journal with only the running calls, so that one long call keeps no others on disk. */
  #replaceJournal(): void {
    const journal = new LogFile(this.#folder.newFile("begun"));
    try {
      journal.append(this.#running.items.map(({ start }) => start + notEnded).join(""));
      // An empty file can be made on a full disk, so that alone would not show that it has room again.
      if (this.#broken) journal.append("\n".repeat(4096));
    } catch (error) {
      journal.remove().catch(() => undefined);
      throw error;
    }
    // The old journal is closed now, because syncs that keep failing would otherwise leave one open at each try.
    this.#journals.at(-1)?.close();
    this.#journals.push(journal);
    this.#compactedBytes = journal.size;
    this.#endedInJournal = false;
  }

  #sealIsDue({ size, createdAt }: LogFile): boolean {
    return size >= mebibyte || (this.sealed.length === 0 && performance.now() - createdAt >= gatherMs);
  }

  #seal(file: LogFile): void {
    this.sealed.push(file);
    this.#sealedBytes += file.size;
    file.close();
  }

  #break(error: unknown): void {
    const about = { cause: (error as Error).message, folder: this.#folder.path };
    if (!this.#broken) this.#logger.error(about, "cannot write the audit spool, so calls are refused");
    this.#broken = true;
  }

  #reportFullness(): void {
    const full = this.bytes >= this.#maxBytes;
    if (full && !this.#full) this.#logger.error({ bytes: this.bytes }, "the audit spool is full, so calls are refused");
    this.#full = full;
  }
}
