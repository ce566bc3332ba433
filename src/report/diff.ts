import { structuredPatch } from "diff";
import { printable } from "../base/text.js";
import type { EditedFiles } from "../config/edit/apply-edits.js";
import type { Style } from "./style.js";

/** A unified diff that `patch -p0` applies. */
export function unifiedDiff(changes: EditedFiles["changes"]): string {
  const lines = changes.flatMap(({ path, before, after }) => [
    `--- ${before === undefined ? "/dev/null" : path}`,
    `+++ ${path}`,
    ...structuredPatch(path, path, before ?? "", after, "", "", { context: 1 }).hunks.flatMap((hunk) => [
      `@@ -${hunk.oldLines === 0 ? hunk.oldStart - 1 : hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]),
  ]);
  return lines.map((line) => `${line}\n`).join("");
}

export function renderDiff(style: Style, diff: string): string {
  return diff
    .trimEnd()
    .split(/\r?\n/)
    .map(printable)
    .map((line) => (/^(---|\+\+\+|@@) /.test(line) ? style.dim(line) : line.startsWith("+") ? style.green(line) : line.startsWith("-") ? style.red(line) : line))
    .join("\n");
}
