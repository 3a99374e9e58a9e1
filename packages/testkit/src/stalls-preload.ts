// Preloaded into a gateway. It logs long holds of a thread's event loop in CPU time, which other load leaves alone.
import { writeSync } from "node:fs";

const usedMs = (): number => Object.values(process.threadCpuUsage()).reduce((sum, us) => sum + us) / 1000;
let before = usedMs();

// The thread for slow conditions is there to be held.
if (!process.argv[1]?.includes("judge-worker")) {
  setInterval(() => {
    const now = usedMs();
    if (now - before >= 5) writeSync(2, `{"stallMs":${Math.round(now - before)}}\n`);
    before = now;
  }, 1).unref();
}
