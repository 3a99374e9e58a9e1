import { readFile } from "node:fs/promises";
import { basename, dirname, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { defineConfig, type Plugin } from "vite";

const outDir = resolve(import.meta.dirname, "dist");

/** The package has the checkout's layout, so a path that is relative to a source file must stay relative to it. */
const keepSourcePlaces: Plugin = {
  name: "keep-source-places",
  transform: {
    filter: { id: { exclude: [/\/node_modules\//, /^\0/] }, code: "import.meta." },
    handler: (code, id) =>
      code.replace(/import\.meta\.(url|dirname|filename)\b/g, (_, property: string) => {
        const path = relative(outDir, property === "dirname" ? dirname(id) : id);
        return property === "url"
          ? `new URL(${JSON.stringify(path)}, import.meta.url).href`
          : `process.getBuiltinModule("node:path").join(import.meta.dirname, ${JSON.stringify(path)})`;
      }),
  },
};

/** A thread's entry is found with `import.meta.resolve`, and so needs a file of its own under a known name. */
const emitThreadEntries: Plugin = {
  name: "emit-thread-entries",
  transform: {
    filter: { id: { exclude: [/\/node_modules\//, /^\0/] }, code: "import.meta.resolve" },
    handler(code, id) {
      return code.replace(/import\.meta\.resolve\("(\.[^"]+\.ts)"\)/g, (_, path: string) => {
        const fileName = `${basename(path, ".ts")}.js`;
        this.emitFile({ type: "chunk", id: resolve(dirname(id), path), fileName });
        return `import.meta.resolve("./${fileName}")`;
      });
    },
  },
};

/** The embedded database reads these from beside its code. */
const copyPgliteFiles: Plugin = {
  name: "copy-pglite-files",
  async generateBundle() {
    const folder = resolve(import.meta.dirname, "../control/node_modules/@electric-sql/pglite/dist");
    for (const fileName of ["pglite.wasm", "pglite.data"]) {
      this.emitFile({ type: "asset", fileName, source: await readFile(resolve(folder, fileName)) });
    }
    const maker = pathToFileURL(resolve(import.meta.dirname, "../control/src/platform/embedded/empty-cluster.ts"));
    const { readEmptyCluster } = await import(maker.href);
    this.emitFile({ type: "asset", fileName: "empty-cluster.gz", source: await readEmptyCluster() });
  },
};

// Each dynamic import becomes a file of its own, so an edge still loads no database driver and no vault.
export default defineConfig({
  plugins: [keepSourcePlaces, emitThreadEntries, copyPgliteFiles],
  // The package has no dependencies, so what is installed is what the lockfile names and the tests ran.
  ssr: { noExternal: true, resolve: { conditions: ["node"] } },
  build: {
    ssr: true,
    ssrEmitAssets: true,
    outDir,
    target: "node22",
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: { teamgate: "src/installed.ts" },
      // PGlite and depd use eval.
      checks: { eval: false },
      // Logs name errors by their classes.
      output: { chunkFileNames: "[name]-[hash].js", keepNames: true },
    },
  },
});
