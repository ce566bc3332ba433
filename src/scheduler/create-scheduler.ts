import { FifoScheduler } from "./fifo/fifo-scheduler.js";
import type { Scheduler, SchedulerContext } from "./scheduler.js";

/** The built-in scheduler that the cluster's files choose. */
export function createScheduler(context: SchedulerContext): Scheduler {
  const { scheduling } = context.cluster;
  switch (scheduling.kind) {
    case "capacity":
      return new FifoScheduler(context, { ...scheduling, kind: "fifo" });
    case "fifo":
      return new FifoScheduler(context, scheduling);
  }
}
