import { join } from "node:path";
import { packageRoot } from "../support/paths.js";
import { LBS, type Measurement, median, timeNodeMs } from "./harness.js";

export const SIMULATE = [LBS, "simulate", "workload.yaml"];

export function clusterPath(name: string) {
  return join(packageRoot, "test", "bench", "clusters", name);
}

/** The wall time of `lbs simulate`, in which every job must be able to finish. */
export function simulateMs(cwd: string, ...args: string[]) {
  return timeNodeMs([...SIMULATE, ...args], { cwd });
}

/** The median of each timer. They take turns, so that a busy machine slows all. */
export function mediansMs(runs: number, timers: (() => number)[]) {
  const passes = Array.from({ length: runs }, () => timers.map((time) => time()));
  return timers.map((_, index) => median(passes.map((pass) => pass[index]!)));
}

export function ratio(what: string, ms: number, againstMs: number): Measurement {
  return { what, value: ms / againstMs, detail: `${ms.toFixed(0)} ms against ${againstMs.toFixed(0)} ms` };
}
