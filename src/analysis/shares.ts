import type { LoadedCluster } from "../config/load-cluster.js";
import type { Workload } from "../model/workload.js";
import type { QueueShare } from "../scheduler/scheduler.js";
import { Playback, type PlayOptions } from "./playback.js";

const NO_WORK: Workload = { jobs: [], events: [] };

/** What each queue gets: at rest, or at `untilMs` of a workload. Each parent comes before its children. */
export function queueShares(loaded: LoadedCluster, workload = NO_WORK, options: PlayOptions = {}): QueueShare[] {
  return new Playback(loaded, workload, { untilMs: 0, ...options }).run().simulation.engine.scheduler.shares();
}
