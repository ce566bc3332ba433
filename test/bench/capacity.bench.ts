import { join } from "node:path";
import { capacityXml } from "../conformance/capacity/scenario.js";
import { packageRoot } from "../support/paths.js";
import { type Benchmark, inDirectory, LBS, median, timeNodeMs } from "./harness.js";

const RUNS = 3;

function simulateMs(cwd: string) {
  return timeNodeMs([LBS, "simulate", "workload.yaml"], { cwd });
}

/** Equal leaves under the root, on 1,000 nodes. The jobs all arrive at once, and most must wait. */
function crowdMs(queues: number, jobs: number) {
  const names = Array.from({ length: queues }, (_, index) => `q${index}`);
  const maps = { count: 20, memory: "2g", duration: "30s" };
  const repeat = { count: jobs / queues, every: "0s" };
  const files = {
    "cluster.yaml": "version: 1\nnodes:\n  - hosts: node[0001-1000]\n    memory: 64g\n    vcores: 32\n",
    "capacity-scheduler.xml": capacityXml({
      "root.queues": names.join(),
      "maximum-applications": 1_000_000,
      "maximum-am-resource-percent": 0.03,
      ...Object.fromEntries(names.map((name) => [`root.${name}.capacity`, "1w"])),
    }),
    "workload.yaml": JSON.stringify({ version: 1, jobs: names.map((queue) => ({ name: queue, queue, repeat, maps })) }),
  };
  return inDirectory(files, simulateMs);
}

function clusterMs(name: string) {
  return simulateMs(join(packageRoot, "test", "bench", "clusters", name));
}

const GROWTH: [what: string, small: () => number, large: () => number][] = [
  ["ten times the nodes and the jobs", () => clusterMs("capacity-1k"), () => clusterMs("capacity-10k")],
  ["ten times the queues", () => crowdMs(100, 5000), () => crowdMs(1000, 5000)],
  ["ten times the waiting jobs", () => crowdMs(10, 2000), () => crowdMs(10, 20_000)],
];

export default {
  name: "capacity",
  *run() {
    for (const [what, small, large] of GROWTH) {
      // In turn, so that a busy machine slows both.
      const pairs = Array.from({ length: RUNS }, () => [small(), large()] as const);
      const [smallMs, largeMs] = [median(pairs.map(([ms]) => ms)), median(pairs.map(([, ms]) => ms))];
      yield {
        what: `the Capacity Scheduler with ${what}`,
        value: largeMs / smallMs,
        atMost: 12,
        detail: `${largeMs.toFixed(0)} ms against ${smallMs.toFixed(0)} ms`,
      };
    }
  },
} satisfies Benchmark;
