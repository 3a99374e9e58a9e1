import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";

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
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: Error) => {
    throw new Error(`Cannot use ${dataDir} as the data directory: ${error.message}. Choose another with --data-dir.`);
  });
  return {
    dataDir,
    adminTokenFile: join(dataDir, "admin.token"),
    edgeTokenFile: join(dataDir, "edge.token"),
    rootKeyFile: resolve(rootKeyFile ?? join(dataDir, "root.key")),
    edgeIdFile: join(dataDir, "edge.id"),
  };
}
