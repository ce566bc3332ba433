import type { SimJob } from "../../sim/job.js";
import type { VirtualCluster } from "./virtual-cluster.js";

/** What the virtual clock shows at its start: 2020-01-01 00:00 UTC, so that ids and dates repeat from run to run. */
const EPOCH_MS = Date.UTC(2020, 0, 1);

export function timestamp(virtualMs: number): number {
  return EPOCH_MS + virtualMs;
}

/** `2020-01-01 00:00:00`. */
export function dateTime(virtualMs: number): string {
  return new Date(timestamp(virtualMs)).toISOString().slice(0, 19).replace("T", " ");
}

export function jobId(cluster: VirtualCluster, job: SimJob): string {
  return `job_${clusterId(cluster)}_${String(job.sequence).padStart(4, "0")}`;
}

export function applicationId(cluster: VirtualCluster, job: SimJob): string {
  return jobId(cluster, job).replace("job", "application");
}

/** A ResourceManager counts its start in milliseconds; a JobTracker writes its date and minute. */
function clusterId({ model, startMs }: VirtualCluster): string {
  return model.engine === "yarn" ? String(timestamp(startMs)) : dateTime(startMs).replace(/\D/g, "").slice(0, 12);
}

export function jobWithId(cluster: VirtualCluster, id: string): SimJob | undefined {
  const [, ofCluster, sequence] = /^(?:job|application)_(\d+)_(\d+)$/.exec(id) ?? [];
  if (ofCluster !== clusterId(cluster)) return undefined;
  return cluster.simulation.jobs.find((job) => job.sequence === Number(sequence));
}

/** By its job id or application id, or else the latest of that name. */
export function findJob(cluster: VirtualCluster, idOrName: string): SimJob | undefined {
  return jobWithId(cluster, idOrName) ?? cluster.simulation.jobs.findLast(({ spec }) => spec.name === idOrName);
}
