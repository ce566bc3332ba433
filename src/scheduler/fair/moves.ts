import { describeRefusal } from "../../model/describe-refusal.js";
import type { FairQueue } from "../../model/fair.js";
import { withRoot } from "../../model/queue-path.js";
import type { App } from "./app.js";
import { maximumRefusal, overOwnMaximum, WITHIN_LIMIT } from "./limits.js";
import { outsidePlan } from "./placement.js";
import type { QueueTree } from "./queue-tree.js";
import type { RunningApps } from "./running-apps.js";

/** The leaf that an application may move to, or why it may not. A move never makes a queue. */
export function moveTarget(
  app: App,
  queueName: string,
  tree: QueueTree,
  runningApps: RunningApps,
  resourceNames: readonly string[],
): FairQueue | string {
  const target = tree.get(outsidePlan(tree, withRoot(queueName)));
  if (!target?.queue.isLeaf) return `there is no leaf queue "${queueName}"`;
  if (target === app.leaf || !app.isRunnable) return target.queue;
  // Hadoop asks this before the application has given up its place, so it counts against itself.
  const full = runningApps.fullLimit(app.job.spec.user, target);
  if (full) return describeRefusal(full.refusal());
  const charged = app.leaf.line();
  for (let state = target; !charged.includes(state); state = state.parent!) {
    const resource = overOwnMaximum(state, app.used);
    if (resource !== WITHIN_LIMIT) return describeRefusal(maximumRefusal(state, resource, app.used, resourceNames));
  }
  return target.queue;
}
