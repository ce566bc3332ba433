import { nearest } from "../../base/nearest.js";
import { listSome } from "../../base/text.js";
import { labelsIn, satisfies } from "../../labels/expression.js";
import type { Cluster } from "../../model/cluster.js";
import { formatAmount } from "../../model/describe-refusal.js";
import { allQueues } from "../../model/queue.js";
import type { Refusal } from "../../model/refusal.js";
import type { SimJob } from "../../sim/job.js";

/** What would help a job other than an edit of the scheduler's files. None of it is simulated. */
export function adviceFor(cluster: Cluster, job: SimJob, refusal: Refusal): string | undefined {
  switch (refusal.kind) {
    case "no-nodes":
      return refusal.partition === ""
        ? "declare nodes that have no partition"
        : `put a node in partition ${refusal.partition}`;
    case "label-mismatch":
      return refusal.labelListEmpty
        ? "mend the labels file, as `lbs lint` says, and refresh the labels"
        : labelAdvice(cluster, job);
    case "container-too-large": {
      const smaller = `ask for ${formatAmount(refusal.resource, refusal.limit)} at most`;
      return refusal.than === "largest-node"
        ? `${smaller}, or add a node with ${formatAmount(refusal.resource, refusal.asked)}`
        : smaller;
    }
    case "cluster-full":
      return "add a node that it may use, ask for smaller containers, or wait for other jobs to end";
    case "unknown-queue":
    case "placement":
      return queueAdvice(cluster, job);
    case "partition-access":
    case "partition-capacity":
      return "submit it to a queue that has capacity in that partition; `lbs shares` lists them";
    default:
      return undefined;
  }
}

/** A queue that the job probably meant. Declaring the misspelt one would be no fix. */
export function intendedQueue(cluster: Cluster, job: SimJob): string | undefined {
  const asked = job.spec.queue?.replace(/^root\./, "");
  if (asked === undefined || asked === "default") return undefined;
  const leaves = allQueues(cluster.scheduling.root).filter(({ isLeaf }) => isLeaf);
  const names = new Map(
    leaves.flatMap(({ name, path }) => [name, path.slice("root.".length)].map((key) => [key, path] as const)),
  );
  return names.has(asked) ? undefined : names.get(nearest(asked, names.keys()) ?? "");
}

function queueAdvice(cluster: Cluster, job: SimJob): string {
  const intended = intendedQueue(cluster, job);
  if (intended) return `submit it to ${intended}, if that is the queue that was meant`;
  const leaves = allQueues(cluster.scheduling.root).filter(({ isLeaf }) => isLeaf);
  return `name a queue that takes jobs: ${listSome(
    leaves.map(({ path }) => path),
    5,
  )}`;
}

function labelAdvice({ nodes }: Cluster, { label: { expression } }: SimJob): string {
  for (const label of expression ? labelsIn(expression) : []) {
    const hosts = nodes.filter(({ labels }) => labels.length > 0 && satisfies([...labels, label], expression));
    if (hosts.length > 0)
      return `give the label "${label}" to ${hosts.length > 1 ? "one of " : ""}${listSome(hosts.map(({ host }) => host))}, or loosen the job's label`;
  }
  return "label a node so that it satisfies the expression, or loosen the job's label";
}
