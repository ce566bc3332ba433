import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { packageRoot } from "../support/paths.js";

const folder = (name: string) => join(packageRoot, "test/released/0.1", name);
const json = (name: string, ...args: string[]) => workspace().json(...args, "--config", folder(name));
const input = (name: string) => join(folder("inputs"), name);

test("the files of 0.1 are as they were released", () => {
  const hash = createHash("sha256");
  for (const name of ["inputs", "mrv1-inputs", "snapshots"]) {
    for (const file of readdirSync(folder(name)).sort()) hash.update(readFileSync(join(folder(name), file)));
  }
  expect(hash.digest("hex").slice(0, 16)).toBe("1f3694e1a1a596ef");
});

test("the cluster file of 0.1 opens whole", async () => {
  expect((await json("inputs", "nodes", "gpu")).nodes).toEqual([
    { host: "gpu01.example.com", labels: ["gpu"] },
    { host: "gpu02.example.com", labels: ["gpu"] },
  ]);
  const roots = (await json("inputs", "shares")).queues.filter(({ path }) => path === "root");
  expect(Object.fromEntries(roots.map(({ partition, maximum }) => [partition, maximum]))).toMatchObject({
    "": { memoryMb: 65_536, vcores: 32, resources: { "milli-disks": 10_000 } },
    ssd: { memoryMb: 32_768, vcores: 16 },
    gpu: { memoryMb: 65_536, vcores: 32, resources: { "yarn.io/gpu": 4 } },
  });
});

test("the workload of 0.1 opens whole", async () => {
  expect((await json("inputs", "simulate", input("workload.yaml"))).jobs).toMatchObject([
    { name: "nightly-1", user: "bob", queue: "root.etl", submitMs: 1500, state: "finished", locality: {} },
    { name: "nightly-2", submitMs: 11_500, state: "finished", hosts: ["ssd1.example.com", "ssd2.example.com"] },
    { name: "training", queue: "root.ml", state: "finished" },
    { name: "notebook", user: "ann", state: "killed" },
  ]);
});

test("the check files of 0.1 open whole", async () => {
  const passed = async (name: string) => (await json(name, "check")).checks.map((check) => check.passed);
  expect(await passed("inputs")).toEqual([true, true, false, false, true, true, true, true, true, true]);
  expect(await passed("mrv1-inputs")).toEqual([false]);
});

test("the lint settings of 0.1 open whole, and no file has a field that is now unknown", async () => {
  const rules = async (...args: string[]) => (await json("inputs", "lint", ...args)).findings.map(({ rule }) => rule);
  const without = await rules();
  expect(without).toContain("unused-file");
  expect(without).not.toContain("unknown-field");
  expect(await rules("--settings", input("lint-settings.yaml"))).toEqual(
    without.filter((rule) => rule !== "unused-file"),
  );
});
