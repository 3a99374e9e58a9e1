export { type Compiled, type CompileOptions, compile, type Operation } from "./compile.ts";
export { DocumentError } from "./errors.ts";
