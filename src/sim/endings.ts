import { Heap } from "../base/heap.js";
import type { SimContainer } from "./job.js";

/** Running containers, by the round of heartbeats that reports their end. */
export class Endings {
  private readonly heartbeatMs: number;
  private readonly rounds = new Map<number, SimContainer[]>();
  private readonly times = new Heap<number>((a, b) => a - b);

  constructor(heartbeatMs: number) {
    this.heartbeatMs = heartbeatMs;
  }

  /** The first round that reports an end; `Infinity` if none will. */
  get nextMs(): number {
    for (let timeMs; (timeMs = this.times.peek()) !== undefined; this.times.pop()) {
      const round = this.rounds.get(timeMs)!;
      if (round.some((container) => container.endMs <= timeMs)) return timeMs;
      this.rounds.delete(timeMs);
    }
    return Infinity;
  }

  /** Call again whenever `endMs` changes. An entry is void once `endMs` has moved past its round. */
  add(container: SimContainer): void {
    if (container.endMs === Infinity) return;
    const timeMs = Math.ceil(container.endMs / this.heartbeatMs) * this.heartbeatMs;
    const round = this.rounds.get(timeMs);
    if (round) round.push(container);
    else {
      this.rounds.set(timeMs, [container]);
      this.times.push(timeMs);
    }
  }

  /** Removes all that is due, and returns the indexes of the nodes concerned, in order and perhaps repeated. */
  takeDueNodes(nowMs: number): Int32Array {
    const indexes: number[] = [];
    while ((this.times.peek() ?? Infinity) <= nowMs) {
      const timeMs = this.times.pop()!;
      for (const container of this.rounds.get(timeMs)!) {
        if (container.endMs <= nowMs) indexes.push(container.node.index);
      }
      this.rounds.delete(timeMs);
    }
    return Int32Array.from(indexes).sort();
  }
}
