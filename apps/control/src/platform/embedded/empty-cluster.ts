// Running initdb takes PGlite seconds and most of a gigabyte, so a first start unpacks its result instead.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import manifest from "../../../package.json" with { type: "json" };

const app = join(import.meta.dirname, "../../..");
const version = manifest.dependencies["@electric-sql/pglite"];

/** A gzipped tar file of a new database. The package ships it, and a checkout makes it once. */
export async function readEmptyCluster(): Promise<Buffer<ArrayBuffer>> {
  const shipped = new URL(import.meta.resolve("./empty-cluster.tar.gz"));
  const cached = join(app, `node_modules/.cache/empty-cluster-${version}.tar.gz`);
  for (const file of [shipped, cached]) if (existsSync(file)) return readFile(file);

  const script = join(app, "scripts/make-empty-cluster.ts");
  const { stdout } = await promisify(execFile)(process.execPath, [script], { encoding: "buffer", maxBuffer: 2 ** 26 });
  // A read-only checkout makes it each time.
  await keep(cached, stdout).catch(() => {});
  return stdout;
}

async function keep(file: string, bytes: Buffer): Promise<void> {
  const draft = `${file}.${randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(draft, bytes, { flush: true });
  await rename(draft, file);
}
