import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Io } from "../../src/cli/io.js";
import { writeDirectory } from "../../src/cli/write-directory.js";
import { scratch } from "../support/cli.js";

const inScratch = () => ({ cwd: scratch() }) as Io;

test("writes folders and scripts, and leaves nothing else behind", () => {
  const io = inScratch();
  writeDirectory(io, "a/out", { "conf/x": "1", "run.sh": "2" }, { executable: ["run.sh"] });
  expect(readdirSync(join(io.cwd, "a"))).toEqual(["out"]);
  expect(readFileSync(join(io.cwd, "a/out/conf/x"), "utf8")).toBe("1");
  expect(statSync(join(io.cwd, "a/out/run.sh")).mode & 0o100).toBe(0o100);
});

test("never replaces a file, and joins other files only when told to", () => {
  const io = inScratch();
  writeFileSync(join(io.cwd, "mine"), "kept");
  expect(() => writeDirectory(io, ".", { x: "1" })).toThrow("this directory already has mine");
  expect(() => writeDirectory(io, ".", { x: "1", mine: "2" }, { besideOthers: true })).toThrow("already has mine");
  writeDirectory(io, ".", { y: "1" }, { besideOthers: true });
  expect(readdirSync(io.cwd).sort()).toEqual(["mine", "y"]);
  expect(readFileSync(join(io.cwd, "mine"), "utf8")).toBe("kept");
});

test("a failure part of the way leaves no file", () => {
  const io = inScratch();
  const impossible = { x: "1", "x/y": "2" };
  expect(() => writeDirectory(io, "out", impossible)).toThrow("cannot write to out");
  mkdirSync(join(io.cwd, "empty"));
  expect(() => writeDirectory(io, "empty", impossible)).toThrow("cannot write to empty");
  expect(readdirSync(io.cwd, { recursive: true })).toEqual(["empty"]);
});

test("refuses a name that leaves the directory", () => {
  expect(() => writeDirectory(inScratch(), "out", { "../x": "1" })).toThrow("lies outside out");
});
