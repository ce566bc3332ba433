import { labelledMrv1Cluster } from "../example-files.js";
import type { Rule } from "../rule.js";

export const labelsWithPreemption: Rule = {
  id: "labels-with-preemption",
  severity: "error",
  summary: "MRv1 has both labels and the Fair Scheduler's preemption.",
  explanation:
    "MapR's manuals say that under MRv1 label-based scheduling works with the Fair Scheduler, but not together " +
    "with its preemption.",
  example: {
    flagged: labelledMrv1Cluster({ "mapred.fairscheduler.preemption": true }),
    corrected: labelledMrv1Cluster({ "mapred.fairscheduler.preemption": false }),
  },
  *check({ cluster, site }) {
    if (cluster.engine !== "mrv1" || cluster.labelling.kind !== "mapr") return;
    const { value, span, property } = site.boolean("mapred.fairscheduler.preemption", false);
    // MapR's default scheduler is the Fair Scheduler, so only naming another rules it out.
    const scheduler = site.text("mapred.jobtracker.taskScheduler")?.value ?? "Fair";
    if (!value || !span || !scheduler.includes("Fair")) return;
    yield {
      span,
      message: "under MRv1, labels do not work together with the Fair Scheduler's preemption",
      help: `set ${property} to false, or stop using labels`,
    };
  },
};
