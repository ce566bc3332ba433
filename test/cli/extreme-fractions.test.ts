import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { yamlFile } from "../support/play.js";
import { capacityXml } from "../support/xml.js";

const COMMANDS = ["lint", "shares", "simulate workload.yaml --summary", "explain --workload workload.yaml --until 9s"];
const jobs = ["a", "b", "b"].map((queue, at) => ({ name: `j${at}`, queue, maps: { count: 20, duration: "20s" } }));

const fair = (element: string, value: string) => ({
  "fair-scheduler.xml": `<allocations><queue name="a"/><queue name="b"><${element}>${value}</${element}></queue></allocations>`,
});
const capacity = (key: string, value: string) => ({
  "capacity-scheduler.xml": capacityXml({
    "root.queues": "a,b",
    "root.a.capacity": 50,
    "root.b.capacity": 50,
    [`root.b.${key}`]: value,
  }),
});

test.each([
  ...["weight", "maxAMShare", "fairSharePreemptionThreshold"].map((key) => ["fair", key, fair]),
  ...["maximum-am-resource-percent", "user-limit-factor", "minimum-user-limit-percent", "maximum-capacity"].map(
    (key) => ["capacity", key, capacity],
  ),
])("under %s, no value of %s gives NaN or a negative count", async (scheduler, key, queueFile) => {
  for (const value of ["1e999", "-1e999", "-0.5", "0"]) {
    const { lbs, json } = workspace({
      files: {
        ...queueFile(key, value),
        "cluster.yaml": yamlFile({ scheduler, nodes: [{ hosts: "n[1-2]" }] }),
        "workload.yaml": yamlFile({ jobs }),
      },
    });
    for (const line of COMMANDS) {
      const { code, stdout, stderr } = await lbs(...line.split(" "));
      expect.soft(code, `${value}: ${line}`).not.toBe(70);
      expect.soft(stdout + stderr, `${value}: ${line}`).not.toMatch(/NaN/);
    }
    if (!(await json("lint")).loads) continue;
    const { runnableApplications } = (await json("shares")).queues.at(-1);
    expect.soft(runnableApplications ?? Infinity, value).toBeGreaterThanOrEqual(0);
  }
});
