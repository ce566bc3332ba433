import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workspace } from "../support/cli.js";
import { fixturePath } from "../support/paths.js";

test("the default example lints clean, and its jobs run", async () => {
  const { lbs, json } = workspace();
  expect((await lbs("init")).code).toBe(0);
  expect((await json("lint")).findings).toEqual([]);
  const { jobs } = await json("simulate", "workload.yaml");
  expect(new Set(jobs.map(({ state }) => state))).toEqual(new Set(["finished"]));
});

test.each(readdirSync(fixturePath("")))("example %s loads", async (example) => {
  const { lbs, json } = workspace();
  await lbs("init", example, "copy");
  expect((await json("lint", "copy")).loads).toBe(true);
});

test("nothing is overwritten", async () => {
  const { lbs, cwd } = workspace({ files: { "yarn-site.xml": "mine" } });
  expect(await lbs("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("already has yarn-site.xml") });
  expect(readdirSync(cwd)).toEqual(["yarn-site.xml"]);
  expect(readFileSync(join(cwd, "yarn-site.xml"), "utf8")).toBe("mine");
});

test("a misspelt example or command gets a suggestion", async () => {
  const { lbs } = workspace();
  expect(await lbs("init", "lables")).toMatchObject({ code: 2, stderr: expect.stringContaining('"labels"?') });
  expect(await lbs("simulat")).toMatchObject({ code: 2, stderr: expect.stringContaining("simulate?") });
});
