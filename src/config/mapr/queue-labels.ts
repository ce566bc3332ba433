import type { Report, TextEdit } from "../../base/finding.js";
import { didYouMean } from "../../base/nearest.js";
import { defaultSetting, inherited, type Setting, withValue } from "../../base/setting.js";
import type { Span } from "../../base/source.js";
import type { Expression } from "../../labels/expression.js";
import { CURLY_QUOTE } from "../../labels/label-name.js";
import { parseExpression } from "../../labels/parse-expression.js";
import { LABEL_POLICIES, type LabelPolicy, parseLabelPolicy } from "../../labels/policy.js";
import type { QueueLabels } from "../../model/queue.js";

interface DeclaredQueueLabels {
  readonly label: Setting<string> | undefined;
  readonly policy: Setting<string> | undefined;
  /** What would set the policy, to name when it is at its default. */
  readonly policyProperty: string;
}

/** A queue's label and policy. Each is inherited from the parent on its own. */
export function readQueueLabels(
  declared: DeclaredQueueLabels,
  parent: (QueueLabels & { readonly path: string }) | undefined,
  report: Report,
): QueueLabels {
  const parentPolicy = parent?.labelPolicy.span && inherited(parent.labelPolicy, parent.path);
  return {
    label: readExpression(declared.label, report) ?? (parent?.label && inherited(parent.label, parent.path)),
    labelPolicy: readPolicy(declared.policy, report) ?? parentPolicy ?? defaultSetting(declared.policyProperty, "AND"),
  };
}

/** MapR drops a malformed expression and starts all the same, so the finding is an error but not fatal. */
export function readExpression(text: Setting<string> | undefined, report: Report): Setting<Expression> | undefined {
  if (!text?.span || text.value.trim() === "") return undefined;
  const parsed = parseExpression(text.value);
  if (parsed.ok) return withValue(text, parsed.expression);
  const { message, help, offset } = parsed;
  const value = text.value.trim();
  const spanAt = (index: number): Span | undefined => spanInValue(text.span!, value, index);
  const span = spanAt(offset - (text.value.length - text.value.trimStart().length)) ?? text.span;
  if (!CURLY_QUOTE.test(value)) {
    report({ rule: "malformed-expression", severity: "error", span, message, help });
    return undefined;
  }
  const edits = [...value.matchAll(new RegExp(CURLY_QUOTE, "g"))].map(({ index }) => ({
    span: spanAt(index),
    text: "'",
  }));
  // In YAML a straight quote would itself need quoting.
  const isSafe = !/\.ya?ml$/.test(span.file) && parseExpression(value.replace(new RegExp(CURLY_QUOTE, "g"), "'")).ok;
  const fix = isSafe && edits.every((edit): edit is TextEdit => edit.span !== undefined) ? edits : undefined;
  report({ rule: "curly-quotes", severity: "error", span, message, help, fix });
  return undefined;
}

/** One character of a value, if the value stands in its file as it is, or with just each `&` escaped. */
function spanInValue(whole: Span, value: string, index: number): Span | undefined {
  for (const ampersand of ["&", "&amp;"]) {
    const writtenLength = (text: string): number => text.replaceAll("&", ampersand).length;
    if (writtenLength(value) !== whole.length) continue;
    return { ...whole, column: whole.column + writtenLength(value.slice(0, index)), length: 1 };
  }
  return undefined;
}

function readPolicy(text: Setting<string> | undefined, report: Report): Setting<LabelPolicy> | undefined {
  if (!text?.span) return undefined;
  const policy = parseLabelPolicy(text.value);
  if (policy) return withValue(text, policy);
  const choices = [...LABEL_POLICIES, "PREFER_APP"];
  const help = didYouMean(text.value, choices, `write one of ${choices.join(", ")}`);
  report({
    rule: "unknown-label-policy",
    severity: "error",
    span: text.span,
    message: `"${text.value}" is not a label policy`,
    help,
  });
  return undefined;
}
