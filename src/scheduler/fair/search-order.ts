import type { NodeState } from "../state.js";

/** The declared nodes have no port, so this customary one stands in. Another gives another order, as scattered. */
const NODE_MANAGER_PORT = 8041;

/**
 * The order in which Hadoop looks for victims: that of a Java hash table of host and port. It matters that this is not
 * the order of heartbeats, whose first nodes are the fullest, because a search ends at a node that has room.
 */
export function inSearchOrder(nodes: readonly NodeState[]): NodeState[] {
  let buckets = 16;
  while (nodes.length > buckets * 0.75) buckets *= 2;
  const bucketOf = nodes.map(({ node }) => {
    const hash = hashOfNode(node.host);
    return (hash ^ (hash >>> 16)) & (buckets - 1);
  });
  return nodes.toSorted((a, b) => bucketOf[a.index]! - bucketOf[b.index]!);
}

function hashOfNode(host: string): number {
  let ofHost = 0;
  for (let index = 0; index < host.length; index++) ofHost = (Math.imul(ofHost, 31) + host.charCodeAt(index)) | 0;
  return [ofHost, NODE_MANAGER_PORT].reduce((hash, part) => (Math.imul(hash, 493217) + part) | 0, 8501);
}
