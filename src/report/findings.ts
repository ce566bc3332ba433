import type { Finding, Severity } from "../base/finding.js";
import { formatSpan, type Source, type Span } from "../base/source.js";
import { printable, printableLine } from "../base/text.js";
import { TERMINAL_WIDTH, widthOf, wrap } from "../base/wrap.js";
import type { Style } from "./style.js";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const satisfies Record<Severity, string>;
/** Of a line that is too long to show, this many columns are kept before the fault. */
const LEAD_WIDTH = 20;
const MOST_NEEDED_OF_FAULT = 30;

/** The place, the message and its rule, the line with the fault underlined, and the remedy. */
export function renderFinding(style: Style, finding: Finding, source: Source | undefined): string {
  const { severity, span, rule } = finding;
  const colour = style[COLOURS[severity]];
  const place = printableLine(formatSpan(span));
  return [
    `${style.bold(place)}: ${colour(severity)} ${style.dim(`[${rule}]`)}`,
    wrap(`  ${finding.message}`),
    ...(source ? excerpt(source, span, colour) : []),
    wrap(`  help: ${finding.help}`, "        "),
  ].join("\n");
}

function excerpt(source: Source, { line, column, length }: Span, colour: Style): string[] {
  const text = source.lineText(line);
  if (text.trim() === "" && !text.includes("\t")) return [];
  const gutter = String(line).padStart(4);
  const room = TERMINAL_WIDTH - `${gutter} | ……`.length - 1;
  const lead = glyphsOf(text.slice(Math.max(0, column - 1 - TERMINAL_WIDTH), column - 1));
  const isCut = widthOf(lead.join("")) + Math.min(length, MOST_NEEDED_OF_FAULT) >= room;
  const before = (isCut ? ["…", ...firstWithin(lead.reverse(), LEAD_WIDTH).reverse()] : lead).join("");
  const all = glyphsOf(text.slice(column - 1, column - 1 + 2 * TERMINAL_WIDTH));
  const shown = firstWithin(all, room + Number(isCut) - widthOf(before));
  const rest = shown.join("") + (shown.length < all.length ? "…" : "");
  const fault = glyphsOf(text.slice(column - 1, column - 1 + Math.min(length, TERMINAL_WIDTH))).join("");
  const underline = "^".repeat(Math.max(1, Math.min(widthOf(fault), widthOf(rest))));
  return [
    `${gutter} | ${before}${rest}`,
    `${" ".repeat(gutter.length)} | ${" ".repeat(widthOf(before))}${colour(underline)}`,
  ];
}

/** Each character as it is shown. */
function glyphsOf(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split("");
  return [...text].map((character) => (character === "\t" ? "→" : printable(character)));
}

function firstWithin(glyphs: readonly string[], width: number): string[] {
  let used = 0;
  const end = glyphs.findIndex((glyph) => (used += widthOf(glyph)) > width);
  return glyphs.slice(0, end < 0 ? undefined : end);
}
