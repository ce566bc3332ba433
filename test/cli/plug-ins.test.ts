import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { queueShares, type SlotShare, withTaskScheduler } from "../../src/index.js";
import { unwrapped, workspace } from "../support/cli.js";
import { loadUsable } from "../support/load.js";
import { maps, mrv1Files } from "../support/mrv1.js";

const files = mrv1Files({
  scheduler: "fair",
  nodes: 2,
  labels: "n2 big\n",
  jobs: [maps("a", 8, "1m", { label: "big" }), maps("b", 8, "1m", { label: "big", user: "a" })],
});
const NEWEST_FIRST = `for (const job of jobTracker.jobs.toReversed()) for (const stage of job.stages)
  while (jobTracker.canLaunch(stage, tracker)) jobTracker.launch(stage, tracker);`;
const assigning = (body: string, more = "") =>
  `export default (jobTracker) => ({ assignTasks(tracker) { ${body} }, ${more} });`;

async function simulate(flag: string, code: string, ...more: string[]) {
  const result = await workspace({ files: { ...files, "own.mjs": code } }).lbs(
    "simulate",
    "workload.yaml",
    flag,
    "own.mjs",
    "--format",
    "json",
    ...more,
  );
  return { ...result, stderr: unwrapped(result.stderr) };
}

test.each([
  ["a function", assigning(NEWEST_FIRST)],
  [
    "a class",
    `export default class { #own; constructor(own) { this.#own = own; } assignTasks(tracker) { const jobTracker = this.#own; ${NEWEST_FIRST} } }`,
  ],
])("a scheduler that is %s runs, with labels worked out for it", async (_, code) => {
  const { stdout } = await simulate("--scheduler-module", code);
  expect(JSON.parse(stdout).jobs).toMatchObject([
    { startMs: 120_000, hosts: ["n2"] },
    { startMs: 0, hosts: ["n2"] },
  ]);
});

test.each([
  'export default (job, type, weight) => (job.spec.name === "b" ? 3 * weight : weight);',
  'export default { adjustWeight: (job, type, weight) => (job.spec.name === "b" ? 3 * weight : weight) };',
])("a weight adjuster changes shares: %s", async (code) => {
  const { stdout } = await simulate("--weight-adjuster", code, "--until", "10s");
  expect(JSON.parse(stdout).jobs).toMatchObject([{ running: 1 }, { running: 3 }]);
});

test.each([
  ["export default (", "cannot be loaded"],
  ["export const scheduler = 1;", "default export must be a function"],
  ["export default () => ({});", "an object with an assignTasks method"],
  ["export default () => { throw null; };", "threw null"],
  [assigning("tracker.nothing.here;"), "assignTasks threw TypeError"],
  [assigning("return 7;"), "assignTasks returned 7"],
  ['export default () => ({ async assignTasks() { throw new Error("late"); } });', "must not be async"],
  [assigning("jobTracker.launch(jobTracker.jobs[0].stages[0], tracker);"), "its label rules that node out"],
  [
    assigning("if (tracker.index) for (;;) jobTracker.launch(jobTracker.jobs[0].stages[0], tracker);"),
    "no map slot free",
  ],
  [assigning("jobTracker.launch(jobTracker.jobs[0], tracker);"), "something other than one of a job's stages"],
  [assigning("jobTracker.jobs.reverse();"), "threw TypeError"],
  [
    assigning("", "tick() { jobTracker.launch(jobTracker.jobs[0].stages[0], jobTracker.trackers[1]); }"),
    "outside the heartbeat",
  ],
  [assigning("", "nextTickMs() {}"), "nextTickMs returned undefined"],
  [assigning("", 'refusal: () => "no"'), "must return a Refusal"],
])("a faulty scheduler exits 2: %s", async (code, message) => {
  expect(await simulate("--scheduler-module", code)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(`error: own.mjs: .*${message}`),
  });
});

test.each([
  ["export default 3;", "default export must be"],
  ["export default () => NaN;", "returned NaN"],
  ["export default () => -1;", "returned -1"],
])("a faulty adjuster exits 2: %s", async (code, message) => {
  expect(await simulate("--weight-adjuster", code)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test.each(["", 'return "busy";'])("a scheduler that never launches ends the run: %s", async (body) => {
  expect((await simulate("--scheduler-module", assigning(body))).code).toBe(3);
});

test("a plug-in that does not fit the cluster, or is missing, is misuse", async () => {
  expect(await simulate("--weight-adjuster", "export default () => 1;", "--scheduler", "fifo")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--scheduler fair"),
  });
  const { lbs } = workspace({ fixture: "labels", files: { "own.mjs": assigning("") } });
  expect(await lbs("simulate", "workload.yaml", "--scheduler-module", "own.mjs")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("runs YARN"),
  });
  expect(await lbs("simulate", "workload.yaml", "--scheduler-module", "gone.mjs")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cannot read gone.mjs"),
  });
});

test("compare gives each plug-in a column", async () => {
  const { json } = workspace({
    files: { ...files, "own.mjs": assigning(NEWEST_FIRST), "flat.mjs": "export default () => 1;" },
  });
  const { schedulers } = await json(
    "compare",
    "workload.yaml",
    "--scheduler",
    "fifo",
    "--scheduler-module",
    "own.mjs",
    "--weight-adjuster",
    "flat.mjs",
  );
  expect(schedulers).toMatchObject([
    { scheduler: "fifo", jobs: [{ startMs: 0 }, { startMs: 120_000 }] },
    { scheduler: "fair+flat", jobs: [{ startMs: 0 }, { startMs: 0 }] },
    { scheduler: "own.mjs", jobs: [{ startMs: 120_000 }, { startMs: 0 }] },
  ]);
});

test("a configuration file never runs code; only the flag does", async () => {
  const site = { "mapred.jobtracker.taskScheduler": "./own.mjs", "mapred.fairscheduler.weightadjuster": "./own.mjs" };
  const { cwd, write, lbs } = workspace({ files: mrv1Files({ scheduler: "fair", site, jobs: [maps("a", 1, "1s")] }) });
  const mark = join(cwd, "ran");
  write(
    "own.mjs",
    `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(mark)}, ""); export default () => 1;`,
  );
  expect([(await lbs("simulate", "workload.yaml")).code, existsSync(mark)]).toEqual([0, false]);
  expect([(await lbs("simulate", "workload.yaml", "--weight-adjuster", "own.mjs")).code, existsSync(mark)]).toEqual([
    0,
    true,
  ]);
});

test("a plug-in's shares are checked", () => {
  const slots = { map: 1, reduce: 1 };
  const sharesOf = (share: object) => {
    const scheduler = withTaskScheduler(() => ({ assignTasks: () => undefined, shares: () => [share as SlotShare] }));
    return queueShares(loadUsable(mrv1Files({})), { jobs: [], events: [] }, { scheduler });
  };
  expect(sharesOf({ name: "a", guaranteed: slots, maximum: slots, used: slots })[1]!.path).toBe("root.a");
  const maximum = { map: Infinity, reduce: Infinity };
  expect(sharesOf({ name: "a", guaranteed: slots, maximum, used: slots })).toHaveLength(2);
  expect(() => sharesOf({ name: "a" })).toThrow("must return an array of SlotShare");
});
