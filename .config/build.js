import { rmSync } from "node:fs";
import { build } from "esbuild";
import { requireOnUse } from "./require-on-use.js";

rmSync("dist/chunks", { recursive: true, force: true });

// A few chunks start much faster than hundreds of modules, and a command loads only the chunks that it needs.
await build({
  entryPoints: { index: "src/index.ts", cli: "src/cli/main.ts", worker: "src/cli/parallel/worker.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  plugins: [requireOnUse(["fast-xml-parser", "fastest-levenshtein", "ohm-js", "re2js", "yaml"])],
  logLevel: "warning",
});
