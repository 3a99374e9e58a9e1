import { chmod, mkdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isLocked, takeLock } from "@teamgate/files";

const sticky = 0o1000;

export interface DataFiles {
  readonly dataDir: string;
  readonly adminTokenFile: string;
  readonly edgeTokenFile: string;
  readonly rootKeyFile: string;
  /** Holds the id of the edge that last ran in the same process. */
  readonly edgeIdFile: string;
}

export async function prepareDataDir(directory: string, rootKeyFile?: string): Promise<DataFiles> {
  const dataDir = resolve(directory);
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) =>
    Promise.reject(unusable(dataDir, error)),
  );
  return {
    dataDir,
    adminTokenFile: join(dataDir, "admin.token"),
    edgeTokenFile: join(dataDir, "edge.token"),
    rootKeyFile: resolve(rootKeyFile ?? join(dataDir, "root.key")),
    edgeIdFile: join(dataDir, "edge.id"),
  };
}

/** Where the embedded database is. */
export function clusterIn(dataDir: string): string {
  return join(dataDir, "postgres");
}

/** Makes the data directory private and takes it for this process. Returns the function that gives it back. */
export async function lockDataDir(dataDir: string): Promise<() => void> {
  const unlock = await makePrivate(dataDir)
    .then(() => takeLock(join(dataDir, "lock")))
    .catch((error: Error) => Promise.reject(unusable(dataDir, error)));
  if (unlock) return unlock;
  const advice = "Stop that process, or choose another directory with --data-dir.";
  throw new Error(`The data directory ${dataDir} is in use by another Teamgate process. ${advice}`);
}

export function isDataDirInUse(dataDir: string): boolean {
  return isLocked(join(dataDir, "lock"));
}

async function makePrivate(dir: string): Promise<void> {
  const { mode } = await stat(dir);
  if (mode & sticky) throw new Error("all users share it");
  if (mode & 0o077) await chmod(dir, 0o700);
}

function unusable(dataDir: string, cause: Error): Error {
  const advice = "Choose a directory of your own with --data-dir.";
  return new Error(`Cannot use ${dataDir} as the data directory: ${cause.message}. ${advice}`, { cause });
}
