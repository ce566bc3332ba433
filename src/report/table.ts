import Table from "cli-table3";
import { maxOf } from "../base/collections.js";
import { printableLine } from "../base/text.js";
import type { Style } from "./style.js";

const BORDERS = ["top", "bottom", "left", "right", "mid"].flatMap((side) => [
  side,
  `${side}-mid`,
  `${side}-left`,
  `${side}-right`,
]);

/** The time that cli-table3 takes grows with the square of the rows. */
const MOST_LAID_OUT_ROWS = 100;

export type Alignment = "left" | "right";

/** Columns without borders, so that the output suits `grep` and `awk`. */
export function renderTable(
  style: Style,
  head: readonly string[],
  rows: readonly (readonly string[])[],
  alignments: readonly Alignment[] = [],
): string {
  if (rows.length > MOST_LAID_OUT_ROWS) return padColumns(style, head, rows, alignments);
  const table = new Table({
    chars: { ...Object.fromEntries(BORDERS.map((name) => [name, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: [...alignments],
  });
  table.push(head.map((title) => style.bold(title)));
  for (const row of rows) table.push(row.map(printableLine));
  return table.toString().replace(/ +$/gm, "");
}

/** The same layout, except that a wide character counts as one column. */
function padColumns(
  style: Style,
  head: readonly string[],
  rows: readonly (readonly string[])[],
  alignments: readonly Alignment[],
): string {
  const cells = [head, ...rows.map((row) => row.map(printableLine))];
  const widths = head.map((_, column) => maxOf(cells, (row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    alignments[column] === "right" ? cell.padStart(widths[column]!) : cell.padEnd(widths[column] ?? 0);
  const [titles, ...lines] = cells.map((row) => row.map(pad).join("  ").trimEnd());
  return [style.bold(titles), ...lines].join("\n");
}
