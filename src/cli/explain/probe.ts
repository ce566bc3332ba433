import { type Finding, UsageError } from "../../base/finding.js";
import type { LoadedCluster } from "../../config/load-cluster.js";
import { resolveJob } from "../../config/workload/resolve-job.js";
import type { JobSpec } from "../../model/job.js";

/** A job described by flags. */
export interface ProbeOptions {
  readonly user?: string;
  readonly queue?: string;
  readonly label?: string;
  readonly tasks?: number;
  readonly memory?: number;
  readonly vcores?: number;
  readonly amMemory?: number;
  readonly amVcores?: number;
}

export function describesJob({ user, queue, label, tasks, memory, vcores, amMemory, amVcores }: ProbeOptions): boolean {
  return [user, queue, label, tasks, memory, vcores, amMemory, amVcores].some((value) => value !== undefined);
}

/** Its tasks never end, so that it comes to rest holding all that it can get. */
export function probeJob(options: ProbeOptions, submitMs: number, loaded: LoadedCluster): JobSpec {
  const { user, queue, label, tasks = 1, memory, vcores, amMemory, amVcores } = options;
  const refuse = ({ message, help }: Finding): never => {
    throw new UsageError(message, help);
  };
  const request = {
    name: "the job",
    submitMs,
    user,
    queue,
    label: label === undefined ? undefined : { property: "--label", value: label },
    am: { memoryMb: amMemory, vcores: amVcores },
    maps: { count: tasks, memoryMb: memory, vcores, durationMs: Infinity },
  };
  return resolveJob(request, loaded, refuse);
}
