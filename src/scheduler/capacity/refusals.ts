import type { Origin } from "../../base/setting.js";
import { plural, tidyFloat } from "../../base/units.js";
import { formatCapacity, partitionKey } from "../../model/capacity.js";
import { formatAmount } from "../../model/describe-refusal.js";
import { nodeCount } from "../../model/node.js";
import { isWithin } from "../../model/queue-path.js";
import type { Overrun, Refusal } from "../../model/refusal.js";
import type { Resources } from "../../model/resources.js";
import type { NodeState } from "../state.js";
import type { Admission } from "./admission.js";
import type { Ledger } from "./ledger.js";
import type { Parts } from "./parts.js";
import type { QueueTree } from "./queue-tree.js";
import type { Search } from "./search.js";
import type { App, Ask, Lane } from "./state.js";
import type { UserLimits } from "./user-limit.js";

/** Puts a waiting request to the limits that a heartbeat applies, and words the first that stops it. */
export class Refusals {
  private readonly tree: QueueTree;
  private readonly ledger: Ledger;
  private readonly admission: Admission;
  private readonly userLimits: UserLimits;
  private readonly search: Search;

  constructor({ tree, ledger, admission, userLimits, assigner }: Parts) {
    this.tree = tree;
    this.ledger = ledger;
    this.admission = admission;
    this.userLimits = userLimits;
    this.search = assigner.search;
  }

  of(ask: Ask): Refusal | undefined {
    const { app, lane, stage } = ask;
    const barred = this.partition(ask);
    if (barred) return barred;
    if (app.phase === "parked") return this.parallel(app);
    if (app.phase === "pending") return this.masters(app);
    // A request that holds a reservation has passed every limit, and waits only for room.
    const isServed = ask.reservations.length >= stage.pending;
    const limit = isServed ? undefined : (this.maximum(lane, stage.size) ?? this.user(app, lane));
    return limit ?? this.reservedNodes(ask);
  }

  private partition({ lane, stage, app }: Ask): Refusal | undefined {
    const { calculator, lenders, scheduling } = this.tree;
    const { path: queue, rules } = lane.owner.queue;
    const { name: partition, index, total } = lane.partition;
    if (!lane.isAccessible) return { kind: "partition-access", queue, partition, setting: rules.accessiblePartitions };
    const mayBorrow =
      index === 0 && lenders.length > 0 && (stage !== app.job.master || scheduling.mastersMayBorrow.value);
    if (calculator.isNone(total)) return mayBorrow ? undefined : { kind: "no-nodes", partition };
    if (!calculator.isNone(lane.maximum) || mayBorrow) return undefined;
    const empty = lineage(lane).filter((each) => each.parent && calculator.isNone(each.maximum));
    const origins = empty.map(({ rules: own, owner }): Origin => {
      return own?.maximum.span
        ? own.maximum
        : (own?.capacity ?? { property: partitionKey(owner.queue.path, partition, "capacity") });
    });
    const top = empty[0]!;
    const cause = top.rules
      ? "has a maximum of nothing there"
      : "has no capacity key for it, which leaves it a maximum of nothing";
    const [setting, ...alsoSetBy] = origins;
    return {
      kind: "partition-capacity",
      queue,
      partition,
      setting,
      alsoSetBy,
      arithmetic: [`${top.owner.queue.path} ${cause}`],
    };
  }

  private parallel(app: App): Refusal | undefined {
    const reached = this.admission.parallelLimit(app);
    if (!reached) return undefined;
    const { queue, count, limit } = reached;
    const owner = queue ? { queue: queue.queue.path } : { user: app.user.name };
    return { kind: "running-apps-limit", ...owner, count, limit: limit.value, setting: limit };
  }

