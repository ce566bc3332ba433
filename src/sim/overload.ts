import type { Load } from "../model/job.js";
import type { SimContainer } from "./job.js";
import { NO_LOAD, type SimNode } from "./nodes.js";

export function loadOf(containers: readonly SimContainer[]): Load {
  return containers.reduce((total, { stage }) => {
    const { cpu, disk, network } = stage.spec.use ?? NO_LOAD;
    return { cpu: total.cpu + cpu, disk: total.disk + disk, network: total.network + network };
  }, NO_LOAD);
}

/** Tasks share a node evenly, so all slow down by as much as its busiest resource is oversubscribed. */
export function slowdownOf({ load, node }: SimNode): number {
  const worst = Math.max(1, load.cpu / Math.max(node.size.vcores, 1), load.disk, load.network);
  // Rounding keeps a sum such as 0.1 ten times over from counting as overload.
  return Math.round(worst * 1000) / 1000;
}
