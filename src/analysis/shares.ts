import { throwIfFatal } from "../base/finding.js";
import type { LoadedCluster } from "../config/load-cluster.js";
import type { Workload } from "../model/workload.js";
import type { QueueShare } from "../scheduler/scheduler.js";
import type { Simulation } from "../sim/simulation.js";
import { Playback, type PlayOptions } from "./playback.js";

const NO_WORK: Workload = { jobs: [], events: [] };

/** What each queue gets: at rest, or at `untilMs` of a workload. Each parent comes before its children. */
export function queueShares(loaded: LoadedCluster, workload?: Workload, options?: PlayOptions): QueueShare[] {
  throwIfFatal(loaded.findings, loaded.sources);
  return simulationAt(loaded, workload, options).engine.scheduler.shares();
}

export function simulationAt(loaded: LoadedCluster, workload = NO_WORK, options: PlayOptions = {}): Simulation {
  return new Playback(loaded, workload, { untilMs: 0, ...options }).run().simulation;
}
