import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";

const files = {
  "cluster.yaml": "version: 1\nscheduler: fifo\nnodes: [{ hosts: a, memory: 8g, vcores: 8 }]\n",
  "workload.yaml": `version: 1
jobs:
  - name: grows
    submit: 10s
    am: { memory: 1g }
    containers:
      - { count: 1, memory: 2g, duration: forever }
      - { count: 3, memory: 2g, duration: forever, after: 2h }
  - { name: steady, submit: 1m, am: { memory: 1g }, containers: { count: 1, memory: 2g, duration: forever } }
`,
};

test("a job asks for a kind of container only `after` its time", async () => {
  const { json } = workspace({ files });
  const before = await json("simulate", "workload.yaml", "--until", "2h9s");
  expect(before.jobs.map(({ running }: { running: number }) => running)).toEqual([2, 2]);
  expect(before.jobs[0].reason).toBeUndefined();
  const atEnd = await json("simulate", "workload.yaml");
  expect(atEnd.jobs).toMatchObject([{ running: 3, reason: { kind: "cluster-full" } }, { running: 2 }]);
});

test("a job with `keepAlive` holds its ApplicationMaster for good, and that is no failure", async () => {
  const idle = "version: 1\njobs: [{ name: session, keepAlive: true }, { name: brief }]\n";
  const { lbs } = workspace({ files: { ...files, "workload.yaml": idle } });
  const { code, stdout } = await lbs("simulate", "workload.yaml", "--format", "json");
  expect(JSON.parse(stdout).jobs).toMatchObject([{ state: "running", running: 1 }, { state: "finished" }]);
  expect(code).toBe(0);
});
