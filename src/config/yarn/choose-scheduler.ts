import { fatal } from "../../base/finding.js";
import { didYouMean, nearest } from "../../base/nearest.js";
import type { Setting } from "../../base/setting.js";
import { lastWord } from "../../base/text.js";
import { CAPACITY_FILE } from "../../model/capacity.js";
import type { SchedulerReadContext } from "../context.js";
import { baseName } from "../files.js";
import { COMMAND_LINE } from "../workload/job-conf.js";

const PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler";
export const SCHEDULER_CLASS_KEY = "yarn.resourcemanager.scheduler.class";
export const SCHEDULER_CLASSES = {
  fifo: `${PACKAGE}.fifo.FifoScheduler`,
  capacity: `${PACKAGE}.capacity.CapacityScheduler`,
  fair: `${PACKAGE}.fair.FairScheduler`,
} as const;

export type YarnScheduler = keyof typeof SCHEDULER_CLASSES;

const SCHEDULERS = Object.keys(SCHEDULER_CLASSES) as YarnScheduler[];
const simpleName = (name: string): string => lastWord(name).toLowerCase();

/** After an error it gives the likeliest one, so that lint can go on to that scheduler's file. */
export function chooseScheduler(context: SchedulerReadContext, override: Setting<string> | undefined): YarnScheduler {
  const configured = context.site.raw(SCHEDULER_CLASS_KEY);
  return (
    (override && fromOverride(override, context)) ??
    (configured && fromClass(configured, context)) ??
    byDefault(context)
  );
}

function fromOverride({ value, span }: Setting<string>, { report }: SchedulerReadContext): YarnScheduler | undefined {
  const found = SCHEDULERS.find((kind) => kind === value.toLowerCase() || SCHEDULER_CLASSES[kind] === value);
  if (found) return found;
  const help = didYouMean(value, SCHEDULERS, `write one of ${SCHEDULERS.join(", ")}`);
  report(fatal("unknown-scheduler", span ?? COMMAND_LINE, `YARN has no scheduler "${value}"`, help));
  return undefined;
}

function fromClass({ value, span }: Setting<string>, { report }: SchedulerReadContext): YarnScheduler {
  const name = value.trim();
  const exact = SCHEDULERS.find((kind) => SCHEDULER_CLASSES[kind] === name);
  if (exact && name === value) return exact;
  const refuse = (message: string, help: string): void => report(fatal("unknown-scheduler", span!, message, help));
  if (exact) {
    const message = "the ResourceManager does not trim this value, so it finds no such class";
    refuse(message, "remove the spaces and line breaks between <value> and </value>");
    return exact;
  }
  const word = nearest(simpleName(name).replace(/scheduler$/, ""), SCHEDULERS) as YarnScheduler | undefined;
  refuse(
    `"${name}" is not one of Hadoop's schedulers`,
    word
      ? `write ${SCHEDULER_CLASSES[word]}`
      : 'if it is a scheduler of your own, name the one that it is closest to in cluster.yaml: "scheduler: capacity"',
  );
  return word ?? (name.toLowerCase().includes("fair") ? "fair" : "capacity");
}

function byDefault({ labelling, site, sources, assume }: SchedulerReadContext): YarnScheduler {
  const fairFile = site.peek("yarn.scheduler.fair.allocation.file")?.trim() ?? "fair-scheduler.xml";
  const hasFairFile = sources.has(fairFile) || sources.has(baseName(fairFile));
  if (labelling.kind === "mapr" && hasFairFile && !sources.has(CAPACITY_FILE)) {
    assume("the Fair Scheduler, MapR's default, since no scheduler class is set");
    return "fair";
  }
  const unused = hasFairFile ? `; ${baseName(fairFile)} is not read` : "";
  assume(`the Capacity Scheduler, YARN's default, since no scheduler class is set${unused}`);
  return "capacity";
}
