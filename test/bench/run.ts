import { readdirSync } from "node:fs";
import type { Benchmark } from "./harness.js";

// `npm run bench` runs the default export of every `*.bench.ts` here; `npm run bench -- NAME…` runs those named.
const files = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".bench.ts"));
const benchmarks: Benchmark[] = await Promise.all(files.map(async (name) => (await import(`./${name}`)).default));
const wanted = process.argv.slice(2);
const unknown = wanted.filter((name) => !benchmarks.some((benchmark) => benchmark.name === name));
if (unknown.length > 0) {
  console.error(`no benchmark ${unknown.join(", ")}; there are ${benchmarks.map(({ name }) => name).join(", ")}`);
  process.exit(2);
}

for (const benchmark of benchmarks.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  console.log(benchmark.name);
  for (const { what, value, atMost, atLeast, detail } of benchmark.run()) {
    const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const bound = atMost !== undefined ? ` (at most ${atMost})` : atLeast !== undefined ? ` (at least ${atLeast})` : "";
    console.log(`  ${isMet ? "ok    " : "MISSED"} ${what}: ${value.toFixed(2)}${bound}\n         ${detail}`);
    if (!isMet) process.exitCode = 1;
  }
}
