import { readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { expect, test } from "vitest";
import { unwrapped, workspace } from "../../support/cli.js";
import { fairFiles, queue } from "../../support/fair.js";

const ROOT = "yarn.scheduler.capacity.root";

function inTurn(claim: object = { startsWithin: "90s" }, labels?: string) {
  const jobs = [{ name: "turn", queue: "a", repeat: { count: 4 }, maps: { count: 1, duration: "1m" } }];
  const files = fairFiles({ allocations: queue("a", { maxRunningApps: 1 }), jobs, labels });
  return workspace({ files: { ...files, "checks.yaml": JSON.stringify({ checks: [claim] }) } });
}

test.each(["\n", "\r\n"])("the printed diff makes the checks pass, with lines that end in %j", async (ending) => {
  const { lbs, cwd, write } = workspace({ fixture: "gpu-sizing" });
  const read = (name: string) => readFileSync(join(cwd, name), "utf8");
  write("cluster.yaml", read("cluster.yaml").replaceAll("\n", ending));
  expect((await lbs("check")).code).toBe(1);
  const { code, stdout } = await lbs("tune", "workload.yaml", "--nodes", "gpu=1..8");
  expect([code, stdout]).toEqual([0, expect.stringContaining("nodes of gpu = 4 (now 2)")]);
  const [patch] = parsePatch(stdout);
  write("cluster.yaml", applyPatch(read("cluster.yaml"), patch!, { autoConvertLineEndings: false }) as string);
  expect((await lbs("check")).code).toBe(0);
});

test("a sibling makes up for a capacity, and threads give the same answer", async () => {
  const { json, env } = workspace({ fixture: "gpu-sizing" });
  const args = ["--nodes", "gpu=4", "--set", `${ROOT}.etl.capacity=20..60:10`, "--balance", `${ROOT}.default.capacity`];
  const alone = await json("tune", "workload.yaml", ...args);
  expect(alone.best.values).toEqual({ gpu: 4, [`${ROOT}.etl.capacity`]: "40", [`${ROOT}.default.capacity`]: "50" });
  expect(alone.tried.map(({ passed }: { passed: boolean }) => passed)).toEqual([false, false, true]);
  env.LBS_THREADS = "2";
  expect(await json("tune", "workload.yaml", ...args)).toEqual(alone);
});

test("files that Hadoop would refuse are not an answer", async () => {
  const { json } = workspace({ fixture: "gpu-sizing" });
  const { best, tried } = await json(
    "tune",
    "workload.yaml",
    "--nodes",
    "gpu=4",
    "--set",
    `${ROOT}.etl.capacity=60,50`,
  );
  expect(tried[0].refusal).toContain("110");
  expect(best.edits).toMatchObject([{ file: "cluster.yaml" }]);
});

test("an element of a Fair queue", async () => {
  const { best } = await inTurn().json("tune", "workload.yaml", "--set", "a:maxRunningApps=1..4");
  expect(best.edits).toMatchObject([{ queue: "root.a", property: "maxRunningApps", before: "1", after: "2" }]);
});

test("a key that shapes jobs takes effect", async () => {
  const { json } = inTurn({ never: "stalled" }, "n1 good\nn9 absent\n");
  const { best } = await json("tune", "workload.yaml", "--set", "mapreduce.job.label=absent,good");
  expect(best).toMatchObject({ values: { "mapreduce.job.label": "good" }, edits: [{ file: "mapred-site.xml" }] });
});

test("says so when nothing in range passes", async () => {
  const { code, stdout } = await inTurn().lbs("tune", "workload.yaml", "--nodes", "n1=1..3");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^Nothing in range passes: tried 3 candidates\.[^]*late/)]);
});

test.each([
  [[], "nothing to search"],
  [["--set", "yarn.scheduler.fair.preemptoin=false,true"], "not modelled"],
  [["--set", "yarn.nodemanager.resource.memory-mb=1024,2048"], "changes nothing"],
  [["--set", "a:wieght=1..2"], 'did you mean "weight"'],
  [["--set", "z:weight=1..2"], 'no queue "z"'],
  [["--set", "a:weight=1..2", "--set", "root.a:weight=3"], "the same thing"],
  [["--set", "a:weight=1..200", "--nodes", "n1=1..200"], "40000 combinations"],
  [["--set", "a:weight=1..2", "--balance", "b"], "no sibling"],
  [["--nodes", "gpu=1..2"], "no such label"],
  [["--nodes", "n1=0..2"], "start at 1"],
  [["--nodes", "good=1..3"], "only 2 would get the label"],
  [["--nodes", "first=1..3"], "only some of the hosts"],
])("%j is refused", async (args, message) => {
  const { code, stderr } = await inTurn(undefined, "n1 good, first\nn2 good\n").lbs("tune", "workload.yaml", ...args);
  expect([code, unwrapped(stderr)]).toEqual([2, expect.stringContaining(message)]);
});

test("a check about no job is an error, and not a failed search", async () => {
  const { code, stderr } = await inTurn({ job: "none", never: "stalled" }).lbs(
    "tune",
    "workload.yaml",
    "--nodes",
    "n1=1..2",
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('no job "none"')]);
});

test.each([
  [
    "a group",
    "nodes:\n  - hosts: n[1-2]\n  # Spare.\n  - hosts: x[1-2]\n    memory: 8g # each\n",
    "nodes:\n  - hosts: n[1-2]\n  # Spare.\n",
  ],
  [
    "the first of a list",
    "nodes:\r\n  - hosts:\r\n      - x[1-2]\r\n      - n[1-2]\r\n",
    "nodes:\r\n  - hosts:\r\n      - n[1-2]\r\n",
  ],
  ["a group on one line", "nodes: [{ hosts: ['x[1-2]'] }, { hosts: 'n[1-2]' }]\n", "nodes: [{ hosts: 'n[1-2]' }]\n"],
])("with no node left, %s is removed", async (_, before, after) => {
  const { json, write } = inTurn({ never: "stalled" });
  write("cluster.yaml", before);
  const { best } = await json("tune", "workload.yaml", "--nodes", "x1=0..2");
  expect(best.values).toEqual({ x1: 0 });
  expect(applyPatch(before, best.diff, { autoConvertLineEndings: false })).toBe(after);
});
