import { siteXml } from "../support/xml.js";
import { type Benchmark, inDirectory } from "./harness.js";
import { mediansMs, ratio, simulateMs } from "./simulate.js";

const QUEUES = ["a", "b", "c", "d"];
const JOBS = 1000;
const RUNS = 3;

/** 1,000 jobs of 1,000 tasks from 50 users, arriving faster than 4,000 nodes can run them. */
function files(site: Record<string, string> = {}) {
  const jobs = Array.from({ length: JOBS }, (_, index) => ({
    name: `job${index}`,
    submit: `${index * 4}s`,
    user: `user${index % 50}`,
    queue: QUEUES[index % QUEUES.length],
    deadline: `${30 + (index % 90)}m`,
    maps: { count: 950, duration: `${60 + ((index * 37) % 240)}s`, use: { cpu: 0.5 + (index % 4) / 2 } },
    reduces: { count: 50, duration: `${60 + ((index * 53) % 120)}s` },
  }));
  const capacities = QUEUES.flatMap((queue) => [
    [`mapred.capacity-scheduler.queue.${queue}.capacity`, 25],
    [`mapred.capacity-scheduler.queue.${queue}.minimum-user-limit-percent`, 10],
  ]);
  return {
    "cluster.yaml":
      "version: 1\nnodes:\n  - hosts: node[0001-4000]\n    vcores: 8\n    mapSlots: 4\n    reduceSlots: 2\n",
    "mapred-site.xml": siteXml({ "mapred.queue.names": QUEUES.join(), ...site }),
    "capacity-scheduler.xml": siteXml(Object.fromEntries(capacities)),
    "fair-scheduler.xml": "<allocations><fairSharePreemptionTimeout>300</fairSharePreemptionTimeout></allocations>",
    "workload.yaml": JSON.stringify({ version: 1, jobs }),
  };
}

function timeMs(scheduler: string, site?: Record<string, string>) {
  return inDirectory(files(site), (cwd) => simulateMs(cwd, "--scheduler", scheduler));
}

const RIVALS: [what: string, scheduler: string, site?: Record<string, string>][] = [
  ["Fair", "fair"],
  ["Fair with preemption", "fair", { "mapred.fairscheduler.preemption": "true" }],
  ["Fair by deficit", "fair", { "lbs.fairscheduler.ordering": "deficit" }],
  ["Capacity", "capacity"],
  ["learning", "learning"],
  ["adaptive", "adaptive"],
];

export default {
  name: "mrv1",
  *run() {
    const rivals = RIVALS.map(
      ([, scheduler, site]) =>
        () =>
          timeMs(scheduler, site),
    );
    const [fifoMs, ...rivalsMs] = mediansMs(RUNS, [() => timeMs("fifo"), ...rivals]);
    for (const [index, [what]] of RIVALS.entries()) {
      yield { ...ratio(`a million tasks on 4,000 nodes, ${what} against FIFO`, rivalsMs[index]!, fifoMs!), atMost: 3 };
    }
  },
} satisfies Benchmark;
