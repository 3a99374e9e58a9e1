import { availableParallelism } from "node:os";
import { defaultExclude, defineConfig } from "vitest/config";
import { patienceMs } from "./packages/testkit/src/waiting.ts";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["{apps,packages}/*/{src,test}/**/*.test.ts", "{bench/src,tests}/**/*.test.ts"],
    // They need a registry, so `./dev installs` runs them.
    exclude: [...defaultExclude, ...(mode === "installs" ? [] : ["tests/install/**"])],
    globalSetup: "packages/testkit/src/global-setup.ts",
    // Workers often wait for the processes that they start. The cap keeps within Postgres's connections.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    // Generous, because these only catch hangs: speed is the benchmark's business.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: patienceMs } },
  },
}));
