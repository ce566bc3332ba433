import { unique } from "../base/collections.js";
import { compareText } from "../base/text.js";

const BITS_PER_WORD = 32;

/** Numbers every host that a simulation meets. Unlike a node's index, the number outlasts a change of nodes. */
export class HostTable {
  readonly names: string[] = [];
  private readonly ids = new Map<string, number>();
  private sorted: number[] = [];

  idOf(host: string): number {
    if (!this.ids.has(host)) this.ids.set(host, this.names.push(host) - 1);
    return this.ids.get(host)!;
  }

  idsByName(): readonly number[] {
    const { names } = this;
    if (this.sorted.length < names.length)
      this.sorted = [...names.keys()].sort((a, b) => compareText(names[a]!, names[b]!));
    return this.sorted;
  }
}

/** The hosts that a job has used: a list while that is the smaller, and then one bit for each host of the table. */
export class HostSet {
  private readonly table: HostTable;
  private readonly listed: number[] = [];
  private bits: number[] | undefined = undefined;

  constructor(table: HostTable) {
    this.table = table;
  }

  add(id: number): void {
    const { bits } = this;
    if (bits) {
      const word = Math.trunc(id / BITS_PER_WORD);
      while (bits.length <= word) bits.push(0);
      bits[word]! |= maskOf(id);
    } else if (this.listed.push(id) * BITS_PER_WORD > this.table.names.length) {
      this.bits = [];
      for (const listed of this.listed.splice(0)) this.add(listed);
    }
  }

  /** In the order of `compareText`. */
  names(): string[] {
    const { bits, table } = this;
    if (!bits)
      return unique(this.listed)
        .map((id) => table.names[id]!)
        .sort(compareText);
    const names: string[] = [];
    for (const id of table.idsByName()) {
      if ((bits[Math.trunc(id / BITS_PER_WORD)] ?? 0) & maskOf(id)) names.push(table.names[id]!);
    }
    return names;
  }
}

function maskOf(id: number): number {
  return 1 << (id % BITS_PER_WORD);
}
