import type { Setting } from "../base/setting.js";
import type { Scheduling } from "../model/scheduling.js";
import { readCapacity } from "./capacity/read-capacity.js";
import type { SchedulerReadContext } from "./context.js";
import { readFair } from "./fair/read-fair.js";
import { readMrv1Scheduling } from "./mrv1/read-mrv1.js";
import { chooseScheduler, type YarnScheduler } from "./yarn/choose-scheduler.js";
import { readFifo } from "./yarn/fifo.js";
import { nameUnmodelledKeys } from "./yarn/unmodelled-keys.js";

const YARN_READERS: Readonly<Record<YarnScheduler, (context: SchedulerReadContext) => Scheduling>> = {
  fifo: readFifo,
  capacity: readCapacity,
  fair: readFair,
};

/** `override` is the `scheduler` of `cluster.yaml`, or of a flag. */
export function readScheduling(context: SchedulerReadContext, override: Setting<string> | undefined): Scheduling {
  if (context.engine === "mrv1") return readMrv1Scheduling(context, override);
  const kind = chooseScheduler(context, override);
  const scheduling = YARN_READERS[kind](context);
  // Hadoop parses it at start even for a scheduler that has no priorities.
  context.site.int32("yarn.cluster.max-application-priority", 0);
  nameUnmodelledKeys(context, kind);
  return scheduling;
}
