import { describe, expect, test } from "vitest";
import { Random } from "../../src/base/random.js";
import type { Node } from "../../src/model/node.js";
import { BlockStorage } from "../../src/sim/tasks.js";
import { maps, mrv1Files } from "../support/mrv1.js";
import { type Files, play, yamlFile } from "../support/play.js";
import { siteXml } from "../support/xml.js";

const yarnFiles = (jobs: object[], nodes: object[], workload = {}): Files => ({
  "cluster.yaml": yamlFile({ engine: "yarn", scheduler: "fifo", nodes }),
  "yarn-site.xml": siteXml({}),
  "workload.yaml": yamlFile({ jobs, ...workload }),
});

/** When each task of a kind started and ended, and how many maps were done when it started. */
function tasksOf(kind: string, files: Files) {
  const tasks = new Map<number, { startMs: number; tookMs: number; mapsDone: number }>();
  play(files, {
    observers: [
      {
        containerStarted({ id, stage }, startMs) {
          if (stage.spec.kind === kind)
            tasks.set(id, { startMs, tookMs: 0, mapsDone: stage.job.sum("map", ({ done }) => done) });
        },
        containerEnded({ id, startMs }, _how, nowMs) {
          if (tasks.has(id)) tasks.get(id)!.tookMs = nowMs - startMs;
        },
      },
    ],
  });
  return [...tasks.values()];
}

describe("slow start", () => {
  const job = (fraction?: number) => ({
    ...maps("a", 60, "30s"),
    reduces: { count: 1, duration: "30s" },
    ...(fraction !== undefined && { conf: { "mapred.reduce.slowstart.completed.maps": fraction } }),
  });

  test.each([
    [undefined, 3],
    [0, 0],
    [0.5, 30],
    [1, 60],
  ])("at %s, a reduce starts after %i of 60 maps and works only after the last", (fraction, mapsDone) => {
    const [reduce] = tasksOf("reduce", mrv1Files({ mapSlots: 1, jobs: [job(fraction)] }));
    expect(reduce!.mapsDone).toBe(mapsDone);
    expect(reduce!.startMs + reduce!.tookMs).toBe(Math.max(reduce!.startMs, 60 * 30_000) + 30_000);
  });

  test("under YARN, reduces ramp up while maps wait, and never starve them", () => {
    const jobs = [{ ...maps("a", 40, "10s"), reduces: { count: 10, duration: "10s" } }];
    const files = yarnFiles(jobs, [{ hosts: "n1", memory: "10g", vcores: 10 }]);
    const early = tasksOf("reduce", files).filter(({ mapsDone }) => mapsDone < 32);
    expect(early.length).toBeGreaterThan(0);
    expect(early.length).toBeLessThanOrEqual(4);
    expect(play(files).ending).toBe("done");
  });
});

describe("block placement", () => {
  const storageOf = (...rackSizes: number[]) =>
    new BlockStorage(
      rackSizes.flatMap((size, rack) =>
        Array.from({ length: size }, (_, index) => ({ host: `${rack}-${index}`, rack: `/${rack}` }) as Node),
      ),
    );
  const blocks = (storage: BlockStorage, replication: number) => {
    const random = new Random(1);
    return Array.from({ length: 600 }, () => storage.place(replication, random));
  };

  test("the second and third replicas share a rack that the first is not on, and all nodes are used evenly", () => {
    const placed = blocks(storageOf(4, 4, 4), 3);
    expect(placed.filter(([a, b, c]) => a!.rack === b!.rack || b!.rack !== c!.rack || b === c)).toEqual([]);
    const counts = new Map<string, number>();
    for (const { host } of placed.flat()) counts.set(host, (counts.get(host) ?? 0) + 1);
    expect([counts.size, [...counts.values()].every((count) => count > 110 && count < 190)]).toEqual([12, true]);
  });

  test.each([
    [[1, 1, 1, 1], 3, 3],
    [[5000, 1], 3, 3],
    [[2, 2, 2], 5, 5],
    [[2], 3, 2],
    [[3, 3], 1, 1],
  ])("racks of %j at replication %i give %i replicas", (racks, replication, count) => {
    expect(new Set(blocks(storageOf(...racks), replication).map((replicas) => new Set(replicas).size))).toEqual(
      new Set([count]),
    );
  });
});

describe("remote reads", () => {
  const nodes = [1, 2, 3, 4].map((rack) => ({ hosts: `r${rack}n[1-4]`, rack: `/${rack}`, memory: "2g" }));
  const jobs = [maps("a", 3, "30s", { repeat: { count: 12, every: "5m" } })];

  test.each([
    ["MRv1", (workload: object) => mrv1Files({ nodes, jobs, workload })],
    ["YARN", (workload: object) => yarnFiles(jobs, nodes, workload)],
  ])("under %s a map pays for its distance, but only when the workload asks", (_, filesFor) => {
    const files = filesFor({ locality: { rackCost: 2, offRackCost: 3 } });
    const took = tasksOf("map", files).map(({ tookMs }) => tookMs);
    const counts = (["node", "rack", "off-rack"] as const).map((level) =>
      play(files).jobs.reduce((sum, job) => sum + job.locality![level], 0),
    );
    expect([30_000, 60_000, 90_000].map((ms) => took.filter((each) => each === ms).length)).toEqual(counts);
    expect(Math.min(...counts)).toBeGreaterThan(0);
    expect(new Set(tasksOf("map", filesFor({})).map(({ tookMs }) => tookMs))).toEqual(new Set([30_000]));
  });

  test("the seed decides where blocks lie", () => {
    const outcome = (seed: number) => play(mrv1Files({ nodes, jobs, workload: { locality: { seed } } })).jobs;
    expect(outcome(1)).toEqual(outcome(1));
    expect(outcome(2)).not.toEqual(outcome(1));
  });
});

describe("overload", () => {
  const using = (name: string, count: number, duration: string, use?: object, more = {}) => ({
    name,
    maps: { count, duration, use },
    ...more,
  });
  const took = (...jobs: object[]) =>
    tasksOf("map", mrv1Files({ mapSlots: 10, jobs })).map(({ tookMs }) => tookMs / 1000);

  test("the busiest resource sets the pace of every task on the node", () => {
    expect(took(using("a", 2, "30s", { cpu: 4, disk: 0.75 }))).toEqual([60, 60]);
    expect(took(using("a", 2, "30s", { cpu: 1, network: 1.5 }), using("quiet", 1, "30s"))).toEqual([90, 90, 90]);
  });

  test("a node that is exactly full is not overloaded", () => {
    expect(new Set(took(using("a", 10, "30s", { cpu: 0.4, disk: 0.1 })))).toEqual(new Set([30]));
  });

  test("a task slows when a rival starts and speeds up when it ends", () => {
    expect(took(using("a", 1, "90s", { cpu: 4 }), using("b", 1, "15s", { cpu: 4 }, { submit: "30s" }))).toEqual([
      105, 30,
    ]);
  });

  test("it slows containers under YARN too", () => {
    const files = yarnFiles([using("a", 4, "30s", { cpu: 2 })], [{ hosts: "n1", memory: "8g", vcores: 4 }]);
    expect(tasksOf("map", files).map(({ tookMs }) => tookMs)).toEqual([60_000, 60_000, 60_000, 60_000]);
  });
});
