import { RandomFairCluster } from "../generate-fair.js";
import type { Suite } from "../suite.js";

const suite: Suite = {
  name: "fair",
  timeTarget: 0.85,
  recorded: 20,
  generate: (random) => new RandomFairCluster(random).scenario(),
};

export default suite;
