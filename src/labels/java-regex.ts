import { LIMITS } from "../base/limits.js";
import {
  characterRange,
  type CharacterSet,
  EVERY_CHARACTER,
  formatCode,
  formatSet,
  ignoringCase,
} from "./character-set.js";
import { RegexError, RegexScanner } from "./regex-scanner.js";

export { RegexError };

export interface TranslatedRegex {
  /** Unanchored, in syntax that JavaScript and, if `needsLinearEngine`, RE2 read alike. */
  readonly source: string;
  /** Text that every match contains. */
  readonly literals: readonly string[];
  /** A backtracking engine could take too long over it. */
  readonly needsLinearEngine: boolean;
}

interface Piece {
  readonly source: string;
  /** A bound on the paths that a backtracking engine tries through it, on one host name. */
  readonly paths: number;
  /** How many copies of its innermost part RE2 makes, for counted repeats. */
  readonly copies: number;
  /** Set when it is known text. */
  readonly literal?: string;
  readonly isOneCharacter?: boolean;
}

/** Most of a pattern is text that stands for itself, and is taken in one step; a repeat claims its last character. */
const PLAIN_RUN = /[\w-]+(?![*+?{])/y;
const LONGEST_HOST = 255;
const MOST_REPEATS = 1000;
/** Two open-ended repeats and a few alternatives; with lookaround, which RE2 lacks, one repeat more. */
const QUICK_PATHS = 16 * (LONGEST_HOST + 1) ** 2;
const TOLERABLE_PATHS = 4 * (LONGEST_HOST + 1) ** 3;

/** Throws a `RegexError` for what Java refuses, and for what cannot be matched here exactly and in bounded time. */
export function translateJavaRegex(pattern: string): TranslatedRegex {
  return new Translator(pattern).translate();
}

class Translator {
  private readonly scanner: RegexScanner;
  private ignoreCase = false;
  private depth = 0;
  private lookaroundAt: number | undefined;

  constructor(pattern: string) {
    this.scanner = new RegexScanner(pattern);
  }

  translate(): TranslatedRegex {
    const branches = this.branches();
    if (!this.scanner.atEnd) throw this.scanner.invalid('this ")" closes nothing', 'remove it, or write "\\)"');
    const { source, paths } = either(branches);
    if (this.lookaroundAt !== undefined && paths > TOLERABLE_PATHS) {
      const construct = "lookaround or a possessive repeat among this many other repeats";
      throw this.scanner.unsupported(construct, this.lookaroundAt);
    }
    const fixed = branches.length === 1 ? branches[0]!.map((piece) => piece.literal ?? "\n").join("") : "";
    const literals = fixed.split("\n").filter(Boolean);
    return { source, literals, needsLinearEngine: this.lookaroundAt === undefined && paths > QUICK_PATHS };
  }

  private branches(): Piece[][] {
    const { scanner } = this;
    const branches: Piece[][] = [[]];
    while (!scanner.atEnd && !scanner.sees(")")) {
      const word = this.ignoreCase ? undefined : scanner.match(PLAIN_RUN)?.[0];
      if (word) branches.at(-1)!.push({ source: word, paths: 1, copies: 1, literal: word });
      else if (scanner.take("|")) branches.push([]);
      else if (!this.takeFlags()) branches.at(-1)!.push(this.repeated(this.atom()));
    }
    return branches;
  }

  /** `(?i)`, which lasts to the end of the enclosing group. */
  private takeFlags(): boolean {
    const flags = this.scanner.match(/\(\?([a-zA-Z]*)(?:-([a-zA-Z]*))?\)/y);
    if (flags) this.setFlags(flags);
    return flags !== undefined;
  }

  private setFlags({ 1: on = "", 2: off = "", index }: RegExpExecArray): void {
    // The others concern line ends and non-ASCII text, which no host name has.
    const flag = /[^idmsuU]/.exec(on + off)?.[0];
    if (flag === "x") throw this.scanner.unsupported("the comments flag (?x)", index);
    if (flag) throw this.scanner.invalid(`"${flag}" is not a flag`, "(?i) ignores case", index);
    this.ignoreCase = (this.ignoreCase || on.includes("i")) && !off.includes("i");
  }

  private atom(): Piece {
    const { scanner } = this;
    if (scanner.sees("(")) return this.group();
    if (scanner.sees("[")) return oneOf(scanner.characterClass(this.ignoreCase));
    if (scanner.take(".")) return oneOf(EVERY_CHARACTER);
    const anchor = scanner.match(/[$^]|\\[AGZzbB](?!\{g)/y)?.[0];
    if (anchor) {
      const source = /[AG^]/.test(anchor) ? "^" : /[Zz$]/.test(anchor) ? "$" : anchor;
      return { source: `(?:${source})`, paths: 1, copies: 1 };
    }
    if (scanner.sees("{")) throw scanner.unsupported('a "{" with nothing to repeat');
    if (/[*+?]/.test(scanner.next)) {
      const help = scanner.sees("*")
        ? 'between slashes, "any text" is ".*"'
        : `remove it, or write "\\${scanner.next}"`;
      throw scanner.invalid(`"${scanner.next}" has nothing to repeat`, help);
    }
    const item = scanner.characterOrSet(this.ignoreCase);
    if (typeof item === "bigint") return oneOf(item);
    const literal = String.fromCharCode(item);
    if (this.ignoreCase && /[a-z]/i.test(literal)) return oneOf(ignoringCase(characterRange(item)));
    return {
      source: /\w/.test(literal) ? literal : formatCode(item),
      paths: 1,
      copies: 1,
      literal,
      isOneCharacter: true,
    };
  }

  private group(): Piece {
    const { scanner, ignoreCase } = this;
    const start = scanner.offset;
    if (++this.depth > LIMITS.parentheses) throw scanner.unsupported(`nesting beyond ${LIMITS.parentheses} groups`);
    if (scanner.sees("(?>")) throw scanner.unsupported("an atomic group (?>…)");
    const lookaround = scanner.match(/\(\?<?[=!]/y)?.[0];
    const flags = lookaround ? undefined : scanner.match(/\(\?([a-zA-Z]*)(?:-([a-zA-Z]*))?:/y);
    if (lookaround) this.lookaroundAt ??= start;
    else if (flags) this.setFlags(flags);
    else if (!scanner.match(/\(\?<[a-zA-Z][a-zA-Z\d]*>|\((?!\?)/y)) {
      throw scanner.invalid("Java has no such kind of group", "write (…), (?:…) or (?<name>…)");
    }
    const { source, paths, copies } = either(this.branches());
    if (!scanner.take(")")) throw scanner.invalid('this "(" is never closed', 'add a ")"', start);
    this.depth--;
    this.ignoreCase = ignoreCase;
    return { source: lookaround ? `(?:${lookaround}${source}))` : `(?:${source})`, paths, copies };
  }

  private repeated(piece: Piece): Piece {
    const { scanner } = this;
    const repeat = scanner.match(/(?:([*+?])|\{(\d+)(,?)(\d*)\})([?+]?)/y);
    if (!repeat) {
      if (scanner.sees("{"))
        throw scanner.invalid('"{" starts no count', "write {2}, {2,} or {2,5}; a choice is (a|b)");
      return piece;
    }
    const { 1: sign, 2: low, 3: comma, 4: high, 5: mode, index } = repeat;
    const least = sign ? Number(sign === "+") : Number(low);
    const most = sign === "?" ? 1 : sign || (comma && !high) ? Infinity : Number(high || low);
    if (most < least) throw scanner.invalid("the count runs backwards", "put the smaller number first", index);
    const copies = piece.copies * Math.max(1, most === Infinity ? least : most);
    if (copies > MOST_REPEATS) throw scanner.unsupported(`a count beyond ${MOST_REPEATS}`, index);
    if (scanner.sees("{")) throw scanner.unsupported("a count straight after another repeat");
    const source = `${piece.source}{${least},${most === Infinity ? "" : most}}`;
    const rounds = Math.max(least, Math.min(most, LONGEST_HOST));
    const paths = (rounds - least + 1) * piece.paths ** rounds;
    // A reluctant repeat accepts the same whole names as a greedy one; a possessive one accepts fewer.
    if (mode !== "+") return { source, paths, copies };
    if (!piece.isOneCharacter) throw scanner.unsupported("a possessive repeat of a group", index);
    this.lookaroundAt ??= index;
    const untilNoMore = `${source}(?!${piece.source})`;
    return {
      source: most === Infinity ? untilNoMore : `(?:${piece.source}{${most}}|${untilNoMore})`,
      paths: 2,
      copies,
    };
  }
}

function oneOf(set: CharacterSet): Piece {
  return { source: set === EVERY_CHARACTER ? "." : formatSet(set), paths: 1, copies: 1, isOneCharacter: true };
}

function either(branches: readonly Piece[][]): Piece {
  const whole = { source: "", paths: 0, copies: 1 };
  for (const pieces of branches) {
    if (pieces !== branches[0]) whole.source += "|";
    let paths = 1;
    for (const piece of pieces) {
      whole.source += piece.source;
      whole.copies = Math.max(whole.copies, piece.copies);
      paths *= piece.paths;
    }
    whole.paths += paths;
  }
  return whole;
}
