import { readFileSync, rmSync } from "node:fs";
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

// What `--html` puts inside each page.
await build({
  entryPoints: [
    { in: "src/report/html/browser/main.ts", out: "page" },
    { in: "src/report/html/browser/page.css", out: "page" },
  ],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  banner: { js: `/* Includes uPlot.\n${readFileSync("node_modules/uplot/LICENSE", "utf8")} */` },
  logLevel: "warning",
});
