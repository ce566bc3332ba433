import type { Origin } from "../../../base/setting.js";
import { formatAcl } from "../../../model/acl.js";
import { CAPACITY_FILE } from "../../../model/capacity.js";
import { findQueue } from "../../../model/queue.js";
import {
  countsAbove,
  fileOf,
  type Lever,
  leverOf,
  percentsAbove,
  type Predicament,
  propertyEdit,
  type SchedulerLevers,
  siteEdit,
} from "./lever.js";

export const mrv1Levers: SchedulerLevers = {
  levers(predicament) {
    const { loaded, refusal, job } = predicament;
    const { setting, alsoSetBy = [] } = refusal;
    if (!setting) return [];
    if (refusal.kind === "queue-stopped") return [[[siteEdit(loaded, setting, "RUNNING")]]];
    if (refusal.kind === "container-too-large") return [[[siteEdit(loaded, setting, refusal.asked)]]];
    if (refusal.kind !== "acl") return [setting, ...alsoSetBy].map((origin) => raised(predicament, origin));
    const acl = findQueue(loaded.cluster.scheduling.root, refusal.queue)!.submitAcl.value;
    return [[[siteEdit(loaded, setting, formatAcl({ ...acl, users: [...acl.users, job.user] }))]]];
  },
  preemptionObstacles: () => [],
};

/** Each of MRv1's limits is one number, in a key or in an element of the allocation file. */
function raised({ loaded, refusal }: Predicament, origin: Origin): Lever {
  if (!("value" in origin) || typeof origin.value !== "number" || !Number.isFinite(origin.value)) return [];
  const { property } = origin;
  const values = /capacity$|percent$/.test(property) ? percentsAbove(origin.value) : countsAbove(origin.value);
  const file = fileOf(loaded, origin, CAPACITY_FILE);
  if (property.startsWith("mapred.")) return leverOf(values, (value) => propertyEdit(file, property, value));
  const user = "user" in refusal ? refusal.user : undefined;
  const queue = "queue" in refusal ? refusal.queue : undefined;
  const owner = property.endsWith("Default") ? {} : user === undefined ? { queue } : { user };
  return leverOf(values, (value) => ({ kind: "element", file, ...owner, property, value: String(value) }));
}
