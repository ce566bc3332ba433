import { CAPACITY_PREFIX, type CapacityQueue, type CapacityScheduling } from "../../model/capacity.js";
import { formatAmount } from "../../model/describe-refusal.js";
import { allQueues } from "../../model/queue.js";
import type { QueueTree } from "./queue-tree.js";
import type { QueueState } from "./state.js";

/** Why Hadoop would refuse to change from the running queues to `next`, whose files are known to load. */
export function refuseRefresh(tree: QueueTree, next: CapacityScheduling): string | undefined {
  const successors = new Map(allQueues(next.root).map((queue) => [queue.path, queue]));
  for (const state of tree.queues.values()) {
    const { path, rules } = state.queue;
    const successor = successors.get(path);
    if (rules.createdBy === "managed" || (rules.createdBy && !successor)) continue;
    const problem = successor ? refuseChange(tree, state, successor) : refuseRemoval(state, next);
    if (problem) return problem;
  }
  return undefined;
}

/** A stopped queue that still has applications is only draining. */
function isStopped({ queue, applications }: QueueState): boolean {
  return queue.state.value === "STOPPED" && applications === 0;
}

function refuseRemoval(state: QueueState, next: CapacityScheduling): string | undefined {
  const { path } = state.queue;
  if (isStopped(state) || next.stoppedPaths.has(path)) return undefined;
  return state.queue.state.value === "STOPPED"
    ? `queue ${path} cannot be deleted while it still has applications`
    : `queue ${path} cannot be deleted while it is running: first set ${CAPACITY_PREFIX}${path}.state to STOPPED`;
}

function refuseChange({ context }: QueueTree, state: QueueState, next: CapacityQueue): string | undefined {
  const { path, isLeaf, rules } = state.queue;
  if (!isLeaf) {
    const [wasManaged, isManaged] = [rules, next.rules].map(({ autoCreation }) => autoCreation?.kind === "managed");
    if (wasManaged === isManaged) return undefined;
    return `auto-create-child-queue cannot be switched ${isManaged ? "on" : "off"} for the parent queue ${path}`;
  }
  if (!next.isLeaf) {
    if (isStopped(state) || next.state.value === "STOPPED") return undefined;
    return `the leaf queue ${path} cannot become a parent until it is stopped and empty`;
  }
  const lowered = rules.maximumAllocation.findIndex(
    ({ value }, at) => value > (next.rules.maximumAllocation[at]?.value ?? value),
  );
  if (lowered < 0) return undefined;
  const [from, to] = [rules, next.rules].map(({ maximumAllocation }) =>
    formatAmount(context.cluster.resourceNames[lowered]!, maximumAllocation[lowered]!.value),
  );
  return `the maximum allocation of queue ${path} cannot be lowered from ${from} to ${to} without a restart`;
}
