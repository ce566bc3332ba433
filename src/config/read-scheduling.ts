import type { Setting } from "../base/setting.js";
import type { Scheduling } from "../model/scheduling.js";
import { readCapacity } from "./capacity/read-capacity.js";
import type { SchedulerReadContext } from "./context.js";
import { readFifo } from "./yarn/fifo.js";

type YarnScheduler = "fifo" | "capacity" | "fair";

const YARN_READERS: Readonly<Record<YarnScheduler, (context: SchedulerReadContext) => Scheduling>> = {
  fifo: readFifo,
  capacity: readCapacity,
  fair: readFifo,
};

/** `override` is the `scheduler` of `cluster.yaml`, or of a flag. */
export function readScheduling(context: SchedulerReadContext, override: Setting<string> | undefined): Scheduling {
  if (context.engine === "mrv1") return readFifo(context);
  const name = override?.value ?? context.site.text("yarn.resourcemanager.scheduler.class")?.value ?? "capacity";
  const kind = (["fifo", "fair"] as const).find((word) => name.toLowerCase().includes(word)) ?? "capacity";
  return YARN_READERS[kind](context);
}
