import type { Random } from "../../src/base/random.js";
import { siteXml } from "../support/xml.js";

/** The oracle's jobs ask for reduces only when every map has ended. */
export const MAPRED_SITE = siteXml({ "mapreduce.job.reduce.slowstart.completedmaps": "1.0" });

export const USERS = ["ann", "bob", "cy", "dee"];

/** Two to four groups of unlike nodes, as `cluster.yaml` lists them. */
export function randomNodeGroups(random: Random) {
  return Array.from({ length: random.integer(2, 4) }, (_, group) => ({
    hosts: `g${group}n[1-${random.integer(2, 5)}]`,
    memory: random.pick(["8g", "12g", "16g", "24g", "32g"]),
    vcores: random.pick([8, 12, 16]),
  }));
}

/** Five to twelve competing jobs with tasks of a minute or more. `extra` adds or replaces a job's fields. */
export function randomJobs(random: Random, extra: (index: number) => object = () => ({})) {
  const tasks = (fewest: number, most: number) => ({
    count: random.integer(fewest, most),
    memory: random.pick(["1g", "1g", "1500m", "2g", "2g", "3g", "4g"]),
    vcores: random.pick([1, 1, 1, 2]),
    duration: `${random.integer(60, 150)}s`,
  });
  return Array.from({ length: random.integer(5, 12) }, (_, index) => ({
    name: `job${index + 1}`,
    submit: `${random.integer(0, 180)}s`,
    user: random.pick(USERS),
    am: { memory: random.pick(["1g", "1536m", "2g"]) },
    ...(random.chance(0.25)
      ? { containers: tasks(3, 25) }
      : { maps: tasks(8, 70), ...(random.chance(0.5) && { reduces: tasks(1, 8) }) }),
    ...extra(index),
  }));
}
