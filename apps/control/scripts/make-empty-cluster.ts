// Prints a new embedded database as a gzipped tar file.
import { setFlagsFromString } from "node:v8";
import { PGlite } from "@electric-sql/pglite";

// Optimising code that runs once would double the time and add 450 MB.
setFlagsFromString("--liftoff-only");
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");
const pglite = await PGlite.create();
await pglite.exec("checkpoint");
process.stdout.write(await (await pglite.dumpDataDir("gzip")).bytes());
await pglite.close();
