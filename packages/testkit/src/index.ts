export { createAuthority } from "./certificates.ts";
export { connectClient } from "./client.ts";
export { createDatabase, dumpDatabase, type TestDatabase } from "./database.ts";
export { startEverything } from "./everything.ts";
export { findProgram } from "./programs.ts";
export { startRedis } from "./redis.ts";
export { tempDir } from "./run.ts";
export { freePort } from "./service.ts";
export { type Era, startUpstream, type Upstream, type UpstreamCall, type UpstreamOptions } from "./upstream.ts";
