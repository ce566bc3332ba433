import type { Values } from "../../support/xml.js";
import type { Draft } from "./queues.js";

type Edit = (keys: Values, leaf: string, draft: Draft) => void;

const parentOf = (path: string) => path.slice(0, path.lastIndexOf("."));

function unlist(keys: Values, leaf: string) {
  const list = `${parentOf(leaf)}.queues`;
  const names = String(keys[list])
    .split(",")
    .filter((name) => `${parentOf(leaf)}.${name}` !== leaf);
  keys[list] = names.join(",");
  const heir = `${parentOf(leaf)}.${names[0]}.capacity`;
  const [own, other] = [keys[`${leaf}.capacity`], keys[heir]];
  if (typeof own === "number" && typeof other === "number") keys[heir] = own + other;
}

function set(suffix: string, ...values: (string | number | boolean)[]): Edit {
  return (keys, leaf, { random }) => {
    keys[`${random.pick([leaf, leaf, parentOf(leaf)])}.${suffix}`] = random.pick(values);
  };
}

/** Changes that an operator might make, of which Hadoop refuses some at a start and some at a refresh. */
export const EDITS: Record<string, Edit> = {
  "edited capacity": set(
    "capacity",
    0,
    33,
    101,
    -1,
    "50%",
    "2w",
    "20000w",
    "[memory=4096,vcores=4]",
    "[memory=2Gi, vcores=2]",
    "[memory=50%,vcores=1w]",
    "[memory=1.5Gi]",
    "many",
  ),
  "edited maximum": set(
    "maximum-capacity",
    -1,
    0,
    5,
    150,
    "2w",
    "[memory=1024,vcores=1]",
    "[memory=999999,vcores=999]",
  ),
  "edited state": set("state", "STOPPED", "stopped", "RUNNING", "DRAINING", " RUNNING"),
  "edited ordering": set("ordering-policy", "fifo", "fair", "utilization", "priority-utilization", "drf"),
  "edited access": set("accessible-node-labels", "*", " ", "fast", "other"),
  "edited default label": set("default-node-label-expression", "fast", "other", " "),
  "edited label capacity": set("accessible-node-labels.fast.capacity", 0, 50, 100, "1w"),
  "edited allocation": (keys, leaf, draft) => {
    const edits = [
      set("maximum-allocation-mb", 2048, 8192, 99_999),
      set("maximum-allocation", "memory-mb=4G,vcores=4", "memory=4096", "lots"),
    ];
    draft.random.pick(edits)(keys, leaf, draft);
  },
  "edited lifetime": (keys, leaf, draft) => {
    set("maximum-application-lifetime", -1, 600)(keys, leaf, draft);
    set("default-application-lifetime", 60, 6000)(keys, leaf, draft);
  },
  "edited user limits": (keys, leaf, draft) => {
    draft.random.pick([set("user-settings.ann.weight", 0.5, 3, -1), set("user-limit-factor", "two", 0)])(
      keys,
      leaf,
      draft,
    );
  },
  "edited mappings": (keys, leaf, { random }) => {
    const targets = [
      "nowhere",
      `${leaf}.%user`,
      parentOf(leaf),
      `${parentOf(leaf)}.%user`,
      `${parentOf(leaf)}.new`,
      "a:b",
    ];
    keys["queue-mappings"] = `${random.pick(["u", "g", "x"])}:ann:${random.pick(targets)}`;
  },
  "removed queue": (keys, leaf, { random }) => {
    unlist(keys, leaf);
    if (random.chance(0.4)) keys[`${leaf}.state`] = "STOPPED";
  },
  "leaf made parent": (keys, leaf, { random }) => {
    keys[`${leaf}.queues`] = "only";
    keys[`${leaf}.only.capacity`] = typeof keys[`${leaf}.capacity`] === "number" ? 100 : keys[`${leaf}.capacity`]!;
    delete keys[`${leaf}.ordering-policy`];
    if (random.chance(0.4)) keys[`${leaf}.state`] = "STOPPED";
  },
  "edited creation": (keys, leaf, draft) => {
    draft.random.pick([set("auto-create-child-queue.enabled", true), set("auto-queue-creation-v2.enabled", true)])(
      keys,
      leaf,
      draft,
    );
  },
};