  private masters(app: App): Refusal | undefined {
    const { admission } = this;
    const { masterLane: lane, masterSize, user, leaf } = app;
    const ofQueue = admission.overrun(app, "queue");
    const at = ofQueue >= 0 ? ofQueue : admission.overrun(app, "user");
    if (at < 0 || !lane.rules) return undefined;
    leaf.wake?.();
    const { masterShare, capacity, maximum } = lane.rules;
    const { userLimitFactor, minimumUserPercent } = leaf.queue.rules;
    const amount = this.amountIn(at);
    const share = `maximum-am-resource-percent ${tidyFloat(masterShare.value)}`;
    const common = { kind: "am-limit", ...placeOf(lane), setting: masterShare } as const;
    if (ofQueue >= 0) {
      const base = admission.masterBase(lane);
      const what = base === lane.guaranteed ? "its guarantee" : "what it could grow to";
      const isCurrent = admission.masterLimit(lane)[at] === lane.masterLimit[at];
      const step = isCurrent
        ? `${what}, ${amount(base)}, × ${share}, rounded up to the minimum allocation = ${amount(lane.masterLimit)}`
        : `${share} of what it could grow to = ${amount(lane.masterLimit)}, as last worked out when an application came or went`;
      const overrun = this.overrun(at, lane.mastersUsed, masterSize, lane.masterLimit);
      return {
        ...common,
        ...overrun,
        alsoSetBy: base === lane.guaranteed ? [capacity] : [maximum],
        arithmetic: [step],
      };
    }
    const limit = lane.userMasterLimit!;
    const factors =
      userLimitFactor.value === -1
        ? ""
        : ` × the user's part ${tidyFloat(admission.userFraction(leaf, user.weight))} × user-limit-factor ${tidyFloat(userLimitFactor.value)}`;
    return {
      ...common,
      ...this.overrun(at, user.mastersUsed[lane.partition.index]!, masterSize, limit),
      user: user.name,
      alsoSetBy: [userLimitFactor, minimumUserPercent, capacity],
      arithmetic: [
        `the queue's guarantee, ${amount(lane.guaranteed)}, × ${share}${factors}`,
        `rounded up to the minimum allocation, and at most the queue's limit = ${amount(limit)}`,
      ],
    };
  }

  /** A queue whose maximum is merely its parent's is not to blame. */
  private maximum(leaf: Lane, size: Resources): Refusal | undefined {
    const { calculator, context } = this.tree;
    for (const lane of lineage(leaf)) {
      const { parent, rules, maximum } = lane;
      if (!parent || !rules || calculator.fits(parent.maximum, maximum)) continue;
      const at = calculator.overrun(lane.used, size, maximum);
      if (at < 0 || maximum[at]! >= lane.partition.total[at]!) continue;
      const amount = this.amountIn(at);
      const written = formatCapacity(rules.maximum.value, context.cluster.resourceNames);
      const isPercent = rules.maximum.value.kind === "percent";
      const above = lineage(parent).flatMap((each) => (each.rules?.maximum.span ? [each.rules.maximum] : []));
      const reserved = lane.reserved[at]! > 0 ? [`${amount(lane.reserved)} of what it holds is reserved on nodes`] : [];
      return {
        kind: "queue-maximum",
        ...placeOf(lane),
        ...this.overrun(at, lane.used, size, maximum),
        setting: rules.maximum.span ? rules.maximum : (above.at(-1) ?? rules.maximum),
        alsoSetBy: above.reverse(),
        arithmetic: [
          `maximum-capacity ${written}${isPercent ? `% of its parent's maximum, ${amount(parent.maximum)}` : ""} = ${amount(maximum)}`,
          ...reserved,
        ],
      };
    }
    return undefined;
  }

  private user({ user, leaf, asks }: App, lane: Lane): Refusal | undefined {
    const { userLimits } = this;
    const { calculator, context } = this.tree;
    const { index, total } = lane.partition;
    const used = user.used[index]!;
    const limit = userLimits.weigh(userLimits.compute(calculator.zeros(), lane, false, false), user);
    if (calculator.compare(context.total, used, limit) <= 0 || !lane.rules) return undefined;
    // The two are compared by dominant shares, so a limit that is passed in a lesser resource stops nothing.
    const shares = calculator.map((at) => (used[at]! >= limit[at]! ? limit[at]! / context.total[at]! : -1));
    const at = shares.indexOf(Math.max(...shares));
    const amount = this.amountIn(at);
    const { capacity, split, floor, ceiling } = userLimits.steps;
    const { userLimitFactor: factor, minimumUserPercent: percent, userWeights } = leaf.queue.rules;
    const isCeiling = calculator.compare(total, ceiling, calculator.most(total, split, floor)) <= 0;
    const byFactor = factor.value !== -1 && !calculator.isNone(lane.guaranteed);
    const cap = byFactor ? factor : lane.rules.maximum;
    const weight = userWeights.get(user.name);
    const [setting, ...alsoSetBy] = [
      ...(weight && weight.value < 1 ? [weight] : []),
      ...(isCeiling ? [cap, percent] : [percent, cap]),
      lane.rules.capacity,
    ];
    const asked = asks.find((ask) => ask.lane === lane && ask.stage.pending > 0)!.stage.size;
    return {
      kind: "user-limit",
      user: user.name,
      ...placeOf(lane),
      ...this.overrun(at, used, asked, limit),
      setting,
      alsoSetBy,
      arithmetic: [
        `an even split among ${plural(leaf.askingUsers, "active user")} = ${amount(split)}`,
        `minimum-user-limit-percent ${tidyFloat(percent.value)}% of ${amount(capacity)} = ${amount(floor)}`,
        byFactor
          ? `the guarantee, ${amount(lane.basis)}, × user-limit-factor ${tidyFloat(factor.value)} = ${amount(ceiling)}`
          : `the queue's maximum = ${amount(ceiling)}`,
        `the larger of the first two, at most the third, rounded up${weight ? `, × weight ${tidyFloat(weight.value)}` : ""} = ${amount(limit)}`,
      ],
    };
  }

