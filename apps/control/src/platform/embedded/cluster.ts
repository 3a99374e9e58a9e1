import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { syncPath } from "@teamgate/files";
import { DurableFS } from "./durable-fs.ts";
import { unpackEmptyCluster } from "./empty-cluster.ts";
import { LeanPGlite } from "./lean-pglite.ts";

/** The major version of PGlite's Postgres, which cannot open another version's files. */
const majorVersion = "19";

const settings = [
  "fsync=on",
  // The default, fdatasync, does nothing in PGlite and cannot be patched.
  "wal_sync_method=fsync",
  // How much spent WAL a checkpoint keeps for reuse.
  "min_wal_size=32MB",
  "max_wal_size=64MB",
  // Deep recursion must meet Postgres's limit, an ordinary error, before it meets the JavaScript engine's, a crash.
  "max_stack_depth=100kB",
];

/** Opens the database files in `dir`, creating them on the first start. The caller holds the data directory's lock. */
export async function openCluster(dir: string): Promise<PGlite> {
  if (!existsSync(dir)) await createCluster(dir);
  await checkVersion(dir);
  // A crash can leave this half written, and Postgres then refuses to start.
  await rm(join(dir, "postmaster.pid"), { force: true });

  const startParams = [
    ...PGlite.defaultStartParams.filter((param) => param !== "-F"),
    ...settings.flatMap((setting) => ["-c", setting]),
  ];
  let complaint: string | undefined;
  const onStderr = (line: string): boolean => {
    complaint ??= /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1];
    return false;
  };
  const pglite = new LeanPGlite({ fs: new DurableFS(dir), startParams, onStderr });
  await pglite.waitReady.catch((cause: Error) => {
    throw damaged(dir, complaint ?? cause.message, cause);
  });
  return pglite;
}

async function checkVersion(dir: string): Promise<void> {
  // Without this file, PGlite would write a new database over whatever is left.
  const text = await readFile(join(dir, "PG_VERSION"), "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw damaged(dir, code === "ENOENT" ? "PG_VERSION is missing" : `PG_VERSION cannot be read (${code})`);
  });
  const version = text.trim();
  if (version === majorVersion) return;
  if (!/^\d+$/.test(version)) throw damaged(dir, "PG_VERSION holds no version");
  throw new Error(
    `The embedded database in ${dir} is of Postgres ${version}, and this Teamgate has Postgres ${majorVersion}. Run \`teamgate backup\` with the Teamgate that last opened it, move that folder away, and run \`teamgate restore\` with this one. Nothing was changed.`,
  );
}

/** Builds the files beside `dir` and moves them in whole, so a crash leaves a complete database or none. */
async function createCluster(dir: string): Promise<void> {
  const draft = `${dir}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { recursive: true, mode: 0o700 });
  await unpackEmptyCluster(draft);
  await rename(draft, dir);
  await syncPath(dirname(dir));
}

function damaged(dir: string, reason: string, cause?: Error): Error {
  const advice = "Check the disk's free space and the files' owner, or restore the data directory from a backup.";
  return new Error(`Cannot open the embedded database in ${dir}: ${reason}. ${advice}`, { cause });
}
