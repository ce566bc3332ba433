import { RE2JS, RE2JSException } from "re2js";
import { UsageError } from "../../base/finding.js";
import { LIMITS } from "../../base/limits.js";
import { truncate } from "../../base/text.js";

/** An escaped character, a set, or any one character. */
const TOKEN = /\\.|\[[^[\]]*\]|./gsu;

/**
 * Tests whole paths against one of Hadoop's globs. picomatch will not do: it takes parentheses for groups and `{1..3}`
 * for a range, and its stars backtrack.
 */
export function compilePathGlob(glob: string): (path: string) => boolean {
  const illegal = (why: string): UsageError => new UsageError(`Illegal file pattern: ${why}: ${truncate(glob, 200)}`);
  if (glob.length > LIMITS.hostPatternLength) throw illegal(`Longer than ${LIMITS.hostPatternLength} characters`);
  let openGroups = 0;
  const source = glob.replace(TOKEN, (token) => {
    if (token === "[") throw illegal("Unclosed character class");
    if (token === "\\") throw illegal("Missing escaped character");
    if (token === "*" || token === "?") return token === "*" ? "[^/]*" : "[^/]";
    if (token.startsWith("[")) return /^\[[!^]/.test(token) ? `[^${token.slice(2, -1).replace(/-$/, "\\-")}/]` : token;
    if (token === "{" || (token === "}" && openGroups > 0)) {
      openGroups += token === "{" ? 1 : -1;
      return token === "{" ? "(?:" : ")";
    }
    return token === "," && openGroups > 0 ? "|" : RE2JS.quote(token.replace(/^\\/, ""));
  });
  if (openGroups > 0) throw illegal("Unclosed group");
  try {
    const pattern = RE2JS.compile(source);
    return (path) => pattern.testExact(path);
  } catch (error) {
    throw error instanceof RE2JSException ? illegal("Malformed set or group") : error;
  }
}
