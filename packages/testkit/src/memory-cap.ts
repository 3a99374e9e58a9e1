import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";

export interface MemoryCap {
  /** The most resident memory that the process and its children have had, in bytes. */
  peakBytes(): number;
  /** Ends the watch. Returns a sentence if the cap was passed, in which case the process has been killed. */
  lift(): string | undefined;
}

const pollMs = 20;

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** Linux keeps each process's high-water mark, so no peak between two looks is missed. Elsewhere `ps` is sampled. */
function peakKilobytes(pid: number): number {
  if (process.platform !== "linux") {
    const rows = execFileSync("ps", ["-A", "-o", "pgid=,rss="], { encoding: "utf8" }).matchAll(/(\d+) +(\d+)/g);
    return rows.reduce((sum, [, group, size]) => sum + (Number(group) === pid ? Number(size) : 0), 0);
  }
  const own = Number(/VmHWM:\s*(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
  const children = read(`/proc/${pid}/task/${pid}/children`).match(/\d+/g) ?? [];
  return children.reduce((sum, child) => sum + peakKilobytes(Number(child)), own);
}

/**
 * Kills a service of `startService`, with its workers, once their resident memory has passed a cap, as a container's
 * limit does. A control group would need root, and `ulimit` counts address space, of which V8 reserves gigabytes.
 */
export function capMemory(pid: number, capBytes: number): MemoryCap {
  let peak = 0;
  function look(): number {
    if (peak > capBytes) return peak;
    peak = Math.max(peak, peakKilobytes(pid) * 1024);
    if (peak > capBytes) process.kill(-pid, "SIGKILL");
    return peak;
  }
  const timer = setInterval(look, pollMs).unref();
  const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;
  return {
    peakBytes: look,
    lift() {
      clearInterval(timer);
      return look() > capBytes ? `killed at ${megabytes(peak)}, past the cap of ${megabytes(capBytes)}` : undefined;
    },
  };
}
