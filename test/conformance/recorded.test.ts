import { expect, test } from "vitest";
import { agreement, compareAnswers } from "./agreement.js";
import { ourAnswer } from "./answer.js";
import { readRecordings } from "./recording.js";
import { allSuites } from "./suite.js";

const recordings = readRecordings();

test("every suite has recorded answers", async () => {
  expect(recordings.map(({ suite }) => suite).sort()).toEqual((await allSuites()).map(({ name }) => name).sort());
});

test.each(recordings)("$suite agrees with Hadoop's recorded answers", ({ cases, timeTarget }) => {
  const comparisons = cases.flatMap(({ seed, scenario, hadoop }) =>
    compareAnswers(ourAnswer(scenario), hadoop).map((comparison) => ({ seed, ...comparison })),
  );
  expect(comparisons.length).toBeGreaterThan(0);
  expect(comparisons.filter(({ aspect, agrees }) => aspect !== "time" && !agrees)).toEqual([]);
  expect(agreement(comparisons, "time").fraction).toBeGreaterThanOrEqual(timeTarget);
});
