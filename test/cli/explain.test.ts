import { applyPatch } from "diff";
import { describe, expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { fixtureFiles, yamlFile } from "../support/play.js";
import { capacityXml, siteXml } from "../support/xml.js";

const NODES = [{ hosts: "n[1-4]", memory: "16g", vcores: 16 }];

function capacity(queueKeys: Record<string, string | number>, site = {}) {
  const keys = { "root.queues": "a,b", "root.a.capacity": 50, "root.b.capacity": 50, ...queueKeys };
  return {
    "cluster.yaml": yamlFile({ nodes: NODES }),
    "yarn-site.xml": siteXml(site),
    "capacity-scheduler.xml": capacityXml(keys),
  };
}

function fair(body: string, site = {}) {
  return {
    "cluster.yaml": yamlFile({ scheduler: "fair", nodes: NODES }),
    "yarn-site.xml": siteXml(site),
    "fair-scheduler.xml": `<allocations>\n${body}\n</allocations>\n`,
  };
}

function mrv1(scheduler: string, files: Record<string, string>) {
  return {
    "cluster.yaml": yamlFile({ engine: "mrv1", scheduler, nodes: [{ hosts: "n[1-4]", mapSlots: 5 }] }),
    ...files,
  };
}

async function probe(files: Record<string, string>, ...flags: string[]) {
  return (await workspace({ files }).json("explain", "--user", "ann", ...flags)).jobs[0];
}

const ACLS = { "yarn.acl.enable": true, "yarn.admin.acl": "yarn" };

describe("the mildest edit that frees a job described by flags", () => {
  test.each([
    [
      "queue-maximum",
      capacity({ "root.a.maximum-capacity": 50, "root.a.user-limit-factor": 2 }),
      ["--tasks", "40"],
      ["70"],
    ],
    ["user-limit", capacity({}), ["--tasks", "40"], ["1.5"]],
    ["queue-stopped", capacity({ "root.a.state": "STOPPED" }), [], ["RUNNING"]],
    [
      "acl",
      capacity(
        {
          "root.acl_submit_applications": " ",
          "root.acl_administer_queue": " ",
          "root.a.acl_submit_applications": "bob ops",
        },
        ACLS,
      ),
      [],
      ["bob,ann ops"],
    ],
    ["container-too-large", capacity({}), ["--memory", "10g", "--vcores", "6"], ["10240", "6"]],
    [
      "queue-maximum",
      fair('<queue name="a"><maxResources>8192 mb, 8 vcores</maxResources></queue>'),
      ["--tasks", "10"],
      ["12288 mb, 12 vcores"],
    ],
    ["running-apps-limit", fair('<user name="ann"><maxRunningApps>0</maxRunningApps></user>'), [], ["1"]],
    ["am-limit", fair('<queue name="a"><maxAMShare>0.01</maxAMShare></queue>'), [], ["0.1"]],
    [
      "container-too-large",
      fair('<queue name="a"><maxContainerAllocation>2048 mb, 2 vcores</maxContainerAllocation></queue>'),
      ["--memory", "3g"],
      ["3072 mb, 2 vcores"],
    ],
  ])("%s", async (kind, files, flags, values) => {
    const { reason, fix } = await probe(files, "--queue", "a", ...flags);
    expect(reason.kind).toBe(kind);
    expect(fix).toMatchObject({ verified: true, edits: values.map((after) => ({ after })) });
    expect(fix.next).toBeUndefined();
  });

  test("a job with no queue to go to gets a mapping", async () => {
    const { reason, fix } = await probe(capacity({}));
    expect(reason.kind).toBe("unknown-queue");
    expect(fix).toMatchObject({ verified: true, edits: [{ after: "u:ann:root.a" }] });
  });

  test("an MRv1 pool's maximum", async () => {
    const files = mrv1("fair", {
      "fair-scheduler.xml": '<allocations><pool name="ann"><maxMaps>4</maxMaps></pool></allocations>',
    });
    expect((await probe(files, "--tasks", "6")).fix).toMatchObject({
      verified: true,
      edits: [{ property: "maxMaps", after: "6" }],
    });
  });

  test("the stock queue is declared along with the edit", async () => {
    const jobs = [{ name: "a", repeat: { count: 5, every: "1s" }, containers: { count: 1, duration: "forever" } }];
    const { json } = workspace({
      files: { "cluster.yaml": yamlFile({ nodes: NODES }), "workload.yaml": yamlFile({ jobs }) },
    });
    const [{ fix }] = (await json("explain", "a-5")).jobs;
    expect(applyPatch("", fix.diff)).toMatch(/root\.queues[^]*default\.capacity[^]*maximum-am-resource-percent/);
  });
});

describe("when no edit helps", () => {
  test("a misspelt queue is not declared, and the likely one is named", async () => {
    const files = fair('<queue name="analytics"/>', { "yarn.scheduler.fair.allow-undeclared-pools": false });
    files["fair-scheduler.xml"] = files["fair-scheduler.xml"].replace(
      "</alloc",
      '<queuePlacementPolicy><rule name="specified" create="false"/><rule name="reject"/></queuePlacementPolicy></alloc',
    );
    const { fix } = await probe(files, "--queue", "analitics");
    expect(fix).toMatchObject({ verified: false, edits: [], advice: expect.stringContaining("root.analytics") });
  });

  test("a container larger than any node", async () => {
    const { fix } = await probe(
      capacity({}, { "yarn.scheduler.maximum-allocation-mb": 65_536 }),
      "--queue",
      "a",
      "--memory",
      "20g",
    );
    expect(fix).toMatchObject({ verified: false, advice: "ask for 16 GB at most, or add a node with 20 GB" });
  });

  test("a label that no node has", async () => {
    const { nodes, label, fix } = await probe(
      fixtureFiles("labels"),
      "--queue",
      "Marketing.Reports",
      "--label",
      "slow",
    );
    expect(label.effective).toBe("big && slow");
    expect(nodes.map((step: { nodes: number }) => step.nodes)).toEqual([6, 0]);
    expect(fix).toMatchObject({ verified: false, advice: expect.stringContaining("perfnode201") });
  });
});

test("a tab in the labels file is mended", async () => {
  const files = fixtureFiles("labels");
  files["node.labels"] = files["node.labels"]!.replace("* slow", "*\tslow");
  const { reason, fix } = await probe(files, "--label", "good");
  expect(reason.kind).toBe("label-mismatch");
  expect(fix).toMatchObject({ verified: true, edits: [{ file: "node.labels", line: 4, before: "\t", after: " " }] });
});

test("a fix names the jobs that pay for it", async () => {
  const { lbs } = workspace({ fixture: "stuck-no-preemption" });
  const { stdout, code } = await lbs("explain", "--workload", "workload.yaml");
  expect(stdout).toMatch(/costs +service (holds|loses) \d+ containers/);
  expect(code).toBe(3);
});

test("a job on the virtual cluster is explained, and the cluster is left as it was", async () => {
  const { lbs, json } = workspace({ files: capacity({}) });
  const flags = ["-Dmapreduce.job.queuename=a", "-Dmapreduce.job.maps=40", "-Dlbs.job.detach=true"];
  await lbs("hadoop", "jar", "examples.jar", "pi", ...flags, "-Dlbs.job.map.duration=1h");
  await lbs("advance", "1m");
  const listing = await lbs("yarn", "application", "-list");
  const [id] = /application_\w+/.exec(listing.stdout)!;
  expect((await json("explain", id)).jobs).toMatchObject([{ reason: { kind: "user-limit" }, fix: { verified: true } }]);
  expect(await lbs("yarn", "application", "-list")).toEqual(listing);
});

test("nothing to explain, and misuse", async () => {
  const { lbs } = workspace({ fixture: "labels" });
  expect(await lbs("explain")).toMatchObject({ code: 0, stdout: expect.stringContaining("No job is held back") });
  expect(await lbs("explain", "nighty")).toMatchObject({ code: 2, stderr: expect.stringContaining('"nightly"?') });
  expect(await lbs("explain", "--label", "a &&")).toMatchObject({ code: 2 });
  expect(await lbs("explain", "nightly", "--queue", "q")).toMatchObject({ code: 2 });
});

test("when lifting the limit gains nothing, the one behind it is named", async () => {
  const [{ reason, fix }] = (
    await workspace({ fixture: "gpu-sizing" }).json("explain", "training-12", "--until", "27m")
  ).jobs;
  expect([reason.kind, fix.verified, fix.next.kind]).toEqual(["am-limit", false, "cluster-full"]);
  expect(fix.advice).toContain("add a node");
});
