export { defaultEdgeLimits, type EdgeLimits } from "./limits.ts";
export { type EdgeOptions, type RunningEdge, startEdge } from "./start.ts";
