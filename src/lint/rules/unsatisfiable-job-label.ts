import { formatExpression } from "../../labels/expression.js";
import { labelledMrv1Cluster } from "../example-files.js";
import { declaredLabels } from "../labels/declared-labels.js";
import { satisfiabilityIn } from "../labels/survey.js";
import type { Rule } from "../rule.js";

export const unsatisfiableJobLabel: Rule = {
  id: "unsatisfiable-job-label",
  severity: "warning",
  summary: "A job's label expression selects no node.",
  explanation:
    "Unless its queue's policy sets the label aside, the job waits, in PREP or ACCEPTED, until a node satisfies " +
    "it or it is killed. The rule reads `mapreduce.job.label` in the site files, and the workloads in the " +
    "directory.",
  example: {
    flagged: labelledMrv1Cluster({ "mapreduce.job.label": "big &amp;&amp; good" }),
    corrected: labelledMrv1Cluster({ "mapreduce.job.label": "big || good" }),
  },
  *check(context) {
    const isSatisfiable = satisfiabilityIn(context.cluster);
    for (const { owner, subject, label } of declaredLabels(context)) {
      if (owner !== "job" || isSatisfiable(label.value)) continue;
      yield {
        span: label.span,
        message: `${subject} asks for ${formatExpression(label.value)}, which no node satisfies`,
        help: "give one node labels that satisfy it, or loosen the expression",
      };
    }
  },
};
