export * from "./find-bytes.ts";
export * from "./redaction/redactor.ts";
export { withoutUriSecrets } from "./redaction/uri-secrets.ts";
export * from "./secret.ts";
export * from "./secret-header.ts";
export * from "./signing.ts";
export * from "./token.ts";
