import { compareText } from "./text.js";

/** Folds runs of numbered hosts into the ranges of `cluster.yaml`: `node[01-04].example.com`. */
export function foldHosts(hosts: readonly string[]): string[] {
  const runs: { before: string; first: string; last: string; after: string }[] = [];
  const parts = hosts.map((host) => {
    const [, before = host, digits = "", after = ""] = /^([^.]*?)(\d{1,9})([^.\d]*(?:\..*)?)$/.exec(host) ?? [];
    return { before, digits, after };
  });
  parts.sort(
    (a, b) => compareText(a.before, b.before) || compareText(a.after, b.after) || Number(a.digits) - Number(b.digits),
  );
  for (const { before, digits, after } of parts) {
    const run = runs.at(-1);
    const following = run?.last && String(Number(run.last) + 1).padStart(run.first.length, "0");
    if (run?.before === before && run.after === after && following === digits) run.last = digits;
    else runs.push({ before, first: digits, last: digits, after });
  }
  return runs.map(({ before, first, last, after }) => before + (first === last ? first : `[${first}-${last}]`) + after);
}
