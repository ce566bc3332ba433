import type { JobsIgnoredLabel } from "../analysis/simulate.js";
import { describeOrigin } from "../base/setting.js";
import { listSome } from "../base/text.js";
import { formatExpression } from "../labels/expression.js";
import type { Cluster } from "../model/cluster.js";
import type { IgnoredLabel } from "../model/labelling.js";

/** What an answer about this cluster assumes or leaves out, a sentence each. */
export function caveatsOf({ assumptions, unmodelled }: Pick<Cluster, "assumptions" | "unmodelled">): string[] {
  return [
    ...assumptions.map((sentence) => `assumed: ${sentence}`),
    ...unmodelled.map(
      (setting) => `not modelled: ${describeOrigin(setting)}${setting.instead ? `; ${setting.instead}` : ""}`,
    ),
  ];
}

export function describeIgnoredLabel({ owner, label, unknown }: IgnoredLabel): string {
  const subject = `the ${owner}'s label ${formatExpression(label.value)} is ignored`;
  if (unknown.length === 0) return `${subject}, because no MapR labels file is configured`;
  const other = owner === "job" ? "queue" : "job";
  const reach = ` MapR's code appears to drop the ${other}'s label with it, so the job may reach any labelled node.`;
  const names = listSome(unknown.map((name) => `"${name}"`));
  return `${subject}, because the labels file never mentions ${names}. Only the ResourceManager's log would say so.${reach}`;
}

/** Each warning once, after the names of the jobs that it concerns. */
export function ignoredLabelWarnings(labels: readonly JobsIgnoredLabel[]): string[] {
  const namesByWarning = new Map<string, string[]>();
  for (const label of labels) {
    const warning = describeIgnoredLabel(label);
    const names = namesByWarning.get(warning) ?? [];
    namesByWarning.set(warning, names);
    names.push(label.job);
  }
  return [...namesByWarning].map(([warning, names]) => `${listSome(names)}: ${warning}`);
}

/** The same caveats, as fields of a JSON result, with what was assumed about the workload. */
export function caveatFields(
  { assumptions, unmodelled }: Pick<Cluster, "assumptions" | "unmodelled">,
  alsoAssumed: readonly string[] = [],
): object {
  const notModelled = unmodelled.map(({ property, span, instead }) => ({
    property,
    file: span?.file,
    line: span?.line,
    instead,
  }));
  return { assumptions: [...assumptions, ...alsoAssumed], notModelled };
}
