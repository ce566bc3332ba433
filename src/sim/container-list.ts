import type { SimContainer } from "./job.js";

/** A job's containers, oldest first. They are linked to each other, as hashing each into a `Set` is far slower. */
export class ContainerList {
  size = 0;
  private oldest: SimContainer | undefined = undefined;
  private newest: SimContainer | undefined = undefined;

  has(container: SimContainer): boolean {
    return container.list === this;
  }

  add(container: SimContainer): void {
    container.list = this;
    container.older = this.newest;
    if (this.newest) this.newest.newer = container;
    else this.oldest = container;
    this.newest = container;
    this.size++;
  }

  delete(container: SimContainer): void {
    const { older, newer } = container;
    if (older) older.newer = newer;
    else this.oldest = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    container.list = container.older = container.newer = undefined;
    this.size--;
  }

  /** Goes through a copy, so that containers may end meanwhile. */
  [Symbol.iterator](): Iterator<SimContainer> {
    const containers: SimContainer[] = [];
    for (let container = this.oldest; container; container = container.newer) containers.push(container);
    return containers.values();
  }
}
