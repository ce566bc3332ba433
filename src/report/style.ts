import { Chalk, type ChalkInstance } from "chalk";

export type Style = ChalkInstance;

export function styleFor(colour: boolean): Style {
  return new Chalk({ level: colour ? 1 : 0 });
}

const WIDTH = 80;

/** Breaks text at spaces to fit the terminal. Lines after the first start with `indent`. */
export function wrap(text: string, indent = "  "): string {
  const lines: string[] = [];
  let line: string | undefined;
  for (const word of text.split(/(?<=\S) (?=\S)/)) {
    if (line === undefined) line = word;
    else if (line.length + 1 + word.length <= WIDTH) line += ` ${word}`;
    else {
      lines.push(line);
      line = indent + word;
    }
  }
  return [...lines, line].join("\n");
}
