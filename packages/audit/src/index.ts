export * from "./chain.ts";
export type * from "./details.ts";
export * from "./digest.ts";
export * from "./request-id.ts";
export * from "./spooled.ts";
export * from "./verify.ts";
