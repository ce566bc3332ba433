import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch, parsePatch } from "diff";
import { afterAll, expect, test } from "vitest";
import { scratch, workspace } from "../support/cli.js";
import { fixturePath } from "../support/paths.js";
import { askOracle } from "./hadoop.js";

// The commonest causes of a stuck job: real Hadoop shows the symptom, `lbs explain` names the cause, and real Hadoop
// runs the job with the suggested diff. Hadoop's part is recorded; ASK_HADOOP=1 asks it again.

const CASES = [
  { fixture: "stuck-am-limit", job: "report", kind: "am-limit", cause: /maximum-am-resource-percent/ },
  { fixture: "stuck-partition-access", job: "training", kind: "partition-access", cause: /accessible-node-labels/ },
  { fixture: "stuck-partition-capacity", job: "training", kind: "partition-capacity", cause: /gpu\.capacity/ },
  { fixture: "stuck-user-limit", job: "backfill", kind: "user-limit", cause: /user-limit-factor/ },
  { fixture: "stuck-am-crowding", job: "hourly-1", kind: "queue-maximum", cause: /crowd out tasks/ },
  { fixture: "stuck-no-preemption", job: "report", kind: "cluster-full", cause: /no timeout/ },
  { fixture: "stuck-wrong-preemption", job: "service", kind: "cluster-full", cause: /to preemption/ },
  { fixture: "stuck-placement", job: "report", kind: "placement", cause: /root\.bob is not declared/ },
  { fixture: "stuck-root-cap", job: "report", kind: "running-apps-limit", cause: /queueMaxAppsDefault/ },
];
const UNTIL = "5m";
const RECORDING = new URL("recorded/stuck.json", import.meta.url);
const asksHadoop = Boolean(process.env.ASK_HADOOP);
const records = JSON.parse(readFileSync(RECORDING, "utf8"));

afterAll(() => {
  if (asksHadoop) writeFileSync(RECORDING, `${JSON.stringify(records, null, 2)}\n`);
});

function patchedCopy(directory: string, diff: string) {
  const copy = scratch();
  cpSync(directory, copy, { recursive: true });
  for (const patch of parsePatch(diff)) {
    const path = join(copy, patch.newFileName!);
    writeFileSync(path, applyPatch(readFileSync(path, "utf8"), patch) as string);
  }
  return copy;
}

function hadoopPlays(job: string, ...directories: string[]) {
  return askOracle("simulate", ...directories, "--until", UNTIL).map(({ jobs }) => {
    const { state, running, preempted, diagnostics } = jobs.find(({ name }: { name: string }) => name === job);
    return { state, running, preempted, diagnostics: diagnostics.replace(/application_\w+/, "application") };
  });
}

function expectFreed({ before, after }: Record<string, { state: string; running: number }>) {
  expect(before!.state).not.toBe("finished");
  expect(after!.state === "finished" || after!.running > before!.running).toBe(true);
}

test.each(CASES)("$fixture", async ({ fixture, job, kind, cause }) => {
  const { json, cwd } = workspace({ fixture });
  const [{ state, running, reason, notes, fix }] = (
    await json("explain", job, "--workload", "workload.yaml", "--until", UNTIL)
  ).jobs;
  expect(reason.kind).toBe(kind);
  expect([reason.property, reason.message, ...notes].join("\n")).toMatch(cause);
  expect(fix.verified).toBe(true);

  if (asksHadoop) {
    const [before, after] = hadoopPlays(job, cwd, patchedCopy(cwd, fix.diff));
    records[fixture] = { diff: fix.diff, before, after };
  }
  expect(records[fixture]).toMatchObject({ diff: fix.diff, before: { state, running } });
  expectFreed(records[fixture]);
});

test("stuck-refused-refresh", async () => {
  const fixture = "stuck-refused-refresh";
  const { lbs, json, write, cwd } = workspace({ fixture });
  await lbs("yarn", "node", "-list");
  write("capacity-scheduler.xml", readFileSync(join(cwd, "next-capacity-scheduler.xml")));
  expect((await lbs("yarn", "rmadmin", "-refreshQueues")).code).not.toBe(0);
  await lbs("yarn", "jar", "examples.jar", "pi", "-Dmapreduce.job.queuename=ml", "-Dmapreduce.job.maps=4");
  const [{ reason, notes, fix }] = (await json("explain")).jobs;
  expect(reason.kind).toBe("unknown-queue");
  expect(notes.join()).toMatch(/a refresh is refused/);
  expect(fix.verified).toBe(true);

  if (asksHadoop) {
    const [old, mended] = [fixturePath(fixture), patchedCopy(cwd, fix.diff)];
    const [before, after] = hadoopPlays("training", old, mended);
    const refreshable = [cwd, mended].map((next) => askOracle("refresh", old, next)[0].refreshable);
    records[fixture] = { diff: fix.diff, before, after, refreshable };
  }
  expect(records[fixture]).toMatchObject({ diff: fix.diff, before: { state: "rejected" }, refreshable: [false, true] });
  expectFreed(records[fixture]);
});
