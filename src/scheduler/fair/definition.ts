import type { FairScheduling } from "../../model/fair.js";
import { SCHEDULER_CLASSES } from "../../model/scheduling.js";
import type { YarnDefinition } from "../definition.js";
import { FairScheduler } from "./fair-scheduler.js";

export const fair: YarnDefinition<FairScheduling> = {
  kind: "fair",
  classNames: [SCHEDULER_CLASSES.fair],
  read: (files) => files.fairFile(),
  create: (context, settings) => new FairScheduler(context, settings),
};
