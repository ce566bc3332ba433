import type { Finding, Severity } from "../base/finding.js";
import { formatSpan, type Source, type Span } from "../base/source.js";
import { printable, wrap } from "../base/text.js";
import type { Style } from "./style.js";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const satisfies Record<Severity, string>;
const EXCERPT_WIDTH = 70;

/** The place, the message and its rule, the line with the fault underlined, and the remedy. */
export function renderFinding(style: Style, finding: Finding, source: Source | undefined): string {
  const { severity, span, rule } = finding;
  const colour = style[COLOURS[severity]];
  return [
    `${style.bold(printable(formatSpan(span)))}: ${colour(severity)} ${style.dim(`[${rule}]`)}`,
    wrap(`  ${finding.message}`),
    ...(source ? excerpt(source, span, colour) : []),
    wrap(`  help: ${finding.help}`, "        "),
  ].join("\n");
}

function excerpt(source: Source, { line, column, length }: Span, colour: Style): string[] {
  const text = source.lineText(line);
  if (text.trim() === "" && !text.includes("\t")) return [];
  const from = column + Math.min(length, 30) > EXCERPT_WIDTH ? column - 21 : 0;
  const shown = (start: number, end: number): string => printable(text.slice(start, end)).replaceAll("\t", "→");
  const before = (from > 0 ? "…" : "") + shown(from, column - 1);
  const rest = shown(column - 1, from + EXCERPT_WIDTH) + (text.length > from + EXCERPT_WIDTH ? "…" : "");
  const gutter = String(line).padStart(4);
  const underline = "^".repeat(Math.max(1, Math.min(length, rest.length)));
  return [
    `${gutter} | ${before}${rest}`,
    `${" ".repeat(gutter.length)} | ${" ".repeat(before.length)}${colour(underline)}`,
  ];
}
