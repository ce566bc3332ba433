export const LONGEST_LINE = 10_000;
const FIELD_COUNT = 6;
export const NUMBER = /^\d+(\.\d+)?(e\+?\d+)?$/i;

/** SWIM writes tabs; a spreadsheet or an editor may have made them something else. */
export function cellsOf(line: string): string[] {
  const separator = ["\t", ";", "|", ","].find((each) => line.includes(each)) ?? / +/;
  const cells = line
    .trim()
    .split(separator)
    .map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
  while (cells.at(-1) === "") cells.pop();
  return cells.length > FIELD_COUNT ? cells.filter(Boolean) : cells;
}

/** Generous, so that a damaged first line is reported as one. */
export function resemblesSwim(line: string): boolean {
  const cells = cellsOf(line.slice(0, LONGEST_LINE));
  return !/^\s*(#|- )|: |[[{]/.test(line) && cells.length >= 5 && cells.filter((cell) => NUMBER.test(cell)).length >= 3;
}
