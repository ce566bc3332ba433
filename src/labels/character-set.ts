/**
 * A set of characters, as bits: one for each ASCII code, and one for all the rest. Host names are ASCII, so this is
 * enough to work out Java's unions, intersections and case folding, which JavaScript and RE2 write differently.
 */
export type CharacterSet = bigint;

const BEYOND_ASCII = 1n << 128n;
export const EVERY_CHARACTER: CharacterSet = (1n << 129n) - 1n;

export function characterRange(first: number, last = first): CharacterSet {
  return (1n << BigInt(last + 1)) - (1n << BigInt(first));
}

export function complement(set: CharacterSet): CharacterSet {
  return EVERY_CHARACTER ^ set;
}

/** From pairs of first and last characters: `ranges("az", "09")`. */
function ranges(...pairs: string[]): CharacterSet {
  return pairs.reduce((set, pair) => set | characterRange(pair.charCodeAt(0), pair.charCodeAt(1)), 0n);
}

const UPPER = ranges("AZ");
const LOWER = ranges("az");
const DIGIT = ranges("09");
const SPACE = ranges("\t\r", "  ");

export function ignoringCase(set: CharacterSet): CharacterSet {
  return set | ((set & UPPER) << 32n) | ((set & LOWER) >> 32n);
}

/** By the letter after the backslash; its capital is the complement. */
export const SHORTHAND_SETS: ReadonlyMap<string, CharacterSet> = new Map([
  ["d", DIGIT],
  ["w", UPPER | LOWER | DIGIT | ranges("__")],
  ["s", SPACE],
  ["h", ranges("\t\t", "  ")],
  ["v", ranges("\n\r")],
]);

/** By the name in `\p{…}`. */
export const NAMED_SETS: ReadonlyMap<string, CharacterSet> = new Map(
  (
    [
      ["Lower Ll IsLowercase javaLowerCase", LOWER],
      ["Upper Lu IsUppercase javaUpperCase", UPPER],
      ["Alpha L IsL IsAlphabetic IsLetter javaLetter", UPPER | LOWER],
      ["Digit N Nd IsDigit javaDigit", DIGIT],
      ["Alnum javaLetterOrDigit", UPPER | LOWER | DIGIT],
      ["XDigit", ranges("09", "af", "AF")],
      ["Punct", ranges("!/", ":@", "[`", "{~")],
      ["Graph", ranges("!~")],
      ["Print", ranges(" ~")],
      ["Blank", ranges("\t\t", "  ")],
      ["Space", SPACE],
      ["Cntrl", ranges("\x00\x1f", "\x7f\x7f")],
      ["ASCII", ranges("\x00\x7f")],
    ] as const
  ).flatMap(([names, set]) => names.split(" ").map((name) => [name, set] as const)),
);

const formatted = new Map<CharacterSet, string>();

/** A character class that JavaScript and RE2 read alike. */
export function formatSet(set: CharacterSet): string {
  let text = formatted.get(set);
  if (text === undefined) {
    if (set === 0n) text = "[^\\s\\S]";
    else if (set === EVERY_CHARACTER) text = "[\\s\\S]";
    else text = set & BEYOND_ASCII ? `[^${formatRanges(complement(set))}]` : `[${formatRanges(set)}]`;
    formatted.set(set, text);
  }
  return text;
}

function formatRanges(set: CharacterSet): string {
  const bits = [...set.toString(2)].reverse().join("");
  const runs = [...bits.matchAll(/1+/g)];
  return runs.map(({ 0: run, index }) => `${formatCode(index)}-${formatCode(index + run.length - 1)}`).join("");
}

export function formatCode(code: number): string {
  return `\\x${code.toString(16).padStart(2, "0")}`;
}
