import { fatal } from "../../base/finding.js";
import { didYouMean, nearest } from "../../base/nearest.js";
import type { Setting } from "../../base/setting.js";
import { lastWord } from "../../base/text.js";
import { CAPACITY_FILE } from "../../model/capacity.js";
import { MRV1_SCHEDULERS, type Mrv1SchedulerName, type Mrv1Scheduling } from "../../model/mrv1.js";
import type { SchedulerReadContext } from "../context.js";
import { COMMAND_LINE } from "../workload/job-conf.js";
import { readCapacity } from "./capacity.js";
import { readFair } from "./fair.js";
import { readJobTracker } from "./job-tracker.js";
import { readLearning } from "./learning.js";
import { Values } from "./values.js";

const MRV1_SCHEDULER_KEY = "mapred.jobtracker.taskScheduler";
const PACKAGE = "org.apache.hadoop.mapred.";
const CLASSES: ReadonlyMap<string, Mrv1SchedulerName> = new Map([
  [`${PACKAGE}JobQueueTaskScheduler`, "fifo"],
  [`${PACKAGE}LimitTasksPerJobTaskScheduler`, "fifo"],
  [`${PACKAGE}FairScheduler`, "fair"],
  [`${PACKAGE}CapacityTaskScheduler`, "capacity"],
  [`${PACKAGE}LearningScheduler`, "learning"],
  [`${PACKAGE}AdaptiveScheduler`, "adaptive"],
]);

/** `override` is one of `MRV1_SCHEDULERS`, from `cluster.yaml` or a flag. */
export function readMrv1Scheduling(
  context: SchedulerReadContext,
  override: Setting<string> | undefined,
): Mrv1Scheduling {
  const name = override ? overridingName(context, override) : configuredName(context);
  const jobTracker = readJobTracker(context);
  const values = new Values(context.site, context.report);
  switch (name) {
    case "fifo":
      return {
        kind: "mrv1-fifo",
        ...jobTracker,
        padFraction: values.float("mapred.jobtracker.taskalloc.capacitypad", 0.01),
      };
    case "fair":
      return readFair(context, jobTracker, override !== undefined);
    case "capacity":
      return readCapacity(context, jobTracker, override ? undefined : schedulerClass(context)?.span);
    case "learning":
      return readLearning(context, jobTracker);
    case "adaptive":
      return {
        kind: "mrv1-adaptive",
        ...jobTracker,
        allocation: values.choice("lbs.adaptive.allocation", ["maximum", "minimum"]),
      };
  }
}

function schedulerClass({ site }: SchedulerReadContext): Setting<string> | undefined {
  return site.text(MRV1_SCHEDULER_KEY);
}

function overridingName(context: SchedulerReadContext, { value, span }: Setting<string>): Mrv1SchedulerName {
  schedulerClass(context);
  const name = MRV1_SCHEDULERS.find((known) => known === value.toLowerCase()) ?? CLASSES.get(value);
  if (name) return name;
  const message = `MRv1 has no scheduler "${value}"`;
  const help = didYouMean(value, MRV1_SCHEDULERS, `choose one of ${MRV1_SCHEDULERS.join(", ")}`);
  context.report(fatal("unknown-scheduler", span ?? COMMAND_LINE, message, help));
  return "fifo";
}

function configuredName(context: SchedulerReadContext): Mrv1SchedulerName {
  const { labelling, sources, report, assume, notModelled } = context;
  const setting = schedulerClass(context);
  if (!setting?.span) {
    if (labelling.kind === "mapr" && sources.has("fair-scheduler.xml") && !sources.has(CAPACITY_FILE)) {
      assume(`the Fair Scheduler, MapR's default, as ${MRV1_SCHEDULER_KEY} is not set`);
      return "fair";
    }
    assume(`the FIFO scheduler, as ${MRV1_SCHEDULER_KEY} is not set`);
    return "fifo";
  }
  const { value, span } = setting;
  const known = CLASSES.get(value);
  if (known) return known;

  const meant = meantClass(value);
  if (meant) {
    const message = `the JobTracker has no scheduler class ${value}, and would not start`;
    report(fatal("unknown-scheduler", span, message, `write ${meant}`));
    return CLASSES.get(meant)!;
  }
  report({
    rule: "unknown-scheduler",
    severity: "warning",
    span,
    message: `${value} is not one of Hadoop's schedulers, so FIFO is simulated in its place`,
    help: "to simulate a scheduler of your own, write it as a module and pass --scheduler-module",
  });
  notModelled(setting, "FIFO is simulated in its place");
  return "fifo";
}

/** The class meant by a misspelling, a bare name or YARN's name for it. A class of another package is the user's own. */
function meantClass(value: string): string | undefined {
  if (value.includes(".") && !value.startsWith("org.apache.hadoop.")) return undefined;
  const bare = lastWord(value);
  const word = bare.toLowerCase().replace(/scheduler$/, "");
  const byWord = [...CLASSES].find(([, name]) => name === word)?.[0];
  const bySpelling = nearest(
    bare,
    [...CLASSES.keys()].map((name) => name.slice(PACKAGE.length)),
  );
  return byWord ?? (bySpelling && PACKAGE + bySpelling);
}
