import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as api from "../../src/index.js";
import { workspace } from "../support/cli.js";
import { fixturePath, packageRoot } from "../support/paths.js";
import { API_EXAMPLE } from "./api-example.js";

const names = (text: string) => text.split(/\s+/).sort();

test("the exported values are these, and the manual names each", () => {
  expect(Object.keys(api).sort()).toEqual(
    names(`InputError Source UsageError diskFiles explain lint loadCluster loadWorkload memoryFiles queueShares
      selectNodes simulate withFiles withTaskScheduler withWeightAdjuster`),
  );
  expect(Object.keys(api).filter((name) => !new RegExp(`\`(?:new |await )?${name}\\b`).test(API_EXAMPLE.page))).toEqual(
    [],
  );
});

test("the exported types are these", () => {
  const lists = readFileSync(join(packageRoot, "src", "index.ts"), "utf8").match(/(?<=\{)[^}]*/g)!;
  const exported = lists.flatMap((list) => list.match(/\w+/g)!);
  expect(exported.filter((name) => name !== "type" && !(name in api)).sort()).toEqual(
    names(`AssignOutcome Cluster ConfigFiles Container ExplainOptions Explanation Finding Fix Job JobResult JobSpec
      JobTracker LintResult LoadOptions LoadedCluster LoadedWorkload Node NodeQuery NodeSelection NodeState PlayOptions
      QueueShare Reach Reason Refusal Setting Severity SimulationResult SlotShare Span Stage TaskScheduler
      TaskSchedulerFactory TaskType WeightAdjuster Workload`),
  );
});

test("the manual's example prints what it says, with the built package", () => {
  const { cwd } = workspace({ fixture: API_EXAMPLE.fixture, files: { "example.mjs": API_EXAMPLE.code } });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(packageRoot, join(cwd, "node_modules", "hadoop-lbs"), "junction");
  expect(execFileSync(process.execPath, ["example.mjs"], { cwd, encoding: "utf8" })).toBe(API_EXAMPLE.output);
});

test("only lint answers for a cluster that does not load", async () => {
  const loaded = api.loadCluster(
    api.withFiles(api.diskFiles(fixturePath("capacity")), { "capacity-scheduler.xml": "<" }),
  );
  const workload = { jobs: [], events: [] };
  expect((await api.lint(loaded)).loads).toBe(false);
  await expect(api.selectNodes(loaded)).rejects.toThrow(api.InputError);
  expect(() => api.queueShares(loaded)).toThrow(api.InputError);
  expect(() => api.simulate(loaded, workload)).toThrow(api.InputError);
  await expect(api.explain(loaded, workload)).rejects.toThrow(api.InputError);
});

test("a workload that cannot be played, and a queue that does not exist, are refused", async () => {
  const loaded = api.loadCluster(api.diskFiles(fixturePath("capacity")));
  expect(() => api.loadWorkload(loaded, new api.Source("w.yaml", "jobs: ["))).toThrow(api.InputError);
  await expect(api.selectNodes(loaded, { queue: "nowhere" })).rejects.toThrow(api.UsageError);
});
