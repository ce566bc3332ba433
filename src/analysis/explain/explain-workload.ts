import { throwIfFatal } from "../../base/finding.js";
import type { LoadedCluster } from "../../config/load-cluster.js";
import type { Workload } from "../../model/workload.js";
import type { RunRequest } from "../run-request.js";
import { explainJobs, type Explanation, heldBackJobs } from "./explain.js";
import { workloadSituation } from "./situation.js";

export type ExplainOptions = Pick<RunRequest, "untilMs" | "load" | "replacements">;

/** Each job that is refused or held back at `untilMs`, or at the end, with the smallest fix that was found. */
export async function explain(
  loaded: LoadedCluster,
  workload: Workload,
  options: ExplainOptions = {},
): Promise<Explanation[]> {
  throwIfFatal(loaded.findings, loaded.sources);
  const situation = workloadSituation(loaded, { ...options, workload });
  return explainJobs(situation, heldBackJobs(situation.simulation));
}
