import { closeSync, fdatasync, openSync, writeSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { syncPath } from "./sync.ts";

const syncData = promisify(fdatasync);

/**
 * A new append-only file of lines. An appended line survives a crash of the process, and once synced one of the
 * machine.
 */
export class LogFile {
  readonly path: string;
  readonly createdAt: number = performance.now();
  size = 0;
  readonly #fd: number;
  #syncedSize = 0;
  #closed = false;

  constructor(path: string) {
    this.path = path;
    this.#fd = openSync(path, "wx", 0o600);
  }

  /** After a failure the next append starts at the same place, so no torn line is left before a good one. */
  append(lines: string | Uint8Array): void {
    const bytes = typeof lines === "string" ? Buffer.from(lines) : lines;
    for (let done = 0; done < bytes.length; ) {
      done += writeSync(this.#fd, bytes, done, bytes.length - done, this.size + done);
    }
    this.size += bytes.length;
  }

  async sync(): Promise<void> {
    const { size } = this;
    if (size === this.#syncedSize) return;
    await syncData(this.#fd);
    if (this.#syncedSize === 0) await syncPath(dirname(this.path));
    this.#syncedSize = size;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    closeSync(this.#fd);
  }

  remove(): Promise<void> {
    this.close();
    return rm(this.path, { force: true });
  }
}
