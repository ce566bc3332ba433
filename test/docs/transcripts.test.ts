import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { packageRoot } from "../support/paths.js";
import { PAGES } from "./pages.js";
import { matches, runSteps, stepsOf, withOutputs } from "./transcript.js";

const read = (page: string) => readFileSync(join(packageRoot, page), "utf8");

// UPDATE_TRANSCRIPTS=1 writes the real output into the pages.
test.each(PAGES.filter((page) => stepsOf(read(page)).length > 0))("%s shows real output", async (page) => {
  const steps = stepsOf(read(page));
  const outputs = await runSteps(steps, scratch(), packageRoot);
  expect(outputs).toHaveLength(steps.length);
  const updated = withOutputs(read(page), outputs);
  if (process.env.UPDATE_TRANSCRIPTS) writeFileSync(join(packageRoot, page), updated);
  expect(updated).toBe(read(page));
});

test("an ellipsis stands for whole lines, and all else must match", () => {
  expect(matches("a\n...\nd\n", "a\nb\nc\nd\n")).toBe(true);
  expect(matches("...\n", "")).toBe(true);
  expect(matches("a\n...\nd\n", "a\nb\nxd\n")).toBe(false);
  expect(matches("a.c\n", "abc\n")).toBe(false);
  expect(matches("", "surprise\n")).toBe(false);
});
