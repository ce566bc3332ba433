import type { SimJob } from "../../sim/job.js";
import { hint } from "../io.js";
import type { Call } from "./words.js";

/** Returns why not, if the queue's priority ACL refuses it. */
export function changePriority({ io, cluster, user }: Call, job: SimJob, asked: number): string | undefined {
  const { model, simulation } = cluster;
  const { scheduler } = simulation.engine;
  if (!job.isLive) return void hint(io, "the job has ended, so its priority no longer matters");
  if (model.engine === "yarn" && !scheduler.priorityIn) return void hint(io, "this scheduler ignores priorities");
  const priority = scheduler.priorityIn?.(job.queue, user, asked) ?? asked;
  if (scheduler.refusePriority?.(job.queue, user, priority)) {
    return `User ${user} may not have priority ${priority} in queue ${job.queue.path}`;
  }
  if (priority !== asked) hint(io, `it gets ${priority}, which is yarn.cluster.max-application-priority`);
  return void simulation.setPriority(job, priority);
}
