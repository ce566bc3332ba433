import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "./support/paths.js";

const CORE = ["base", "labels", "model"];
const MAY_IMPORT: Record<string, string[]> = {
  base: [],
  labels: ["base"],
  model: ["base", "labels"],
  config: CORE,
  scheduler: CORE,
  "load.ts": [...CORE, "config", "scheduler"],
  sim: [...CORE, "scheduler"],
  lint: [...CORE, "config", "scheduler", "load.ts", "sim"],
  analysis: [...CORE, "config", "scheduler", "load.ts", "sim", "lint"],
  report: [...CORE, "config", "scheduler", "load.ts", "sim", "lint", "analysis"],
  cli: [...CORE, "config", "scheduler", "load.ts", "sim", "lint", "analysis", "report"],
};
const OUTSIDE_WORLD =
  /from "node:|\b(?:process\.[a-z]|Date\.now|new Date\(\)|Math\.random|performance\.now|fetch\(|console\.|setTimeout\()/;

const modules = readdirSync(join(packageRoot, "src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && path !== "index.ts")
  .map((path) => ({ path: path.replaceAll(sep, "/"), text: readFileSync(join(packageRoot, "src", path), "utf8") }));

const layerOf = (path: string) => path.split("/")[0]!;

function forbiddenImports({ path, text }: { path: string; text: string }) {
  return [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
    .map(([, target]) => posix.join(posix.dirname(path), target!.replace(/\.js$/, ".ts")))
    .filter((target) => ![layerOf(path), ...(MAY_IMPORT[layerOf(path)] ?? [])].includes(layerOf(target)))
    .map((target) => `${path} imports ${target}`);
}

test("every module is in a known layer", () => {
  expect(modules.filter(({ path }) => !(layerOf(path) in MAY_IMPORT)).map(({ path }) => path)).toEqual([]);
});

test("imports point only towards the base", () => {
  expect(modules.flatMap(forbiddenImports)).toEqual([]);
  expect(forbiddenImports({ path: "model/x.ts", text: 'import { y } from "../sim/y.js";' })).toHaveLength(1);
});

test("only cli/ touches files, the network, the clock and the process", () => {
  const touching = modules.filter(({ text }) => OUTSIDE_WORLD.test(text)).map(({ path }) => path);
  expect(touching).toContain("cli/main.ts");
  expect(touching.filter((path) => layerOf(path) !== "cli")).toEqual([]);
});
