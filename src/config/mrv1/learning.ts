import type { JobTrackerSettings, Mrv1LearningScheduling } from "../../model/mrv1.js";
import type { SchedulerReadContext } from "../context.js";
import { nameUnread } from "./job-tracker.js";
import { Values } from "./values.js";

const PREFIX = "mapred.learnsched.";

export function readLearning(context: SchedulerReadContext, jobTracker: JobTrackerSettings): Mrv1LearningScheduling {
  const { site, report, notModelled } = context;
  const values = new Values(site, report);
  const unmodelled = (key: string, instead: string, harmless?: RegExp): void => {
    const setting = site.text(PREFIX + key);
    if (setting && !harmless?.test(setting.value)) notModelled(setting, instead);
  };
  unmodelled("Classifier", "the classifier is naive Bayes", /\.NaiveBayesClassifier$/);
  unmodelled("UtilityFunction", "the default utility is used", /FairAssignmentUtility$/);
  for (const key of ["UnderloadThreshold", "FalseNegativeLimit"]) {
    unmodelled(key, "a node without tasks has no load, so it always gets one");
  }
  const scheduling: Mrv1LearningScheduling = {
    kind: "mrv1-learning",
    ...jobTracker,
    processesPerCpu: values.float(`${PREFIX}ProcessesPerCpu`, 1),
    overloadThreshold: values.float(`${PREFIX}OverloadThreshold`, 1),
    minExpectedUtility: values.float(`${PREFIX}MinExpectedUtility`, 0),
    successBoost: Math.max(0, values.integer(`${PREFIX}SuccessBoost`, 2).value),
    multipleResources: site.boolean(`${PREFIX}MultipleResources`, false).value,
  };
  nameUnread(context, PREFIX, /HistoryFile$/);
  return scheduling;
}
