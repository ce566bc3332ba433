import { RandomFairCluster } from "../generate-fair.js";
import type { Suite } from "../suite.js";

const suite: Suite = {
  name: "fair-preemption",
  timeTarget: 0.8,
  recorded: 20,
  generate: (random) => new RandomFairCluster(random, { preemption: true }).scenario(),
};

export default suite;
