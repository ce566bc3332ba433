import type { Cluster } from "./cluster.js";
import type { FairScheduling } from "./fair.js";

/** The Fair Scheduler's settings, if it cuts its shares from each label's nodes. */
export function perLabelScheduling({ scheduling }: Cluster): FairScheduling | undefined {
  return scheduling.kind === "fair" && scheduling.sharesPerLabel.value ? scheduling : undefined;
}
