import { sumOf } from "../../base/collections.js";
import { formatDuration, plural } from "../../base/units.js";
import { describeRefusal } from "../../model/describe-refusal.js";
import type { Queue } from "../../model/queue.js";
import { isWithin } from "../../model/queue-path.js";
import { isRefusal } from "../../scheduler/scheduler.js";
import { reasonFor } from "../../sim/reason.js";
import { Simulation } from "../../sim/simulation.js";
import { type Conf, exampleJob } from "../check/example-job.js";
import type { Submission } from "../check/submissions.js";
import type { Example, Sketch } from "./change.js";
import type { Side } from "./side.js";
import type { Users } from "./user-changes.js";

/** What all the trials of one plan may cost, in containers, nodes and queues simulated. */
const BUDGET = 400_000;
const MOST_TRIED = 40;
const MOST_MAPS = 100_000;
const MOST_LEADS = 4;
const MOST_USERS = 50;
const CLEARLY_SLOWER = 1.05;
/** Tasks outlast the time that it takes to hand out a whole cluster, so that limits decide how long a job takes. */
const TASK_MINUTES = 10;

interface Batch {
  readonly submission: Submission;
  readonly conf: Conf;
  readonly maps: number;
  readonly count: number;
}

/** Turns sketches into command lines, and tries the first few on both sides. */
export class Examples {
  private readonly old: Side;
  private readonly next: Side;
  private readonly users: readonly string[];
  private readonly made = new Map<string, Example>();
  private budget = BUDGET;

  constructor(old: Side, next: Side, { all }: Users) {
    this.old = old;
    this.next = next;
    this.users = all.slice(0, MOST_USERS);
  }

  of(sketch: Sketch): Example {
    const key = JSON.stringify(sketch);
    const example = this.made.get(key) ?? this.make(sketch);
    this.made.set(key, example);
    return example;
  }

  private make(sketch: Sketch): Example {
    const isTried = this.made.size < MOST_TRIED;
    // A job that may borrow idle nodes meets a limit only when it is larger.
    const { maps = 1 } = sketch;
    const sizes = maps > 1 ? [maps, maps * 4] : [maps];
    const leads = this.submissionsFor(sketch, isTried ? MOST_LEADS : 1).flatMap((submission) =>
      sizes.map((size) => this.batchesOf({ ...sketch, maps: size }, submission)),
    );
    let weak: Example | undefined;
    const { nodes } = this.old.cluster;
    for (const batches of isTried ? leads : []) {
      const containers = sumOf(batches, ({ maps, count }) => (maps + 1) * count);
      const cost = 2 * (containers + nodes.length + this.old.queues.size);
      if (cost > this.budget) break;
      this.budget -= cost;
      const [before, after] = [outcomeOf(this.old, batches), outcomeOf(this.next, batches)];
      const example = { command: this.commandOf(batches), before: before.words, after: after.words };
      if (before.queue !== after.queue || after.tookMs > before.tookMs * CLEARLY_SLOWER) return example;
      if (before.words !== after.words && after.tookMs >= before.tookMs) weak ??= example;
    }
    return weak ?? { command: this.commandOf(leads[0]!) };
  }

  /** Ways to submit it that worked before, where there are any. */
  private submissionsFor({ user, queue, conf }: Sketch, most: number): Submission[] {
    const { old, users } = this;
    const fallback = { user: user ?? users[0]! };
    if (queue === null) return [fallback];
    const named = queue === undefined ? undefined : old.queues.get(queue);
    const leaves = named?.isLeaf ? [named] : old.leaves.filter(({ path }) => isWithin(path, queue ?? "root"));
    const found: Submission[] = [];
    for (const leaf of leaves) {
      const submissions = (user === undefined ? users : [user]).map((each) => ({
        user: each,
        queue: old.nameOf(leaf),
      }));
      const submission = submissions.find((each) => this.entersQueue(each, leaf));
      if (submission && (leaves.length === 1 || this.mayAsk(leaf, conf))) found.push(submission);
      if (found.length === most) break;
    }
    return found.length > 0 ? found : [{ ...fallback, queue: leaves[0] && old.nameOf(leaves[0]) }];
  }

  private entersQueue(submission: Submission, { path }: Queue): boolean {
    const queue = this.old.routes.place(submission);
    return !isRefusal(queue) && queue.path === path;
  }

  private mayAsk({ path }: Queue, conf: Conf = {}): boolean {
    const partition = conf["mapreduce.job.node-label-expression"];
    return partition === undefined || this.old.holdsPartOf(path, partition);
  }

  /** The job itself is last. */
  private batchesOf({ conf = {}, maps = 1, copies = 0, rival }: Sketch, submission: Submission): Batch[] {
    const job = { submission, conf, maps: Math.max(1, Math.min(maps, MOST_MAPS)), count: 1 };
    const [ofRival] = rival === undefined ? [] : this.submissionsFor({ queue: rival }, 1);
    const rivals = ofRival ? [{ ...job, submission: ofRival, maps: Math.min(this.old.room, MOST_MAPS) }] : [];
    return [...rivals, ...(copies > 0 ? [{ ...job, count: copies }] : []), job];
  }

  private commandOf(batches: readonly Batch[]): string {
    const lines = batches.map((batch, index) => {
      const { command } = jobOf(this.old, batch, batches, index < batches.length - 1);
      return batch.count > 1 ? `for i in $(seq ${batch.count}); do ${command}; done` : command;
    });
    return lines.join("\n");
  }
}

function jobOf(
  { loaded }: Side,
  batch: Batch,
  all: readonly Batch[],
  isDetached: boolean,
): ReturnType<typeof exampleJob> {
  const isLong = all.length > 1 || batch.maps > 1;
  const conf = {
    ...batch.conf,
    ...(isLong && { "lbs.job.map.duration": `${TASK_MINUTES}m` }),
    ...(isDetached && { "lbs.job.detach": "true" }),
  };
  const { command, spec } = exampleJob(loaded, batch.submission, conf, batch.maps);
  const stages = spec.stages.map((stage) =>
    isLong && stage.kind === "map" ? { ...stage, durationMs: TASK_MINUTES * 60_000 } : stage,
  );
  return { command, spec: { ...spec, stages } };
}

interface Outcome {
  /** In words that follow "it". */
  readonly words: string;
  readonly queue: string | undefined;
  /** `Infinity` if it does not finish. */
  readonly tookMs: number;
}

function outcomeOf(side: Side, batches: readonly Batch[]): Outcome {
  const simulation = new Simulation(side.cluster);
  const jobs = batches.flatMap((batch) => {
    const { spec } = jobOf(side, batch, batches, false);
    return Array.from({ length: batch.count }, () => simulation.submit(spec));
  });
  const job = jobs.at(-1)!;
  simulation.run(Infinity, () => !job.isLive);
  const queue = job.queuePath;
  if (job.status === "finished")
    return {
      words: `takes ${formatDuration(job.endMs!)} on ${plural(job.hosts.names().length, "node")} in ${job.queuePath}`,
      queue,
      tookMs: job.endMs!,
    };
  const refusal = reasonFor(simulation.engine, job);
  const words = `${job.isLive ? "never finishes" : `is ${job.status}`}${refusal ? `: ${describeRefusal(refusal)}` : ""}`;
  return { words, queue, tookMs: Infinity };
}
