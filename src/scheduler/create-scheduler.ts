import { isMrv1Scheduling, type Mrv1Scheduling } from "../model/mrv1.js";
import type { YarnScheduling } from "../model/scheduling.js";
import type { Mrv1Definition, YarnDefinition } from "./definition.js";
import { SimulatedJobTracker } from "./mrv1/job-tracker.js";
import { SCHEDULERS } from "./scheduler-list.js";
import type { Scheduler, SchedulerContext } from "./scheduler.js";

/** The built-in scheduler that the cluster's files choose. */
export function createScheduler(context: SchedulerContext): Scheduler {
  const { scheduling } = context.cluster;
  const isChosen = ({ kind }: { readonly kind: string }): boolean => kind === scheduling.kind;
  if (isMrv1Scheduling(scheduling)) {
    const definition: Mrv1Definition<Mrv1Scheduling> = SCHEDULERS.mrv1.find(isChosen)!;
    return new SimulatedJobTracker(context, scheduling, (jobTracker) => definition.create(jobTracker, scheduling));
  }
  const definition: YarnDefinition<YarnScheduling> = SCHEDULERS.yarn.find(isChosen)!;
  return definition.create(context, scheduling);
}
