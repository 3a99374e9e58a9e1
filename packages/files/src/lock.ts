import { join } from "node:path";
import type { DatabaseSync } from "node:sqlite";

const SQLITE_BUSY = 5;

/** Keeps locks from the garbage collector, which would release them. */
const held = new Set<DatabaseSync>();

/** Node 22 warns as it loads this module, in plain text among the JSON logs. No other warning is lost. */
function loadSqlite(): typeof import("node:sqlite") {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule("node:sqlite");
  } finally {
    process.emitWarning = emitWarning;
  }
}

/**
 * Takes a folder, and resolves to the function that gives it back, or to nothing if it is taken. Node has no file lock
 * of its own, so this borrows SQLite's. The kernel holds it: it ends with the process, and it also keeps apart
 * containers that share a volume.
 */
export async function lockFolder(folder: string): Promise<(() => void) | undefined> {
  const { DatabaseSync } = loadSqlite();
  const lock = new DatabaseSync(join(folder, "lock"));
  try {
    lock.exec("pragma journal_mode = memory; begin exclusive");
  } catch (error) {
    lock.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  held.add(lock);
  return () => {
    if (held.delete(lock)) lock.close();
  };
}
