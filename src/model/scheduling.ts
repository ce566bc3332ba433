import type { Setting } from "../base/setting.js";
import type { CapacityScheduling } from "./capacity.js";
import type { FairScheduling } from "./fair.js";
import type { Mrv1Scheduling } from "./mrv1.js";
import type { Queue } from "./queue.js";
import type { Resources } from "./resources.js";

/** The smallest and the largest container that YARN grants. */
export interface AllocationLimits {
  readonly minimum: Resources;
  readonly maximum: Resources;
  /** What sets each amount of `maximum`. */
  readonly maximumSettings: readonly Setting<number>[];
}

export interface FifoScheduling {
  readonly kind: "fifo";
  readonly root: Queue;
  readonly allocation: AllocationLimits;
}

/** A scheduler's queue tree and settings. */
export type Scheduling = Mrv1Scheduling | FifoScheduling | CapacityScheduling | FairScheduling;
