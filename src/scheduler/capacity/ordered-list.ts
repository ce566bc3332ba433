/** Up to this many steps, a plain loop beats a binary search and a splice. */
const SHORT = 16;

/** An array that is kept in order as its items change. `compare` must never find two items equal. */
export class OrderedList<T> {
  readonly items: T[] = [];
  private readonly compare: (a: T, b: T) => number;

  constructor(compare: (a: T, b: T) => number) {
    this.compare = compare;
  }

  add(item: T): void {
    const { items } = this;
    if (items.length === 0 || this.compare(items[items.length - 1]!, item) < 0) items.push(item);
    else items.splice(this.placeFor(item), 0, item);
  }

  remove(item: T): void {
    const index = this.indexOf(item);
    if (index === 0) this.items.shift();
    else this.items.splice(index, 1);
  }

  /** Where a member is. Ask before changing what it is ordered by, and call `settle` after. */
  indexOf(item: T): number {
    return this.items.length <= SHORT ? this.items.indexOf(item) : this.placeFor(item);
  }

  settle(from: number): void {
    const { items, compare } = this;
    const item = items[from]!;
    let index = from;
    while (index > 0 && from - index < SHORT && compare(items[index - 1]!, item) > 0) items[index] = items[--index]!;
    if (index === from) {
      while (index + 1 < items.length && index - from < SHORT && compare(item, items[index + 1]!) > 0) {
        items[index] = items[++index]!;
      }
    }
    items[index] = item;
    if (Math.abs(index - from) < SHORT) return;
    items.splice(index, 1);
    this.add(item);
  }

  sort(): void {
    this.items.sort(this.compare);
  }

  private placeFor(item: T): number {
    let low = 0;
    let high = this.items.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(this.items[middle]!, item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
