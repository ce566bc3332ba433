import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { yamlFile } from "../../support/play.js";
import { capacityXml, siteXml } from "../../support/xml.js";
import { commands, DETACH } from "./clusters.js";

// What Hadoop 3.4.2's own commands printed, in this order, on a live cluster like the one below. Its id and its node's
// port are replaced by ours, as is the working directory of `fs`, and a URI that ended a complaint is cut.
const RECORDED: { command: string; exitCode: number; stdout: string; stderr?: string }[] = JSON.parse(
  readFileSync(new URL("recorded/hadoop-3.4.2.json", import.meta.url), "utf8"),
);

/** Our usage errors all exit 255, where Hadoop lets some escape as exceptions. */
const OTHER_EXIT_CODES = ["yarn application -status foo", "yarn application -bogus", "yarn queue -list nope"];
/** Its first application ran no MapReduce ApplicationMaster; it listed a real disk; it keeps labels in hash order. */
const OTHER_OUTPUT =
  /application -list$|-status application_\d+_0001$|application -status$|fs -ls [^/]*fs(\/a)?$|-lnl$/;
const OWN_FIELDS = /^\t(?:Start-Time|Finish-Time|Diagnostics|TimeoutType|Resource Utilization by \w+) :.*\n/gm;

const queues = (settings: Record<string, string | number>) =>
  capacityXml({ "root.queues": "batch,adhoc", "root.batch.capacity": 70, "root.adhoc.capacity": 30, ...settings });

/** The real output, with what we say we do not know blanked in the same places. */
function withUnknowns(real: string, ours: string) {
  const ourLines = ours.split("\n").map((line) => line.split("\t"));
  const blanked = (cell: string, our = "") =>
    our.endsWith("N/A") &&
    cell.split(" : ").length === our.split(" : ").length &&
    (!our.includes(" : ") || cell.startsWith(our.slice(0, -3)))
      ? our
      : cell;
  return real
    .split("\n")
    .map((line, row) =>
      line
        .split("\t")
        .map((cell, column) => blanked(cell, ourLines[row]?.[column]))
        .join("\t"),
    )
    .join("\n");
}

test("the commands answer as Hadoop's did", async () => {
  const { run, jar, env, write } = commands({
    "cluster.yaml": yamlFile({ nodes: [{ hosts: "localhost", memory: "8g", vcores: 8 }] }),
    "yarn-site.xml": siteXml({ "yarn.node-labels.enabled": true, "yarn.cluster.max-application-priority": 5 }),
    "capacity-scheduler.xml": queues({}),
    "a.txt": "hi\n",
  });
  env.USER = "root";
  await run("hadoop fs -mkdir fs");
  for (let count = 0; count < 2; count++)
    await jar(DETACH, "-Dmapreduce.job.queuename=batch", "-Dmapreduce.job.name=word count");
  await run("advance 0");
  const refreshed = [
    queues({}),
    capacityXml({ "root.queues": "batch", "root.batch.capacity": 100 }),
    queues({ "root.batch.capacity": 80 }),
  ];

  for (const { command, exitCode, stdout, stderr } of RECORDED) {
    if (command.endsWith("-refreshQueues")) write("capacity-scheduler.xml", refreshed.shift()!);
    const ours = await run(command);
    expect.soft(ours.code, command).toBe(OTHER_EXIT_CODES.includes(command) ? 255 : exitCode);
    if (stderr !== undefined) expect.soft(ours.stderr.split("hint:")[0], command).toBe(stderr);
    if (OTHER_OUTPUT.test(command) || OTHER_EXIT_CODES.includes(command)) continue;
    const comparable = ours.stdout.replace(OWN_FIELDS, "");
    expect.soft(comparable, command).toBe(withUnknowns(stdout.replace(OWN_FIELDS, ""), comparable));
  }
});
