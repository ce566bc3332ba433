import type { Setting } from "../../base/setting.js";
import { formatSpan } from "../../base/source.js";
import { readSiteJobLabel } from "../../config/mapr/job-label.js";
import type { Expression } from "../../labels/expression.js";
import type { LintContext } from "../rule.js";

export interface DeclaredLabel {
  readonly owner: "queue" | "job";
  /** As a sentence would name the queue or the job. */
  readonly subject: string;
  readonly label: Required<Pick<Setting<Expression>, "span" | "value">>;
}

/** Each MapR expression where it is written: an inherited one is left to its ancestor, a repeated job counts once. */
export function declaredLabels({ queues, jobs, jobSite }: LintContext): DeclaredLabel[] {
  const byPlace = new Map<string, DeclaredLabel>();
  const add = (owner: DeclaredLabel["owner"], subject: string, label: Setting<Expression> | undefined): void => {
    if (!label?.span || label.value.kind === "any") return;
    const place = formatSpan(label.span);
    if (!byPlace.has(place)) byPlace.set(place, { owner, subject, label: { span: label.span, value: label.value } });
  };
  for (const { path, label } of queues) add("queue", `queue "${path}"`, label);
  add(
    "job",
    "a job with no label of its own",
    readSiteJobLabel(jobSite, () => {}),
  );
  for (const { name, label } of jobs) add("job", `job "${name}"`, label);
  return [...byPlace.values()];
}
