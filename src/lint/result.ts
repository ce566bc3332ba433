import { distinctFindings, type Finding } from "../base/finding.js";
import type { Source } from "../base/source.js";
import { compareText } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";

/** The verdict on one directory, or on one file linted alone. */
export interface LintResult extends Pick<Cluster, "assumptions" | "unmodelled"> {
  /** False when real Hadoop would refuse to start. */
  readonly loads: boolean;
  readonly findings: readonly Finding[];
  /** How many findings comments and settings took out. */
  readonly suppressed?: number;
  /** By the path that spans carry. */
  readonly sources: ReadonlyMap<string, Source>;
}

/** In the order of files and lines, each once. */
export function inOrder(findings: readonly Finding[]): Finding[] {
  return distinctFindings(findings).sort(
    ({ span: a }, { span: b }) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column,
  );
}

/** A file may be named both by itself and through its directory. */
export function allFindings(results: readonly LintResult[]): Finding[] {
  return inOrder(results.flatMap(({ findings }) => findings));
}
