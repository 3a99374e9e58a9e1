import { execFileSync } from "node:child_process";

// Left alone, V8 and glibc size their pools by the machine, and let an edge grow to 300 MB that is nearly all garbage.
const flags = [
  // Each doubling halves the collections of young garbage, and adds twice its size to the peak.
  "--max-semi-space-size=16",
  // Otherwise V8 shrinks the young generation in each lull, and is slow to grow it again.
  "--min-semi-space-size=16",
  // With 20, the old generation was collected twice in every 5,000 calls.
  "--heap-growing-percent=100",
  // A young collection has so little to copy that waking helper threads costs more than they save. Old ones keep
  // theirs, or a large cache of views would make long pauses.
  "--no-parallel-scavenge",
  // Otherwise an object that V8 allocates as old keeps its whole call alive. With arrow functions assigned to a reply,
  // that measured 6 kB promoted for each call instead of 0.2 kB.
  "--no-allocation-site-pretenuring",
  // Lets the edge free the buffers of long results. A result of 100 MB measured 12 MB added instead of 31 MB.
  "--expose-gc",
];
const variables = { MALLOC_ARENA_MAX: "1", MALLOC_MMAP_THRESHOLD_: "262144", MALLOC_TRIM_THRESHOLD_: "16777216" };

function nameOf(flag: string): string {
  return flag.replace(/^--(no-)?|=.*/g, "");
}

/**
 * Replaces this process by one with an edge's memory settings, which cannot be changed after the start. What the
 * operator has set stays. The process keeps its id, and its workers inherit the settings.
 */
export function tuneForEdge(): void {
  const { execPath, execArgv, argv, env } = process;
  const given = `${execArgv.join(" ")} ${env.NODE_OPTIONS}`.replaceAll("_", "-");
  const missing = flags.filter((flag) => !given.includes(nameOf(flag)));
  // Neither an IPC channel to a supervisor nor a file that was passed open would survive replacing the process.
  const usesDescriptor = [...argv, ...Object.values(env)].some((it) => /\/(dev|proc\/self)\/fd\/\d/.test(it ?? ""));
  if (missing.length === 0 || process.connected || usesDescriptor) return;
  // Any V8 version may drop a flag, and Node.js does not start with an unknown one.
  const offered = execFileSync(execPath, ["--v8-options"], { encoding: "utf8" });
  const added = missing.filter((flag) => offered.includes(` --${nameOf(flag)} (`));
  if (added.length === 0) return;
  process.execve?.(execPath, [execPath, ...added, ...execArgv, ...argv.slice(1)], { ...variables, ...env });
}
