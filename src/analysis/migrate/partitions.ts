import { unique } from "../../base/collections.js";
import { type Expression, formatExpression, labelsIn, satisfies } from "../../labels/expression.js";
import { NO_PARTITION, type Node, nodeCount } from "../../model/node.js";

/** Holds the jobs that no node satisfied, so that they still wait and do not run elsewhere. */
const EMPTY_PARTITION = "no-nodes";

export interface NewPartition {
  /** Empty for the default one. */
  readonly name: string;
  readonly exclusive: boolean;
  readonly nodes: readonly Node[];
}

/** What becomes of an expression. */
export interface Fit {
  /** The one to ask for; absent if every partition has a node that the expression excluded. */
  readonly partition: string | undefined;
  /** Those that lie wholly within its nodes, and that a job can be confined to. */
  readonly choices: readonly string[];
  readonly nodesBefore: number;
  readonly nodesAfter: number;
}

interface Group {
  readonly nodes: Node[];
  /** The distinct sets of labels among them. */
  readonly kinds: (readonly string[])[];
}

/**
 * Nodes share a partition unless some expression tells them apart, so no fewer partitions could keep each
 * expression's nodes. A job asks for one partition, with one exception: in the default partition it also borrows from
 * every non-exclusive one. That keeps one expression that spans several, and it is given to the widest.
 */
export class PartitionPlan {
  readonly partitions: readonly NewPartition[];
  private readonly kinds: ReadonlyMap<string, readonly (readonly string[])[]>;
  private readonly fits = new Map<string, Fit>();

  /** `undefined` stands for jobs that may run anywhere. */
  constructor(nodes: readonly Node[], expressions: readonly (Expression | undefined)[]) {
    const needs = [...new Map(expressions.map((each) => [keyOf(each), each])).values()];
    const groups = groupNodes(nodes, needs);
    const reaches = needs.map((need) => groups.filter(({ kinds }) => satisfies(kinds[0]!, need)));
    const { home, lenders } = chooseDefault(groups, reaches);
    const taken = new Set([EMPTY_PARTITION]);
    const named = groups.map((group) => ({
      name: group === home ? NO_PARTITION : claimName(nameOf(group, groups, needs, reaches), taken),
      exclusive: !lenders.includes(group),
      ...group,
    }));
    const isEmptyNeeded = nodes.length > 0 && reaches.some((reach) => reach.length === 0);
    const empty = (name: string): (typeof named)[number] => ({ name, exclusive: true, nodes: [], kinds: [] });
    const all = [...(home ? [] : [empty(NO_PARTITION)]), ...named, ...(isEmptyNeeded ? [empty(EMPTY_PARTITION)] : [])];
    all.sort((a, b) => Number(b.name === NO_PARTITION) - Number(a.name === NO_PARTITION));
    this.partitions = all.map(({ name, exclusive, nodes }) => ({ name, exclusive, nodes }));
    this.kinds = new Map(all.map(({ name, kinds }) => [name, kinds]));
  }

  fit(expression: Expression | undefined): Fit {
    const key = keyOf(expression);
    if (!this.fits.has(key)) this.fits.set(key, this.findFit(expression));
    return this.fits.get(key)!;
  }

  private findFit(expression: Expression | undefined): Fit {
    const { partitions } = this;
    const nodesBefore = partitions
      .flatMap(({ nodes }) => nodes)
      .filter(({ labels }) => satisfies(labels, expression)).length;
    if (nodesBefore === 0) {
      const name = partitions.length === 1 && !expression ? NO_PARTITION : EMPTY_PARTITION;
      const choices = this.kinds.has(name) ? [name] : [];
      return { partition: choices[0], choices, nodesBefore, nodesAfter: 0 };
    }
    const lenders = partitions.filter(({ exclusive }) => !exclusive);
    const options = partitions
      .filter(({ nodes }) => nodes.length > 0)
      .map((each) => ({ name: each.name, reach: each.name === NO_PARTITION ? [each, ...lenders] : [each] }))
      .filter(({ reach }) =>
        reach.every(({ name }) => this.kinds.get(name)!.every((kind) => satisfies(kind, expression))),
      )
      .map(({ name, reach }) => ({ name, count: nodeCount(reach) }))
      .sort((a, b) => b.count - a.count);
    const choices = options.map(({ name }) => name);
    return { partition: choices[0], choices, nodesBefore, nodesAfter: options[0]?.count ?? 0 };
  }
}

function keyOf(expression: Expression | undefined): string {
  return expression ? formatExpression(expression) : "";
}

function groupNodes(nodes: readonly Node[], needs: readonly (Expression | undefined)[]): Group[] {
  const bySignature = new Map<string, Group>();
  const byKind = new Map<string, Group>();
  for (const node of nodes) {
    const kind = JSON.stringify(node.labels);
    if (!byKind.has(kind)) {
      const signature = needs.map((need) => Number(satisfies(node.labels, need))).join("");
      const group = bySignature.get(signature) ?? { nodes: [], kinds: [] };
      group.kinds.push(node.labels);
      bySignature.set(signature, group);
      byKind.set(kind, group);
    }
    byKind.get(kind)!.nodes.push(node);
  }
  return [...bySignature.values()];
}

/** Jobs in the default partition also borrow, so it must not be the only home of an expression that excludes lenders. */
function chooseDefault(groups: readonly Group[], reaches: readonly Group[][]): { home?: Group; lenders: Group[] } {
  const claims = (group: Group): number => reaches.filter((reach) => reach.includes(group)).length;
  const alone = new Set(reaches.filter((reach) => reach.length === 1).flat());
  const widest = reaches.filter((reach) => reach.length > 1).sort((a, b) => nodeCount(b) - nodeCount(a));
  for (const reach of widest) {
    const [home] = reach
      .filter((group) => !alone.has(group))
      .sort((a, b) => claims(a) - claims(b) || b.nodes.length - a.nodes.length);
    if (home) return { home, lenders: reach.filter((group) => group !== home) };
  }
  return { home: groups.length === 1 ? groups[0] : groups.find((group) => claims(group) === 0), lenders: [] };
}

function nameOf(
  group: Group,
  groups: readonly Group[],
  needs: readonly (Expression | undefined)[],
  reaches: readonly Group[][],
): string {
  const has = (label: string): boolean => group.kinds.every((kind) => kind.includes(label));
  const exact = needs.filter((_, at) => reaches[at]!.length === 1 && reaches[at]![0] === group);
  const labelsOf = (some: typeof needs): string[] =>
    unique(some.flatMap((need) => (need ? labelsIn(need) : []))).filter(has);
  const isOwn = (label: string): boolean =>
    groups.every((other) => other === group || !other.kinds.some((kind) => kind.includes(label)));
  const own = [...labelsOf(exact), ...labelsOf(needs), ...group.kinds[0]!.filter(has)].find(isOwn);
  // Hadoop takes letters, digits, - and _, and a letter or a digit first.
  const name = (own ?? labelsOf(needs).join("-")).replace(/[^\w-]+/g, "_").replace(/^[_-]+/, "");
  return name.slice(0, 200) || "other";
}

function claimName(name: string, taken: Set<string>): string {
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name}-${number}`;
  taken.add(free);
  return free;
}
