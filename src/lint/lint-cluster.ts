import type { Finding } from "../base/finding.js";
import type { Source } from "../base/source.js";
import { readChecks } from "../config/checks/read-checks.js";
import type { LoadedCluster } from "../config/load-cluster.js";
import { readWorkload } from "../config/workload/read-workload.js";
import { allQueues } from "../model/queue.js";
import { RULES } from "./all-rules.js";
import { kindOf } from "./file-kind.js";
import { inOrder, type LintResult } from "./result.js";
import type { LintContext } from "./rule.js";
import { unusedFiles } from "./rules/unused-file.js";

/** What the readers reported, and what every rule finds. `others` are the files of the directory that were not read. */
export function lintCluster(loaded: LoadedCluster, others: readonly Source[] = []): LintResult {
  const { assumptions, unmodelled, scheduling } = loaded.cluster;
  const findings: Finding[] = [...loaded.findings];
  // A broken file may be the one that would have named them.
  if (!findings.some(({ fatal }) => fatal)) findings.push(...unusedFiles(others, loaded.cluster.engine));
  // What a workload's reader finds in a site file stops that job, not the cluster.
  const jobs = others
    .filter((source) => kindOf(source) === "workload")
    .flatMap((source) => readWorkload(source, loaded, (finding) => findings.push({ ...finding, fatal: false })).jobs);
  const isWhole = !loaded.findings.some(({ fatal }) => fatal);
  for (const source of others.filter((other) => kindOf(other) === "checks")) {
    readChecks(source, loaded.cluster, (finding) => {
      if (isWhole || finding.rule !== "unknown-name-in-check") findings.push({ ...finding, fatal: false });
    });
  }
  const context: LintContext = { ...loaded, queues: allQueues<unknown>(scheduling.root), jobs };
  for (const rule of RULES) {
    for (const problem of rule.check?.(context) ?? []) {
      findings.push({ rule: rule.id, severity: rule.severity, ...problem });
    }
  }
  return {
    loads: !findings.some((finding) => stopsHadoop(finding, loaded)),
    findings: inOrder(findings),
    sources: new Map([...loaded.sources, ...others.map((source) => [source.file, source] as const)]),
    assumptions,
    unmodelled,
  };
}

/** Hadoop never sees our own files, so a fault in one is an error that leaves `loads` true. */
export function stopsHadoop({ fatal, span }: Finding, { sources }: Pick<LoadedCluster, "sources">): boolean {
  if (!fatal) return false;
  if (span.file.endsWith(".xml")) return true;
  const source = sources.get(span.file);
  const kind = source && kindOf(source);
  return source !== undefined && kind !== "cluster" && kind !== "workers" && kind !== "workload";
}
