import Table from "cli-table3";
import { printable } from "../base/text.js";
import type { Style } from "./style.js";

const BORDERS = ["top", "bottom", "left", "right", "mid"].flatMap((side) => [
  side,
  `${side}-mid`,
  `${side}-left`,
  `${side}-right`,
]);

export type Alignment = "left" | "right";

/** Columns without borders, so that the output suits `grep` and `awk`. */
export function renderTable(
  style: Style,
  head: readonly string[],
  rows: readonly (readonly string[])[],
  alignments: readonly Alignment[] = [],
): string {
  const table = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: [...alignments],
  });
  table.push(head.map((title) => style.bold(title)));
  for (const row of rows) table.push(row.map(printable));
  return table.toString().replace(/ +$/gm, "");
}
