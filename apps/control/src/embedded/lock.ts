import { chmod, mkdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;
const STICKY = 0o1000;

/** Keeps locks from the garbage collector, which would release them. */
const held = new Set<DatabaseSync>();

/**
 * Makes the data directory private and takes it for this process. Node has no file lock of its own, so this borrows
 * SQLite's. The kernel holds it: it ends with the process, and it also keeps apart containers that share a volume.
 */
export async function lockDataDir(dataDir: string): Promise<{ release(): Promise<void> }> {
  // Imported late, because Node 22 prints a warning for it.
  const { DatabaseSync } = await import("node:sqlite");
  let lock: DatabaseSync | undefined;
  try {
    await makePrivateDir(dataDir);
    lock = new DatabaseSync(join(dataDir, "lock"));
    lock.exec("pragma journal_mode = memory; begin exclusive");
  } catch (cause) {
    lock?.close();
    const { errcode, message } = cause as Error & { errcode?: number };
    throw new Error(
      errcode === SQLITE_BUSY
        ? `The data directory ${dataDir} is in use by another Teamgate process. Stop that process, or choose another directory with --data-dir.`
        : `Cannot use ${dataDir} as the data directory (${message}). Choose a directory of your own with --data-dir.`,
      { cause },
    );
  }
  held.add(lock);
  return {
    async release() {
      if (held.delete(lock)) lock.close();
    },
  };
}

async function makePrivateDir(dir: string): Promise<void> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const { mode } = await stat(dir);
  if (mode & STICKY) throw new Error("all users share it");
  if (mode & 0o077) await chmod(dir, 0o700);
}
