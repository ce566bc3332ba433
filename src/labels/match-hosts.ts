import picomatch from "picomatch";
import { RE2JS } from "re2js";
import { unique } from "../base/collections.js";
import type { HostPattern } from "./host-pattern.js";
import type { LabelsFile, LabelsLine } from "./labels-file.js";
import { NameIndex } from "./name-index.js";

interface Host {
  readonly host: string;
  readonly ip?: string;
}

export type LabelMatching = "last" | "union";

const NO_LABELS: readonly string[] = [];

/** The labels of each host, in the order of `hosts`. Hosts labelled by the same lines share one array. */
export function labelHosts(file: LabelsFile, hosts: readonly Host[], matching: LabelMatching): (readonly string[])[] {
  const unions = new Map<string, readonly string[]>();
  return matchHosts(file.lines, hosts, matching).map((lines) => {
    if (matching === "last" || lines.length < 2) return labelsFrom(lines, "last");
    const key = lines.map((line) => line.span.line).join();
    if (!unions.has(key)) unions.set(key, labelsFrom(lines, "union"));
    return unions.get(key)!;
  });
}

/** The labels of a host that these lines match. */
export function labelsFrom(lines: readonly LabelsLine[], matching: LabelMatching): readonly string[] {
  return matching === "last" ? (lines.at(-1)?.labels ?? NO_LABELS) : unique(lines.flatMap((line) => line.labels));
}

/** For each host, the lines that match its whole name or its address, in the order of the file; or only the last. */
export function matchHosts(
  lines: readonly LabelsLine[],
  hosts: readonly Host[],
  matching: LabelMatching = "union",
): LabelsLine[][] {
  const matches = hosts.map((): LabelsLine[] => []);
  if (lines.length === 0) return matches;
  const index = new NameIndex(hosts.map(({ host, ip }) => (ip === undefined ? host : `${host} ${ip}`)));
  const tails = new Map<string, NameTest>();
  for (const line of matching === "last" ? lines.toReversed() : lines) {
    let test: NameTest | undefined;
    for (const position of index.candidates(literalsOf(line.pattern))) {
      if (matching === "last" && matches[position]!.length > 0) continue;
      const { host, ip } = hosts[position]!;
      test ??= compilePattern(line.pattern, tails);
      if (test(host) || (ip !== undefined && test(ip))) matches[position]!.push(line);
    }
  }
  return matches;
}

type NameTest = (name: string) => boolean;

function literalsOf(pattern: HostPattern): readonly string[] {
  return pattern.kind === "glob" ? pattern.glob.split(/[*?.]/) : pattern.kind === "regex" ? pattern.literals : [];
}

function compilePattern(pattern: HostPattern, tails: Map<string, NameTest>): NameTest {
  switch (pattern.kind) {
    case "never":
      return () => false;
    case "glob":
      // MapR turns a glob into a regular expression without escaping its dots.
      return compileGlob(pattern.glob.replaceAll(".", "?"), tails);
    case "regex":
      return pattern.needsLinearEngine ? linearTest(pattern.source) : nativeTest(new RegExp(`^(?:${pattern.source})$`));
  }
}

/**
 * A glob as a shell would read it, where a dot is only a dot. Compiling is the costly step, and the globs of a file
 * mostly differ before their first wildcard or dot, so `tails` keeps what follows.
 */
export function compileGlob(glob: string, tails = new Map<string, NameTest>()): NameTest {
  // The tail keeps one more character, because picomatch matches no empty name.
  const head = glob.slice(0, Math.max(0, glob.search(/[*?.]|$/) - 1));
  const tail = glob.slice(head.length);
  const test = tails.get(tail) ?? compileWholeGlob(tail);
  tails.set(tail, test);
  return (name) => name.startsWith(head) && test(name.slice(head.length));
}

function compileWholeGlob(glob: string): NameTest {
  const parts = glob.split(/\*+/);
  // Each star multiplies the work of the backtracking expression that picomatch builds.
  if (parts.length > 3) return linearTest(globToRegex(glob));
  const options = { dot: true, nonegate: true, nobrace: true, noextglob: true, fastpaths: false, windows: false };
  return nativeTest(picomatch.makeRe(parts.join("*"), options));
}

/** With real dots. */
export function globToRegex(glob: string): string {
  return glob.replaceAll(".", "\\.").replace(/\*+/g, ".*").replaceAll("?", ".");
}

function nativeTest(regex: RegExp): NameTest {
  return (name) => regex.test(name);
}

function linearTest(source: string): NameTest {
  const regex = RE2JS.compile(source);
  return (name) => regex.testExact(name);
}