  /** A leaf serves nobody behind an application whose container would pass a maximum, and keeps the room for it. */
  private turn(ask: Ask, node: NodeState, full: (because: string) => Refusal): Refusal | undefined {
    const blocker = this.search.blockerOf(ask, node, this.ledger.version);
    if (!blocker) return undefined;
    const { name } = blocker.app.job.spec;
    const refusal = this.maximum(ask.lane, blocker.stage.size);
    const isShared = refusal?.kind === "queue-maximum" && isWithin(blocker.app.leaf.queue.path, refusal.queue);
    const ahead = blocker.app.leaf === ask.app.leaf ? "ahead in the queue" : "in a queue that is served first";
    if (!isShared) return full(`what is left is kept for ${name}, which is ${ahead} and asks for more`);
    const step = `the request is that of ${name}, which is ${ahead} and holds up those behind`;
    return { ...refusal, arithmetic: [...refusal.arithmetic!, step] };
  }

  /** Nodes with room that are reserved for, or kept for, other jobs. */
  private reservedNodes(ask: Ask): Refusal | undefined {
    const { calculator, context } = this.tree;
    const { stage, lane } = ask;
    const root = this.tree.root.lanes[lane.partition.index]!;
    const isSpent = calculator.overrun(root.used, stage.size, lane.partition.total) >= 0;
    if (isSpent && calculator.isNone(root.reserved)) return undefined;
    const groups = context.groups.filter((group) => group.partition === lane.partition.name && stage.job.mayUse(group));
    const eligibleNodes = nodeCount(groups);
    let reserved = 0;
    let open: NodeState | undefined;
    for (const { nodes } of groups) {
      for (const node of nodes) {
        if (open && ask.reservations.length === 0) break;
        if (!calculator.fits(stage.size, node.free) || !calculator.fits(calculator.step, node.free)) continue;
        const holder = this.ledger.reservations[node.index]?.ask;
        if (holder === ask) return undefined;
        if (holder) reserved++;
        else open = node;
      }
    }
    const full = (because: string): Refusal => ({ kind: "cluster-full", eligibleNodes, because });
    if (!open)
      return reserved > 0
        ? full(
            `the ${plural(reserved, "node")} with room ${reserved === 1 ? "is" : "are"} reserved for larger containers`,
          )
        : undefined;
    const isPromised = isSpent && ask.reservations.length === 0;
    return isPromised
      ? full("the room that is left counts towards reservations on other nodes")
      : this.turn(ask, open, full);
  }

  private overrun(at: number, used: Resources, asked: Resources, limit: Resources): Overrun {
    return {
      resource: this.tree.context.cluster.resourceNames[at]!,
      used: used[at]!,
      asked: asked[at]!,
      limit: limit[at]!,
    };
  }

  private amountIn(at: number): (amounts: Resources) => string {
    return (amounts) => formatAmount(this.tree.context.cluster.resourceNames[at]!, amounts[at]!);
  }
}

/** From the root down. */
function lineage(lane: Lane): Lane[] {
  return lane.parent ? [...lineage(lane.parent), lane] : [lane];
}

function placeOf({ owner, partition }: Lane): { queue: string; partition: string } {
  return { queue: owner.queue.path, partition: partition.name };
}
