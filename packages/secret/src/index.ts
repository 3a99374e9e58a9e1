export * from "./secret.ts";
export * from "./token.ts";
