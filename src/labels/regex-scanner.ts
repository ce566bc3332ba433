import { LIMITS } from "../base/limits.js";
import {
  characterRange,
  type CharacterSet,
  complement,
  EVERY_CHARACTER,
  ignoringCase,
  NAMED_SETS,
  SHORTHAND_SETS,
} from "./character-set.js";

export class RegexError extends Error {
  override readonly name = "RegexError";
  readonly offset: number;
  readonly help: string;

  constructor(offset: number, message: string, help: string) {
    super(message);
    this.offset = offset;
    this.help = help;
  }
}

const CONTROL_ESCAPES: Readonly<Record<string, number>> = { t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 };

/** Reads the parts of a Java regular expression that stand for one character: literals, escapes and classes. */
export class RegexScanner {
  private readonly text: string;
  /** For each character of `text`, and its end, where that stood in the pattern as written, if they differ. */
  private readonly origins: number[] = [];
  offset = 0;

  constructor(pattern: string) {
    // As in Java, \Q…\E is spelt out before anything else is read.
    this.text = pattern;
    if (!pattern.includes("\\Q")) return;
    let text = "";
    for (const { 0: part, 1: quoted, index } of pattern.matchAll(/\\Q(.*?)(?:\\E|$)|\\.|./gs)) {
      text += quoted?.replace(/[ -/:-@[-`{-~]/g, "\\$&") ?? part;
      while (this.origins.length < text.length) this.origins.push(index);
    }
    this.origins.push(pattern.length);
    this.text = text;
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  get next(): string {
    return this.text.charAt(this.offset);
  }

  sees(text: string): boolean {
    return this.text.startsWith(text, this.offset);
  }

  take(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.offset += text.length;
    return seen;
  }

  match(sticky: RegExp): RegExpExecArray | undefined {
    sticky.lastIndex = this.offset;
    const match = sticky.exec(this.text);
    if (match) this.offset = sticky.lastIndex;
    return match ?? undefined;
  }

  invalid(problem: string, help: string, offset = this.offset): RegexError {
    return new RegexError(this.origins[offset] ?? offset, `invalid regular expression: ${problem}`, help);
  }

  unsupported(construct: string, offset = this.offset): RegexError {
    const message = `lbs cannot match ${construct}, so it skips this line, though MapR may not`;
    return new RegexError(
      this.origins[offset] ?? offset,
      message,
      "rewrite the pattern without it, or as several lines",
    );
  }

  /** A character code, or a set such as `\d`. */
  characterOrSet(ignoreCase: boolean): number | CharacterSet {
    const start = this.offset;
    const item = this.take("\\") ? this.escape(start, ignoreCase) : this.text.charCodeAt(this.offset++);
    if (typeof item === "number" && item > 127) throw this.unsupported("a character outside ASCII", start);
    return item;
  }

  private escape(start: number, ignoreCase: boolean): number | CharacterSet {
    const numeric = this.match(/x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|0([0-3][0-7]{2}|[0-7]{1,2})/y);
    if (numeric) return numeric[4] ? parseInt(numeric[4], 8) : parseInt((numeric[1] ?? numeric[2] ?? numeric[3])!, 16);
    const control = this.match(/c(.)/y);
    if (control) return control[1]!.charCodeAt(0) ^ 64;
    const named = this.match(/([pP])(?:\{([^}]*)\}|(\w))/y);
    if (named) {
      const set = NAMED_SETS.get((named[2] ?? named[3])!);
      if (set === undefined) throw this.unsupported(`the character property \\${named[0]}`, start);
      const folded = ignoreCase ? ignoringCase(set) : set;
      return named[1] === "P" ? complement(folded) : folded;
    }
    if (this.atEnd) throw this.invalid("it ends with a backslash", "remove the backslash", start);
    const letter = this.text.charAt(this.offset++);
    if (!/[a-zA-Z\d]/.test(letter)) return letter.charCodeAt(0);
    const shorthand = SHORTHAND_SETS.get(letter.toLowerCase());
    if (shorthand !== undefined) return letter < "a" ? complement(shorthand) : shorthand;
    if (/[1-9k]/.test(letter)) throw this.unsupported("a backreference", start);
    if (/[RXN]/.test(letter)) throw this.unsupported(`the escape \\${letter}`, start);
    const code = CONTROL_ESCAPES[letter];
    if (code === undefined) throw this.invalid(`Java has no escape \\${letter} here`, "remove the backslash", start);
    return code;
  }

  /** `[a-z]`, `[^a]`, `[a[0-9]]` and `[a-z&&[^x]]`. */
  characterClass(ignoreCase: boolean, depth = 1): CharacterSet {
    if (depth > LIMITS.parentheses) throw this.unsupported(`nesting beyond ${LIMITS.parentheses} classes`);
    const start = this.offset++;
    const negated = this.take("^");
    let intersection = EVERY_CHARACTER;
    let union: CharacterSet | undefined;
    // A "]" that comes first is a member.
    for (let first = true; first || !this.take("]"); first = false) {
      if (this.atEnd) throw this.invalid('this "[" is never closed', 'add a "]"', start);
      if (negated && this.sees("[")) {
        throw this.unsupported("a class inside a negated class, which Java 8 and 9 read differently");
      }
      if (this.take("&&")) {
        if (union === undefined || /[\]&]/.test(this.next)) throw this.unsupported('"&&" with an empty side', start);
        intersection &= union;
        union = undefined;
      } else {
        union = (union ?? 0n) | (this.sees("[") ? this.characterClass(ignoreCase, depth + 1) : this.range(ignoreCase));
      }
    }
    const set = intersection & union!;
    return negated ? complement(set) : set;
  }

  private range(ignoreCase: boolean): CharacterSet {
    const start = this.offset;
    const first = this.characterOrSet(ignoreCase);
    if (typeof first === "bigint") return first;
    const last = this.match(/-(?=[^[\]])/y) ? this.characterOrSet(ignoreCase) : first;
    if (typeof last === "bigint" || last < first) {
      throw this.invalid("the range runs backwards", "a range spans single characters, as in [0-9]", start);
    }
    return ignoreCase ? ignoringCase(characterRange(first, last)) : characterRange(first, last);
  }
}
