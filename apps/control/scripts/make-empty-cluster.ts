// Prints a new embedded database, in the form that `unpackEmptyCluster` reads.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { setFlagsFromString } from "node:v8";
import { gzipSync } from "node:zlib";
import { PGlite } from "@electric-sql/pglite";
import type { Entry } from "../src/platform/embedded/empty-cluster.ts";

// Optimising code that runs once would double the time and add 450 MB.
setFlagsFromString("--no-wasm-dynamic-tiering");
setFlagsFromString("--no-wasm-tier-up");

const dir = mkdtempSync(join(tmpdir(), "teamgate-initdb-"));
try {
  await (await PGlite.create(dir)).close();
  const contents: Buffer[] = [];
  const entries = readdirSync(dir, { recursive: true, encoding: "utf8" })
    .sort()
    .map((name): Entry => {
      const path = name.replaceAll(sep, "/");
      if (statSync(join(dir, name)).isDirectory()) return { path };
      const bytes = readFileSync(join(dir, name));
      contents.push(bytes);
      return { path, size: bytes.length };
    });
  process.stdout.write(gzipSync(Buffer.concat([Buffer.from(`${JSON.stringify(entries)}\n`), ...contents])));
} finally {
  rmSync(dir, { recursive: true });
}
