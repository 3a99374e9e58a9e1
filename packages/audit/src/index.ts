export * from "./chain.ts";
export * from "./digest.ts";
export * from "./request-id.ts";
export * from "./spooled.ts";
export * from "./verify.ts";
