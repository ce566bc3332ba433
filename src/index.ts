export { type Finding, InputError, type Severity } from "./base/finding.js";
export type { Setting } from "./base/setting.js";
export { Source, type Span } from "./base/source.js";
export { type ConfigFiles, memoryFiles } from "./config/files.js";
export { loadCluster, type LoadedCluster } from "./config/load-cluster.js";
export type { Cluster } from "./model/cluster.js";
export type { JobSpec } from "./model/job.js";
export type { Refusal } from "./model/refusal.js";
export type { JobResult, Reason } from "./sim/results.js";
export type { TaskType } from "./model/mrv1.js";
export { withTaskScheduler, withWeightAdjuster } from "./scheduler/mrv1/plug-ins.js";
export type {
  AssignOutcome,
  JobTracker,
  Reach,
  SlotShare,
  TaskScheduler,
  TaskSchedulerFactory,
  WeightAdjuster,
} from "./scheduler/mrv1/task-scheduler.js";
export type { Container, Job, NodeState, Stage } from "./scheduler/state.js";
export { simulate, type SimulationResult } from "./analysis/simulate.js";
export { readWorkload } from "./config/workload/read-workload.js";
