import type { StageSpec } from "../../model/job.js";
import { NO_PARTITION } from "../../model/node.js";
import type { Queue } from "../../model/queue.js";
import type { Refusal } from "../../model/refusal.js";
import { addTo, MEMORY, noResources, type Resources, toSize } from "../../model/resources.js";
import type { FifoScheduling } from "../../model/scheduling.js";
import { effectiveMaximum, refuseAboveMaximum, roundAmount } from "../allocation.js";
import type { Grant, HeartbeatOutcome, QueueShare, Scheduler, SchedulerContext } from "../scheduler.js";
import type { Job, NodeState, Stage } from "../state.js";

/** YARN's FIFO Scheduler: one queue, jobs in order of submission, and only memory counts. */
export class FifoScheduler implements Scheduler {
  readonly heartbeatMs = 1000;
  private readonly context: SchedulerContext;
  private readonly scheduling: FifoScheduling;
  private readonly queue: Queue;
  private readonly maximum: Resources;
  /** Oldest first. */
  private readonly jobs = new Set<Job>();

  constructor(context: SchedulerContext, scheduling: FifoScheduling) {
    this.context = context;
    this.scheduling = scheduling;
    this.queue = scheduling.root.children[0]!;
    this.maximum = effectiveMaximum(context, scheduling.allocation.maximum);
  }

  place(): Queue {
    return this.queue;
  }

  locate(): Queue {
    return this.queue;
  }

  grant(_job: Job, stage: StageSpec): Grant | Refusal {
    const { allocation } = this.scheduling;
    const refusal = refuseAboveMaximum(this.context, stage, this.maximum, allocation);
    if (refusal) return refusal;
    const size = noResources(this.maximum.length);
    const minimumMb = allocation.minimum[MEMORY]!;
    size[MEMORY] = roundAmount(stage.size.memoryMb, minimumMb, minimumMb, this.maximum[MEMORY]!);
    return { size, partition: NO_PARTITION };
  }

  add(job: Job): void {
    this.jobs.add(job);
  }

  remove(job: Job): void {
    this.jobs.delete(job);
  }

  demandChanged(): void {}

  containerEnded(): void {}

  heartbeat(node: NodeState): HeartbeatOutcome {
    const minimumMb = this.scheduling.allocation.minimum[MEMORY]!;
    if (node.free[MEMORY]! < minimumMb) return "node-full";
    let outcome: HeartbeatOutcome = "group-idle";
    for (const job of this.jobs) {
      if (!job.mayUse(node.group)) continue;
      for (const stage of job.stages) {
        if (stage.pending === 0) continue;
        if (this.fill(node, stage)) outcome = "busy";
        else {
          if (outcome !== "busy") outcome = "idle";
          break;
        }
      }
      if (node.free[MEMORY]! < minimumMb) break;
    }
    return outcome;
  }

  refusal(): undefined {
    return undefined;
  }

  shares(): QueueShare[] {
    const { total, cluster } = this.context;
    const used = noResources(total.length);
    for (const job of this.jobs) addTo(used, job.used);
    const all = toSize(total, cluster.resourceNames);
    return [this.scheduling.root, this.queue].map(({ path }) => ({
      path,
      partition: NO_PARTITION,
      guaranteed: all,
      maximum: all,
      used: toSize(used, cluster.resourceNames),
    }));
  }

  private fill(node: NodeState, stage: Stage): boolean {
    const count = Math.min(stage.pending, Math.floor(node.free[MEMORY]! / stage.size[MEMORY]!));
    for (let started = 0; started < count; started++) this.context.start(stage, node);
    return count > 0;
  }
}
