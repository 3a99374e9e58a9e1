export { ArgumentError } from "./argument-error.ts";
export { type Base, baseOf } from "./base.ts";
export { buildRequest, type HttpRequest } from "./build.ts";
export { ResultWriter } from "./result-writer.ts";
export { Routes } from "./routes.ts";
export { catalogVersionPrefix, type RequestTemplate, templateKey } from "./template.ts";
