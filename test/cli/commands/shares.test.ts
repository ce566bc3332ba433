import { expect, test } from "vitest";
import { workspace } from "../../support/cli.js";

test.each([
  ["labels", true],
  ["label-shares", false],
  ["partitions", false],
])("in %s, whether a note says that labels do not lower the figures: %s", async (fixture, isNoted) => {
  const { stderr, code } = await workspace({ fixture }).lbs("shares");
  expect([code, stderr.includes("cut from the whole cluster")]).toEqual([0, isNoted]);
});

test("a note explains shares without cores", async () => {
  expect((await workspace({ fixture: "labels" }).lbs("shares")).stderr).toContain("0 vcores is no limit");
});
