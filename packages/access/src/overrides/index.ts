export * from "./final-arguments.ts";
export * from "./fixes.ts";
export * from "./schema.ts";
export * from "./shapes.ts";
