import { LIMITS } from "../base/limits.js";
import { RegexError, translateJavaRegex, type TranslatedRegex } from "./java-regex.js";
import { describeCharacter, type LabelProblem } from "./label-name.js";

/** The identifier of a labels line. `never` is a glob that holds a character which no host name has. */
export type HostPattern =
  | { readonly kind: "glob"; readonly glob: string }
  | ({ readonly kind: "regex" } & TranslatedRegex)
  | { readonly kind: "never" };

interface PatternProblem extends LabelProblem {
  readonly rule: "invalid-host-pattern" | "regex-without-slashes";
  readonly offset: number;
  readonly length: number;
}

/** Without a `pattern`, the line is skipped. */
export function parseHostPattern(identifier: string): { pattern?: HostPattern; problem?: PatternProblem } {
  const invalid = (offset: number, message: string, help: string): PatternProblem => {
    return { rule: "invalid-host-pattern", offset, length: 1, message, help };
  };
  if (identifier.length > LIMITS.hostPatternLength) {
    const message = `the host pattern is longer than ${LIMITS.hostPatternLength} characters`;
    return { problem: invalid(0, message, "split it over several lines") };
  }
  if (identifier.startsWith("/")) {
    if (identifier.length < 3 || !identifier.endsWith("/")) {
      const help = "put a pattern with no spaces between two slashes, then a space: /node[0-9]+/ big";
      const fault = identifier === "//" ? "is empty" : 'does not end with "/"';
      return { problem: invalid(0, `the regular expression ${fault}`, help) };
    }
    try {
      return { pattern: { kind: "regex", ...translateJavaRegex(identifier.slice(1, -1)) } };
    } catch (error) {
      if (!(error instanceof RegexError)) throw error;
      return { problem: invalid(error.offset + 1, error.message, error.help) };
    }
  }
  const stray = /^[\w.:%*?-]+$/.test(identifier) ? null : firstStray(identifier);
  if (!stray) return { pattern: { kind: "glob", glob: identifier } };
  if (/[[\]()|+^$\\{}]/.test(identifier)) {
    return { pattern: { kind: "never" }, problem: regexWithoutSlashes(identifier) };
  }
  const message = `no host name holds ${describeCharacter(stray[0])}, so the line matches nothing`;
  const help = "write one host pattern, with * and ? as its only wildcards, then a space, then the labels";
  return { pattern: { kind: "never" }, problem: invalid(stray.index, message, help) };
}

/** Built on demand, because Unicode properties take a noticeable part of the time to lint a file. */
function firstStray(identifier: string): RegExpExecArray | null {
  return new RegExp(String.raw`[^\p{L}\p{N}_.:%*?-]`, "u").exec(identifier);
}

function regexWithoutSlashes(identifier: string): PatternProblem {
  const isRange = /\[\d{2,}-\d+\]|\[\d+-\d{2,}\]|\{\w+(?:\.\.\w+|,[a-z]\w*)/i.test(identifier);
  const regex = identifier.replace(/\/$/, "").replace(/(?<![.\])]|\\[dwsDWS])\*/g, ".*");
  return {
    rule: "regex-without-slashes",
    offset: 0,
    length: identifier.length,
    message: `"${identifier}" is read as a glob, whose only wildcards are * and ?, so it matches no host`,
    help: `${
      isRange ? "a labels file has no ranges: use a regular expression between slashes" : `write /${regex}/`
    } (MapR's YARN-era code lets such syntax through in a glob; its manuals do not)`,
  };
}
