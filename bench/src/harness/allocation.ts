import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { tempDir, until } from "@teamgate/testkit";

/** Counts what a Node.js process allocates on V8's heap, garbage included. The contents of buffers are not on it. */
export interface AllocationProbe {
  /** The argument to give `node`. The probe does nothing outside a count. */
  readonly flag: string;
  bytesDuring(pid: number, work: () => Promise<unknown>): Promise<number>;
}

export async function newAllocationProbe(): Promise<AllocationProbe> {
  const file = join(await tempDir(), "allocated");
  async function signal(pid: number): Promise<number> {
    await rm(file, { force: true });
    process.kill(pid, "SIGUSR2");
    return Number(await until("the allocation probe's answer", () => readFile(file, "utf8").catch(() => undefined)));
  }
  return {
    flag: `--import=${new URL(`allocation-probe.mjs?${new URLSearchParams({ file })}`, import.meta.url)}`,
    async bytesDuring(pid, work) {
      await signal(pid);
      await work();
      return signal(pid);
    },
  };
}
