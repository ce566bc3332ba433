import type { JobSpec, JobStatus, StageKind, StageSpec } from "../model/job.js";
import type { EffectiveLabel } from "../model/labelling.js";
import { NO_PARTITION } from "../model/node.js";
import type { Queue } from "../model/queue.js";
import type { Refusal } from "../model/refusal.js";
import type { Resources } from "../model/resources.js";
import type { Container, Job, Locality, NodeGroup, NodeState, Stage } from "../scheduler/state.js";
import type { SimNode } from "./nodes.js";
import { UnplacedTasks, type WaitingTasks } from "./tasks.js";

/** MapReduce gives its requests these priorities; the lowest is served first. */
const SERVING_ORDER: Readonly<Record<StageKind, number>> = { am: 0, container: 1, reduce: 10, map: 20 };

const HOSTS_PER_BATCH = 1024;

export interface SimContainer extends Container {
  readonly stage: SimStage;
  node: SimNode;
  size: Resources;
  readonly task: number;
  /** `Infinity` while no end is in sight: an ApplicationMaster, a service, a reduce that waits for the maps. */
  endMs: number;
}

export class SimStage implements Stage {
  readonly job: SimJob;
  readonly spec: StageSpec;
  size: Resources = [];
  partition = NO_PARTITION;
  /** Whether the scheduler has checked the request and set `size` and `partition`. */
  granted = false;
  pending = 0;
  running = 0;
  done = 0;
  doneMs = 0;
  waiting: WaitingTasks = new UnplacedTasks();

  constructor(job: SimJob, spec: StageSpec) {
    this.job = job;
    this.spec = spec;
  }

  get isComplete(): boolean {
    return this.done >= this.spec.count;
  }

  localityOn(node: NodeState): Locality {
    return this.waiting.localityOn(node.node);
  }
}

export class SimJob implements Job {
  readonly spec: JobSpec;
  readonly master: SimStage | undefined;
  readonly stages: readonly SimStage[];
  readonly containers = new Set<SimContainer>();
  /** How many of its maps ran at each distance from their blocks. */
  readonly mapLocality: Record<Locality, number> = { node: 0, rack: 0, "off-rack": 0 };
  status: JobStatus = "pending";
  sequence = 0;
  acceptedMs = 0;
  priority: number | undefined;
  used: number[] = [];
  /** Absent until it is placed, and for a rejected job. Outlives the queue itself. */
  queuePath: string | undefined;
  label: EffectiveLabel = { expression: undefined, ignored: [] };
  /** By group index; absent when every node will do. */
  eligibleGroups: Uint8Array | undefined;
  startMs: number | undefined;
  /** When it was rejected, finished or killed. */
  endMs: number | undefined;
  started = 0;
  preempted = 0;
  /** Why it was rejected, or killed by a refused request. */
  refusal: Refusal | undefined;
  /** Why it was killed, if not by a refusal. */
  killedBecause: string | undefined;
  /** Whether it has news to act on at its next heartbeat. */
  isDue = false;
  /** Whether reduces have started that cannot begin their work until the last map ends. */
  reducesAwaitMaps = false;
  private placedIn: Queue | undefined;
  private readonly knownHosts = new Set<string>();
  private readonly newHosts: string[] = [];

  constructor(spec: JobSpec) {
    this.spec = spec;
    this.priority = spec.priority;
    this.stages = spec.stages
      .map((stage) => new SimStage(this, stage))
      .sort((a, b) => SERVING_ORDER[a.spec.kind] - SERVING_ORDER[b.spec.kind]);
    this.master = this.stages.find((stage) => stage.spec.kind === "am");
  }

  get queue(): Queue {
    if (!this.placedIn) throw new Error(`job ${this.spec.name} is in no queue`);
    return this.placedIn;
  }

  set queue(queue: Queue) {
    this.placedIn = queue;
    this.queuePath = queue.path;
  }

  /** Where its tasks ran; the ApplicationMaster does not count. */
  get hosts(): Set<string> {
    this.mergeHosts();
    return this.knownHosts;
  }

  /** Hosts are merged in batches: when many jobs take turns, each job's set is out of the cache at each task. */
  ranOn(host: string): void {
    if (this.newHosts.push(host) >= HOSTS_PER_BATCH) this.mergeHosts();
  }

  private mergeHosts(): void {
    for (const host of this.newHosts) this.knownHosts.add(host);
    this.newHosts.length = 0;
  }

  get isLive(): boolean {
    return this.status === "waiting" || this.status === "running";
  }

  mayUse(group: NodeGroup): boolean {
    return this.eligibleGroups === undefined || this.eligibleGroups[group.index] === 1;
  }

  /** The total of a count over its stages of one kind. */
  sum(kind: StageKind, count: (stage: SimStage) => number): number {
    let total = 0;
    for (const stage of this.stages) if (stage.spec.kind === kind) total += count(stage);
    return total;
  }

  /** Its tasks of one kind that have not ended. */
  unfinished(kind: StageKind): number {
    return this.sum(kind, (stage) => stage.spec.count - stage.done);
  }
}
