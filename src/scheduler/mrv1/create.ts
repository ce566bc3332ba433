import type { Mrv1Scheduling } from "../../model/mrv1.js";
import type { Scheduler, SchedulerContext } from "../scheduler.js";
import { AdaptiveScheduler } from "./adaptive/adaptive-scheduler.js";
import { CapacityTaskScheduler } from "./capacity/capacity-scheduler.js";
import { DeficitScheduler } from "./fair/deficit-scheduler.js";
import { ShareScheduler } from "./fair/share-scheduler.js";
import { FifoTaskScheduler } from "./fifo/fifo-scheduler.js";
import { SimulatedJobTracker } from "./job-tracker.js";
import { LearningScheduler } from "./learning/learning-scheduler.js";
import type { JobTracker, TaskScheduler, WeightAdjuster } from "./task-scheduler.js";

/** A JobTracker with the built-in scheduler that `scheduling` chooses. `adjuster` replaces the configured one. */
export function createJobTracker(
  context: SchedulerContext,
  scheduling: Mrv1Scheduling,
  adjuster?: WeightAdjuster,
): Scheduler {
  return new SimulatedJobTracker(context, scheduling, (jobTracker) => builtIn(jobTracker, scheduling, adjuster));
}

function builtIn(
  jobTracker: JobTracker,
  scheduling: Mrv1Scheduling,
  adjuster: WeightAdjuster | undefined,
): TaskScheduler {
  switch (scheduling.kind) {
    case "mrv1-fifo":
      return new FifoTaskScheduler(jobTracker, scheduling);
    case "mrv1-fair":
      return new (scheduling.ordering === "share" ? ShareScheduler : DeficitScheduler)(
        jobTracker,
        scheduling,
        adjuster,
      );
    case "mrv1-capacity":
      return new CapacityTaskScheduler(jobTracker, scheduling);
    case "mrv1-learning":
      return new LearningScheduler(jobTracker, scheduling);
    case "mrv1-adaptive":
      return new AdaptiveScheduler(jobTracker, scheduling);
  }
}
