import { expect, test } from "vitest";
import { capMemory } from "./memory-cap.ts";
import { startService } from "./service.ts";

const holding = (bytes) => `globalThis.kept = Buffer.alloc(${bytes}, 1); console.log("ready"); setInterval(Date, 1e3)`;
const inChild = (code) =>
  `child_process.spawn(process.execPath, ["-e", ${JSON.stringify(code)}], { stdio: "inherit" })`;

test.each([
  ["a process under the cap lives", holding(1e6), undefined, 0],
  ["a process past the cap is killed", holding(3e8), expect.stringContaining("past the cap of 250 MB"), null],
  ["a child's memory counts", inChild(holding(3e8)), expect.stringContaining("past the cap of 250 MB"), null],
])("%s", async (_, code, breach, status) => {
  const args = ["-e", `process.on("SIGTERM", () => process.exit(0)); ${code}`];
  const service = await startService({ command: process.execPath, args, ready: /ready/ });
  expect(capMemory(service.pid, 250e6).lift()).toEqual(breach);
  expect(await service.stop()).toBe(status);
});
