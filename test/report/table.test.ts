import { expect, test } from "vitest";
import { styleFor } from "../../src/report/style.js";
import { renderTable } from "../../src/report/table.js";

test("a long table is laid out as a short one is", () => {
  const rows = [
    ["node1", "7", "big"],
    ["node1000", "1234", ""],
  ];
  const render = (body: string[][]) => renderTable(styleFor(false), ["HOST", "N", "LABELS"], body, ["left", "right"]);
  expect(render(Array(500).fill(rows).flat()).split("\n").slice(0, 3)).toEqual(render(rows).split("\n"));
});
