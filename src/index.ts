// The API that man/lbs-api.7.md describes.

// So that the declarations hold the settings which schedulers add to `Cluster`.
import "./scheduler/scheduler-list.js";

// Reading
export { type Finding, InputError, type Severity, UsageError } from "./base/finding.js";
export type { Setting } from "./base/setting.js";
export { Source, type Span } from "./base/source.js";
export { diskFiles } from "./cli/disk.js";
export { type ConfigFiles, memoryFiles, withFiles } from "./config/files.js";
export type { LoadedCluster, LoadOptions } from "./config/load-cluster.js";
export { type LoadedWorkload, loadWorkload } from "./config/workload/load-workload.js";
export { loadCluster } from "./load.js";
export type { Cluster } from "./model/cluster.js";
export type { JobSpec } from "./model/job.js";
export type { Node } from "./model/node.js";
export type { Workload } from "./model/workload.js";

// Asking
export { explain, type ExplainOptions } from "./analysis/explain/explain-workload.js";
export type { Explanation, Fix } from "./analysis/explain/explain.js";
export type { PlayOptions } from "./analysis/playback.js";
export { type NodeQuery, type NodeSelection, selectNodes } from "./analysis/select-nodes.js";
export { queueShares } from "./analysis/shares.js";
export { simulate, type SimulationResult } from "./analysis/simulate.js";
export { lint } from "./lint/lint-cluster.js";
export type { LintResult } from "./lint/result.js";
export type { Refusal } from "./model/refusal.js";
export type { QueueShare } from "./scheduler/scheduler.js";
export type { JobResult, Reason } from "./sim/results.js";

// Plug-ins for MRv1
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
