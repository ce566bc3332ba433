import { addTo, type Resources } from "../model/resources.js";
import type { SimNode } from "./nodes.js";

interface Remains {
  readonly node: SimNode;
  readonly size: Resources;
  readonly killedMs: number;
}

/** Under YARN a killed container keeps its room until its node has been told and has answered, a heartbeat later. */
export class Lingering {
  /** Oldest first. */
  readonly all: Remains[] = [];

  add(remains: Remains): void {
    this.all.push(remains);
    addTo(remains.node.free, remains.size, -1);
  }

  /** Frees the room of those killed before this time, and returns their nodes. */
  end(nowMs: number): SimNode[] {
    const gone = this.all.filter(({ killedMs }) => killedMs < nowMs);
    this.all.splice(0, gone.length);
    for (const { node, size } of gone) addTo(node.free, size);
    return gone.map(({ node }) => node);
  }
}
