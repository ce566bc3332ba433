import { sumOf, unique } from "../../base/collections.js";
import { MEMORY, toResources, VCORES } from "../../model/resources.js";
import { groupsInPartition } from "../../scheduler/eligibility.js";
import { poolNameOf } from "../../scheduler/mrv1/fair/pools.js";
import type { QueueShare } from "../../scheduler/scheduler.js";
import type { Engine } from "../../sim/engine.js";
import type { SimJob, SimStage } from "../../sim/job.js";
import type { Circumstances } from "./levers/lever.js";

/** ApplicationMasters crowd tasks out when they hold more than this part of what is in use. */
const CROWDING = 0.5;

/** The stage that a job's reason is about. */
export function waitingStage(job: SimJob): SimStage | undefined {
  return job.isLive ? job.stages.find(({ pending }) => pending > 0) : undefined;
}

function shareOf(shares: readonly QueueShare[], job: SimJob, sharer: string | undefined): QueueShare | undefined {
  const rows = shares.filter(({ path }) => path === sharer);
  return rows.find(({ partition }) => partition === waitingStage(job)?.partition) ?? rows[0];
}

function sharerOf({ cluster: { scheduling } }: Engine, job: SimJob): string | undefined {
  return scheduling.kind === "mrv1-fair" && job.isLive ? `root.${poolNameOf(scheduling, job)}` : job.queuePath;
}

/** `isLimitedByQueue`: the job lacks room in its own queue, so what other queues run is beside the point. */
export function circumstancesOf(
  engine: Engine,
  shares: readonly QueueShare[],
  job: SimJob,
  isLimitedByQueue: boolean,
): Circumstances {
  const stage = waitingStage(job);
  const partition = stage?.partition ?? "";
  const groups = stage
    ? groupsInPartition(engine.cluster, engine.groups, partition).filter((group) => job.mayUse(group))
    : [];
  const containers = groups.flatMap(({ nodes }) => nodes.flatMap((node) => node.containers));
  const rivals = containers.filter(
    (container) => !isLimitedByQueue || container.stage.job.queue.path === job.queuePath,
  );
  const masters = rivals.filter((container) => container.stage.spec.kind === "am");
  const memoryOf = (some: typeof containers): number => sumOf(some, ({ size }) => size[MEMORY]!);
  const queuesOf = (some: typeof containers): string[] =>
    unique(some.map((container) => container.stage.job.queue.path));
  const isCrowded = stage !== job.master && masters.length > 1 && memoryOf(masters) > CROWDING * memoryOf(rivals);
  const sharer = sharerOf(engine, job);
  const hasRivals = containers.some((container) => container.stage.job !== job);
  return {
    partition,
    sharer,
    hasRivals,
    isBehindOtherUser: containers.some(
      ({ stage: { job: other } }) => other.queue.path === job.queuePath && other.spec.user !== job.spec.user,
    ),
    displacesSeveral: containers.some(({ size }) => stage !== undefined && size[MEMORY]! < stage.size[MEMORY]!),
    occupants: queuesOf(containers),
    isStarved: stage !== undefined && hasRivals && isStarved(engine, shareOf(shares, job, sharer), stage),
    crowdingQueues: isCrowded ? queuesOf(masters) : [],
    wasPreempted: job.preempted > 0,
    utilisation: utilisationOf(engine),
  };
}

function isStarved({ cluster }: Engine, share: QueueShare | undefined, { size }: SimStage): boolean {
  if (!share) return false;
  const [due, used] = [share.instantaneous ?? share.guaranteed, share.used].map((amount) =>
    toResources(amount, cluster.resourceNames),
  );
  // Memory and any custom resource under YARN, and the kind of slot under MRv1.
  const first = size.findIndex((amount) => amount > 0);
  const counts = (index: number): boolean =>
    index === first || (index > VCORES && size[index]! > 0 && due![index]! > 0);
  return size.every((_, index) => !counts(index) || used![index]! < due![index]!);
}

function utilisationOf({ total, nodes }: Engine): number {
  const fractions = total.map((amount, index) => 1 - sumOf(nodes, (node) => node.free[index]!) / amount);
  return Math.max(0, ...fractions.filter((fraction) => !Number.isNaN(fraction)));
}
