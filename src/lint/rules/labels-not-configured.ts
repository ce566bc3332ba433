import { isFatal } from "../../base/finding.js";
import { LABELS_KEY_PREFIX } from "../../config/mapr/labelling.js";
import { labelledMrv1Cluster, properties } from "../example-files.js";
import { declaredLabels } from "../labels/declared-labels.js";
import type { Rule } from "../rule.js";

export const labelsNotConfigured: Rule = {
  id: "labels-not-configured",
  severity: "warning",
  summary: "A queue or a job has a MapR label, and no labels file is configured.",
  explanation:
    "Without a labels file MapR ignores every label, and jobs run anywhere. Each engine has a property of its own " +
    "for the file, and ignores the other's.",
  example: {
    flagged: {
      "mapred-site.xml": properties({ "mapred.job.tracker": "jt:8021", "mapred.queue.default.label": "big" }),
    },
    corrected: labelledMrv1Cluster({ "mapred.queue.default.label": "big" }),
  },
  needsDirectory: true,
  *check(context) {
    const { labelling, engine } = context.cluster;
    if (labelling.kind === "mapr" || context.findings.some(isFatal)) return;
    for (const { subject, label } of declaredLabels(context)) {
      yield {
        span: label.span,
        message: `the label of ${subject} is ignored, because no MapR labels file is configured`,
        help: `set ${LABELS_KEY_PREFIX[engine]}file in ${engine === "yarn" ? "yarn" : "mapred"}-site.xml, or remove the label`,
      };
    }
  },
};
