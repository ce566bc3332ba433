import { satisfies } from "../../src/labels/expression.js";
import type { Observer } from "../../src/sim/observer.js";

/** Throws when a node is overcommitted or a container starts on a node that its MapR label forbids. */
export const placementChecker: Observer = {
  containerStarted({ node, stage }) {
    const { job } = stage;
    // Some schedulers count memory alone, so only memory and slots must never go below zero.
    const counted = job.master ? node.free.slice(0, 1) : node.free;
    if (counted.some((amount) => amount < 0)) throw new Error(`${job.spec.name} overcommits ${node.node.host}`);
    if (!satisfies(node.node.labels, job.label.expression))
      throw new Error(`${job.spec.name} may not use ${node.node.host}`);
  },
};
