import type { NodeState } from "./state.js";

// Hadoop keeps nodes in Java hash tables of host and port, and takes the first that will do: as a victim's node, or as
// the reservation to give up. It matters that this is not the order of heartbeats, whose first nodes are the fullest.

/** The declared nodes have no port, so this customary one stands in. Another gives another order, as scattered. */
const NODE_MANAGER_PORT = 8041;

export class HashOrder {
  private readonly nodes: readonly NodeState[];
  private readonly hashes: Int32Array;

  constructor(nodes: readonly NodeState[]) {
    this.nodes = nodes;
    this.hashes = Int32Array.from(nodes, ({ node }) => hashOfNode(node.host));
  }

  all(): NodeState[] {
    const mask = bucketMask(this.nodes.length);
    return this.nodes.toSorted((a, b) => (this.hashes[a.index]! & mask) - (this.hashes[b.index]! & mask));
  }

  /** The first in a table that holds only the nodes of these items, of which there is at least one. */
  first<T extends { readonly node: NodeState }>(items: readonly T[]): T {
    const mask = bucketMask(items.length);
    const bucketOf = ({ node }: T): number => this.hashes[node.index]! & mask;
    return items.reduce((first, item) => (bucketOf(item) < bucketOf(first) ? item : first));
  }
}

function bucketMask(entries: number): number {
  let buckets = 16;
  while (entries > buckets * 0.75) buckets *= 2;
  return buckets - 1;
}

function hashOfNode(host: string): number {
  let ofHost = 0;
  for (let index = 0; index < host.length; index++) ofHost = (Math.imul(ofHost, 31) + host.charCodeAt(index)) | 0;
  const hash = [ofHost, NODE_MANAGER_PORT].reduce((sum, part) => (Math.imul(sum, 493217) + part) | 0, 8501);
  return hash ^ (hash >>> 16);
}
