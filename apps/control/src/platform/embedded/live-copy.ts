// A copy of the embedded database's files, taken while another process writes to them. As with Postgres's own base
// backups, the copy is torn, and replaying the WAL from the last checkpoint makes it one snapshot. The running
// gateway's only part is to take no checkpoint meanwhile, since that would remove WAL which the copy needs.
import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, stat, statfs, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isLocked, takeLock } from "@teamgate/files";
import { clusterIn } from "../files/data-dir.ts";

const controlFile = join("global", "pg_control");
const walFolder = "pg_wal";
/** Left free for the running gateway. */
const spareBytes = 256e6;
const lockPollMs = 50;

const copyIn = (dataDir: string): string => join(dataDir, "backup.tmp");
const copyLockIn = (dataDir: string): string => join(dataDir, "backup.lock");
const checkpointLockIn = (dataDir: string): string => join(dataDir, "checkpoint.lock");

/** Hands `work` a data directory that holds only the copy, and removes it afterwards. */
export async function withLiveCopy<T>(dataDir: string, work: (copyDir: string) => Promise<T>): Promise<T> {
  // A gateway holds this lock too, while it removes what a killed backup left.
  const unlock = await waitForLock(copyLockIn(dataDir), 2000);
  if (!unlock) throw new Error("Another backup is running. Try again when it has ended.");
  const copyDir = copyIn(dataDir);
  try {
    await rm(copyDir, { recursive: true, force: true });
    await mkdir(copyDir, { mode: 0o700 });
    const allowCheckpoints = await waitForLock(checkpointLockIn(dataDir), Number.POSITIVE_INFINITY);
    await copyCluster(clusterIn(dataDir), clusterIn(copyDir)).finally(allowCheckpoints);
    return await work(copyDir);
  } finally {
    await rm(copyDir, { recursive: true, force: true }).finally(unlock);
  }
}

/** Takes a checkpoint, unless a copy is being made. */
export async function unlessCopying(dataDir: string, checkpoint: () => Promise<unknown>): Promise<void> {
  const unlock = takeLock(checkpointLockIn(dataDir));
  if (unlock) await checkpoint().finally(unlock);
}

/** Makes the locks' files for the gateway, which could not open those that a backup by another user had made. */
export function prepareForCopies(dataDir: string): void {
  for (const file of [copyLockIn(dataDir), checkpointLockIn(dataDir)]) takeLock(file)?.();
}

export async function removeAbandonedCopy(dataDir: string): Promise<void> {
  if (!existsSync(copyIn(dataDir)) || isLocked(copyLockIn(dataDir))) return;
  const unlock = takeLock(copyLockIn(dataDir));
  if (unlock) await rm(copyIn(dataDir), { recursive: true, force: true }).finally(unlock);
}

async function waitForLock(file: string, patienceMs: number): Promise<(() => void) | undefined> {
  for (let waitedMs = 0; ; waitedMs += lockPollMs) {
    const unlock = takeLock(file);
    if (unlock || waitedMs >= patienceMs) return unlock;
    await sleep(lockPollMs);
  }
}

async function copyCluster(from: string, to: string): Promise<void> {
  await requireRoom(from);
  const control = await readFile(join(from, controlFile));
  await copyFolder(from, to, walFolder);
  // Last, since a page is written only after the WAL that describes it.
  await copyFolder(join(from, walFolder), join(to, walFolder));
  // A start, a stop and a recovery take a checkpoint whatever the lock says, and each changes this file first.
  if (!control.equals(await readFile(join(from, controlFile)))) {
    throw new Error("The gateway started or stopped while its database was copied. Run the backup again.");
  }
  await writeFile(join(to, controlFile), control);
}

async function copyFolder(from: string, to: string, except?: string): Promise<void> {
  await mkdir(to, { mode: 0o700 });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (entry.name === except) continue;
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) await copyFolder(source, target);
    else await copyFile(source, target, constants.COPYFILE_FICLONE).catch(ignoreIfGone);
  }
}

/** The WAL says what became of a file that was removed meanwhile. */
function ignoreIfGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

async function requireRoom(cluster: string): Promise<void> {
  let needed = spareBytes;
  for (const name of await readdir(cluster, { recursive: true })) {
    needed += (await stat(join(cluster, name)).catch(ignoreIfGone))?.size ?? 0;
  }
  const { bavail, bsize } = await statfs(cluster);
  if (bavail * bsize >= needed) return;
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1e6)} MB`;
  throw new Error(
    `A backup of a running gateway needs ${megabytes(needed)} in ${dirname(cluster)} for a copy of the database, and ${megabytes(bavail * bsize)} are free. Make room, or stop the gateway first.`,
  );
}
