import { type FairCluster, queue } from "../support/fair.js";

export interface Scale {
  nodes: number;
  queues: number;
  jobs: number;
  /** The time over which the jobs arrive. */
  overSeconds: number;
  /** The mean number of maps of a job. */
  maps: number;
}

/** Jobs of many sizes, spread over weighted queues. */
export function busyCluster({ nodes, queues, jobs, overSeconds, maps }: Scale, preemption = false): FairCluster {
  const timeout = "<defaultFairSharePreemptionTimeout>30</defaultFairSharePreemptionTimeout>\n";
  return {
    site: { assignmultiple: true, preemption },
    nodes: [{ hosts: `node[1-${nodes}]`, memory: "32g", vcores: 32 }],
    allocations:
      timeout + Array.from({ length: queues }, (_, at) => queue(`q${at}`, { weight: 1 + (at % 3) })).join(""),
    jobs: Array.from({ length: jobs }, (_, at) => ({
      name: `job${at}`,
      submit: `${Math.floor((at * overSeconds) / jobs)}s`,
      user: `user${at % 47}`,
      queue: `q${at % queues}`,
      maps: { count: 1 + ((at * 7919) % (2 * maps)), memory: "2g", duration: `${60 + ((at * 37) % 600)}s` },
      reduces: { count: 2, memory: "4g", duration: `${30 + (at % 90)}s` },
    })),
  };
}
