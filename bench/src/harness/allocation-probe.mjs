// Loaded into a process under test. One SIGUSR2 starts a count of the bytes allocated on V8's heap, and the next ends it.
// It is JavaScript, since stripping types would add a compiler to the process's memory.
import { renameSync, writeFileSync } from "node:fs";
import { GCProfiler, getHeapStatistics } from "node:v8";

const file = new URL(import.meta.url).searchParams.get("file");
let count;

function bytesSince({ profiler, used }) {
  const grown = getHeapStatistics().used_heap_size - used;
  const freed = ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((bytes, collection) => bytes + freed(collection), grown);
}

process.on("SIGUSR2", () => {
  const bytes = count ? bytesSince(count) : 0;
  count = count ? undefined : { profiler: new GCProfiler(), used: getHeapStatistics().used_heap_size };
  count?.profiler.start();
  writeFileSync(`${file}.new`, String(bytes));
  renameSync(`${file}.new`, file);
});
