import { groupBy, sumOf } from "../../base/collections.js";
import { foldHosts } from "../../base/fold-hosts.js";
import { listSome } from "../../base/text.js";
import { formatExpression } from "../../labels/expression.js";
import type { CapacityQueue } from "../../model/capacity.js";
import type { Node } from "../../model/node.js";
import type { Queue } from "../../model/queue.js";
import { mapsIn } from "../../model/resources.js";
import { isRefusal } from "../../scheduler/scheduler.js";
import { openingsTo } from "../check/openings.js";
import type { Effect } from "./change.js";
import { kindOfNode, paired, type Side } from "./side.js";

/** Queues that come, go, stop, or change between leaf and parent. */
export function* queueChanges(old: Side, next: Side): Generator<Effect> {
  const typeOf = ({ isLeaf }: Queue): string => (isLeaf ? "leaf" : "parent");
  for (const [subject, was, is] of paired(old.queues, next.queues)) {
    const sketch = { queue: subject };
    if (!was) {
      const after = typeOf(is!);
      yield { kind: "queue-added", subject, harmful: false, before: null, after, message: `new ${after} queue` };
    } else if (!is) {
      const [harmful, before] = [was.state.value === "RUNNING", typeOf(was)];
      const landing = next.routes.place({ user: next.routes.vocabulary.stranger, queue: next.nameOf(was) });
      const isMadeAgain = !isRefusal(landing) && landing.path === subject;
      const sequel = isMadeAgain ? ", but made again, without its settings, for a job that names it" : "";
      const message = `removed${harmful ? sequel : ", after being stopped"}`;
      yield { kind: "queue-removed", subject, harmful, before, after: null, message, sketch };
    } else {
      if (was.isLeaf !== is.isLeaf) {
        const message = was.isLeaf ? "now a parent, which takes no jobs" : "now a leaf";
        const harmful = was.isLeaf && was.state.value === "RUNNING";
        yield { kind: "queue-type", subject, harmful, before: typeOf(was), after: typeOf(is), message, sketch };
      }
      const [before, after] = [was.state.value, is.state.value];
      const message = after === "STOPPED" ? "stopped, so new jobs are rejected" : "running again";
      if (before !== after)
        yield { kind: "queue-state", subject, harmful: after === "STOPPED", before, after, message, sketch };
    }
  }
}

interface Reach {
  /** Where a job that asks for no label may run. */
  readonly plain: ReadonlySet<Node>;
  /** Where some job may, by asking. */
  readonly any: ReadonlySet<Node>;
}

/** The nodes that each leaf's jobs may use. Queues with the same rules are worked out once. */
export function* reachChanges(old: Side, next: Side): Generator<Effect> {
  const [reachWas, reachIs] = [reachFinder(old), reachFinder(next)];
  const known = new Map<string, Omit<Effect, "subject">[]>();
  for (const was of old.leaves) {
    const is = next.queues.get(was.path);
    if (!is?.isLeaf) continue;
    const key = JSON.stringify([rulesOfReach(old, was), rulesOfReach(next, is)]);
    const effects = known.get(key) ?? compareReach(old, was, reachWas(was), reachIs(is));
    known.set(key, effects);
    for (const effect of effects) yield { ...effect, subject: was.path, sketch: { ...effect.sketch, queue: was.path } };
  }
}

function compareReach(old: Side, queue: Queue, was: Reach, is: Reach): Omit<Effect, "subject">[] {
  const told = new Set<string>();
  return (["plain", "any"] as const).flatMap((scope) => {
    const [lost, gained] = [without(was[scope], is[scope]), without(is[scope], was[scope])];
    const [lostHosts, gainedHosts] = [lost, gained].map((nodes) => foldHosts(nodes.map(({ host }) => host)));
    const difference = JSON.stringify([lostHosts, gainedHosts]);
    if (lost.length + gained.length === 0 || told.has(difference)) return [];
    told.add(difference);
    const [before, after] = [was[scope].size, is[scope].size];
    const words = [
      `nodes open to ${scope === "plain" ? "jobs without a label" : "jobs that ask for a label"}: ${after}, from ${before}`,
      lost.length > 0 && `lost ${listSome(lostHosts!)}`,
      gained.length > 0 && `gained ${listSome(gainedHosts!)}`,
    ];
    const conf = scope === "any" && lost[0] ? openingsTo(old.routes, queue, lost[0]).at(-1)?.conf : undefined;
    const room = sumOf(conf ? lost : [...was[scope]], ({ size }) => mapsIn(size));
    return {
      kind: scope === "plain" ? "queue-nodes" : "queue-reach",
      harmful: lost.length > 0,
      before,
      after,
      message: words.filter(Boolean).join("; "),
      lost: lostHosts,
      gained: gainedHosts,
      sketch: { conf, maps: room },
    };
  });
}

function without(nodes: ReadonlySet<Node>, others: ReadonlySet<Node>): Node[] {
  const hosts = new Set([...others].map(({ host }) => host));
  return [...nodes].filter(({ host }) => !hosts.has(host));
}

function reachFinder({ cluster, routes }: Side): (queue: Queue) => Reach {
  const kinds = groupBy(cluster.nodes, kindOfNode);
  return (queue) => {
    const ways = [...kinds.values()].map((nodes) => ({ nodes, openings: openingsTo(routes, queue, nodes[0]!) }));
    const plain = ways.filter(({ openings }) => openings.some(({ conf }) => Object.keys(conf).length === 0));
    const any = ways.filter(({ openings }) => openings.length > 0);
    return { plain: new Set(plain.flatMap(({ nodes }) => nodes)), any: new Set(any.flatMap(({ nodes }) => nodes)) };
  };
}

function rulesOfReach({ cluster }: Side, queue: Queue): unknown[] {
  const rules = cluster.scheduling.kind === "capacity" ? (queue as CapacityQueue).rules : undefined;
  const label = queue.label && formatExpression(queue.label.value);
  return [label, queue.labelPolicy.value, rules?.accessiblePartitions.value, rules?.defaultPartition?.value];
}
