import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { syncPath } from "@teamgate/files";
import { type HostOptions, requireEmbedded, withDatabase } from "../../platform/database/host.ts";
import { withLiveCopy } from "../../platform/embedded/live-copy.ts";
import { isDataDirInUse } from "../../platform/files/data-dir.ts";
import { dump } from "./dump.ts";
import { type Manifest, verifyBackup } from "./format.ts";

export interface BackupOptions extends HostOptions {
  readonly file: string;
}

export interface BackupSummary extends Pick<Manifest, "schemaVersion" | "createdAt" | "rootKeys"> {
  readonly file: string;
  readonly tables: number;
  readonly rows: number;
}

export function summarize(file: string, { schemaVersion, createdAt, rootKeys, tables }: Manifest): BackupSummary {
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  return { file, createdAt, schemaVersion, rootKeys, tables: tables.length, rows };
}

/** Writes a new file, which appears only once it is whole, on disk, and read back. The schema is left as it is. */
export async function backUp(options: BackupOptions): Promise<BackupSummary> {
  const { file } = options;
  if (existsSync(file)) throw new Error(`${file} already exists. Name a new file.`);
  const draft = `${file}.${randomUUID()}.tmp`;
  const empty = await open(draft, "wx", 0o600).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot write in ${dirname(file)} (${code}). Name a file in a folder of your own.`);
  });
  try {
    await empty.close();
    await snapshot(options, (bytes) => pipeline(bytes, createWriteStream(draft, { flush: true })));
    const manifest = await verifyBackup(draft);
    await rename(draft, file);
    await syncPath(dirname(file));
    return summarize(file, manifest);
  } finally {
    await rm(draft, { force: true });
  }
}

async function snapshot(options: HostOptions, save: (bytes: Readable) => Promise<void>): Promise<void> {
  const dumpFrom = (source: HostOptions): Promise<void> => withDatabase(source, (pool) => dump(pool, save), "read");
  if (options.databaseUrl) return dumpFrom(options);
  requireEmbedded(options.dataDir);
  // The embedded database has one connection, which a running gateway cannot spare for as long as a snapshot takes.
  if (isDataDirInUse(options.dataDir)) return withLiveCopy(options.dataDir, (dataDir) => dumpFrom({ dataDir }));
  return dumpFrom(options);
}
