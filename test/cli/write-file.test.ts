import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFileAtomically } from "../../src/cli/write-file.js";
import { scratch } from "../support/cli.js";

test("a file keeps its mode and the links to it", () => {
  const directory = scratch();
  const [file, link] = [join(directory, "file"), join(directory, "link")];
  writeFileSync(file, "old", { mode: 0o700 });
  symlinkSync(file, link);
  expect(writeFileAtomically(link, "new")).toBe(true);
  expect([readFileSync(file, "utf8"), statSync(file).mode & 0o777]).toEqual(["new", 0o700]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test("a write that is no longer wanted leaves no trace", () => {
  const directory = scratch();
  const file = join(directory, "file");
  writeFileSync(file, "old");
  expect(writeFileAtomically(file, "new", { isStillWanted: () => false })).toBe(false);
  expect([readdirSync(directory), readFileSync(file, "utf8")]).toEqual([["file"], "old"]);
});
