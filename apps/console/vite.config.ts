import { defineConfig } from "vite";

export default defineConfig({
  // The control plane adds a <base>, so one build works under any public URL.
  base: "./",
  build: {
    target: ["chrome123", "firefox128", "safari17.5"],
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1200,
    reportCompressedSize: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      // "use client" means nothing outside a server-rendered app.
      onwarn: (warning, warn) => (warning.code === "MODULE_LEVEL_DIRECTIVE" ? undefined : warn(warning)),
    },
  },
});
