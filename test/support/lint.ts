import { lintCluster, openIdleCluster } from "../../src/lint/lint-cluster.js";
import { decode } from "../../src/base/decode.js";
import { load } from "./load.js";

/** `severity: message; help` for each finding of the matching rules, in a directory that must load. */
export async function found(rule: string | RegExp, files: Record<string, string>) {
  const loaded = load(files);
  const others = Object.entries(files)
    .filter(([name]) => !loaded.sources.has(name))
    .map(([name, text]) => decode(name, Buffer.from(text)));
  const { findings } = lintCluster(loaded, others, { idle: await openIdleCluster(loaded) });
  const fault = findings.find(({ severity }) => severity === "error");
  if (fault) throw new Error(fault.message);
  return findings
    .filter((finding) => (typeof rule === "string" ? finding.rule === rule : rule.test(finding.rule)))
    .map(({ severity, message, help }) => `${severity}: ${message}; ${help}`);
}
