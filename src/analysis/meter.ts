import { MAP_SLOTS, MEMORY, REDUCE_SLOTS, type Resources } from "../model/resources.js";
import type { SimContainer, SimStage } from "../sim/job.js";
import type { Observer } from "../sim/observer.js";
import type { Simulation } from "../sim/simulation.js";

/** Watches a simulation for what its results do not tell. It counts slots under MRv1, and memory under YARN. */
export class Meter implements Observer {
  tasks = 0;
  /** Tasks whose node was overloaded once they had started. */
  overloadedTasks = 0;
  private readonly simulation: Simulation;
  private readonly counted: readonly number[];
  private readonly aloneMs = new Map<SimStage, number>();
  private usedTime = 0;
  private offeredTime = 0;
  private offered = 0;
  private lastRoundMs: number | undefined;

  constructor(simulation: Simulation) {
    const { engine, resourceNames } = simulation.cluster;
    this.simulation = simulation;
    this.counted = engine === "mrv1" ? [MAP_SLOTS, REDUCE_SLOTS].map((name) => resourceNames.indexOf(name)) : [MEMORY];
  }

  containerStarted({ stage, node }: SimContainer): void {
    if (stage === stage.job.master) return;
    this.tasks++;
    if (node.slowdown > 1) this.overloadedTasks++;
    if (stage.running === 1 && stage.done === 0) this.aloneMs.set(stage, this.timeAlone(stage));
  }

  containerEnded({ size, startMs }: SimContainer, _how: unknown, nowMs: number): void {
    this.usedTime += this.amountOf(size) * (nowMs - startMs);
  }

  roundEnded(nowMs: number): void {
    if (this.lastRoundMs === undefined && this.simulation.submitted === 0) return;
    this.offeredTime += this.offered * (nowMs - (this.lastRoundMs ?? nowMs));
    this.offered = this.amountOf(this.simulation.engine.total);
    this.lastRoundMs = nowMs;
  }

  /** The fraction of the cluster that was held, from the first submission to `endMs`. */
  utilisation(endMs: number): number | null {
    const untilMs = Math.max(endMs, this.lastRoundMs ?? 0);
    let used = this.usedTime;
    for (const job of this.simulation.active) {
      for (const { size, startMs } of job.containers) used += this.amountOf(size) * (untilMs - startMs);
    }
    const offered = this.offeredTime + this.offered * (untilMs - (this.lastRoundMs ?? untilMs));
    return offered > 0 ? used / offered : null;
  }

  /** How long the stages would take, one after another, with the nodes that they may use to themselves. */
  timeAloneMs(stages: readonly SimStage[]): number {
    return stages.reduce((total, stage) => total + (this.aloneMs.get(stage) ?? 0), 0);
  }

  private timeAlone({ job, size, spec, partition }: SimStage): number {
    const asked = this.counted.filter((index) => size[index]! > 0);
    const atOnce = this.simulation.engine.groups
      .filter((group) => group.partition === partition && job.mayUse(group))
      .reduce(
        (count, { nodes, total }) =>
          count + nodes.length * Math.min(...asked.map((index) => Math.floor(total[index]! / size[index]!))),
        0,
      );
    return Math.max(1, Math.ceil(spec.count / Math.max(atOnce, 1))) * spec.durationMs;
  }

  private amountOf(resources: Resources): number {
    let amount = 0;
    for (const index of this.counted) amount += resources[index]!;
    return amount;
  }
}
