import { fairFiles, queue } from "../support/fair.js";
import { capacityXml } from "../support/xml.js";

export interface Scale {
  nodes: number;
  queues: number;
  jobs: number;
  /** The time over which the jobs arrive. */
  overSeconds: number;
  /** The mean number of maps of a job. */
  maps: number;
  /** How many distinct label expressions the jobs have among them. */
  expressions?: number;
  /** For the Fair Scheduler. */
  preemption?: boolean;
  /** For the Capacity Scheduler: half the nodes and queues are in a partition, and users stop at 30% of a guarantee. */
  partitioned?: boolean;
}

const LABELS = 50;

function range(length: number) {
  return Array.from({ length }, (_, index) => index);
}

/** Two labels out of `LABELS`, in a pair of its own for each index below 2,450. */
function expression(index: number) {
  const first = index % LABELS;
  return `l${first} || l${(first + 1 + Math.floor(index / LABELS)) % LABELS}`;
}

function partitionKeys(paths: string[]) {
  return Object.fromEntries([
    ...["root", ...paths].map((path) => [`${path}.accessible-node-labels.x.capacity`, "1w"]),
    ...paths.map((path) => [`${path}.user-limit-factor`, 0.3]),
  ]);
}

/** Jobs of many sizes, spread over weighted queues, with the files of both YARN schedulers. */
export function busyCluster(scale: Scale) {
  const { nodes, queues, jobs, overSeconds, maps, expressions, preemption = false, partitioned = false } = scale;
  const size = { memory: "32g", vcores: 32 };
  const weights = range(queues).map((at) => [`q${at}`, 1 + (at % 3)] as const);
  const workload = range(jobs).map((at) => ({
    name: `job${at}`,
    submit: `${Math.floor((at * overSeconds) / jobs)}s`,
    user: `user${partitioned ? 0 : at % 47}`,
    queue: `q${at % queues}`,
    label: partitioned && at % 2 ? "x" : expressions && expression(at % expressions),
    maps: { count: 1 + ((at * 7919) % (2 * maps)), memory: "2g", duration: `${60 + ((at * 37) % 600)}s` },
    reduces: { count: 2, memory: "4g", duration: `${30 + (at % 90)}s` },
  }));
  return {
    ...fairFiles({
      site: { assignmultiple: true, preemption, ...(partitioned && { "yarn.node-labels.enabled": true }) },
      nodes: partitioned
        ? [undefined, "x"].map((partition, at) => ({ hosts: `half${at}node[1-${nodes / 2}]`, partition, ...size }))
        : [{ hosts: `node[1-${nodes}]`, ...size }],
      allocations:
        "<defaultFairSharePreemptionTimeout>30</defaultFairSharePreemptionTimeout>\n" +
        weights.map(([name, weight]) => queue(name, { weight })).join(""),
      labels: expressions
        ? range(nodes)
            .map((at) => `node${at + 1} l${at % LABELS}\n`)
            .join("")
        : undefined,
    }),
    "capacity-scheduler.xml": capacityXml({
      "root.queues": weights.map(([name]) => name).join(),
      "maximum-applications": 1_000_000,
      "maximum-am-resource-percent": 0.03,
      ...Object.fromEntries(weights.map(([name, weight]) => [`root.${name}.capacity`, `${weight}w`])),
      ...(partitioned && partitionKeys(weights.map(([name]) => `root.${name}`))),
    }),
    "workload.yaml": JSON.stringify({ version: 1, jobs: workload }),
  };
}
