import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { packageRoot } from "../support/paths.js";

/** A copy of the built commands, with no cache and no `node_modules`. */
function install() {
  const root = scratch();
  for (const name of ["bin", "package.json", "dist/launch.cjs", "dist/bundles"]) {
    cpSync(join(packageRoot, name), join(root, name), { recursive: true });
  }
  const help = () => execFileSync(process.execPath, [join(root, "bin", "lbs.js"), "--help"], { encoding: "utf8" });
  return { root, help, cache: join(root, "dist", "cache") };
}

test("bytecode is saved once, and again when it is damaged", () => {
  const { help, cache } = install();
  const first = help();
  const file = join(cache, readdirSync(cache)[0]!);
  const { ino, size } = statSync(file);
  expect(help()).toBe(first);
  expect(statSync(file).ino).toBe(ino);
  writeFileSync(file, "not bytecode");
  expect(help()).toBe(first);
  expect(statSync(file).size).toBeGreaterThan(size / 2);
});

test("new code of the same length is not taken for the old", () => {
  const { root, help } = install();
  expect(help()).toContain("Example:");
  const bundle = join(root, "dist", "bundles", "main.cjs");
  const code = readFileSync(bundle, "utf8");
  writeFileSync(bundle, code.replace(/\w+/, "0".repeat(16)).replaceAll("Example", "Exemple"));
  expect(help()).toContain("Exemple:");
});

test("commands work where no cache can be written", () => {
  const { help, cache } = install();
  writeFileSync(cache, "");
  expect(help()).toContain("Usage: lbs");
});
