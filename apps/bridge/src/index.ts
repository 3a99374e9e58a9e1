export { type Bridge, type BridgeOptions, startBridge } from "./bridge.ts";
export { type BridgeLimits, defaultBridgeLimits } from "./limits.ts";
export type { BridgeTarget } from "./peer.ts";
