import { formatExpression } from "../../labels/expression.js";
import type { Cluster } from "../../model/cluster.js";
import { addTo, leastOfEach, noResources, type Resources, toSize } from "../../model/resources.js";
import type { QueueShare } from "../scheduler.js";
import type { QueueState } from "./queue-state.js";
import type { QueueTree } from "./queue-tree.js";
import { type Claim, steadyShares } from "./shares.js";

export function reportShares({ resourceNames, labelling }: Cluster, tree: QueueTree): QueueShare[] {
  const steady = steadyShares(tree.root);
  return tree.all().map((state) => {
    const { path, label } = state.queue;
    const instantaneous = overPools(state, (claim) => claim.share);
    return {
      path,
      partition: label && labelling.kind === "mapr" ? formatExpression(label.value) : "",
      guaranteed: toSize(
        overPools(state, (claim) => steady.get(claim)!),
        resourceNames,
      ),
      maximum: toSize(leastOfEach(state.maximum, state.total), resourceNames),
      used: toSize(state.used, resourceNames),
      instantaneous: toSize(instantaneous, resourceNames),
      headroom: toSize(headroom(state, instantaneous), resourceNames),
    };
  });
}

function overPools({ parent, claims, total }: QueueState, shareOf: (claim: Claim) => Resources): Resources {
  if (!parent) return total;
  const sum = noResources(total.length);
  for (const claim of claims.values()) addTo(sum, shareOf(claim));
  return sum;
}

/** What an ApplicationMaster is told that it could still get: what is free, within the queue's share and maximum. */
function headroom({ pool, policy, maximum, used }: QueueState, share: Resources): Resources {
  return used.map((amount, resource) => {
    const limit = Math.min(maximum[resource]!, policy.divides(resource) ? share[resource]! : Infinity);
    return Math.max(0, Math.min(pool.total[resource]! - pool.used[resource]!, limit - amount));
  });
}
