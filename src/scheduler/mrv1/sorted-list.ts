/** Up to this many items, a loop moves them faster than `splice`, which allocates its result. */
const SHORT_SHIFT = 32;

/** Items kept in order. The order must be total, and an item's place in it must not change while it is in the list. */
export class SortedList<T> {
  private readonly list: T[] = [];
  private readonly compare: (a: T, b: T) => number;

  constructor(compare: (a: T, b: T) => number) {
    this.compare = compare;
  }

  get items(): readonly T[] {
    return this.list;
  }

  add(item: T): void {
    const { list } = this;
    const index = this.placeOf(item);
    if (list.length - index > SHORT_SHIFT) list.splice(index, 0, item);
    else {
      for (let at = list.length; at > index; at--) list[at] = list[at - 1]!;
      list[index] = item;
    }
  }

  /** Does nothing if the item is not in the list. */
  delete(item: T): void {
    const { list } = this;
    const index = list[0] === item ? 0 : this.placeOf(item);
    if (list[index] !== item) return;
    if (index === 0) list.shift();
    else if (list.length - index > SHORT_SHIFT) list.splice(index, 1);
    else {
      for (let at = index + 1; at < list.length; at++) list[at - 1] = list[at]!;
      list.pop();
    }
  }

  /** The index of the first item that does not come before this one. */
  private placeOf(item: T): number {
    const { list, compare } = this;
    let low = 0;
    let high = list.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (compare(list[middle]!, item) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
