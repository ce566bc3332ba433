import { didYouMean } from "../../base/nearest.js";
import { listSome } from "../../base/text.js";
import { unknownLabels } from "../../labels/policy.js";
import { labelledMrv1Cluster } from "../example-files.js";
import { declaredLabels } from "../labels/declared-labels.js";
import { surveyLabels } from "../labels/survey.js";
import type { Rule } from "../rule.js";

export const unknownLabel: Rule = {
  id: "unknown-label",
  severity: "warning",
  summary: "An expression names a label that the labels file never mentions.",
  explanation:
    "Under MRv1 that label is false on every node. Under YARN the whole expression is dropped, and only the " +
    "ResourceManager's log says so. MapR's code appears to drop the queue's label along with a job's, so one " +
    "typing mistake may let a job reach any labelled node.",
  example: {
    flagged: labelledMrv1Cluster({ "mapreduce.job.label": "god" }),
    corrected: labelledMrv1Cluster({ "mapreduce.job.label": "good" }),
  },
  *check(context) {
    const known = surveyLabels(context.cluster)?.file.knownLabels;
    if (!known?.size) return;
    for (const { subject, label } of declaredLabels(context)) {
      const effect =
        context.cluster.engine === "yarn"
          ? `YARN ignores the whole label of ${subject}. MapR's code appears to drop the job's and the queue's ` +
            "labels together, so tasks may reach any labelled node"
          : `it is false on every node for ${subject}`;
      for (const name of unknownLabels(label.value, known)) {
        yield {
          span: label.span,
          message: `the labels file never mentions "${name}", so ${effect}`,
          help: didYouMean(name, known, `add it to the labels file, which has ${listSome([...known], 8)}`),
        };
      }
    }
  },
};
