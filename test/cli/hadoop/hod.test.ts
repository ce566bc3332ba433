import { chmodSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { unwrapped } from "../../support/cli.js";
import { yamlFile } from "../../support/play.js";
import { commands, DETACH, hostsUsed } from "./clusters.js";

const PRIVATE_JAR = "hadoop --config mine jar e.jar sort";

function cluster(engine = "mrv1") {
  const space = commands({ "cluster.yaml": yamlFile({ engine, nodes: [{ hosts: "n[1-5]" }] }) });
  const trackers = async () => (await space.run("hadoop job -list-active-trackers")).stdout.match(/n\d/g) ?? [];
  return { ...space, trackers };
}

test.each(["mrv1", "yarn"])("a private cluster has its nodes to itself, out of a %s cluster", async (engine) => {
  const { run, jar, trackers } = cluster(engine);
  expect((await run("hod allocate -d mine -n 3")).stdout).toContain("Nodecount 3");
  expect(hostsUsed(await run(PRIVATE_JAR))).toEqual(["n1", "n2", "n3"]);
  expect(hostsUsed(await jar())).toEqual(["n4", "n5"]);
  expect((await run("hod list")).stdout).toMatch(/^INFO - alive\t1\t.*mine\n$/);
  expect((await run("hod deallocate -d mine")).code).toBe(0);
  expect(await trackers()).toHaveLength(5);
  expect((await run("hod list")).stdout).toBe("");
  expect((await run(PRIVATE_JAR)).stderr).toContain("this private cluster is dead");
});

test("idleness counts from the end of the last job", async () => {
  const { run, trackers, write } = cluster();
  write("hodrc", "# limits\n[ringmaster]\nIdleness-Limit = 600 ; seconds\nwork-dirs = /a,\n  /b\n");
  expect((await run("hod allocate -d mine -n 3 -c hodrc")).stderr).toContain("not modelled: ringmaster.work-dirs");
  await run(`${PRIVATE_JAR} ${DETACH} -Dlbs.job.map.duration=20m -Dmapreduce.job.reduces=0`);
  await run("advance 29m");
  expect(await trackers()).toEqual(["n4", "n5"]);
  expect(unwrapped((await run("advance 2m")).stderr)).toMatch(/^at 30m\d*s? HOD took back the 3 nodes .* idle for 10m/);
  expect(await trackers()).toHaveLength(5);
  expect((await run("hod info -d mine")).code).toBe(10);
  expect((await run("hod allocate -d mine -n 4")).code).toBe(0);
});

test("the end of its time ends its jobs, and lets waiting jobs start", async () => {
  const { run, jar, json } = cluster();
  await run("hod allocate -d mine -n 5 -l 300");
  expect(await jar()).toMatchObject({ code: 3, stderr: expect.stringContaining("HOD holds 5 nodes") });
  const cut = await run(`${PRIVATE_JAR} -Dlbs.job.map.duration=1h`);
  expect([cut.code, unwrapped(cut.stdout)]).toEqual([1, expect.stringContaining("time of its private cluster ended")]);
  expect((await json("advance", "1h")).jobs).toMatchObject([{ state: "finished", startMs: 300_000 }]);
});

test("nodes that come back during a job are used by it", async () => {
  const { run, jar } = cluster();
  await run("hod allocate -d mine -n 3 -l 60");
  expect(hostsUsed(await jar("-Dmapreduce.job.maps=100"))).toHaveLength(5);
});

test("HOD's exit codes", async () => {
  const { run, read, write } = cluster();
  const code = async (line: string) => (await run(`hod ${line}`)).code;
  const before = read("cluster.yaml");
  write("bad", "nonsense");
  expect(await code("allocate -d mine -n 3 -c bad")).toBe(1);
  expect(await code("explode")).toBe(2);
  for (const flags of ["-d mine -n 2", "-n 3", "-d mine -n x", "-d mine -n 3 -N 9", "-d . -n 3", "-d bad -n 3", "-z"]) {
    expect(await code(`allocate ${flags}`), flags).toBe(3);
  }
  expect(read("cluster.yaml")).toBe(before);
  expect(await code("allocate -d mine -n 6")).toBe(4);
  expect(await code("info -d mine")).toBe(15);
  expect(await code("allocate --hod.clusterdir=mine -n 3")).toBe(0);
  expect(await code("allocate -d mine -n 3")).toBe(12);
  expect(await code("allocate -d other -n 3")).toBe(4);
});

test("script runs with the private cluster as its own, and passes on its exit code", async () => {
  const { run, write, read, cwd, env, trackers } = cluster();
  env.PATH = dirname(process.execPath);
  write("my script", "#!/bin/sh\nhadoop job -list-active-trackers\nexit 7\n");
  expect((await run("hod script -d mine -n 3 -s", "my script")).code).toBe(3);
  chmodSync(join(cwd, "my script"), 0o755);
  const result = await run("hod script -d mine -n 3 -s", "my script");
  expect([result.code, result.stdout.match(/tracker_n\d/g)]).toEqual([7, ["tracker_n1", "tracker_n2", "tracker_n3"]]);
  expect(read("mine/script.exitcode")).toBe("7\n");
  expect(await trackers()).toHaveLength(5);
});

test("a refusal for too few nodes says where the others are", async () => {
  const { run } = cluster();
  expect((await run("hod allocate -d a -n 6")).stderr).toContain("cannot allocate 6 nodes: the cluster has only 5\n");
  await run("hod allocate -d a -n 3");
  await run("hadoop jar x.jar -Dmapreduce.job.maps=0 -Dmapreduce.job.reduces=1 -Dlbs.job.detach=true");
  await run("advance 5s");
  expect((await run("hod allocate -d b -n 3")).stderr).toContain("the cluster has 1 free, 1 running tasks, 3");
});
