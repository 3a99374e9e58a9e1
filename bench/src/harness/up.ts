import type { Clients } from "@teamgate/api";
import { clientsFor, startServing, teamgate, tokenIn, type UpReady } from "@teamgate/testkit/system";

/** `teamgate up` on the embedded database. It can stand for a gateway and for its edge. */
export interface Up {
  readonly pid: number;
  readonly url: string;
  readonly controlUrl: string;
  readonly admin: Clients;
  /** The place of the newest call record in the org's chain. */
  lastRecord(): Promise<number>;
  stop(): Promise<unknown>;
}

export function upCommand(dataDir: string, args: readonly string[] = []): string[] {
  return [...teamgate, "up", "--json", "--data-dir", dataDir, "--edge-port", "0", "--control-port", "0", ...args];
}

export async function startUp(dataDir: string, args: readonly string[] = []): Promise<Up> {
  const { ready, pid, stop } = await startServing<UpReady>(upCommand(dataDir, args));
  const admin = clientsFor(ready.controlUrl, await tokenIn(ready.adminTokenFile));
  const lastRecord = async (): Promise<number> => Number((await admin.audit.listCallRecords({ pageSize: 1 })).cursor);
  return { pid, stop, admin, lastRecord, url: ready.edgeUrl, controlUrl: ready.controlUrl };
}
