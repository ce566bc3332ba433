import { expect, test } from "vitest";
import { lineage, type Queue } from "../../src/model/queue.js";

test("finding each of many siblings does not search them all again", () => {
  let looks = 0;
  const paths = Array.from({ length: 500 }, (_, index) => `root.q${index}`);
  const children = paths.map((path) => Object.defineProperty({ children: [] }, "path", { get: () => (looks++, path) }));
  const root = { path: "root", children } as unknown as Queue;
  for (const [index, path] of paths.entries()) expect(lineage(root, `${path}.made`)[1] === children[index]).toBe(true);
  expect(looks).toBeLessThan(3 * paths.length);
});
