import type { SimContainer } from "./job.js";

/** `released`: its job ended, or gave it back. `lost`: its node went away. */
export type ContainerEnd = "completed" | "preempted" | "released" | "lost";

/** Watches a simulation, and must not change it. */
export interface Observer {
  containerStarted?(container: SimContainer, nowMs: number): void;
  containerEnded?(container: SimContainer, how: ContainerEnd, nowMs: number): void;
  /** After each round of heartbeats that is not skipped. Nothing changes between two of them. */
  roundEnded?(nowMs: number): void;
}
