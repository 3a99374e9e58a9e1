// Running initdb takes PGlite seconds and most of a gigabyte, so a first start unpacks its result instead.
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { syncPath } from "@teamgate/files";
import pLimit from "p-limit";
import manifest from "../../../package.json" with { type: "json" };

const app = join(import.meta.dirname, "../../..");
const version = manifest.dependencies["@electric-sql/pglite"];

/** A file, or without a size a folder. */
export interface Entry {
  readonly path: string;
  readonly size?: number;
}

/** Fills an empty folder with a new database, and syncs it to disk. */
export async function unpackEmptyCluster(dir: string): Promise<void> {
  // One chunk holds it all, which saves a copy.
  const bytes = gunzipSync(await readEmptyCluster(), { chunkSize: 48e6 });
  let end = bytes.indexOf("\n") + 1;
  const entries = JSON.parse(bytes.toString("utf8", 0, end)) as Entry[];
  const folders = entries.filter(({ size }) => size === undefined).map(({ path }) => join(dir, path));
  for (const folder of folders) await mkdir(folder, { mode: 0o700 });
  const files = entries.flatMap(({ path, size }) => {
    if (size === undefined) return [];
    end += size;
    return [{ file: join(dir, path), content: bytes.subarray(end - size, end) }];
  });
  await pLimit(8).map(files, ({ file, content }) => writeFile(file, content, { mode: 0o600, flush: true }));
  for (const folder of [...folders, dir]) await syncPath(folder);
}

/**
 * A new database, gzipped: a line of JSON with its entries, and then the files' bytes. The package ships it, and a
 * checkout makes it once.
 *
 * @public The command's build imports it by its path.
 */
export async function readEmptyCluster(): Promise<Buffer> {
  // Beside the bundled module. The build keeps `import.meta.dirname` at the source's place.
  const shipped = new URL(import.meta.resolve("./empty-cluster.gz"));
  const cached = join(app, `node_modules/.cache/empty-cluster-${version}.gz`);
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
