import { capacity } from "./capacity/definition.js";
import { fair } from "./fair/definition.js";
import { fifo } from "./fifo/definition.js";
import { adaptive } from "./mrv1/adaptive/definition.js";
import { mrv1Capacity } from "./mrv1/capacity/definition.js";
import { mrv1Fair } from "./mrv1/fair/definition.js";
import { mrv1Fifo } from "./mrv1/fifo/definition.js";
import { learning } from "./mrv1/learning/definition.js";

/** Every scheduler, in the order in which `lbs compare` shows them. */
export const SCHEDULERS = {
  yarn: [fifo, fair, capacity],
  mrv1: [mrv1Fifo, mrv1Fair, mrv1Capacity, learning, adaptive],
} as const;
