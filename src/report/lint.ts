import type { Finding } from "../base/finding.js";
import { listSome, printable } from "../base/text.js";
import { plural } from "../base/units.js";
import { inOrder, type LintResult } from "../lint/result.js";
import { caveatsOf } from "./caveats.js";
import { renderFinding } from "./findings.js";
import { type Style, wrap } from "./style.js";

type Checked = LintResult & { readonly path: string; readonly kind: string };

/** A file may be named both by itself and through its directory. */
function findingsOf(results: readonly Checked[]): Finding[] {
  return inOrder(results.flatMap(({ findings }) => findings));
}

export function lintJson(results: readonly Checked[]): object {
  return {
    loads: results.every(({ loads }) => loads),
    findings: findingsOf(results).map(({ rule, severity, span, message, help, fix }) => ({
      rule,
      severity,
      ...span,
      message,
      help,
      fix: fix?.map((edit) => ({ ...edit.span, text: edit.text })),
    })),
    checked: results.map((result) => ({
      path: result.path,
      kind: result.kind,
      loads: result.loads,
      caveats: caveatsOf(result),
    })),
  };
}

export function lintText(style: Style, results: readonly Checked[]): string {
  const findings = findingsOf(results);
  const sources = new Map(results.flatMap((result) => [...result.sources]));
  const blocks = findings.map((finding) => renderFinding(style, finding, sources.get(finding.span.file)));
  return [...blocks, wrap(printable(summary(findings, results)), "")].join("\n\n");
}

function summary(findings: readonly Finding[], results: readonly Checked[]): string {
  const counts = (["error", "warning", "note"] as const).flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count === 0 ? [] : [plural(count, severity)];
  });
  const directories = results.filter(({ kind }) => kind === "directory").length;
  const files = results.length - directories;
  const scope = [directories && plural(directories, "directory", "directories"), files && plural(files, "file")];
  const total = `${counts.join(", ") || "No problems"} in ${scope.filter(Boolean).join(" and ")}.`;
  const refused = results.filter(({ loads }) => !loads).map(({ path }) => path);
  if (refused.length === 0) return total;
  return `${total} Hadoop would refuse to start${results.length > 1 ? ` with ${listSome(refused)}` : ""}.`;
}
