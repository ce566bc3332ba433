import { fairFiles } from "../support/fair.js";
import { busyCluster, type Scale } from "./fair-scenarios.js";
import { type Benchmark, inDirectory, LBS, timeNodeMs } from "./harness.js";

const BASE: Scale = { nodes: 200, queues: 20, jobs: 1000, overSeconds: 3000, maps: 50 };
const BURST: Scale = { ...BASE, jobs: 2000, overSeconds: 1, maps: 5 };
const DAY: Scale = { nodes: 3000, queues: 50, jobs: 24_000, overSeconds: 86_400, maps: 100 };

function timeMs(scale: Scale, preemption = false) {
  const { jobs, ...cluster } = busyCluster(scale, preemption);
  const files = { ...fairFiles(cluster), "workload.yaml": JSON.stringify({ version: 1, jobs }) };
  return inDirectory(files, (cwd) => timeNodeMs([LBS, "simulate", "workload.yaml"], { cwd }));
}

const GROWTH: [what: string, small: Scale, large: Scale, preemption?: boolean][] = [
  ["nodes and tasks", BASE, { ...BASE, nodes: 2000, maps: 500 }],
  ["queues", BASE, { ...BASE, queues: 200 }],
  ["waiting jobs", BURST, { ...BURST, jobs: 20_000 }],
  ["waiting jobs, with preemption", BURST, { ...BURST, jobs: 20_000 }, true],
];

export default {
  name: "fair",
  *run() {
    for (const [what, small, large, preemption] of GROWTH) {
      const [smallMs, largeMs] = [timeMs(small, preemption), timeMs(large, preemption)];
      const detail = `${largeMs.toFixed(0)} ms against ${smallMs.toFixed(0)} ms`;
      yield { what: `ten times the ${what}`, value: largeMs / smallMs, atMost: 12, detail };
    }
    const dayMs = timeMs(DAY);
    const detail = `24,000 jobs on 3,000 nodes in ${dayMs.toFixed(0)} ms`;
    yield { what: "virtual time over real time, for a day", value: 86_400_000 / dayMs, atLeast: 5000, detail };
  },
} satisfies Benchmark;
