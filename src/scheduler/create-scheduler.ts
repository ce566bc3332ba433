import { CapacityScheduler } from "./capacity/capacity-scheduler.js";
import { isMrv1Scheduling } from "../model/mrv1.js";
import { FairScheduler } from "./fair/fair-scheduler.js";
import { FifoScheduler } from "./fifo/fifo-scheduler.js";
import { createJobTracker } from "./mrv1/create.js";
import type { Scheduler, SchedulerContext } from "./scheduler.js";

/** The built-in scheduler that the cluster's files choose. */
export function createScheduler(context: SchedulerContext): Scheduler {
  const { scheduling } = context.cluster;
  if (isMrv1Scheduling(scheduling)) return createJobTracker(context, scheduling);
  switch (scheduling.kind) {
    case "capacity":
      return new CapacityScheduler(context, scheduling);
    case "fair":
      return new FairScheduler(context, scheduling);
    case "fifo":
      return new FifoScheduler(context, scheduling);
  }
}
