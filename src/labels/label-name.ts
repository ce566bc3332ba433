export const CURLY_QUOTE = /[“”„‟‘’‚‛]/;

const LONGEST_LABEL = 255;

export interface LabelProblem {
  readonly message: string;
  readonly help: string;
}

/** Why MapR does not take this as a label. */
export function whyIllegal(name: string): LabelProblem | undefined {
  if (name.trim() === "") return { message: "the quotes hold no label", help: "put a label in them, or remove them" };
  const stray = /[^\w -]/u.exec(name)?.[0];
  if (stray !== undefined) {
    return {
      message: `the label "${name}" is dropped: it holds ${describeCharacter(stray)}`,
      help: 'use only ASCII letters, digits, "_" and, in quotes, spaces',
    };
  }
  if (/^\d/.test(name)) {
    return { message: `the label "${name}" is dropped: it starts with a digit`, help: "start it with a letter" };
  }
  if (name.length > LONGEST_LABEL) {
    return {
      message: `a label of ${name.length} characters is dropped`,
      help: `shorten it to ${LONGEST_LABEL} characters at most`,
    };
  }
  return undefined;
}

/** Why only some MapR releases take this label. */
export function whyReleaseDependent(name: string): LabelProblem | undefined {
  if (name.includes("-")) {
    return {
      message: `early MapR releases drop the label "${name}", because it holds "-"`,
      help: `"${name.replaceAll("-", "_")}" works in every release`,
    };
  }
  if (name === "int" || name === "abs" || name === "pow") {
    return { message: `early MapR releases drop the label "${name}", a reserved word`, help: "choose another name" };
  }
  return undefined;
}

/** Quoted if it can be told apart by eye, and otherwise by its code point. */
export function describeCharacter(character: string): string {
  if (/[!-~\p{L}]/u.test(character)) return `"${character}"`;
  return `the character U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
}
