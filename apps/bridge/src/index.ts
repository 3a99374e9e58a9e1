export { startBridge, startFileBridge } from "./bridge.ts";
export { type Entry, EntryProblem, type Isolation, type Template } from "./entry.ts";
export { type BridgeLimits, defaultBridgeLimits } from "./limits.ts";
export { hasSandbox } from "./sandbox/sandbox.ts";
export type { ControlPlane } from "./tickets.ts";
